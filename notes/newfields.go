package notes

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// isSettable reports whether a new field is one that a kind's users write, and that asks nothing of them.
func (f *fact) isSettable() bool {
	return f.Severity == compare.Info && f.Context.Topic != compare.Requiring && !isOffLimits(f.Context.After) &&
		len(f.Paths) > 0 && f.Paths[0].Kind != "" && strings.HasPrefix(f.Paths[0].Path, "spec.")
}

var prohibition = memo.Regexp(`(?i)\b(?:cannot|can't|must not|may not) (?:be )?set\b|\bread-only\b`)

// isOffLimits reports whether a field's description may forbid setting it, as those of ephemeral containers do.
func isOffLimits(field *schema.Type) bool {
	return field != nil && prohibition().MatchString(schema.Wording(field.Description))
}

func (w writer) sayNewField(f *fact) plain.Phrase {
	p := f.Words.Note
	if f.isSettable() {
		p = plain.NewPhrase("Users can now set ", "")
	}
	// A rule that has more to say of the field leaves no place for its purpose.
	if p.After == "" {
		p = withPurpose(p, f.Context.Path.Last(), f.Context.After)
	}
	p = p.Then(".")
	if standing := w.standing(f); standing != "" {
		return p.ThenEither(" It is ", " They are ").Then(standing + ".")
	}
	return p
}

// standing says how far a new field is along, as in "alpha, behind the `Sails` feature gate".
func (w writer) standing(f *fact) string {
	var parts []string
	stage, state := f.Context.After.Stage(), ""
	if gating := w.new.GatingWithGates(f.Gates, f.Context.After); gating.Listed {
		stage = gating.Stage
		if len(f.Gates) == 1 {
			state = " (" + sayState(w.new.Gates[gating.Gate].Latest()) + ")"
		}
	}
	if f.isEarlierThanItsVersion(stage) {
		parts = append(parts, string(stage))
	}
	if len(f.Gates) > 0 {
		parts = append(parts, "behind "+sayGates(f.Gates)+state)
	}
	return strings.Join(parts, ", ")
}

// listNewFields returns a sentence with what several new fields share, and an item for each.
func (w writer) listNewFields(fields []*fact) (lead string, items []string) {
	shared := sharedBy(fields)
	standing := w.standing(shared)
	lead = "Users can now use new fields of " + sayNames(ownersOf(fields))
	if names := w.versions(shared); names != "" {
		lead += " in " + names
	}
	if standing != "" {
		lead += ". They are " + standing
	}

	var all sentences
	for _, namesakes := range byKindAndName(fields) {
		first := namesakes[0]
		p := withPurpose(plain.NewPhrase("", ""), first.Context.Path.Last(), first.Context.After)
		if own := w.standing(first); own != "" && (standing == "" || len(shared.Gates) < len(first.Gates)) {
			p = p.Then(" (" + own + ")")
		}
		for _, about := range w.itemSubjects(namesakes, shared.apiVersions) {
			all.add(p.Then("."), about)
		}
	}
	return lead + ":", all.texts()
}

// sharedBy returns the first of some new fields, with only the gates that all have, and with the API
// versions of all if those are of one group.
func sharedBy(fields []*fact) *fact {
	shared := &fact{Change: new(*fields[0].Change)}
	for _, f := range fields {
		if !slices.Equal(f.Gates, shared.Gates) {
			shared.Gates = nil
		}
		if f.Context.After.Stage() != shared.Context.After.Stage() {
			shared.Context.After = &schema.Type{}
		}
	}
	if len(sets.GroupBy(fields, func(f *fact) string { return groupOf(f.Change) })) == 1 {
		shared.apiVersions = schema.SortedNames(sets.FlatMap(fields, func(f *fact) []string { return f.apiVersions }))
	}
	return shared
}

// byKindAndName puts together the new fields of one name in one kind, which stand for one idea.
func byKindAndName(fields []*fact) [][]*fact {
	var groups [][]*fact
	index := map[compare.Site]int{}
	for _, f := range fields {
		key := compare.Site{Type: ownerOf(f.Change), Field: f.Context.Path.Last()}
		i, known := index[key]
		if !known || len(f.Gates) == 0 {
			i = len(groups)
			index[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// itemSubjects names new fields below a lead that has given their API versions. A path that other
// versions spell differently gets a subject of its own, and further paths in the same versions are counted.
func (w writer) itemSubjects(namesakes []*fact, leadVersions []string) []subject {
	versionsOf := func(f *fact) string { return strings.Join(f.apiVersions, " ") }
	return sets.Map(sets.GroupBy(namesakes, versionsOf), func(alike []*fact) subject {
		f, more := alike[0], len(alike)-1
		versions := w.versions(f)
		if slices.Equal(f.apiVersions, leadVersions) {
			versions = ""
		} else if len(leadVersions) > 0 {
			versions = sayVersions(f.apiVersions)
		}
		s := fieldSubject(f, versions)
		if more > 0 {
			s.remark = plain.Join("; ", s.remark, "also at "+plain.Count(more, "more path"))
		}
		return s
	})
}
