package load

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/helm"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

const (
	chartFile  = "Chart.yaml"
	valuesFile = "values.yaml"

	helperExtension = ".tpl" // of the templates that define what others include
)

// chart is the files that it takes to render some templates of a Helm chart: text by path in the chart.
type chart map[string]string

// readChart renders a chart's templates of CRDs, and adds what they give to a reading.
func (l *Loader) readChart(s *side, r *reading, dir string, templates []template) {
	c, err := readChartFiles(s.tree, dir, templates)
	var rendered map[string]string
	if err == nil {
		rendered, err = l.charts.Do(c.digest(), func() (map[string]string, error) { return helm.Render(c) })
	}
	for _, t := range templates {
		text := c.outputOf(schema.RelativeTo(dir, t.Name), rendered)
		switch {
		case err != nil:
			cause := t.Pos(0).Errorf("this Helm template cannot be rendered: %v", err)
			r.faults = append(r.faults, fault{file: t.Name, err: cause, identity: c.identity(t)})
		case text == "":
			r.asides = append(r.asides, t.aside(schema.TemplateOff))
		default:
			apis, err := openapi.ReadRendered(t.Name, t.Text, text)
			if err != nil {
				r.faults = append(r.faults, fault{file: t.Name, err: err, identity: files.Digest(text)})
			}
			r.parts = append(r.parts, apis...)
		}
	}
}

// whyEmpty returns ErrNoSchema, with the reason if there are templates of CRDs.
func (s *side) whyEmpty() error {
	for _, aside := range s.own.asides {
		if aside.Kind == schema.TemplateOff {
			return fmt.Errorf("%w; %s has a CRD, but its chart's defaults leave it out, "+
				"so compare what each side gives for: helm template CHART --set KEY=true",
				ErrNoSchema, s.relative(aside.Pos.File))
		}
	}
	return ErrNoSchema
}

// outputOf returns what a template gave, by itself or where others include it.
func (c chart) outputOf(name string, rendered map[string]string) string {
	text := rendered[name]
	for _, other := range slices.Sorted(maps.Keys(rendered)) {
		if other != name && includes(c[other], c[name]) {
			text += "\n---\n" + rendered[other]
		}
	}
	return text
}

// includes reports whether a template names something that another one defines, and has no CRD of its own.
func includes(user, helper string) bool {
	for _, match := range definition().FindAllStringSubmatch(helper, -1) {
		if match[1] != "" && strings.Contains(user, match[1]) {
			return !openapi.MentionsCRD(user)
		}
	}
	return false
}

// readChartFiles leaves out what could only get in the way: other templates, which may demand values
// that have no default, and the schema of the values, which may refer to a URL.
func readChartFiles(tree *files.Tree, dir string, templates []template) (chart, error) {
	listing, err := tree.Walk(dir, func(_, name string, _ bool) bool {
		return !strings.HasPrefix(name, ".") && name != "values.schema.json"
	})
	if err != nil {
		return nil, err
	}
	c := chart{}
	for _, name := range listing.Files {
		file, err := tree.Read(name)
		if err != nil {
			return nil, err
		}
		name = schema.RelativeTo(dir, name)
		isUser := slices.ContainsFunc(templates, func(t template) bool { return includes(file.Text, t.Text) })
		if isUser || !strings.Contains("/"+name, "/templates/") || definition().MatchString(file.Text) {
			c[name] = file.Text
		}
	}
	for _, t := range templates {
		c[schema.RelativeTo(dir, t.Name)] = t.Text
	}
	c.forgetDependencies()
	return c, nil
}

// forgetDependencies lets a chart render though its dependencies were never downloaded.
// Those that lie in its charts folder are used all the same.
func (c chart) forgetDependencies() {
	delete(c, "requirements.yaml")
	docs, err := document.Parse(files.File{Text: c[chartFile]})
	if err != nil || len(docs) != 1 || docs[0].Get("dependencies") == nil {
		return
	}
	docs[0].Items = slices.DeleteFunc(docs[0].Items, func(n document.Node) bool { return n.Key == "dependencies" })
	c[chartFile] = string(docs[0].Value())
}

func (c chart) digest() string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c)) {
		all.WriteString(name + "\x00" + files.Digest(c[name]))
	}
	return files.Digest(all.String())
}

var (
	definition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{-?\s*define\s+("[^"]*")?`) })
	valuePath  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.Values((?:\.\w+)*)`) })
	inclusion  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{[^}]*(?:\b(?:include|template|tpl)\s|\.Files\b)`)
	})
)

// identity stands for all that the schemas of a template can depend on. Mostly that is its text and the
// values that it names, so that a new image tag in the chart does not count as a change.
func (c chart) identity(t template) string {
	if c == nil {
		return ""
	}
	if inclusion().MatchString(t.deciders()) {
		return path.Base(t.Name) + c.digest()
	}
	docs, _ := document.Parse(files.File{Text: c[valuesFile]})
	identity := files.Digest(t.Text)
	for _, match := range valuePath().FindAllStringSubmatch(t.Text, -1) {
		keys := strings.Split(match[1], ".")[1:]
		for i := range docs {
			identity += "\x00" + string(docs[i].Get(keys...).Value())
		}
	}
	return identity
}

// deciders returns the lines of a template that can decide what its CRDs accept: all
// but those of their metadata and their conversion webhook.
func (t template) deciders() string {
	var lines strings.Builder
	skipped := false
	for line := range strings.Lines(t.Text) {
		key := strings.TrimPrefix(line, "  ")
		switch {
		case strings.HasPrefix(line, "metadata:"), strings.HasPrefix(line, "  conversion:"):
			skipped = true
		case strings.HasPrefix(line, "spec:"), strings.HasPrefix(key, "versions:"), strings.HasPrefix(key, "names:"):
			skipped = false
		}
		if !skipped {
			lines.WriteString(line)
		}
	}
	return lines.String()
}
