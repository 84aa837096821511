package pair

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Regrouping is a union that has the same alternatives in other groups, and a oneOf among those.
// A group counts as one match, or as none, however many of its alternatives a value fits.
type Regrouping struct{ *Place }

// flatUnion is a union whose groups have been taken apart.
type flatUnion struct {
	alternatives []*schema.Type
	groupOf      map[*schema.Type]*schema.Type // the union that held an alternative or a group, unless that is the whole
	hasOneOf     bool
}

// flatten replaces each alternative that is itself a union by its alternatives, unless the other side names it too.
func flatten(api *schema.API, union *schema.Type, others []*schema.Type) flatUnion {
	const depth = 4
	flat := flatUnion{groupOf: map[*schema.Type]*schema.Type{}}
	flat.alternatives = flat.open(api, union, others, depth)
	return flat
}

func (f *flatUnion) open(api *schema.API, union *schema.Type, others []*schema.Type, depth int) []*schema.Type {
	f.hasOneOf = f.hasOneOf || IsOneOf(union)
	var flat []*schema.Type
	for _, v := range union.Variants {
		inner := api.Resolve(v)
		mayFlatten := isPlainUnion(inner) && (v.Ref != "" || regroups(inner, union, others))
		if !mayFlatten || depth == 0 || len(flat) > maxVariants || names(others, v.Ref) {
			flat = append(flat, v)
			continue
		}
		for _, member := range inner.Variants {
			f.groupOf[member], f.groupOf[api.Resolve(member)] = inner, inner
		}
		flat = append(flat, f.open(api, inner, others, depth-1)...)
	}
	return sets.Unique(flat)
}

// IsOneOf is false where a discriminator picks the alternative, so that no value matches twice.
func IsOneOf(union *schema.Type) bool {
	return union.Keywords.Has(schema.Exclusive) && !union.Keywords.Has(schema.Discriminator)
}

// isRegrouped reports whether some matched alternatives lie in groups that do not correspond, where that can matter.
func isRegrouped(old, new flatUnion, matched []candidate) bool {
	if !old.hasOneOf && !new.hasOneOf {
		return false
	}
	newOf, oldOf := map[*schema.Type]*schema.Type{}, map[*schema.Type]*schema.Type{}
	for _, pair := range matched {
		was, now := old.groupOf[pair.old], new.groupOf[pair.new]
		for was != nil && now != nil && newOf[was] == nil && oldOf[now] == nil && IsOneOf(was) == IsOneOf(now) {
			newOf[was], oldOf[now] = now, was
			was, now = old.groupOf[was], new.groupOf[now]
		}
		if newOf[was] != now || oldOf[now] != was {
			return true
		}
	}
	return false
}

// isPlainUnion reports whether a type demands nothing but that a value matches an alternative.
func isPlainUnion(t *schema.Type) bool {
	constrains := func(part schema.Subschema) bool { return part.Keyword != schema.Mapping }
	return isOnlyUnion(t) && len(t.Enum)+len(t.Rules) == 0 &&
		!slices.ContainsFunc(t.Parts, constrains) && !slices.ContainsFunc(t.Keywords, constrainsUnion)
}

// regroups reports whether a union inside another only groups some alternatives. A oneOf can do more
// than that, so it is taken apart only to be matched with a union that has no groups.
func regroups(inner, outer *schema.Type, others []*schema.Type) bool {
	isExclusive := inner.Keywords.Has(schema.Exclusive)
	return isExclusive == outer.Keywords.Has(schema.Exclusive) && (!isExclusive || !slices.ContainsFunc(others, isOnlyUnion))
}

// names reports whether one of the alternatives refers to a named type.
func names(variants []*schema.Type, ref string) bool {
	return ref != "" && slices.ContainsFunc(variants, func(v *schema.Type) bool { return v.Ref == ref })
}

func constrainsUnion(s schema.Setting) bool {
	return s.Keyword != schema.Exclusive && s.Keyword != schema.Discriminator && !strings.HasPrefix(string(s.Keyword), "x-")
}
