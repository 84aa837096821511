package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// The functions here give a type the form that its counterpart has. A reader cannot do that, as it sees one side.

// annotations say something of a field, whichever alternative its value takes.
var annotations = []schema.Keyword{schema.Default, schema.Deprecated, schema.ReadOnly, schema.WriteOnly}

// asOneEnum returns a union of named enums as the enum that it amounts to, where the other side is one.
func asOneEnum(api *schema.API, t, other *schema.Type) *schema.Type {
	if !isOnlyUnion(t) || len(t.Enum) > 0 || len(other.Enum) == 0 || other.HasBody() {
		return t
	}
	merged := *t
	merged.Variants = nil
	merged.Kinds = schema.Any
	merged.Keywords = slices.Clone(t.Keywords)
	merged.Keywords.Set(schema.Exclusive, "")
	for _, site := range t.Variants {
		v := api.Resolve(site)
		isOnlyEnum := len(v.Enum) > 0 && !v.HasBody() && len(v.Keywords) == 0
		if !isOnlyEnum || enumsOverlap(v, &merged) || !t.Kinds.Covers(v.Kinds) {
			return t
		}
		merged.Kinds |= v.Kinds
		merged.Nullable = merged.Nullable || v.Nullable
		merged.Enum = append(merged.Enum, v.Enum...)
	}
	return &merged
}

// alignUnions returns t, or t as a union of one alternative where the other side is a union
// and nothing more. Site is the use of t, before it was resolved.
func alignUnions(site, t, other *schema.Type) *schema.Type {
	if len(t.Variants) > 0 || !isOnlyUnion(other) || other.Kinds != schema.Any && other.Kinds != schema.Object {
		return t
	}
	// Alternatives can only narrow a schema that takes any value, or any object.
	if !t.HasBody() && t.Kinds == schema.Any || isFreeObject(t) && !slices.ContainsFunc(other.Variants, isFreeObject) {
		return t
	}
	union := &schema.Type{Nullable: t.Nullable, Pos: t.Pos}
	if other.Kinds.Covers(t.Kinds) {
		union.Kinds = other.Kinds
	}
	inner := *t
	inner.Nullable, inner.Description, inner.Keywords = false, "", nil
	for _, s := range t.Keywords {
		if slices.Contains(annotations, s.Keyword) || other.Keywords.Has(s.Keyword) {
			union.Keywords.Put(s)
		} else {
			inner.Keywords.Put(s)
		}
	}
	union.Keywords.Set(schema.Exclusive, other.Keywords.Get(schema.Exclusive))
	union.Keywords.Set(schema.Discriminator, other.Keywords.Get(schema.Discriminator))
	if names(other.Variants, site.Ref) {
		union.Variants = []*schema.Type{{Ref: site.Ref, Pos: site.Pos}}
	} else {
		union.Variants = splitByKind(&inner)
	}
	return union
}

// splitByKind returns an alternative for each JSON type that t states.
func splitByKind(t *schema.Type) []*schema.Type {
	each := t.Kinds.Each()
	if len(each) < 2 {
		return []*schema.Type{t}
	}
	return sets.Map(each, func(kinds schema.Kinds) *schema.Type {
		one := *t
		one.Kinds, one.Name = kinds, ""
		one.Enum = sets.Filter(t.Enum, func(v schema.EnumValue) bool { return kinds.Covers(v.Value.Kinds()) })
		return &one
	})
}

func isFreeObject(t *schema.Type) bool { return t.Kinds == schema.Object && !t.HasBody() }

func isOnlyUnion(t *schema.Type) bool {
	return len(t.Variants) > 0 && len(t.Fields) == 0 && t.Items == nil && t.Values == nil
}
