package rest

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// outline is what tells an alternative from others at a glance.
type outline struct {
	kinds    schema.Kinds
	nullable bool
	required []string
	tags     map[string][]schema.Value // the values that a field may have
}

func (c *Checker) outlineOf(s *literal.Schema) outline {
	if known, ok := c.outlines[s]; ok {
		return known
	}
	conjuncts := func(s *literal.Schema) schemas { return literal.Closure(schemas{s}, literal.Part.AlwaysApplies) }
	o := outline{kinds: schema.Any.Allowed(), nullable: true, tags: map[string][]schema.Value{}}
	for _, one := range conjuncts(s) {
		if t := one.Type(); one.Target() == one && t.Kinds != schema.Any {
			o.kinds, o.nullable = o.kinds&t.Kinds, false
		}
		o.required = append(o.required, one.Required()...)
		for _, field := range one.Under(schema.Properties) {
			if values := constants(field.Target()); len(values) > 0 && !field.Target().Keywords().Has(schema.Nullable) {
				o.tags[field.Name] = values
			}
		}
	}
	o.nullable = o.nullable || slices.ContainsFunc(conjuncts(s), func(one *literal.Schema) bool { return one.Keywords().Has(schema.Nullable) })
	c.outlines[s] = o
	return o
}

// distinct reports, for each part of a schema, whether it is an alternative of a oneOf that plainly shares
// no value with any other.
func (c *Checker) distinct(union *literal.Schema) []bool {
	var outlines []outline
	for _, p := range union.Under(schema.OneOf) {
		outlines = append(outlines, c.outlineOf(p.Schema))
	}
	isTagged := len(outlines) > 0 && slices.ContainsFunc(outlines[0].required, func(name string) bool { return isTag(name, outlines) })
	distinct, n := make([]bool, len(union.Parts())), 0
	for i, p := range union.Parts() {
		if p.Keyword != schema.OneOf {
			continue
		}
		mayOverlap := func(other outline) bool { return !outlines[n].excludes(other) }
		distinct[i] = isTagged ||
			len(outlines) <= wide && !slices.ContainsFunc(outlines[:n], mayOverlap) && !slices.ContainsFunc(outlines[n+1:], mayOverlap)
		n++
	}
	return distinct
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
