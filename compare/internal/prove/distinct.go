package prove

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Most alternatives of a oneOf have a type or a tag of their own. That spares the question whether a value
// can match two of them, which costs as much as the whole union.

// outline is what tells an alternative from others at a glance.
type outline struct {
	kinds    schema.Kinds
	nullable bool
	required []string
	tags     map[string][]schema.Value // the values that a field may have
}

// Distinct reports, for each alternative of a REST union, whether it plainly shares no value with any other.
// The union is of the new version, or with isOld of the old.
func (p *Prover) Distinct(union *schema.Type, isOld bool) []bool {
	if known := p.distinct[union]; known != nil {
		return known
	}
	api := p.forward.APIs[view.To]
	if isOld {
		api = p.forward.APIs[view.From]
	}
	outlines := sets.Map(union.Variants, func(t *schema.Type) outline { return outlineOf(api, t) })
	isTagged := len(outlines) > 0 && slices.ContainsFunc(outlines[0].required, func(name string) bool { return isTag(name, outlines) })
	distinct := make([]bool, len(outlines))
	for i, own := range outlines {
		mayOverlap := func(other outline) bool { return !own.excludes(other) }
		distinct[i] = isTagged ||
			len(outlines) <= wide && !slices.ContainsFunc(outlines[:i], mayOverlap) && !slices.ContainsFunc(outlines[i+1:], mayOverlap)
	}
	if p.distinct == nil {
		p.distinct = map[*schema.Type][]bool{}
	}
	p.distinct[union] = distinct
	return distinct
}

// conjuncts returns a type and those that every value of it must also meet, resolved.
func conjuncts(api *schema.API, t *schema.Type) []*schema.Type {
	all := []*schema.Type{api.Resolve(t)}
	for i := 0; i < len(all); i++ {
		for _, part := range all[i].Parts {
			if part.Keyword == schema.Also && !slices.Contains(all, api.Resolve(part.Type)) {
				all = append(all, api.Resolve(part.Type))
			}
		}
	}
	return all
}

func outlineOf(api *schema.API, alternative *schema.Type) outline {
	o := outline{kinds: schema.Any.Allowed(), tags: map[string][]schema.Value{}}
	for _, t := range conjuncts(api, alternative) {
		o.kinds, o.nullable = o.kinds&t.Kinds.Allowed(), o.nullable || t.Nullable
		for _, f := range t.Fields {
			field := api.Resolve(f.Type)
			if f.Presence == schema.Required && !field.Keywords.Has(schema.ReadOnly) && !field.Keywords.Has(schema.WriteOnly) {
				o.required = append(o.required, f.Name)
			}
			if values := listed(conjuncts(api, field)); values != nil {
				o.tags[f.Name] = values
			}
		}
	}
	o.nullable = o.nullable || o.kinds == schema.Any.Allowed()
	return o
}

// listed returns all the values that some types may allow together, or nil if none of them has a list.
func listed(types []*schema.Type) (values []schema.Value) {
	for _, t := range types {
		if len(t.Enum) > 0 {
			values = sets.Map(t.Enum, func(e schema.EnumValue) schema.Value { return e.Value })
		}
	}
	if values != nil && slices.ContainsFunc(types, func(t *schema.Type) bool { return t.Nullable }) {
		return sets.Unique(append(values, schema.Null))
	}
	return values
}

// isTag reports whether some alternatives are all objects that must have a field, each with values of its own.
func isTag(name string, outlines []outline) bool {
	taken := map[schema.Value]bool{}
	for _, o := range outlines {
		if o.kinds != schema.Object || o.nullable || o.tags[name] == nil || !slices.Contains(o.required, name) {
			return false
		}
		for _, value := range o.tags[name] {
			if taken[value] {
				return false
			}
			taken[value] = true
		}
	}
	return true
}

func (o outline) excludes(other outline) bool {
	common := o.kinds & other.kinds
	tagDiffers := func(name string) bool {
		a, b := o.tags[name], other.tags[name]
		return a != nil && b != nil && len(sets.Without(a, b)) == len(a)
	}
	shareNull := o.nullable && other.nullable
	return !shareNull && (common == 0 ||
		common == schema.Object && (slices.ContainsFunc(o.required, tagDiffers) || slices.ContainsFunc(other.required, tagDiffers)))
}
