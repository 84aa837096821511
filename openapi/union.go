package openapi

import (
	"slices"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

func (b *builder) normalizeUnions(d *draft) {
	var lone []*schema.Type // the one alternative of a union, which is no variant
	for _, n := range []*document.Node{d.oneOf, d.anyOf} {
		if n.Len() == 0 || !b.expect(d.in, n, document.List) {
			continue
		}
		union := b.readUnion(d.in, n)
		d.Nullable = d.Nullable || union.Nullable && (!d.typed || d.nullInType)
		switch {
		case isOnlyAlternatives(union) && len(d.Variants) == 0:
			d.Variants = union.Variants
			d.Keywords.Flag(schema.Exclusive, union.Keywords.Has(schema.Exclusive))
		case d.intOrString && isBare(union):
		default:
			d.addPart(schema.Also, n.Key, union)
			lone = append(lone, union)
		}
	}
	if d.discriminator != nil {
		b.readDiscriminator(d, slices.Concat(d.Variants, lone))
	}
}

// isOnlyAlternatives is false for the one alternative of a union, if that says more than its own alternatives.
func isOnlyAlternatives(t *schema.Type) bool {
	rest := *t
	rest.Variants, rest.Keywords = nil, slices.Clone(t.Keywords)
	rest.Keywords.Set(schema.Exclusive, "")
	return len(t.Variants) > 0 && isBlank(&rest)
}

// readUnion reads a oneOf or anyOf. It keeps variants only where nothing simpler says the same.
func (b *builder) readUnion(in *origin, n *document.Node) *schema.Type {
	union := &schema.Type{Pos: in.pos(n)}
	nullable := false
	for item := range n.Each {
		if b.refersToNull(in, item) {
			nullable = true
			continue
		}
		variant := b.readType(in, item)
		nullable = nullable || variant.Nullable
		if variant.Kinds != schema.Nothing {
			variant.Nullable = false
			union.Variants = append(union.Variants, variant)
		}
	}
	exclusive := n.Key == "oneOf"
	switch variants := union.Variants; {
	case len(variants) == 0:
		union.Kinds = schema.Nothing
	case len(variants) == 1:
		union = variants[0]
	case (all(variants, isBare) && all(variants, isTyped) || all(variants, isEnum)) && (!exclusive || areDisjoint(variants)):
		for _, variant := range variants {
			union.Kinds |= variant.Kinds
			union.Enum = append(union.Enum, variant.Enum...)
		}
		union.Variants = nil
	default:
		union.Keywords.Flag(schema.Exclusive, exclusive)
	}
	union.Nullable = nullable
	return union
}

func (b *builder) refersToNull(in *origin, item *document.Node) bool {
	ref := item.Get("$ref")
	if ref == nil {
		return false
	}
	stated := b.resolve(in, ref).node.Get("type")
	return stated != nil && stated.Text == "null"
}

func all(types []*schema.Type, test func(*schema.Type) bool) bool {
	return !slices.ContainsFunc(types, func(t *schema.Type) bool { return !test(t) })
}

// areDisjoint reports whether no value fits two of some plain types or enums.
func areDisjoint(variants []*schema.Type) bool {
	var kinds schema.Kinds
	values := map[schema.Value]bool{}
	for _, variant := range variants {
		if len(variant.Enum) == 0 && kinds&variant.Kinds != 0 {
			return false
		}
		kinds |= variant.Kinds
		for _, v := range variant.Enum {
			if values[v.Value] {
				return false
			}
			values[v.Value] = true
		}
	}
	return true
}

func isTyped(t *schema.Type) bool { return t.Kinds != schema.Any }

func isEnum(t *schema.Type) bool {
	return len(t.Enum) > 0 && t.Ref == "" && !hasStructure(t) && len(t.Keywords) == 0 && len(t.Rules) == 0
}
