package load

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// template is a file that has yet to be rendered.
type template struct {
	files.File
	chart string // the folder of its Helm chart; empty if it is in none
	fault error  // what the reader made of it; nil if it parses as it is
}

func (s *side) asTemplate(scanned openapi.File) (template, bool) {
	if s.isFile || scanned.Fault == nil && !slices.ContainsFunc(scanned.APIs, quotesAnAction) {
		return template{}, false
	}
	file, err := s.tree.Read(scanned.Name)
	if err != nil || file.Damage() != nil || !strings.Contains(file.Text, "{{") {
		return template{}, false
	}
	t := template{File: file, chart: chartOf(s.tree, file.Name), fault: scanned.Fault}
	// Outside a chart, braces may as well be text, or stand in a file that is simply broken.
	return t, t.chart != "" || t.fault != nil && openapi.MentionsCRD(file.Text) && hasActionLine(file.Text)
}

// quotesAnAction reports whether a CRD has something like "{{ .Values.x }}" where it bears on values.
// Inside quotes that is valid YAML, so the file parses.
func quotesAnAction(api *schema.API) bool {
	if api.Family != schema.CRDs {
		return false
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(api.Types)), holdsAction)
}

func holdsAction(t *schema.Type) bool {
	if t == nil {
		return false
	}
	isAction := func(text string) bool { return strings.Contains(text, "{{") }
	return slices.ContainsFunc(t.Keywords, func(s schema.Setting) bool { return isAction(string(s.Value)) }) ||
		slices.ContainsFunc(t.Enum, func(v schema.EnumValue) bool { return isAction(string(v.Value)) }) ||
		slices.ContainsFunc(t.Rules, func(r schema.Validation) bool { return isAction(r.Rule) }) ||
		slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return holdsAction(f.Type) }) ||
		slices.ContainsFunc(t.Parts, func(p schema.Subschema) bool { return holdsAction(p.Type) }) ||
		slices.ContainsFunc(t.Variants, holdsAction) || holdsAction(t.Items) || holdsAction(t.Values)
}

// chartOf returns the folder of the chart that a file is a template of, or nothing.
func chartOf(tree *files.Tree, name string) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if chart := path.Dir(dir); path.Base(dir) == "templates" && tree.Exists(path.Join(chart, chartFile)) {
			return chart
		}
	}
	return ""
}

func hasActionLine(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "{{") && strings.HasSuffix(strings.TrimSpace(line), "}}") {
			return true
		}
	}
	return false
}

// readTemplates adds the templates to a reading that has the plain files already.
func (l *Loader) readTemplates(s *side, r *reading, templates []template) {
	charts := map[string][]template{}
	for _, t := range templates {
		r.parts = append(r.parts, s.examplesOf(t, r.parts)...)
		originals := t.originals(r.parts)
		switch {
		case originals != nil:
			aside := t.aside(schema.TemplateCopy)
			aside.Copied = s.digestOfSpecs(originals)
			r.asides = append(r.asides, aside)
		case t.chart != "" && openapi.MentionsCRD(t.Text):
			charts[t.chart] = append(charts[t.chart], t)
		case t.chart == "" && specsOf(t.Text) != "":
			r.faults = append(r.faults, s.faultOf(t.fault))
		}
	}
	for _, chart := range slices.Sorted(maps.Keys(charts)) {
		l.readChart(s, r, chart, charts[chart])
	}
}

// digestOfSpecs stands for what some plain files say of their CRDs, so that a new annotation there excuses no template.
func (s *side) digestOfSpecs(names []string) string {
	var all strings.Builder
	for _, name := range names {
		file, _ := s.tree.Read(name) // it has been read before
		all.WriteString(cmp.Or(specsOf(file.Text), file.Text))
	}
	return files.Digest(all.String())
}

// examplesOf returns the CRDs of a fixture that says just what a template does, and that no other plain file defines.
// Some projects keep their only plain CRDs among the examples.
func (s *side) examplesOf(t template, plain []*schema.API) []*schema.API {
	if s.fixtures == nil || t.originals(plain) != nil {
		return nil
	}
	for _, name := range t.originals(s.fixtures.parts) {
		file, _ := s.tree.Read(name) // it has been read before
		if specsOf(file.Text) == withoutLastActions(specsOf(t.Text)) {
			return slices.DeleteFunc(slices.Clone(s.fixtures.parts), func(part *schema.API) bool {
				return part.Files[0] != name
			})
		}
	}
	return nil
}

// withoutLastActions drops the lines at the end that close the conditions around a template.
func withoutLastActions(text string) string {
	lines := slices.Collect(strings.Lines(text))
	for len(lines) > 0 && strings.HasPrefix(lines[len(lines)-1], "{{") {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "")
}

func (t template) aside(kind schema.AsideKind) schema.Aside {
	return schema.Aside{
		Kind:    kind,
		Subject: strings.Join(t.plurals(), " "),
		Content: files.Digest(specsOf(t.Text)),
		Folder:  t.chart,
		Pos:     t.Pos(1),
	}
}

// plurals returns the plural name of each CRD in the template, as far as its text shows them.
func (t template) plurals() []string {
	var plurals []string
	for line := range strings.Lines(t.Text) {
		value, ok := strings.CutPrefix(strings.TrimSpace(line), "plural:")
		if plural := strings.Trim(value, ` "'`); ok && plural != "" {
			plurals = append(plurals, plural)
		}
	}
	slices.Sort(plurals)
	return slices.Compact(plurals)
}

// specsOf returns the lines of the spec sections of some manifests, without comments and empty lines.
func specsOf(text string) string {
	var specs strings.Builder
	inSpec := false
	for line := range strings.Lines(text) {
		if !strings.ContainsAny(line[:1], " {#\r\n") {
			inSpec = strings.HasPrefix(line, "spec:")
		}
		if inSpec && !strings.ContainsAny(line[:1], "#\r\n") {
			specs.WriteString(line)
		}
	}
	return specs.String()
}

// originals returns the plain files that define the template's kinds, or nil if one is defined in none.
func (t template) originals(parts []*schema.API) []string {
	var originals []string
	for _, plural := range t.plurals() {
		i := slices.IndexFunc(parts, func(part *schema.API) bool { return t.copies(part, plural) })
		if i < 0 {
			return nil
		}
		originals = append(originals, parts[i].Files[0])
	}
	return slices.Compact(originals)
}

func (t template) copies(part *schema.API, plural string) bool {
	if part.Family != schema.CRDs {
		return false
	}
	for _, r := range part.Resources {
		return r.Keywords.Get(schema.Plural) == schema.Quote(plural) && strings.Contains(t.Text, r.Group)
	}
	return false
}
