package schema

import "slices"

// Equal reports whether two types say the same, whatever their order, wording and positions.
// References are equal when they name the same type.
func Equal(a, b *Type) bool {
	return (&equality{}).types(a, b)
}

// equality remembers pairs, because types that were merged from allOf can share parts or hold cycles.
type equality struct {
	visits int
	seen   map[[2]*Type]bool
}

func (e *equality) types(a, b *Type) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if a.Ref != b.Ref || a.Scalar != b.Scalar || a.Kinds != b.Kinds || a.Nullable != b.Nullable ||
		!slices.Equal(a.Keywords, b.Keywords) {
		return false
	}
	// Most types are small trees, for which the map would cost more than the walk.
	if e.visits++; e.visits > 256 {
		if e.seen == nil {
			e.seen = map[[2]*Type]bool{}
		}
		if equal, ok := e.seen[[2]*Type{a, b}]; ok {
			return equal
		}
		e.seen[[2]*Type{a, b}] = true
	}
	equal := sameSet(a.Enum, b.Enum, func(x, y EnumValue) bool { return x.Value == y.Value && x.Number == y.Number }) &&
		sameSet(a.Rules, b.Rules, sameRule) &&
		sameSet(a.Fields, b.Fields, e.fields) && sameSet(a.Variants, b.Variants, e.types) &&
		sameSet(a.Parts, b.Parts, e.parts) && sameSet(a.Cases, b.Cases, e.parts) &&
		e.types(a.Items, b.Items) && e.types(a.Values, b.Values)
	if e.seen != nil {
		e.seen[[2]*Type{a, b}] = equal
	}
	return equal
}

func sameRule(a, b Validation) bool {
	return a.Rule == b.Rule && a.OptionalOldSelf == b.OptionalOldSelf
}

func (e *equality) fields(a, b *Field) bool {
	return a.Name == b.Name && a.Number == b.Number && a.Presence == b.Presence && a.Oneof == b.Oneof &&
		e.types(a.Type, b.Type)
}

func (e *equality) parts(a, b Subschema) bool {
	return a.Keyword == b.Keyword && a.Name == b.Name && e.types(a.Type, b.Type)
}

func sameSet[T any](a, b []T, equal func(T, T) bool) bool {
	if len(a) != len(b) {
		return false
	}
	for i, x := range a {
		if equal(x, b[i]) {
			continue
		}
		if !slices.ContainsFunc(b, func(y T) bool { return equal(x, y) }) ||
			!slices.ContainsFunc(a, func(y T) bool { return equal(y, b[i]) }) {
			return false
		}
	}
	return true
}
