package load

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// FeatureList is where a Kubernetes checkout lists its feature gates.
const FeatureList = "test/compatibility_lifecycle/reference/versioned_feature_list.yaml"

// readGates returns nil where the source has no feature list.
func readGates(fsys fs.FS, dir string) (map[string]schema.Gate, error) {
	tree, name := files.In(fsys), path.Join(dir, FeatureList)
	if !tree.Exists(name) {
		return nil, nil
	}
	file, err := tree.Read(name)
	if err != nil {
		return nil, err
	}
	docs, err := document.Parse(file)
	if err != nil {
		return nil, err
	}
	if len(docs) != 1 || docs[0].Kind != document.List {
		return nil, cmp.Or(file.Damage(), file.Pos(1).Errorf("expected a list of feature gates"))
	}
	gates := map[string]schema.Gate{}
	for entry := range docs[0].Each {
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
