// Package history follows each kind and field through a series of releases.
package history

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// History is the life of every kind and field that changed. Its JSON form is a contract: keys are only ever added.
type History struct {
	Version  int      `json:"version"`
	Releases []string `json:"releases"`
	Notices  []string `json:"notices,omitempty"`
	Reuses   []Reuse  `json:"reuses"`
	Lives    []*Life  `json:"lives"`
}

// Life is what happened to one kind or field.
type Life struct {
	Type       string           `json:"type"`
	Field      string           `json:"field"`
	APIVersion string           `json:"apiVersion,omitzero"`
	Document   string           `json:"document,omitzero"` // where a release has several REST documents
	Subject    string           `json:"subject"`           // as its users know it
	Stability  schema.Stability `json:"stability"`         // as it last was
	Events     []Event          `json:"events"`            // oldest first
}

// Event is one step of a life.
type Event struct {
	Release   string           `json:"release"`
	Kind      compare.Kind     `json:"kind"` // or Deprecated or Present
	Severity  compare.Severity `json:"severity"`
	Rule      string           `json:"rule,omitzero"` // empty where the event only follows from another
	Number    int32            `json:"number,omitzero"`
	Keyword   schema.Keyword   `json:"keyword,omitzero"` // that Old and New belong to
	Old       schema.Value     `json:"old,omitzero"`
	New       schema.Value     `json:"new,omitzero"`
	Variants  []string         `json:"variants,omitempty"` // the only ones that it happened in
	Stability schema.Stability `json:"stability,omitzero"` // at the time, where it is not the life's
	Detail    string           `json:"detail,omitzero"`
}

// The kinds of event that a single comparison does not have.
const (
	Deprecated compare.Kind = "deprecated"
	Present    compare.Kind = "present" // in the first release already
)

// Begins reports whether the kind or field is there from this event on.
func (e Event) Begins() bool { return e.Kind == Present || e.Kind == compare.Added }

// Ends reports whether the kind or field is gone from this event on.
func (e Event) Ends() bool { return ends(e.Kind) }

func ends(kind compare.Kind) bool {
	return kind.IsGone() || kind == compare.Renamed
}

// Trace compares each release with the next. Only narrows it as in compare.Options.
func Trace(releases []*schema.Release, only []string) (*History, error) {
	if len(releases) < 2 {
		return nil, errors.New("a history needs at least two versions")
	}
	for _, name := range only {
		if err := compare.CheckName(name, releases...); err != nil {
			return nil, err
		}
	}
	h := &History{Version: compare.FormatVersion}
	h.Releases = sets.Map(releases, func(release *schema.Release) string { return release.Label })
	changes, err := h.compareEach(releases)
	if err != nil {
		return nil, err
	}

	known := newCensus(releases, changes)
	for _, t := range threadsOf(changes, known) {
		if t.isWanted(only) {
			h.Lives = append(h.Lives, t.life(known))
		}
	}
	h.addKinds(releases, only)
	for _, name := range only {
		if isFieldPath(name) && !h.answers(name) {
			h.Lives = append(h.Lives, quietLife(name, releases))
		}
	}
	slices.SortStableFunc(h.Lives, func(a, b *Life) int {
		return cmp.Or(
			schema.CompareNames(a.APIVersion, b.APIVersion),
			strings.Compare(a.Document, b.Document),
			strings.Compare(a.Subject, b.Subject),
			strings.Compare(a.Type, b.Type))
	})
	h.Reuses = findReuses(releases, changes, only)
	return h, nil
}

// change is a change with the release that brought it.
type change struct {
	*compare.Change
	release int // an index into the releases, so never 0
}

// compareEach returns the changes of all releases, oldest first, and keeps their notices.
func (h *History) compareEach(releases []*schema.Release) ([]change, error) {
	reports, errs := make([]*compare.Report, len(releases)-1), make([]error, len(releases)-1)
	parallel.Each(releases[1:], func(i int, next *schema.Release) {
		reports[i], errs[i] = compare.Releases(releases[i], next, compare.Options{Unfolded: true})
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	var changes []change
	for i, report := range reports {
		h.Notices = append(h.Notices, report.Notices...)
		for _, c := range report.Changes {
			if !c.Fixture {
				changes = append(changes, change{c, i + 1})
			}
		}
	}
	h.Notices = sets.Sorted(h.Notices)
	return changes, nil
}

func isWanted(c *compare.Change, only []string) bool {
	return len(only) == 0 || slices.ContainsFunc(only, c.Concerns)
}

// isFieldPath tells a name that starts with a kind or type from one of a group.
func isFieldPath(name string) bool {
	first := name[:min(len(name), 1)]
	return first != strings.ToLower(first)
}

// answers reports whether some life is that of the named field, by whichever path, or lies in the named kind.
func (h *History) answers(name string) bool {
	leaf := name[strings.LastIndexByte(name, '.')+1:]
	return slices.ContainsFunc(h.Lives, func(l *Life) bool {
		isField := strings.HasSuffix("."+schema.FoldPath(l.Subject), "."+schema.FoldPath(leaf))
		return isField || strings.HasPrefix(l.Subject, leaf+".")
	})
}

// quietLife is the life of a field that was asked for and never changed by itself.
func quietLife(name string, releases []*schema.Release) *Life {
	life := &Life{Subject: name, Stability: schema.Stable}
	had := false
	for i, release := range releases {
		has := compare.CheckName(name, release) == nil
		if has != had {
			life.Events = append(life.Events, impliedEvent(releases, i, has))
		}
		had = has
	}
	return life
}
