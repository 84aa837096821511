package kustomize

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/apidelta/apidelta/internal/files"
)

// Chart is one that a kustomization inflates, and that lies in the tree. Any other would have to be fetched.
type Chart struct {
	types.HelmChart

	Resource string // stands for it among the kustomization's files, as in Plan
	Dir      string
	Values   []files.File // the last counts most
	Fault    error        // of a file of values; a *schema.Error
}

// Charts returns the charts that it inflates itself.
func (k *Kustomization) Charts() []Chart { return k.charts }

func (k *Kustomization) readCharts() {
	for _, entry := range k.spec.HelmCharts {
		k.addChart(entry, *cmp.Or(k.spec.HelmGlobals, &types.HelmGlobals{}))
	}
	for _, entry := range k.spec.Generators {
		edit, _ := k.read(pathOrText(entry)) // a URL gives none
		for _, text := range documentsOf(edit.Text) {
			var generator struct {
				types.TypeMeta
				types.HelmGlobals
				types.HelmChart
			}
			if yaml.Unmarshal([]byte(text), &generator) == nil && generator.Kind == "HelmChartInflationGenerator" {
				k.addChart(generator.HelmChart, generator.HelmGlobals)
			}
		}
	}
}

func (k *Kustomization) addChart(entry types.HelmChart, globals types.HelmGlobals) {
	home := path.Join(k.Dir(), cmp.Or(globals.ChartHome, types.HelmDefaultHome))
	if entry.Version != "" && entry.Repo != "" {
		home = path.Join(home, entry.Name+"-"+entry.Version)
	}
	c := Chart{HelmChart: entry, Resource: k.File.Name + "#" + strconv.Itoa(len(k.charts)), Dir: path.Join(home, entry.Name)}
	if _, _, err := k.tree.Resolve(path.Join(c.Dir, "Chart.yaml")); err == nil && !k.tree.Hides(c.Dir) {
		k.readValues(&c)
		k.charts = append(k.charts, c)
	}
}

func (k *Kustomization) readValues(c *Chart) {
	read := func(name string) files.File {
		file, err := k.tree.Follow(path.Join(k.Dir(), name))
		c.Fault = cmp.Or(c.Fault, err)
		return file
	}
	file, _ := k.tree.Follow(path.Join(c.Dir, "values.yaml")) // it is optional
	if c.ValuesFile != "" {
		file = read(c.ValuesFile)
	}
	text, _ := json.Marshal(c.ValuesInline) // it was read from YAML
	inline := files.File{Name: k.File.Name, Text: string(text)}
	switch {
	case len(c.ValuesInline) == 0:
		c.Values = []files.File{file}
	case c.ValuesMerge == "replace":
		c.Values = []files.File{inline}
	case c.ValuesMerge == "merge":
		c.Values = []files.File{inline, file}
	default:
		c.Values = []files.File{file, inline}
	}
	for _, name := range c.AdditionalValuesFiles {
		c.Values = append(c.Values, read(name))
	}
}

// generates reports whether a name is that of one of its charts.
func (k *Kustomization) generates(name string) bool {
	return slices.ContainsFunc(k.charts, func(c Chart) bool { return c.Resource == name })
}
