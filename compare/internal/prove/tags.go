package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// tag is a field that each value of an alternative has, on both sides, with one and the same string.
type tag struct {
	name  string
	value schema.Value
}

func (p *Prover) tagsOf(alternative Pair) (tags []tag) {
	old, new := p.sides(alternative)
	before := requiredStrings(p.forward.APIs[view.From], old)
	for _, t := range requiredStrings(p.forward.APIs[view.To], new) {
		if slices.Contains(before, t) {
			tags = append(tags, t)
		}
	}
	return tags
}

func requiredStrings(api *schema.API, object *schema.Type) (tags []tag) {
	if object.Kinds != schema.Object || object.Nullable {
		return nil
	}
	for _, f := range object.Fields {
		t := api.Resolve(f.Type)
		if f.Presence == schema.Required && !f.Inline && len(t.Enum) == 1 && t.Enum[0].Value.Kinds() == schema.String &&
			!t.Nullable && !t.Keywords.Has(schema.ReadOnly) && !t.Keywords.Has(schema.WriteOnly) {
			tags = append(tags, tag{f.Name, t.Enum[0].Value})
		}
	}
	return tags
}

// mayTake returns the alternatives of a union that do not refuse every value with the tags.
func (p *Prover) mayTake(tags []tag, union *schema.Type, side view.Side) []*schema.Type {
	if len(tags) == 0 {
		return union.Variants
	}
	api := p.forward.APIs[side]
	// The tag that leaves the fewest is looked up, so that a question does not cost what the union does.
	fewest := slices.MinFunc(sets.Map(tags, func(t tag) takers { return p.takersOf(t, union, api) }), func(a, b takers) int {
		return len(a.listing) + len(a.open) - len(b.listing) - len(b.open)
	})
	candidates := sets.Map(sets.Sorted(slices.Concat(fewest.listing, fewest.open)), func(i int) *schema.Type { return union.Variants[i] })
	return slices.DeleteFunc(candidates, func(alternative *schema.Type) bool {
		return slices.ContainsFunc(tags, func(t tag) bool {
			listed := listedFor(t.name, alternative, api)
			return len(listed) > 0 && !slices.ContainsFunc(listed, func(e schema.EnumValue) bool { return e.Value == t.value })
		})
	})
}

// takers are the positions of the alternatives that list a tag's value, and of those that list none for its field.
type takers struct{ listing, open []int }

// unionField is a field's name in all the alternatives of a union.
type unionField struct {
	api   *schema.API // two sides may share a union, and yet mean other types by its references
	union *schema.Type
	name  string
}

const unlisted schema.Value = ""

func (p *Prover) takersOf(t tag, union *schema.Type, api *schema.API) takers {
	byValue := p.listings[unionField{api, union, t.name}]
	if byValue == nil {
		byValue = map[schema.Value][]int{}
		for i, alternative := range union.Variants {
			listed := listedFor(t.name, alternative, api)
			if len(listed) == 0 {
				byValue[unlisted] = append(byValue[unlisted], i)
			}
			for _, e := range listed {
				byValue[e.Value] = append(byValue[e.Value], i)
			}
		}
		p.listings[unionField{api, union, t.name}] = byValue
	}
	return takers{listing: byValue[t.value], open: byValue[unlisted]}
}

// listedFor returns the only values that an object's field may have, or none where it may have any.
func listedFor(name string, object *schema.Type, api *schema.API) []schema.EnumValue {
	f := api.Resolve(object).Field(name)
	if f == nil || f.Undeclared || f.Inline {
		return nil
	}
	return api.Resolve(f.Type).Enum
}
