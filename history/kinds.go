package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/schema"
)

// kindSeries is one version of a kind in each release, or nil where that has none.
type kindSeries []*schema.Resource

// kindsIn goes by a kind's type, since protobuf may know less of its group than OpenAPI does.
// Of several surfaces it takes the one that declares a lifecycle.
func kindsIn(releases []*schema.Release) map[string]kindSeries {
	all := map[string]kindSeries{}
	for i, release := range releases {
		for _, api := range release.APIs {
			for _, r := range api.Resources {
				if all[r.Type] == nil {
					all[r.Type] = make(kindSeries, len(releases))
				}
				if known := all[r.Type][i]; known == nil || known.Removal == 0 && (r.Removal > 0 || !api.GuessesKinds) {
					all[r.Type][i] = r
				}
			}
		}
	}
	return all
}

// addKinds tells what no comparison shows: that a version's declared deprecation or removal came due,
// and that a kind which was asked for has versions that never changed.
func (h *History) addKinds(releases []*schema.Release, only []string) {
	lives := map[string]*Life{}
	for _, life := range h.Lives {
		if life.Field == "" {
			lives[life.Type] = life
		}
	}
	for name, series := range kindsIn(releases) {
		due, life := series.dueEvents(releases), lives[name]
		if r := series[0]; life == nil && r != nil && isKindWanted(r, only, len(due) > 0) {
			life = &Life{
				Type: r.Type, APIVersion: r.APIVersion(), Subject: r.Kind, Stability: schema.StabilityOf(r.Version),
				Events: []Event{impliedEvent(releases, 0, true)},
			}
			h.Lives = append(h.Lives, life)
		}
		if life != nil {
			h.insert(life, due)
		}
	}
}

func isKindWanted(r *schema.Resource, only []string, hasEvents bool) bool {
	isNamed := slices.ContainsFunc(only, func(name string) bool { return strings.EqualFold(name, r.Kind) })
	whole := &compare.Change{
		Type: r.Type, APIVersion: r.APIVersion(), Kind: compare.Removed,
		Paths: []compare.Path{{APIVersion: r.APIVersion(), Kind: r.Kind}},
	}
	return isNamed || hasEvents && isWanted(whole, only)
}

// dueEvents returns an event for the first release that has reached the kind's deprecation, and one for its removal.
// A server goes on serving a stable kind.
func (series kindSeries) dueEvents(releases []*schema.Release) []Event {
	var events []Event
	reach := func(release *schema.Release, minor int, kind compare.Kind, detail string) {
		isTold := slices.ContainsFunc(events, func(e Event) bool { return e.Kind == kind })
		if !isTold && 0 < minor && minor <= release.KnownMinor() {
			detail += fmt.Sprintf("as declared for 1.%d", minor)
			events = append(events, Event{Release: release.Label, Kind: kind, Severity: compare.Info, Detail: detail})
		}
	}
	for i, r := range series {
		if r == nil {
			continue
		}
		reach(releases[i], schema.ParseMinor(r.Keywords.Get(schema.DeprecatedIn).Text()), Deprecated, "")
		if schema.StabilityOf(r.Version) != schema.Stable {
			reach(releases[i], r.Removal, compare.Removed, "no longer served, ")
		}
	}
	return events
}

// insert puts events into a life, unless a comparison has told of the same by then.
func (h *History) insert(life *Life, events []Event) {
	for _, e := range events {
		at := slices.IndexFunc(life.Events, func(other Event) bool {
			return slices.Index(h.Releases, other.Release) > slices.Index(h.Releases, e.Release)
		})
		if at < 0 {
			at = len(life.Events)
		}
		if !slices.ContainsFunc(life.Events[:at], func(other Event) bool { return other.Kind == e.Kind || other.Ends() }) {
			life.Events = slices.Insert(life.Events, at, e)
		}
	}
}
