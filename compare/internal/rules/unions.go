package rules

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/example"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

var _ = define(Rule[Facts]{
	ID:      "variant-removed",
	Doc:     "A `oneOf` or `anyOf` lost an alternative. Alternatives are matched by name, then by shape, never by position.",
	Effect:  narrows,
	Example: example.Other,
	Topic:   Withdrawing,
	Find:    on(func(u pair.Union) (Facts, bool) { return Facts{Old: nameVariants(u.Gone)}, len(u.Gone) > 0 }),
	Say: func(f Facts) Words {
		gone := f.Old.Items()
		return Words{
			Detail: "no longer " + showAll(gone),
			Note:   phrase("Stopped allowing ", " to be "+codeAll(gone)),
			Advice: phrase("Stop sending "+codeAll(gone)+" as ", ""),
		}
	},
})

// alternatives is the new alternatives of a union, and how they stand to those of a oneOf that were there.
type alternatives struct {
	Facts
	swallow bool // they plainly accept existing values too
	overlap bool // nothing plainly keeps existing values out of them
}

var _ = define(Rule[alternatives]{
	ID:     "variant-added",
	Doc:    "A `oneOf` or `anyOf` has a new alternative.",
	Effect: widens,
	Topic:  Extending,
	Find: on(func(u pair.Union) (alternatives, bool) {
		a := alternatives{Facts: Facts{New: nameVariants(u.Fresh)}}
		if u.New.Keywords.Has(schema.Exclusive) && !u.New.Keywords.Has(schema.Discriminator) {
			a.swallow = anyFreshAndKept(u, swallows)
			a.overlap = a.swallow || anyFreshAndKept(u, mayOverlap)
		}
		return a, len(u.Fresh) > 0
	}),
	Except: []Exception[alternatives]{
		{"existing values of a `oneOf` match it too", func(a alternatives) bool { return a.swallow }, breaks},
		{"existing values of a `oneOf` may match it too", func(a alternatives) bool { return a.overlap },
			Effect{Warning, Warning, Breaking}},
	},
	Say: func(a alternatives) Words {
		fresh := a.New.Items()
		w := Words{Detail: "may now be " + showAll(fresh), Note: phrase("Allowed ", " to be "+codeAll(fresh))}
		if a.swallow {
			w.Detail += ", which existing values match too, so that oneOf rejects them"
		} else if a.overlap {
			w.Detail += "; oneOf rejects an existing value that matches it too"
		}
		return w
	},
})

func anyFreshAndKept(u pair.Union, test func(fresh, kept *schema.Type) bool) bool {
	const mostTried = 64
	for _, fresh := range u.Fresh[:min(len(u.Fresh), mostTried)] {
		for _, kept := range u.Kept {
			if test(u.Graph.NewAPI.Resolve(fresh), u.Graph.OldAPI.Resolve(kept)) {
				return true
			}
		}
	}
	return false
}

// swallows reports whether a new alternative plainly accepts an existing one's values too:
// it requires only what they always have, in the same shape.
func swallows(fresh, kept *schema.Type) bool {
	if !fresh.HasBody() && len(fresh.Keywords) == 0 && fresh.Kinds.Overlaps(kept.Kinds) {
		return len(fresh.Enum) == 0 || pair.EnumsOverlap(kept, fresh)
	}
	required := 0
	for _, f := range fresh.Fields {
		if f.Presence != schema.Required {
			continue
		}
		own := kept.Field(f.Name)
		if own == nil || own.Presence != schema.Required || !schema.Equal(own.Type, f.Type) {
			return false
		}
		required++
	}
	return required > 0 && !fresh.Keywords.Has(schema.Closed) && !pair.TagsDiffer(kept, fresh)
}

func mayOverlap(fresh, kept *schema.Type) bool {
	needsMore := slices.ContainsFunc(fresh.Fields, func(f *schema.Field) bool {
		return f.Presence == schema.Required && kept.Field(f.Name) == nil
	})
	return fresh.Kinds.Overlaps(kept.Kinds) && !pair.TagsDiffer(kept, fresh) &&
		len(fresh.Enum) == 0 && !fresh.Keywords.Has(schema.Closed) && !needsMore
}

// nameVariants names alternatives, most of which have no name of their own, by what tells them apart.
func nameVariants(variants []*schema.Type) schema.Value {
	names := make([]string, len(variants))
	for i, v := range variants {
		names[i] = nameVariant(v)
	}
	return quoteAll(names)
}

func nameVariant(t *schema.Type) string {
	if len(t.Enum) > 0 {
		return t.String() + " (" + showAll(t.EnumValues()) + ")"
	}
	var fields []schema.Value
	for _, f := range t.Fields {
		if len(f.Type.Enum) == 1 {
			return t.String() + " with " + f.Name + " " + show(f.Type.Enum[0].Value)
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
		{"the type is lost", func(i inheritance) bool { return i.lost != "" }, Effect{Warning, Info, Warning}},
	},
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
