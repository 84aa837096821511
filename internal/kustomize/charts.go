package kustomize

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/apidelta/apidelta/internal/files"
)

// Chart is an entry of helmCharts whose chart lies in the tree. Any other would have to be fetched.
type Chart struct {
	Name         string // what stands for it among the resources, as in Plan
	Dir          string
	Values       []files.File // the last counts most
	IncludesCRDs bool         // those of the chart's crds folder
}

// Charts returns the charts that it inflates itself.
func (k *Kustomization) Charts() []Chart { return k.charts }

func (k *Kustomization) readCharts() {
	home := types.HelmDefaultHome
	if k.spec.HelmGlobals != nil {
		home = cmp.Or(k.spec.HelmGlobals.ChartHome, home)
	}
	for i, entry := range k.spec.HelmCharts {
		dir := path.Join(k.Dir(), home, entry.Name)
		if entry.Version != "" && entry.Repo != "" {
			dir = path.Join(k.Dir(), home, entry.Name+"-"+entry.Version, entry.Name)
		}
		if _, _, err := k.tree.Resolve(path.Join(dir, "Chart.yaml")); err == nil && !k.tree.Hides(dir) {
			k.charts = append(k.charts, Chart{k.File.Name + "#" + strconv.Itoa(i), dir, k.valuesOf(entry, dir), entry.IncludeCRDs})
		}
	}
}

func (k *Kustomization) valuesOf(entry types.HelmChart, dir string) []files.File {
	read := func(name string) files.File {
		file, _ := k.tree.Follow(name) // one that is not at hand mostly has secrets, and sets nothing here
		return file
	}
	file := read(path.Join(dir, "values.yaml"))
	if entry.ValuesFile != "" {
		file = read(path.Join(k.Dir(), entry.ValuesFile))
	}
	text, _ := json.Marshal(entry.ValuesInline) // it was read from YAML
	inline := files.File{Name: k.File.Name, Text: string(text)}
	var values []files.File
	switch {
	case len(entry.ValuesInline) == 0:
		values = []files.File{file}
	case entry.ValuesMerge == "replace":
		values = []files.File{inline}
	case entry.ValuesMerge == "merge":
		values = []files.File{inline, file}
	default:
		values = []files.File{file, inline}
	}
	for _, name := range entry.AdditionalValuesFiles {
		values = append(values, read(path.Join(k.Dir(), name)))
	}
	return values
}

// generates reports whether a name is that of one of its charts.
func (k *Kustomization) generates(name string) bool {
	return slices.ContainsFunc(k.charts, func(c Chart) bool { return c.Name == name })
}
