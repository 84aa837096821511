// Package notes drafts "API Change" notes from a comparison, and audits those that people wrote.
// It uses no model and no network: the same input gives the same draft.
package notes

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/schema"
)

// Draft is a release's notes. It is also what a --template is given.
type Draft struct {
	Old, New     string
	Urgent       []Note // what to do about each breaking change, before upgrading
	Deprecations []Note
	APIChanges   []Note
	Dependencies *Dependencies // nil unless they were asked for
}

// Note is one entry of a changelog.
type Note struct {
	Text        string // Markdown, without the credit
	PullRequest PullRequest
	SIGs        []string // as labels spell them, such as api-machinery
	Action      string   // what users must do; empty when nothing breaks
	Changes     []*compare.Change
}

// PullRequest is a pull request and what it did to the schemas. What is not known is left empty.
type PullRequest struct {
	Number  int
	Author  string // a login
	RepoURL string
	Commit  string
	Changes []*compare.Change
}

// Sources is what notes are written from, besides the comparison.
type Sources struct {
	Old, New fs.FS         // for OWNERS files; may be nil
	History  []PullRequest // oldest first
}

// Write drafts the notes for a comparison.
func Write(report *compare.Report, sources Sources) *Draft {
	draft := &Draft{Old: report.Old.Source, New: report.New.Source}
	w := writer{old: report.Old.Release, new: report.New.Release}
	owners := newOwners(sources, report)
	for _, note := range group(worthANote(report.Changes), sources.History) {
		note.Text, note.Action, note.SIGs = w.describe(note.Changes, note.PullRequest.Commit != ""), w.advise(note.Changes), owners.sigs(note.Changes)
		if slices.ContainsFunc(note.Changes, func(c *compare.Change) bool { return c.Topic != compare.Deprecation }) {
			draft.APIChanges = append(draft.APIChanges, note)
		} else {
			draft.Deprecations = append(draft.Deprecations, note)
		}
		if note.Action != "" {
			note.Text = note.Action
			draft.Urgent = append(draft.Urgent, note)
		}
	}
	draft.APIChanges = append(draft.APIChanges, gateNotes(w.old.Gates, w.new.Gates)...)
	for _, section := range [][]Note{draft.Urgent, draft.Deprecations, draft.APIChanges} {
		slices.SortStableFunc(section, func(a, b Note) int { return strings.Compare(a.Text, b.Text) })
	}
	return draft
}

// worthANote leaves out what only follows from other changes, or only restates old behaviour.
func worthANote(changes []*compare.Change) []*compare.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *compare.Change) bool {
		switch c.Topic {
		case compare.Declaring, compare.Housekeeping:
			return true
		case compare.Tooling:
			return c.Severity == compare.Info
		case compare.Supporting:
			return c.Severity < compare.Breaking
		case compare.Swapping:
			return c.Severity == compare.Info && slices.ContainsFunc(changes, func(other *compare.Change) bool {
				return other.Swapped && other.Type == c.Type && strings.HasPrefix(other.Field, c.Field+".")
			})
		}
		return false
	})
}

// creditor returns a function that finds the pull request behind a change. Where an edit was
// made, reverted and made again, that is the last.
func creditor(history []PullRequest) func(*compare.Change) *PullRequest {
	type exactEdit struct {
		compare.Edit
		old, new schema.Value
	}
	touched, made := map[compare.Edit]*PullRequest{}, map[exactEdit]*PullRequest{}
	for i := range history {
		for _, c := range history[i].Changes {
			for _, edit := range c.Edits {
				touched[edit] = &history[i]
				made[exactEdit{edit, c.Old, c.New}] = &history[i]
			}
		}
	}
	return func(c *compare.Change) *PullRequest {
		for _, edit := range c.Edits {
			// One that made this very change comes before one that only touched the same place.
			if pull := cmp.Or(made[exactEdit{edit, c.Old, c.New}], touched[edit]); pull != nil {
				return pull
			}
		}
		if !c.Swapped {
			return nil
		}
		// A difference inside a swapped type came with the swap.
		field, _, _ := strings.Cut(c.Field, ".")
		swap := compare.Edit{Site: compare.Site{Type: c.Type, Field: strings.TrimSuffix(field, "[]")}}
		swap.Kind = compare.Retyped
		return touched[swap]
	}
}

// group makes one note of each pull request's changes. The rest go together by feature gate,
// or else by what happened to which kind.
func group(changes []*compare.Change, history []PullRequest) []Note {
	credit := creditor(history)
	type key struct {
		pull  *PullRequest
		topic string
	}
	var notes []Note
	index := map[key]int{}
	// Versions of one field may differ in what they say of its gate.
	gates := map[string]string{}
	for _, c := range changes {
		if len(c.Gates) > 0 && c.Topic != compare.Swapping {
			gates[c.Name()] = c.Gates[0]
		}
	}
	for _, c := range changes {
		k := key{pull: credit(c)}
		if k.pull == nil || k.pull.Number == 0 {
			k = key{topic: cmp.Or(gates[c.Name()], topicOf(c))}
		}
		i, ok := index[k]
		if !ok {
			i, index[k], notes = len(notes), len(notes), append(notes, Note{})
			if k.pull != nil {
				notes[i].PullRequest = *k.pull
			}
		}
		notes[i].Changes = append(notes[i].Changes, c)
	}
	return notes
}

func topicOf(c *compare.Change) string {
	group, _, _ := strings.Cut(c.APIVersion, "/")
	switch {
	case c.Resource != nil:
		return c.Rule + " " + group
	case c.Operation:
		return c.Rule
	case c.Kind == compare.Changed && c.Topic != compare.Deprecation:
		return c.Rule
	}
	owner, _, _ := strings.Cut(c.Name(), ".")
	if c.Swapped || c.Kind == compare.Retyped {
		return "retyped " + owner
	}
	if c.Topic == compare.Deprecation {
		return c.Rule + " " + group
	}
	return "fields " + owner
}
