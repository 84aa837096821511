package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Reuse is a number or name that came back in a later release than the one that dropped it.
// No comparison of two releases can see that unless a tombstone was kept.
type Reuse struct {
	Type     string           `json:"type"`
	Field    string           `json:"field"`
	Number   int32            `json:"number,omitzero"` // set where it is the number that came back
	Was      string           `json:"was"`             // the field that had it
	Dropped  string           `json:"dropped"`
	Reused   string           `json:"reused"`
	Severity compare.Severity `json:"severity"` // a warning where the same field came back
	Message  string           `json:"message"`
}

func findReuses(releases []*schema.Release, changes []change, only []string) []Reuse {
	// A field that takes both a number and a name is told of once.
	comebackOf := func(r Reuse) [3]string { return [3]string{r.Type, r.Field, r.Reused} }
	numbers := reusedNumbers(releases)
	told := sets.ByKey(numbers, comebackOf)
	names := sets.Filter(reusedNames(releases, changes), func(r Reuse) bool { return told[comebackOf(r)] == nil })
	reuses := wantedReuses(append(numbers, names...), changes, only)
	slices.SortFunc(reuses, func(a, b Reuse) int {
		return cmp.Or(
			cmp.Compare(b.Severity, a.Severity),
			strings.Compare(a.Type, b.Type),
			strings.Compare(a.Message, b.Message))
	})
	return reuses
}

// wantedReuses keeps those whose old or new field is wanted. Only a change knows the paths that lead to it.
func wantedReuses(reuses []Reuse, changes []change, only []string) []Reuse {
	wanted := map[compare.Site]bool{}
	for _, c := range changes {
		if isWanted(c.Change, only) {
			wanted[c.address().Site] = true
		}
	}
	return slices.DeleteFunc(reuses, func(r Reuse) bool {
		old, new := compare.Site{Type: r.Type, Field: r.Was}, compare.Site{Type: r.Type, Field: r.Field}
		return !wanted[old] && !wanted[new] && !isWanted(&compare.Change{Type: r.Type, Field: r.Field}, only)
	})
}

func reusedNames(releases []*schema.Release, changes []change) []Reuse {
	var reuses []Reuse
	drops := map[address]change{}
	for _, c := range changes {
		if c.Field == "" || c.Context.Operation {
			continue
		}
		drop, wasDropped := drops[c.address()]
		switch {
		case ends(c.Kind):
			drops[c.address()] = c
		case c.Kind == compare.Added && wasDropped && drop.release < c.release && shareVariant(drop, c):
			delete(drops, c.address())
			reuses = append(reuses, nameReuse(drop, c, releases))
		}
	}
	return reuses
}

// shareVariant reports whether some user meets both changes. One without Variants is in them all.
func shareVariant(a, b change) bool {
	return len(a.Variants) == 0 || len(b.Variants) == 0 || sets.Overlap(a.Variants, b.Variants)
}

func nameReuse(drop, comeback change, releases []*schema.Release) Reuse {
	r := Reuse{
		Type: comeback.Type, Field: comeback.Field, Was: drop.Field, Severity: compare.Warning,
		Dropped: releases[drop.release].Label, Reused: releases[comeback.release].Label,
	}
	r.Message = fmt.Sprintf("%s was dropped in %s, and its name is reused in %s", comeback.Name(), r.Dropped, r.Reused)
	if was, now := drop.Context.Before.String(), comeback.Context.After.String(); was != now {
		r.Severity = compare.Breaking
		r.Message += fmt.Sprintf(" as %s, not %s", now, was)
	}
	return r
}

// slot is a number in a protobuf message or enum.
type slot struct {
	typeName string
	number   int32
}

// occupant is the last field, enum value or tombstone that had a slot.
type occupant struct {
	name     string
	typeName string // of a field
	last     int    // the last release in which it was live, or neverLive
}

const neverLive = -1

// ledger follows the slots from release to release.
type ledger struct {
	releases  []*schema.Release
	occupants map[slot]occupant
	reuses    []Reuse
}

func reusedNumbers(releases []*schema.Release) []Reuse {
	l := ledger{releases: releases, occupants: map[slot]occupant{}}
	for i, release := range releases {
		for _, api := range release.APIs {
			if !api.Numbered {
				continue
			}
			for name, t := range api.Types {
				l.enter(name, t, i)
			}
		}
	}
	return l.reuses
}

func (l *ledger) enter(name string, t *schema.Type, release int) {
	for _, f := range t.Fields {
		l.occupy(slot{name, f.Number}, occupant{f.Name, f.Type.String(), release})
	}
	for _, v := range t.Enum {
		l.occupy(slot{name, v.Number}, occupant{name: v.Value.Text(), last: release})
	}
	for _, stone := range t.Tombstones() {
		at := slot{name, stone.First}
		if _, known := l.occupants[at]; !known && stone.First == stone.Last && !stone.Tentative {
			l.occupants[at] = occupant{name: cmp.Or(stone.Name, "a reserved field"), last: neverLive}
		}
	}
}

func (l *ledger) occupy(at slot, now occupant) {
	was, known := l.occupants[at]
	l.occupants[at] = now
	stoodEmpty := known && was.last < now.last-1
	if stoodEmpty && (was.name != now.name || was.typeName != now.typeName) {
		l.reuses = append(l.reuses, l.numberReuse(at, was, now))
	}
}

func (l *ledger) numberReuse(at slot, was, now occupant) Reuse {
	r := Reuse{
		Type: at.typeName, Field: now.name, Number: at.number, Was: was.name, Severity: compare.Breaking,
		Dropped: l.releases[was.last+1].Label, Reused: l.releases[now.last].Label,
	}
	former, fate := was.name, "dropped in "+r.Dropped
	if was.typeName != "" {
		former += " (" + was.typeName + ")"
	}
	if was.last == neverLive {
		fate = "which had a tombstone"
	}
	r.Message = fmt.Sprintf("%s.%s reuses number %d in %s; it was %s, %s",
		schema.ShortName(at.typeName), now.name, at.number, r.Reused, former, fate)
	return r
}
