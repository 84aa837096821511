package rules

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// alternatives is those that a union gained or lost.
type alternatives struct {
	Facts
	distinct bool // clients tell them from the others, even where one of those would accept their values
}

func (a alternatives) areDistinct() bool { return a.distinct }

func alternativesOf(u pair.Union, api *schema.API, variants []*schema.Type, stated Facts) alternatives {
	isObject := func(t *schema.Type) bool { return api.Resolve(t).DeclaresFields() }
	distinct := u.Old.Keywords.Has(schema.Discriminator) || u.Graph.Directed && slices.ContainsFunc(variants, isObject)
	return alternatives{stated, distinct}
}

// isSpecialCase reports whether an object left an anyOf in which another has the same fields, with other limits.
// No data is lost then, so it only matters whether its values are still valid.
func isSpecialCase(u pair.Union, gone *schema.Type) bool {
	gone = u.Graph.OldAPI.Resolve(gone)
	return !pair.IsOneOf(u.Old) && slices.ContainsFunc(u.New.Variants, func(kept *schema.Type) bool {
		kept = u.Graph.NewAPI.Resolve(kept)
		isLost := func(f *schema.Field) bool { return kept.Field(f.Name) == nil }
		return len(kept.Fields) == len(gone.Fields) && !slices.ContainsFunc(gone.Fields, isLost) && !schema.Equal(kept, gone)
	})
}

var _ = define(Rule[alternatives]{
	ID:     "variant-removed",
	Doc:    "A `oneOf` or `anyOf` lost an alternative. Alternatives are matched by name, then by shape, never by position.",
	Effect: narrows,
	Proof:  Decided,
	Unless: alternatives.areDistinct,
	Topic:  Withdrawing,
	Find: on(func(u pair.Union) (alternatives, bool) {
		lost := slices.DeleteFunc(slices.Clone(u.Gone), func(t *schema.Type) bool { return isSpecialCase(u, t) })
		return alternativesOf(u, u.Graph.OldAPI, lost, Facts{Old: nameVariants(u.Gone)}), len(u.Gone) > 0
	}),
	Say: func(f alternatives) Words {
		gone := f.Old.Items()
		return Words{
			Detail: "no longer " + showAll(gone),
			Note:   phrase("Stopped allowing ", " to be "+codeAll(gone)),
			Advice: phrase("Stop sending "+codeAll(gone)+" as ", ""),
		}
	},
})

// GrowthSetting lets responses gain enum values and alternatives.
const GrowthSetting = "rules: {enum-value-added: {response: warning}, variant-added: {response: warning}}"

const toLetResponsesGrow = " To let responses grow, set `" + GrowthSetting + "`."

// GrowthRule returns the ID under which GrowthSetting names the finding, if it does. A discriminator's new
// value brings a new subtype, which is an alternative too.
func (f *Finding) GrowthRule() string {
	if f.Rule == enumValueAdded || f.Rule == variantAdded {
		return f.Rule.ID
	}
	if m, ok := f.Statement.(statement[mapping]); ok && m.facts.gainsTag() {
		return variantAdded.ID
	}
	if r, ok := f.Match.(pair.Retype); ok && gainsScalar(r.At()) {
		return variantAdded.ID
	}
	return ""
}

// gainsScalar reports whether a choice of scalars, which is read as one type, has a further one and is otherwise the same.
func gainsScalar(p *pair.Place) bool {
	was, now := *p.Graph.OldAPI.Resolve(p.Old), p.Graph.NewAPI.Resolve(p.New)
	if len(was.Kinds.Each()) < 2 || now.Kinds.Overlaps(schema.Object|schema.Array) || was.Kinds&^now.Kinds != 0 {
		return false
	}
	was.Kinds = now.Kinds
	return schema.Equal(&was, now)
}

var variantAdded = define(Rule[alternatives]{
	ID:     "variant-added",
	Doc:    "A `oneOf` or `anyOf` has a new alternative." + toLetResponsesGrow,
	Effect: widens,
	Proof:  Decided,
	Unless: alternatives.areDistinct,
	Topic:  Extending,
	Find: on(func(u pair.Union) (alternatives, bool) {
		return alternativesOf(u, u.Graph.NewAPI, u.Fresh, Facts{New: nameVariants(u.Fresh)}), len(u.Fresh) > 0
	}),
	Say: func(a alternatives) Words {
		fresh := a.New.Items()
		return Words{Detail: "may now be " + showAll(fresh), Note: phrase("Allowed ", " to be "+codeAll(fresh))}
	},
})

var _ = define(Rule[Facts]{
	ID: "variants-regrouped",
	Doc: "The alternatives of a `oneOf` moved into or out of a nested union. " +
		"A value that fits several of them may then match more often, or less.",
	Effect: breaks,
	Proof:  Decided,
	Find:   on(func(pair.Regrouping) (Facts, bool) { return Facts{}, true }),
	Say:    always(Words{Detail: "alternatives regrouped", Note: phrase("Regrouped the alternatives of ", "")}),
})

// nameVariants names alternatives, most of which have no name of their own, by what tells them apart.
func nameVariants(variants []*schema.Type) schema.Value {
	return quoteAll(sets.Map(variants, nameVariant))
}

func nameVariant(t *schema.Type) string {
	if len(t.Enum) > 0 {
		return t.String() + " (" + showAll(t.EnumValues()) + ")"
	}
	var fields []schema.Value
	for _, f := range t.Fields {
		if len(f.Type.Enum) == 1 {
			return t.String() + " with " + f.Name + " " + f.Type.Enum[0].Value.Readable()
		}
		fields = append(fields, schema.Quote(f.Name))
	}
	if len(fields) > 0 {
		return t.String() + " with " + showAll(fields)
	}
	return t.String()
}

// inheritance is the named types that joined or left an allOf.
type inheritance struct {
	Facts
	gained, lost schema.Value // lists of names; only one is set
}

var _ = define(Rule[inheritance]{
	ID: "base-changed",
	Doc: "An `allOf` gained or lost a named type, which generated clients often turn into a base class. " +
		"What that does to the fields is reported by itself.",
	Effect: mayNarrow,
	Find: on(func(b pair.Bases) (inheritance, bool) {
		old, new := b.Old.Bases, b.New.Bases
		writtenOut := []string{""}
		gained := sets.Without(new, slices.Concat(old, writtenOut))
		lost := sets.Without(old, slices.Concat(new, writtenOut))
		// Regrouping the same number of parts, or starting to use allOf, is only a way of spelling.
		if len(old) == 0 || len(new) == 0 || len(old) == len(new) {
			return inheritance{}, false
		}
		if len(new) > len(old) {
			return inheritance{gained: quoteAll(gained)}, len(gained) > 0
		}
		return inheritance{lost: quoteAll(lost)}, len(lost) > 0
	}),
	Except: []Exception[inheritance]{
		where("the type is lost", func(i inheritance) bool { return i.lost != "" }, Effect{Warning, Info, Warning}),
	},
	Pin: func(i inheritance) []string { return []string{string(i.gained), string(i.lost)} },
	Say: func(i inheritance) Words {
		if lost := i.lost.Items(); lost != nil {
			return Words{
				Detail: "no longer extends " + strings.Join(texts(lost), ", "),
				Note:   phrase("Stopped basing ", " on "+codeAll(lost)),
			}
		}
		gained := i.gained.Items()
		return Words{
			Detail: "now also extends " + strings.Join(texts(gained), ", "),
			Note:   phrase("Based ", " on "+codeAll(gained)+" too"),
		}
	},
})
