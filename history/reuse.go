package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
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

func findReuses(releases []*schema.Release, reports []*compare.Report, wanted func(*compare.Change) bool) []Reuse {
	reuses := reusedNumbers(releases)
	type drop struct{ spelled, release string }
	dropped := map[compare.Site]drop{}
	shown := map[compare.Site]bool{}
	for _, report := range reports {
		for _, c := range report.Changes {
			site := compare.Site{Type: c.Type, Field: c.Field}
			shown[site] = shown[site] || wanted(c)
			switch was, known := dropped[site]; {
			case c.Field == "" || c.Operation:
			case c.Kind == compare.Removed || c.Kind == compare.Tombstoned || c.Kind == compare.Renamed:
				dropped[site] = drop{c.Before.String(), report.New.Source}
			case c.Kind == compare.Added && known:
				delete(dropped, site)
				if slices.ContainsFunc(reuses, func(r Reuse) bool { return r.Type == c.Type && r.Field == c.Field && r.Reused == report.New.Source }) {
					continue
				}
				r := Reuse{Type: c.Type, Field: c.Field, Was: c.Field, Dropped: was.release, Reused: report.New.Source, Severity: compare.Warning}
				r.Message = fmt.Sprintf("%s was dropped in %s, and its name is reused in %s", c.Name(), r.Dropped, r.Reused)
				if now := c.After.String(); now != was.spelled {
					r.Severity, r.Message = compare.Breaking, fmt.Sprintf("%s as %s, not %s", r.Message, now, was.spelled)
				}
				reuses = append(reuses, r)
			}
		}
	}
	reuses = slices.DeleteFunc(reuses, func(r Reuse) bool {
		return !shown[compare.Site{Type: r.Type, Field: r.Field}] && !shown[compare.Site{Type: r.Type, Field: r.Was}] &&
			!wanted(&compare.Change{Type: r.Type, Field: r.Field})
	})
	slices.SortFunc(reuses, func(a, b Reuse) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), strings.Compare(a.Type, b.Type), strings.Compare(a.Message, b.Message))
	})
	return reuses
}

// holder is the last field, enum value or tombstone that had a number.
type holder struct {
	name, spelled string
	last          int // the index of the last release in which it was live; -1 if it never was
}

func reusedNumbers(releases []*schema.Release) []Reuse {
	type slot struct {
		message string
		number  int32
	}
	var reuses []Reuse
	holders := map[slot]holder{}
	for i, release := range releases {
		for _, api := range release.APIs {
			if !api.Numbered {
				continue
			}
			for name, t := range api.Types {
				take := func(number int32, now holder) {
					was, known := holders[slot{name, number}]
					if holders[slot{name, number}] = now; known && was.last < i-1 && (was.name != now.name || was.spelled != now.spelled) {
						reuses = append(reuses, numberReuse(name, number, was, now, releases))
					}
				}
				for _, f := range t.Fields {
					take(f.Number, holder{f.Name, f.Type.String(), i})
				}
				for _, v := range t.Enum {
					take(v.Number, holder{v.Value.Text(), "", i})
				}
				for _, stone := range t.Tombstones() {
					if _, known := holders[slot{name, stone.First}]; !known && stone.First == stone.Last && !stone.Tentative {
						holders[slot{name, stone.First}] = holder{cmp.Or(stone.Name, "a reserved field"), "", -1}
					}
				}
			}
		}
	}
	return reuses
}

func numberReuse(message string, number int32, was, now holder, releases []*schema.Release) Reuse {
	r := Reuse{
		Type: message, Field: now.name, Number: number, Was: was.name,
		Dropped: releases[was.last+1].Label, Reused: releases[now.last].Label, Severity: compare.Breaking,
	}
	when := "dropped in " + r.Dropped
	if was.last < 0 {
		when = "which had a tombstone"
	}
	r.Message = fmt.Sprintf("%s.%s reuses number %d in %s; it was %s, %s",
		schema.ShortName(message), now.name, number, r.Reused, strings.TrimSuffix(was.name+" ("+was.spelled+")", " ()"), when)
	return r
}
