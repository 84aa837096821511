package load

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// FeatureList is where a Kubernetes checkout lists its feature gates.
const FeatureList = "test/compatibility_lifecycle/reference/versioned_feature_list.yaml"

// FeatureLists are that list and the two in which v1.31 and v1.32 share out their gates.
var FeatureLists = []string{
	FeatureList,
	"test/featuregates_linter/test_data/versioned_feature_list.yaml",
	"test/featuregates_linter/test_data/unversioned_feature_list.yaml",
}

// ReadGates reads the feature list of the checkout in a folder. It returns nil where there is none.
func ReadGates(fsys fs.FS, dir string) (map[string]schema.Gate, error) {
	tree := files.In(fsys)
	var gates map[string]schema.Gate
	for _, list := range FeatureLists {
		name := path.Join(dir, list)
		if !tree.Exists(name) {
			continue
		}
		listed, err := readFeatureList(tree, name)
		if err != nil {
			return nil, err
		}
		maps.Copy(listed, gates)
		gates = listed
	}
	return gates, nil
}

func readFeatureList(tree *files.Tree, name string) (map[string]schema.Gate, error) {
	file, err := tree.Read(name)
	if err != nil {
		return nil, err
	}
	list, err := document.ParseList(file, "feature gates")
	if err != nil {
		return nil, err
	}
	gates := map[string]schema.Gate{}
	for entry := range list.Each {
		var gate schema.Gate
		for spec := range entry.Get("versionedSpecs").Each {
			gate = append(gate, schema.GateStage{
				Minor:   schema.ParseMinor(spec.Get("version").String()),
				Stage:   spec.Get("preRelease").String(),
				Default: spec.Get("default").True(),
				Locked:  spec.Get("lockToDefault").True(),
			})
		}
		if entry.Get("name").String() == "" || gate == nil {
			return nil, file.Pos(int(entry.Line)).Errorf("a feature gate needs `name` and `versionedSpecs`")
		}
		slices.SortStableFunc(gate, func(a, b schema.GateStage) int { return cmp.Compare(a.Minor, b.Minor) })
		gates[entry.Get("name").String()] = gate
	}
	return gates, nil
}
