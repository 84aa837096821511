package helm

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// Release is a rendered chart.
type Release struct {
	Metadata  *chart.Metadata
	CRDs      []files.File // from the crds folders, which are no templates
	Templates []Output     // none, where no template can give a CRD

	// LeavesOutCRDs says that other values may give more.
	LeavesOutCRDs bool

	chart *chart.Chart
}

// Output is what one template gave.
type Output struct {
	Template files.File
	Text     string
}

// Render renders the chart with its default values. A template that fails is left out, unless it may give a CRD.
// The error is a *schema.Error.
func (c *Chart) Render() (*Release, error) {
	release, err := c.render(false, c.templatesMayGiveCRDs())
	if err == nil {
		release.LeavesOutCRDs = c.leavesOutCRDs(release)
	}
	return release, err
}

// RenderSwitchedOn is Render with every subchart enabled, and the conditions around each CRD taken to hold.
func (c *Chart) RenderSwitchedOn() (*Release, error) { return c.render(true, c.templatesMayGiveCRDs()) }

// template is a template of the chart or of a subchart.
type template struct {
	source files.File
	text   string       // as it is to be rendered
	loaded *common.File // what Helm reads it from

	mayGiveCRDs bool
}

func (c *Chart) render(switchedOn, withTemplates bool) (*Release, error) {
	loaded, values, err := c.prepare(switchedOn)
	if err != nil {
		return nil, c.fault(err)
	}
	release := &Release{Metadata: loaded.Metadata, chart: loaded}
	templates, signs := map[string]*template{}, c.signsOfCRDs()
	visit(loaded, func(owner *chart.Chart) {
		owner.Templates = slices.Clone(owner.Templates) // the aliases of a subchart share them
		for i, file := range owner.Templates {
			t := &template{source: c.fileOf(owner, file.Name, file.Data), loaded: &common.File{Name: file.Name}}
			t.text, t.mayGiveCRDs = t.source.Text, hasAny(t.source.Text, signs)
			if switchedOn && t.mayGiveCRDs {
				t.text = withoutConditions(t.text, signs)
			}
			owner.Templates[i], templates[path.Join(owner.ChartFullPath(), file.Name)] = t.loaded, t
		}
		for _, crd := range owner.CRDObjects() {
			if slices.Contains(owner.Files, crd.File) && crd.Filename == path.Join(owner.ChartFullPath(), crd.Name) {
				release.CRDs = append(release.CRDs, c.fileOf(owner, crd.Name, crd.File.Data))
			}
		}
	})
	if !withTemplates {
		return release, nil
	}
	cluster := &cluster{}
	rendered, err := c.execute(loaded, values, templates, cluster)
	if err != nil {
		return nil, err
	}
	if c.options == nil && !switchedOn && (cluster.wasAsked.Load() || asksForAPIs(templates)) {
		cluster.install(rendered, values)
		// A template may want more of a CRD than its manifest has, such as its status. That matters only if it gave one.
		for name, t := range templates {
			t.mayGiveCRDs = t.mayGiveCRDs && mentionsCRD(rendered[name])
		}
		if upgraded, err := c.execute(loaded, values, templates, cluster); err == nil {
			rendered = upgraded
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if path.Base(name) != "NOTES.txt" {
			release.Templates = append(release.Templates, Output{templates[name].source, rendered[name]})
		}
	}
	return release, nil
}

func (c *Chart) prepare(switchedOn bool) (*chart.Chart, common.Values, error) {
	loaded, err := c.load()
	if err != nil {
		return nil, nil, err
	}
	visit(loaded, func(owner *chart.Chart) {
		for _, dependency := range owner.Metadata.Dependencies {
			if switchedOn {
				dependency.Condition, dependency.Tags = "", nil
			}
		}
	})
	// Only those who upgrade can be broken.
	options, release := Options{}, common.ReleaseOptions{Revision: 2, IsUpgrade: true}
	if c.options != nil {
		options, release = *c.options, common.ReleaseOptions{Revision: 1, IsInstall: true}
	}
	release.Name, release.Namespace = cmp.Or(options.ReleaseName, releaseName), cmp.Or(options.Namespace, releaseNamespace)
	given, valuesErr := options.values()
	capabilities, versionErr := options.capabilities()
	if err := cmp.Or(valuesErr, versionErr); err != nil {
		return nil, nil, err
	}
	if err := chartutil.ProcessDependencies(loaded, given); err != nil {
		return nil, nil, err
	}
	const skipSchema = true // values.schema.json may refer to a URL
	values, err := commonutil.ToRenderValuesWithSchemaValidation(loaded, given, release, capabilities, skipSchema)
	return loaded, values, err
}

func visit(c *chart.Chart, work func(*chart.Chart)) {
	work(c)
	for _, dependency := range c.Dependencies() {
		visit(dependency, work)
	}
}

func isChartFile(file *common.File) bool { return file.Name == ChartFile }

// execute renders the templates. Helm stops at the first that fails, so what no schema needs is taken out of
// that one, and it starts again.
func (c *Chart) execute(loaded *chart.Chart, values common.Values, templates map[string]*template, in *cluster) (map[string]string, error) {
	for _, t := range templates {
		t.loaded.Data = []byte(withSteps(t.text))
	}
	for {
		run := newRun()
		rendered, err := run.render(loaded, values, in)
		if err == nil {
			for _, t := range templates {
				t.loaded.Data = t.source.Bytes()
			}
			return rendered, nil
		}
		name, line := locate(err, templates, run.template())
		t := templates[name]
		switch {
		case t == nil:
			return nil, c.fault(err)
		case errors.Is(err, errRunaway):
			return nil, cannotRender(t.source.Pos(0), errRunaway.Error())
		}
		rest := ""
		if t.mayGiveCRDs {
			rest = withoutActionsAt(t.text, line)
		}
		if rest == t.text {
			return nil, cannotRender(schema.Position{File: t.source.Name, Line: line}, causeOf(err))
		}
		t.text, t.loaded.Data = rest, []byte(withSteps(rest))
	}
}

// locate returns the template that failed, and the line if the error has one. A parse error comes before any has begun.
func locate(err error, templates map[string]*template, begun string) (name string, line int) {
	for _, at := range regexp.MustCompile(`([^\s(:][^(:\n]*):(\d+)`).FindAllStringSubmatch(err.Error(), -1) {
		if at[1] == begun || begun == "" && templates[at[1]] != nil {
			line, _ = strconv.Atoi(at[2]) // they are digits
			return at[1], line
		}
	}
	return begun, 0
}

// causeOf returns the innermost part of Helm's error, without the chain of calls that led there.
func causeOf(err error) string {
	text := err.Error()
	if _, cause, ok := strings.Cut(text, "): "); ok && !strings.Contains(text, "executing ") {
		return cause
	}
	return text[strings.LastIndex(strings.TrimSpace(text), "\n")+1:]
}
