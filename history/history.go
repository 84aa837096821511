// Package history follows each kind and field through a series of releases.
package history

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/schema"
)

// History is the life of every kind and field that changed.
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
	Subject    string           `json:"subject"`
	Stability  schema.Stability `json:"stability"`
	Events     []Event          `json:"events"`
}

// Event is one step of a life.
type Event struct {
	Release  string           `json:"release"`
	Kind     string           `json:"kind"` // a compare.Kind but changed, or Deprecated or Present
	Severity compare.Severity `json:"severity"`
	Rule     string           `json:"rule,omitzero"`
	Number   int32            `json:"number,omitzero"`
	Detail   string           `json:"detail,omitzero"`
}

// The kinds of event that a single comparison does not have.
const (
	Deprecated = "deprecated"
	Present    = "present" // in the first release already
)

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
	steps := make([]int, len(releases)-1)
	for i := range steps {
		steps[i] = i
	}
	reports, err := parallel.Map(steps, func(i int) (*compare.Report, error) {
		return compare.Releases(releases[i], releases[i+1], compare.Options{Unfolded: true})
	})
	if err != nil {
		return nil, err
	}
	h := &History{Version: compare.FormatVersion}
	for _, r := range releases {
		h.Releases = append(h.Releases, r.Label)
	}
	wanted := func(c *compare.Change) bool { return len(only) == 0 || slices.ContainsFunc(only, c.Concerns) }
	lives := map[compare.Site]*Life{}
	for i, report := range reports {
		h.Notices = append(h.Notices, report.Notices...)
		for _, c := range report.Changes {
			if kind := eventKind(c); kind != "" && wanted(c) {
				h.add(lives, c, Event{report.New.Source, kind, c.Severity, c.Rule, c.Number, c.Detail}, releases[:i+1])
			}
		}
	}
	slices.Sort(h.Notices)
	h.Notices = slices.Compact(h.Notices)
	h.Reuses = findReuses(releases, reports, wanted)
	for _, name := range only {
		h.answerFor(name, releases)
	}
	slices.SortStableFunc(h.Lives, func(a, b *Life) int {
		return cmp.Or(strings.Compare(a.APIVersion, b.APIVersion), strings.Compare(a.Subject, b.Subject))
	})
	return h, nil
}

func eventKind(c *compare.Change) string {
	switch {
	case c.Topic == compare.Deprecation:
		return Deprecated
	case c.Kind == compare.Changed, c.IsSupporting():
		return ""
	}
	return string(c.Kind)
}

// add notes an event. A life that starts with anything but its addition gets that from the earlier releases.
func (h *History) add(lives map[compare.Site]*Life, c *compare.Change, e Event, earlier []*schema.Release) {
	site := compare.Site{Type: c.Type, Field: c.Field}
	life := lives[site]
	if life == nil {
		life = &Life{Type: c.Type, Field: c.Field, APIVersion: c.APIVersion, Subject: c.Subject(), Stability: c.Stability}
		if strings.Contains(c.Field, ".") {
			h.freePath(life)
		}
		lives[site], h.Lives = life, append(h.Lives, life)
		if c.Kind != compare.Added {
			life.Events = presence(earlier, func(r *schema.Release) bool { return r.Has(c.Type, c.Field) })
		}
	}
	life.Events = append(life.Events, e)
}

// freePath names by its type a field that was known by a path which, after a swap of types, no longer leads to it.
func (h *History) freePath(taker *Life) {
	for _, l := range h.Lives {
		if l.Subject == taker.Subject && l.APIVersion == taker.APIVersion && l.Type != taker.Type {
			l.Subject = schema.ShortName(l.Type) + "." + l.Field
		}
	}
}

// presence returns the releases in which something came or went.
func presence(releases []*schema.Release, has func(*schema.Release) bool) []Event {
	var events []Event
	had := false
	for i, r := range releases {
		switch now := has(r); {
		case now && i == 0:
			events, had = append(events, Event{Release: r.Label, Kind: Present, Severity: compare.Info}), true
		case now != had:
			kind := map[bool]compare.Kind{true: compare.Added, false: compare.Removed}[now]
			events, had = append(events, Event{Release: r.Label, Kind: string(kind), Severity: compare.Info, Detail: "with its parent"}), now
		}
	}
	return events
}

// answerFor gives a life to a field that was asked for and never changed by itself.
func (h *History) answerFor(name string, releases []*schema.Release) {
	leaf := name[strings.LastIndexByte(name, '.')+1:]
	if first := name[:min(len(name), 1)]; first == strings.ToLower(first) ||
		slices.ContainsFunc(h.Lives, func(l *Life) bool {
			return strings.HasSuffix("."+schema.FoldPath(l.Subject), "."+schema.FoldPath(leaf)) || strings.HasPrefix(l.Subject, leaf+".")
		}) {
		return
	}
	h.Lives = append(h.Lives, &Life{Subject: name, Stability: schema.Stable,
		Events: presence(releases, func(r *schema.Release) bool { return compare.CheckName(name, r) == nil })})
}
