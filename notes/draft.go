// Package notes drafts release notes from a comparison, and audits those that people wrote.
// It uses no model and no network: the same input gives the same draft.
package notes

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Draft is a release's notes. It is also what a --template is given.
type Draft struct {
	Old, New string
	Layout   Layout

	OldVersion, NewVersion string // each side's info.version, where all its documents agree on one

	// The parts of Kubernetes' layout, which are filled in either layout.
	Urgent       []Note // what users must do before they upgrade
	Deprecations []Note
	APIChanges   []Note
	Metrics      []Note

	Sections     []Section     // the same changes in the general layout; nil in Kubernetes'
	Dependencies *Dependencies // nil unless they were asked for
}

// Layout is the order and the headings of a draft in Markdown.
type Layout string

// The layouts.
const (
	Kubernetes Layout = "kubernetes" // that of Kubernetes' changelog
	General    Layout = "general"    // Breaking, Added, Changed, Deprecated and Removed, by operation or service
)

// Note is one entry of a changelog.
type Note struct {
	Text        string // Markdown, without the credit: a paragraph, and perhaps a nested list
	PullRequest PullRequest
	SIGs        []string // as labels spell them, such as api-machinery
	Group       string   // in the general layout, its API version or tag, where the draft has several
	Action      string   // what users must do; empty when nothing breaks
	Changes     []*compare.Change
}

// PullRequest is a pull request and what it did. What is not known is left empty.
type PullRequest struct {
	Number  int
	Author  string // a login
	RepoURL string
	Commit  string
	Changes []*compare.Change
	Gates   []string // the feature gates that it added, moved or removed
	Metrics []string // likewise, by their full names
}

// Sources is what notes are written from, besides the comparison.
type Sources struct {
	Old, New               fs.FS         // for OWNERS files; may be nil
	History                []PullRequest // oldest first
	OldMetrics, NewMetrics Metrics       // nil where a side has no list
	Layout                 Layout        // if empty, Kubernetes' for an API in its style, and else the general one
	Internal               bool          // also tell of API that is marked as not for customers
}

// Write drafts the notes for a comparison.
func Write(report *compare.Report, sources Sources) *Draft {
	m := gather(report, sources)
	draft := m.draft()
	draft.Old, draft.New, draft.Layout = report.Old.Source, report.New.Source, sources.Layout
	if draft.Layout == "" {
		draft.Layout = layoutFor(m.old, m.new)
	}
	draft.OldVersion, draft.NewVersion = soleValue(report.Old.Versions()), soleValue(report.New.Versions())
	draft.Metrics = metricNotes(sources.OldMetrics, sources.NewMetrics, m.credit)
	if draft.Layout == General {
		draft.Sections = m.sections(newGrouper(report))
	}
	return draft
}

// material is what there is to tell, and whom to credit.
type material struct {
	writer
	changes []*compare.Change
	steps   []gateStep
	credit  creditor
	owners  owners
}

func gather(report *compare.Report, sources Sources) material {
	old, new := report.Old.Release, report.New.Release
	credit := newCreditor(sources.History)
	return material{
		writer:  writer{old: old, new: new, soleVersions: soleVersions(old, new)},
		changes: sources.changesOf(report, credit),
		steps:   gateSteps(old.Gates, new.Gates, report.Changes),
		credit:  credit,
		owners:  newOwners(sources, report),
	}
}

// draft returns a draft with only Urgent, Deprecations and APIChanges.
func (m material) draft() *Draft {
	draft := &Draft{}
	for _, s := range stories(m.changes, m.steps, m.credit) {
		note := Note{PullRequest: s.pull, Changes: s.changes, SIGs: m.owners.sigs(s.changes)}
		room := note.room()
		note.Text, note.Action = m.describe(s, room), m.advise(s, room)
		if s.onlyDeprecates() {
			draft.Deprecations = append(draft.Deprecations, note)
		} else {
			draft.APIChanges = append(draft.APIChanges, note)
		}
		if note.Action != "" {
			note.Text = note.Action
			draft.Urgent = append(draft.Urgent, note)
		}
	}
	for _, section := range [][]Note{draft.Urgent, draft.Deprecations, draft.APIChanges} {
		sortNotes(section)
	}
	return draft
}

// writer turns changes into sentences.
type writer struct {
	old, new     *schema.Release
	soleVersions map[string]bool

	// belowOperation leaves out the name of a change's operation, which a heading gives.
	belowOperation bool
}

func sortNotes(notes []Note) {
	slices.SortStableFunc(notes, func(a, b Note) int {
		return cmp.Or(schema.CompareNames(a.Group, b.Group), schema.CompareNames(a.Text, b.Text))
	})
}

func layoutFor(old, new *schema.Release) Layout {
	isGenerated := func(_ string, t *schema.Type) bool { return t.Wire != nil && t.Wire.Generated }
	for _, api := range slices.Concat(old.APIs, new.APIs) {
		if len(api.Resources) > 0 || api.ListsServed || sets.Any(api.Types, isGenerated) {
			return Kubernetes
		}
	}
	return General
}

// changesOf returns the changes of a report that get a note.
func (s Sources) changesOf(report *compare.Report, credit creditor) []*compare.Change {
	changes := sets.FlatMap(worthANote(report.Changes), credit.splitByPull)
	if s.Internal {
		return changes
	}
	return withoutInternal(changes)
}

// withoutInternal leaves out the changes to internal API, and the internal operations that share the others.
func withoutInternal(changes []*compare.Change) []*compare.Change {
	isInternal := func(p compare.Path) bool { return p.Internal }
	public := sets.Filter(changes, func(c *compare.Change) bool { return !c.Internal })
	for i, c := range public {
		if slices.ContainsFunc(c.Paths, isInternal) {
			public[i] = new(*c)
			public[i].Paths = slices.DeleteFunc(slices.Clone(c.Paths), isInternal)
		}
	}
	return public
}

// isPublished reports whether the change takes the mark off internal API, which to customers is then new.
func isPublished(c *compare.Change) bool {
	return c.Keyword == schema.StatedStability && c.Context.Before != nil && c.Context.After != nil &&
		c.Context.Before.Keywords.Has(schema.Internal) && !c.Context.After.Keywords.Has(schema.Internal)
}
