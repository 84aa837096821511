package notes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Section is a part of the general layout.
type Section struct {
	Title string
	Notes []Note
}

// The titles of the sections.
const (
	breaking   = "Breaking"
	added      = "Added"
	changed    = "Changed"
	deprecated = "Deprecated"
	removed    = "Removed"
)

func titleFor(c *compare.Change) string {
	switch {
	case c.Severity == compare.Breaking:
		return breaking
	case c.Context.Topic == compare.Deprecation:
		return deprecated
	case c.Kind == compare.Added || c.Context.Topic == compare.Extending || isPublished(c):
		return added
	case c.Kind.IsGone() || c.Context.Topic == compare.Withdrawing:
		return removed
	}
	return changed
}

var gateTitles = map[gateMove]string{gateAdded: added, gateDeprecated: deprecated, gateRemoved: removed}

// entryKey is equal for the changes that one note of the general layout tells of.
type entryKey struct {
	title, group, owners string
	pull                 *PullRequest
}

// sections sorts changes by what happened, then by their group, and then by the operations or services that they touch.
func (m material) sections(groups grouper) []Section {
	var keys []entryKey
	entries, headings := map[entryKey]*story{}, map[entryKey]string{}
	entry := func(key entryKey) *story {
		if entries[key] == nil {
			entries[key] = &story{pull: *cmp.Or(key.pull, &PullRequest{})}
			keys = append(keys, key)
		}
		return entries[key]
	}
	for _, edit := range editsIn(m.changes) {
		owners, group := touchedBy(edit), groups.of(edit[0])
		if slices.ContainsFunc(edit[1:], func(c *compare.Change) bool { return groups.of(c) != group }) {
			group = ""
		}
		for _, c := range edit {
			key := entryKey{titleFor(c), group, strings.Join(owners, "\n"), m.credit.ofChange(c)}
			s := entry(key)
			s.changes, headings[key] = append(s.changes, c), sayNames(owners)
		}
	}
	for _, step := range m.steps {
		s := entry(entryKey{title: cmp.Or(gateTitles[step.move], changed), pull: m.credit.gates[step.name]})
		s.gates = append(s.gates, step)
	}
	hasSeveralGroups := slices.ContainsFunc(keys, func(key entryKey) bool { return key.group != keys[0].group })
	m.belowOperation = true
	notes := map[string][]Note{}
	for _, key := range keys {
		for _, note := range m.notesBelow(headings[key], entries[key]) {
			if hasSeveralGroups {
				note.Group = key.group
			}
			notes[key.title] = append(notes[key.title], note)
		}
	}
	var sections []Section
	for _, title := range []string{breaking, added, changed, deprecated, removed} {
		if len(notes[title]) > 0 {
			sortNotes(notes[title])
			sections = append(sections, Section{title, notes[title]})
		}
	}
	return sections
}

// notesBelow returns one note for all that a heading holds or, where there is none, one for each sentence.
func (w writer) notesBelow(heading string, s *story) []Note {
	note := Note{PullRequest: s.pull, Changes: s.changes}
	var all sentences
	var harms []string
	swaps, facts := swapsIn(s), factsOf(s.changes)
	for _, f := range facts {
		p := w.sayChange(f, swaps)
		if harm := harmOf(f); heading == "" || len(facts) == 1 {
			p = p.Then(harm)
		} else {
			harms = append(harms, harm)
		}
		all.add(withReason(p, f), w.subject(f))
	}
	for _, step := range s.gates {
		all.add(step.phrase(), named(step.name))
	}
	if heading == "" {
		return all.asNotes(note)
	}
	texts, harm := all.texts(), strings.Join(sets.Unique(harms), "")
	if note.Text = heading + ": " + texts[0] + harm; len(texts) > 1 || len(note.Text) > note.room() {
		note.Text = nest(heading+":"+harm, texts, note.room())
	}
	return []Note{note}
}

// harmOf says whom a change breaks, where its own sentence leaves that open. It starts with a space.
func harmOf(f *fact) string {
	// Below "not" and in a callback, a part has the direction of the other.
	isInRequest := f.Context.Operation && !strings.HasPrefix(f.Field, "responses.")
	isInResponse := f.Context.Operation && !isInRequest
	switch {
	case !f.breaks() || f.Kind.IsGone():
	case f.Direction == "response" && !isInRequest:
		return " Clients that read responses must handle this."
	case f.Direction == "request" && !isInResponse:
		return " Requests that were valid may be rejected."
	}
	return ""
}

// touchedBy returns the operations, services or kinds that an edit touches. It is empty where its subject says it all.
func touchedBy(edit []*compare.Change) []string {
	var owners []string
	for _, c := range edit {
		isWholeOperation := c.Context.Operation && c.Field == "" && c.Kind != compare.Changed
		for _, p := range c.WorstPaths() {
			switch {
			case c.Context.Resource != nil:
			case p.Operation == "":
				owners = append(owners, p.Kind)
			case c.Context.PlainProto && (!c.Context.Operation || isWholeOperation):
				owners = append(owners, serviceOf(p.Operation))
			case !isWholeOperation:
				owners = append(owners, schema.ShortName(p.Operation))
			}
		}
	}
	return schema.SortedNames(owners)
}

// serviceOf returns the short name of an RPC's service.
func serviceOf(rpc string) string {
	service, _, _ := strings.Cut(schema.ShortName(rpc), ".")
	return service
}

// mostGroups is how many groups a note's subheading names. A change that is in more has none.
const mostGroups = 3

// grouper finds the part of an API that a change is in, for the subheadings of the general layout.
type grouper struct {
	versions   map[string]string // of each document; nil where they all agree
	operations map[string]string // the group of each, by name
}

func newGrouper(report *compare.Report) grouper {
	g := grouper{versions: report.Old.Versions(), operations: map[string]string{}}
	maps.Copy(g.versions, report.New.Versions())
	if soleValue(report.New.Versions()) != "" {
		g.versions = nil
	}
	for _, api := range slices.Concat(report.Old.Release.APIs, report.New.Release.APIs) {
		inURLs := sets.ByKey(slices.Collect(maps.Values(api.Operations)), func(op *schema.Operation) string { return op.URLVersion })
		for _, op := range api.Operations {
			g.operations[op.Name] = firstTag(op)
			if len(inURLs) > 1 {
				g.operations[op.Name] = cmp.Or(op.URLVersion, firstTag(op))
			}
		}
	}
	return g
}

// of returns the API versions that a change is in or, in an API that has only one, its operations' tags.
func (g grouper) of(c *compare.Change) string {
	var groups []string
	switch {
	case c.APIVersion != "":
		groups = versionsWith(c)
	case g.versions != nil && len(c.Documents) > 0:
		groups = sets.Map(c.Documents, func(document string) string { return g.versions[document] })
	default:
		groups = sets.Map(c.WorstPaths(), func(p compare.Path) string { return g.operations[p.Operation] })
	}
	if groups = schema.SortedNames(groups); len(groups) > mostGroups || slices.Contains(groups, "") {
		return ""
	}
	return strings.Join(groups, ", ")
}

// soleValue returns the value that all keys have, if there is one.
func soleValue(values map[string]string) string {
	if distinct := sets.Unique(slices.Collect(maps.Values(values))); len(distinct) == 1 {
		return distinct[0]
	}
	return ""
}

func firstTag(op *schema.Operation) string {
	return cmp.Or(op.Keywords.Get(schema.Tags).Items()...).Text()
}
