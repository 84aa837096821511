package load

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/helm"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

const helperExtension = ".tpl" // of the templates that define what others include

// chartOf returns the folder of the chart that a file describes or is a template of, or nothing.
// For a subchart in the source, that is the folder of the outermost chart.
func (found *Inventory) chartOf(name string) string {
	isChart := func(dir string) bool { return helm.IsChart(found.tree, dir) }
	chart := ""
	if path.Base(name) == helm.ChartFile {
		chart = path.Dir(name)
	}
	for dir := path.Dir(name); dir != "." && chart == ""; dir = path.Dir(dir) {
		if path.Base(dir) == "templates" && isChart(path.Dir(dir)) {
			chart = path.Dir(dir)
		}
	}
	for chart != "" && chart != found.Dir && path.Base(path.Dir(chart)) == "charts" && isChart(path.Dir(path.Dir(chart))) {
		chart = path.Dir(path.Dir(chart))
	}
	return chart
}

// renderedChart is the CRDs that a chart installs.
type renderedChart struct {
	about *schema.Chart
	crds  map[schema.Delivery][]openapi.Unit
}

// addCharts adds the charts that some candidates belong to, and returns the other candidates.
func (l *Loader) addCharts(s *side, r *reading, candidates []string) []string {
	charts, taken := map[string]bool{}, map[string]bool{}
	for _, name := range candidates {
		if dir := s.chartOf(name); dir != "" {
			charts[dir], taken[name] = true, true
		}
	}
	dirs := slices.Sorted(maps.Keys(charts))
	rendered, faults := make([]renderedChart, len(dirs)), make([]*fault, len(dirs))
	parallel.Each(dirs, func(i int, dir string) { rendered[i], faults[i] = l.renderChart(s, dir, nil) })
	for i, dir := range dirs {
		if faults[i] != nil {
			r.faults = append(r.faults, *faults[i])
		}
		for _, delivery := range []schema.Delivery{schema.InCRDFolder, schema.Templated, schema.SwitchedOff} {
			for _, crd := range rendered[i].crds[delivery] {
				u := unit{Unit: crd}
				if taken[u.file()] = true; !s.filtered[u.file()] {
					install := r.install(s, schema.HelmChart, dir)
					install.File, install.Chart = path.Join(dir, helm.ChartFile), rendered[i].about
					r.place(u, install, delivery)
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return taken[name] })
}

func (l *Loader) renderChart(s *side, dir string, options *helm.Options) (renderedChart, *fault) {
	chart, err := helm.Open(s.tree, dir, func(name string) bool { return matchesAny(s.globs.Exclude, s.below(name)) })
	if err != nil {
		f := s.faultOf(err)
		return renderedChart{}, &f
	}
	if chart = chart.With(options); !chart.MayHaveCRDs() {
		return renderedChart{}, nil
	}
	rendered, err := l.charts.Do(chart.Digest(), func() (renderedChart, error) { return l.crdsOf(chart) })
	if err != nil {
		f := s.faultOf(err)
		f.identity, f.needs = chart.Identity(), []string{dir}
		return rendered, &f
	}
	return rendered, nil
}

// crdsOf returns what it could render, beside any error.
func (l *Loader) crdsOf(chart *helm.Chart) (renderedChart, error) {
	release, err := chart.Render()
	if err != nil {
		return renderedChart{}, err
	}
	about := release.Metadata
	rendered := renderedChart{
		about: &schema.Chart{
			Name: about.Name, Version: about.Version, OldestKubernetes: helm.OldestKubernetes(about.KubeVersion),
			StoredSize: sync.OnceValue(chart.StoredSize),
		},
		crds: map[schema.Delivery][]openapi.Unit{},
	}
	sources := sourcesOf(chart)
	rendered.crds[schema.InCRDFolder], rendered.crds[schema.Templated], err = l.unitsOfRelease(release, sources)
	if err != nil || !release.LeavesOutCRDs {
		return rendered, err
	}
	if release, err = chart.RenderSwitchedOn(); err != nil {
		return rendered, err
	}
	installed := slices.Concat(rendered.crds[schema.InCRDFolder], rendered.crds[schema.Templated])
	inFolder, templated, err := l.unitsOfRelease(release, sources)
	rendered.crds[schema.SwitchedOff] = slices.DeleteFunc(slices.Concat(inFolder, templated), func(u openapi.Unit) bool {
		return slices.ContainsFunc(installed, func(on openapi.Unit) bool { return on.API.GroupKind() == u.API.GroupKind() })
	})
	return rendered, err
}

func (l *Loader) unitsOfRelease(release *helm.Release, sources crdSources) (inFolder, templated []openapi.Unit, err error) {
	for _, file := range release.CRDs {
		units, err := l.OpenAPI.UnitsOf(file)
		if err != nil {
			return nil, nil, err
		}
		inFolder = append(inFolder, units...)
	}
	for _, output := range release.Templates {
		sourceOf := func(crd *schema.API) openapi.Section { return sources.likestTo(crd, output.Template) }
		units, err := openapi.RenderedUnits(files.File{Name: output.Template.Name, Text: output.Text}, sourceOf)
		if err != nil {
			return inFolder, nil, err
		}
		templated = append(templated, units...)
	}
	isNoCRD := func(u openapi.Unit) bool { return u.API.Family != schema.CRDs }
	return slices.DeleteFunc(inFolder, isNoCRD), templated, nil
}

// crdSource is a document of a chart's file in which a CRD may be written.
type crdSource struct {
	openapi.Section
	words map[string]bool // outside its schemas
}

type crdSources func() []crdSource

func sourcesOf(chart *helm.Chart) crdSources {
	return sync.OnceValue(func() (sources []crdSource) {
		for _, file := range chart.FilesWithCRDs() {
			file.Text = helm.WithoutActions(file.Text)
			for _, section := range openapi.SectionsOf(file) {
				head, _, _ := strings.Cut(section.Text, "openAPIV3Schema")
				source := crdSource{section, map[string]bool{}}
				for word := range strings.FieldsFuncSeq(head, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"',{}`, r) }) {
					source.words[word] = true
				}
				sources = append(sources, source)
			}
		}
		return sources
	})
}

// likestTo returns where a rendered CRD is written. That is its template, unless another file has more of its names.
func (sources crdSources) likestTo(crd *schema.API, template files.File) openapi.Section {
	best, most := openapi.Section{File: files.File{Name: template.Name}}, 0
	kind, group, _ := strings.Cut(crd.GroupKind(), ".")
	for _, source := range sources() {
		score := 0
		for _, name := range []string{kind, group, crd.CRD().Name} {
			if source.words[name] {
				score += 2
			}
		}
		if source.Name == template.Name && source.words["spec:"] {
			score += 3
		}
		if score > most {
			best, most = source.Section, score
		}
	}
	return best
}
