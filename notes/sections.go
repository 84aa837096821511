package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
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
	case c.Kind == compare.Added || c.Context.Topic == compare.Extending:
		return added
	case c.Kind.IsGone() || c.Context.Topic == compare.Withdrawing:
		return removed
	}
	return changed
}

var gateTitles = map[gateMove]string{gateAdded: added, gateDeprecated: deprecated, gateRemoved: removed}

// entryKey is equal for the changes that one note of the general layout tells of.
type entryKey struct {
	title, heading string
	pull           *PullRequest
}

// sections sorts changes by what happened, and then by the operations or services that they touch.
func (w writer) sections(changes []*compare.Change, steps []gateStep, credit creditor) []Section {
	var keys []entryKey
	entries := map[entryKey]*story{}
	entry := func(key entryKey) *story {
		if entries[key] == nil {
			entries[key] = &story{pull: *cmp.Or(key.pull, &PullRequest{})}
			keys = append(keys, key)
		}
		return entries[key]
	}
	for _, c := range changes {
		s := entry(entryKey{titleFor(c), headingFor(c), credit.ofChange(c)})
		s.changes = append(s.changes, c)
	}
	for _, step := range steps {
		s := entry(entryKey{title: cmp.Or(gateTitles[step.move], changed), pull: credit.gates[step.name]})
		s.gates = append(s.gates, step)
	}
	w.belowOperation = true
	notes := map[string][]Note{}
	for _, key := range keys {
		notes[key.title] = append(notes[key.title], w.notesBelow(key.heading, entries[key])...)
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
	swaps := swapsIn(s)
	for _, f := range factsOf(s.changes) {
		all.add(withAction(w.sentence(f, swaps), f), w.subject(f))
	}
	for _, step := range s.gates {
		all.add(step.phrase(), named(step.name))
	}
	if heading == "" {
		return all.asNotes(note)
	}
	texts := all.texts()
	if len(texts) == 1 && len(heading)+len(": ")+len(texts[0]) <= note.room() {
		note.Text = heading + ": " + texts[0]
	} else {
		note.Text = nest(heading+":", texts, note.room())
	}
	return []Note{note}
}

// withAction adds whom a change breaks, where the sentence leaves that open.
func withAction(p plain.Phrase, f *fact) plain.Phrase {
	// Below "not" and in a callback, a part has the direction of the other.
	isInRequest := f.Context.Operation && !strings.HasPrefix(f.Field, "responses.")
	isInResponse := f.Context.Operation && !isInRequest
	switch {
	case !f.needsAction() || f.Kind.IsGone():
		return p
	case f.Direction == "response" && !isInRequest:
		return p.Then(" Clients that read responses must handle this.")
	case f.Direction == "request" && !isInResponse:
		return p.Then(" Requests that were valid may be rejected.")
	}
	return p
}

// headingFor names the operations or services that a change touches. It is empty where the change's subject says it all.
func headingFor(c *compare.Change) string {
	isWholeOperation := c.Context.Operation && c.Field == "" && c.Kind != compare.Changed
	var owners []string
	for _, p := range c.WorstPaths() {
		switch {
		case p.Operation == "":
			owners = append(owners, p.Kind)
		case c.Context.PlainProto && (!c.Context.Operation || isWholeOperation):
			owners = append(owners, serviceOf(p.Operation))
		case !isWholeOperation:
			owners = append(owners, schema.ShortName(p.Operation))
		}
	}
	owners = sets.Unique(owners)
	slices.Sort(owners)
	if c.Context.Resource != nil {
		return ""
	}
	return sayNames(owners)
}

// serviceOf returns the short name of an RPC's service.
func serviceOf(rpc string) string {
	service, _, _ := strings.Cut(schema.ShortName(rpc), ".")
	return service
}
