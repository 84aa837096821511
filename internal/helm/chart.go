// Package helm renders a chart in memory with Helm's own engine, as `helm template --include-crds --is-upgrade` does.
// It fetches nothing and asks no cluster.
package helm

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"
	"sigs.k8s.io/yaml"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// ChartFile marks the folder of a chart.
const ChartFile = "Chart.yaml"

// IsChart reports whether a folder with templates is a chart. Some projects write its Chart.yaml only when they package it,
// so its values will do.
func IsChart(tree *files.Tree, dir string) bool {
	return tree.Exists(path.Join(dir, ChartFile)) || tree.Exists(path.Join(dir, "values.yaml"))
}

// Chart is the files that Helm would package.
type Chart struct {
	dir   string
	files map[string]files.File // by their paths in the chart
	size  int64

	withCRDs []string // the paths of the files that may have the text of a CRD
	options  *Options

	excludes func(name string) bool
}

// Open reads the chart in a folder. That leaves out what its .helmignore names, and brings in the dependencies
// that lie elsewhere in the tree, as `helm dependency build` would. Its error is a *schema.Error.
func Open(tree *files.Tree, dir string, excludes func(name string) bool) (*Chart, error) {
	c := &Chart{dir: dir, files: map[string]files.File{}, excludes: excludes}
	err := c.add(tree, dir, ".", nil)
	c.withCRDs = c.findCRDs()
	return c, err
}

// add puts the chart in a folder at a place in this one. Users are the folders of the charts that depend on it.
func (c *Chart) add(tree *files.Tree, dir, place string, users []string) error {
	names, err := packaged(tree, dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		file, err := tree.Follow(name)
		isManifest := strings.Contains("/"+name, "/templates/") || strings.Contains("/"+name, "/crds/")
		if tree.Hides(name) || isManifest && c.excludes(name) && !strings.HasPrefix(path.Base(name), "_") {
			continue
		} else if err != nil {
			return err
		}
		if c.size += int64(len(file.Text)); c.size > archive.MaxDecompressedChartSize {
			return c.fault(fmt.Errorf("it is larger than Helm's limit of %d MiB", archive.MaxDecompressedChartSize>>20))
		}
		c.files[path.Join(place, schema.RelativeTo(dir, name))] = file
	}
	if name := path.Join(dir, ChartFile); !tree.Exists(name) {
		c.files[path.Join(place, ChartFile)] = files.File{Name: name, Text: "{apiVersion: v2, name: chart, version: 0.0.0}"}
	}
	var metadata chart.Metadata
	for _, name := range []string{ChartFile, "requirements.yaml"} {
		_ = yaml.Unmarshal(c.files[path.Join(place, name)].Bytes(), &metadata) // Helm's loader tells of that fault
	}
	users = append(users, dir)
	for _, dependency := range metadata.Dependencies {
		if dependency == nil || !strings.HasPrefix(dependency.Repository, "file://") {
			continue
		}
		from := path.Join(dir, strings.TrimPrefix(dependency.Repository, "file://"))
		to := path.Join(place, "charts", path.Base(dependency.Name))
		_, _, absent := tree.Resolve(path.Join(from, ChartFile))
		if absent != nil || slices.Contains(users, from) || c.hasSubchart(to, dependency.Version) {
			continue
		}
		if err := c.add(tree, from, to, users); err != nil {
			return err
		}
	}
	return nil
}

// hasSubchart reports whether a subchart is there already, as a folder or as an archive.
func (c *Chart) hasSubchart(place, version string) bool {
	return c.files[path.Join(place, ChartFile)].Name != "" || c.files[place+"-"+version+".tgz"].Name != ""
}

// packaged lists the files of a folder that its .helmignore lets in.
func packaged(tree *files.Tree, dir string) ([]string, error) {
	file, _ := tree.Read(path.Join(dir, ignore.HelmIgnore)) // it is optional
	rules, err := ignore.Parse(strings.NewReader(file.Text))
	if err != nil {
		return nil, files.Fault(file.Name, err)
	}
	rules.AddDefaults()
	listing, err := tree.Walk(dir, func(parent, base string, isDir bool) bool {
		return base != ".git" && !rules.Ignore(schema.RelativeTo(dir, path.Join(parent, base)), entry{isDir: isDir})
	})
	if err != nil {
		return nil, err
	}
	return listing.Files, nil
}

// entry is all that the rules of a .helmignore ask of a file.
type entry struct {
	fs.FileInfo
	isDir bool
}

func (e entry) IsDir() bool { return e.isDir }

// Digest is equal for charts with the same files, under the same names in the tree.
func (c *Chart) Digest() uint64 {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		texts = append(texts, c.files[name].Name, c.files[name].Text)
	}
	texts = append(texts, c.options.text())
	return files.Hash(texts...)
}

// load returns a new copy each time, since Helm edits a chart as it resolves its dependencies.
func (c *Chart) load() (*chart.Chart, error) {
	var buffered []*archive.BufferedFile
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		buffered = append(buffered, &archive.BufferedFile{Name: name, Data: []byte(c.files[name].Text)})
	}
	return loader.LoadFiles(buffered)
}

// fault blames the chart as a whole.
func (c *Chart) fault(err error) error {
	return cannotRender(schema.Position{File: path.Join(c.dir, ChartFile)}, err.Error())
}

func cannotRender(pos schema.Position, cause string) error {
	return pos.Errorf("Helm cannot render this: %s", strings.Join(strings.Fields(cause), " "))
}

// fileOf returns a file of a loaded chart or subchart under its name in the tree. That of a packed subchart
// has the name of the archive.
func (c *Chart) fileOf(owner *chart.Chart, name string, data []byte) files.File {
	place := c.placeOf(owner)
	file, ok := c.files[path.Join(place, name)]
	if !ok {
		file = files.File{Name: c.files[place].Name, Text: string(data)}
	}
	return file
}

// placeOf returns the folder or archive that a loaded chart came from. An alias may have renamed it.
func (c *Chart) placeOf(loaded *chart.Chart) string {
	if loaded.IsRoot() {
		return "."
	}
	parent, archive := c.placeOf(loaded.Parent()), ""
	if c.files[parent].Name != "" {
		return parent // it lies inside an archive
	}
	var metadata files.File
	if i := slices.IndexFunc(loaded.Raw, isChartFile); i >= 0 {
		metadata = files.Borrow("", loaded.Raw[i].Data)
	}
	var declared chart.Metadata
	_ = yaml.Unmarshal(metadata.Bytes(), &declared) // it has been loaded
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		switch folder := path.Dir(name); {
		case path.Dir(folder) == path.Join(parent, "charts") && path.Base(name) == ChartFile && c.files[name].Text == metadata.Text:
			return folder
		case folder == path.Join(parent, "charts") && path.Ext(name) == ".tgz":
			if archive == "" || strings.HasPrefix(path.Base(name), declared.Name+"-"+declared.Version) {
				archive = name
			}
		}
	}
	return archive
}
