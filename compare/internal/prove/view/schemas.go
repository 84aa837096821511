package view

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Side is one of the two versions.
type Side uint8

// The sides. The question is always whether To accepts all that From does.
const (
	From Side = iota
	To
)

// Schemas is the two versions of an API, and what has been found out about how their types relate.
type Schemas struct {
	APIs [2]*schema.API

	alike, extends, same relation
	byMeaning            map[*schema.Type][]schema.Path
	fieldTypes           map[sidedType]map[string]*schema.Type
}

type sidedType struct {
	side Side
	t    *schema.Type
}

func (s *Schemas) traits(side Side) schema.Traits { return s.APIs[side].Traits }

// Traits returns how the server behind the schemas treats a value.
func (s *Schemas) Traits() schema.Traits { return s.traits(From) }

// Prunes reports whether the values are those of a Kubernetes server that prunes, and runs CEL rules.
func (s *Schemas) Prunes() bool { return s.Traits().Prunes }

// relation remembers which pairs of types have a property that depends on all the types below them.
type relation struct {
	known   map[[2]*schema.Type]outcome
	passed  [][2]*schema.Type // in order, for taking back
	assumed int               // how often a pair was met again on the way down
}

type outcome uint8

const (
	pending outcome = iota + 1
	passes
	fails
)

// holds runs check once for a pair. A pair that is met again on the way down is assumed to pass.
func (r *relation) holds(from, to *schema.Type, check func() bool) bool {
	pair := [2]*schema.Type{from, to}
	if result, ok := r.known[pair]; ok {
		if result == pending {
			r.assumed++
		}
		return result != fails
	}
	if r.known == nil {
		r.known = map[[2]*schema.Type]outcome{}
	}
	earlier, assumed := len(r.passed), r.assumed
	r.known[pair] = pending
	if check() {
		r.known[pair], r.passed = passes, append(r.passed, pair)
		return true
	}
	// What passed meanwhile may have relied on this pair's passing.
	if r.assumed > assumed {
		for _, doubtful := range r.passed[earlier:] {
			delete(r.known, doubtful)
		}
		r.passed = r.passed[:earlier]
	}
	r.known[pair] = fails
	return false
}

// Same reports whether a type of From and one of To say the same, down through their references.
func (s *Schemas) Same(from, to *schema.Type) bool {
	if from == nil || to == nil {
		return from == to
	}
	// The members of a large union differ in their tags, and that is not worth remembering.
	if plainlyDiffer(from, to) {
		return false
	}
	for i := range min(len(from.Fields), len(to.Fields), firstFields) {
		if from.Ref == "" && to.Ref == "" && plainlyDiffer(from.Fields[i].Type, to.Fields[i].Type) {
			return false
		}
	}
	return s.same.holds(from, to, func() bool {
		a, b := s.APIs[From].Resolve(from), s.APIs[To].Resolve(to)
		sameField := func(x, y *schema.Field) bool {
			return x.Name == y.Name && x.Presence == y.Presence && x.Inline == y.Inline &&
				x.Undeclared == y.Undeclared && s.Same(x.Type, y.Type)
		}
		samePart := func(x, y schema.Subschema) bool {
			return x.Keyword == y.Keyword && x.Name == y.Name && s.Same(x.Type, y.Type)
		}
		return a.Ref == b.Ref && a.Kinds == b.Kinds && a.Nullable == b.Nullable && a.Scalar == b.Scalar &&
			slices.Equal(a.Keywords, b.Keywords) && slices.Equal(a.Rules, b.Rules) &&
			sameEnum(a, b) &&
			slices.EqualFunc(a.Fields, b.Fields, sameField) && slices.EqualFunc(a.Parts, b.Parts, samePart) &&
			slices.EqualFunc(a.Variants, b.Variants, s.Same) && s.Same(a.Items, b.Items) && s.Same(a.Values, b.Values)
	})
}

const firstFields = 8 // among which a tag mostly is

func plainlyDiffer(a, b *schema.Type) bool {
	if a == nil || b == nil || a.Ref != "" || b.Ref != "" {
		return false
	}
	was, now := firstConstant(a), firstConstant(b)
	return was != "" && now != "" && was != now || a.Kinds != b.Kinds || !sameEnum(a, b) || !slices.Equal(a.Keywords, b.Keywords)
}

// Tag returns some constants of a type and its fields, which tell it from most others in a union.
func Tag(t *schema.Type) string {
	tag := firstConstant(t)
	for _, f := range t.Fields[:min(len(t.Fields), firstFields)] {
		tag += firstConstant(f.Type)
	}
	return string(tag)
}

// firstConstant also looks in a type's first part, where a const is kept.
func firstConstant(t *schema.Type) schema.Value {
	if t != nil && len(t.Enum) == 0 && len(t.Parts) > 0 {
		t = t.Parts[0].Type
	}
	if t == nil || len(t.Enum) == 0 {
		return ""
	}
	return t.Enum[0].Value
}

func sameEnum(a, b *schema.Type) bool {
	return slices.EqualFunc(a.Enum, b.Enum, func(x, y schema.EnumValue) bool { return x.Value == y.Value })
}

// typingKeywords change what type a rule sees.
var typingKeywords = []schema.Keyword{schema.Format, schema.FormatUntyped, schema.ListType, schema.ListMapKeys}

// sameOutline reports whether both sides declare a value, and keep and type it alike, whatever it holds.
func sameOutline(from, to shape) bool {
	a, b := from.resolved, to.resolved
	differs := func(k schema.Keyword) bool { return a.Keywords.Get(k) != b.Keywords.Get(k) }
	// A list of anything keeps a null until its items have a default.
	treatsNullAlike := b.Nullable || !a.Nullable && (a.Kinds != schema.Any || from.isField || !differs(schema.Default))
	return from.declared != nil && to.declared != nil && from.keeps == to.keeps &&
		a.Kinds == b.Kinds && treatsNullAlike && !slices.ContainsFunc(typingKeywords, differs)
}

// readAlike reports whether both sides make the same of every value that From keeps whole.
func (s *Schemas) readAlike(from, to shape) bool {
	return s.agree(&s.alike, from, to, func(was, now schema.Value) bool { return was == now })
}

// onlyAddsDefaults is readAlike, except that To may have defaults where From has none.
func (s *Schemas) onlyAddsDefaults(from, to shape) bool {
	return s.agree(&s.extends, from, to, func(was, now schema.Value) bool { return was == now || was == "" })
}

func (s *Schemas) agree(known *relation, from, to shape, defaults func(was, now schema.Value) bool) bool {
	switch {
	case !s.traits(From).AppliesDefaults:
		return true
	case from.dropped:
		return defaults("", s.defaultOf(To, to))
	case to.dropped || from.keeps != to.keeps:
		return false
	case from.declared == nil || to.declared == nil:
		return from.declared == to.declared
	}
	return known.holds(from.declared, to.declared, func() bool {
		if !sameOutline(from, to) || !defaults(s.defaultOf(From, from), s.defaultOf(To, to)) {
			return false
		}
		disagrees := func(f *schema.Field) bool {
			was, now := s.fieldShape(From, from, f.Name), s.fieldShape(To, to, f.Name)
			// Two such objects may be equal with other keys, and then only one of them gets a default.
			return !s.agree(known, was, now, defaults) ||
				s.defaultOf(From, was) != s.defaultOf(To, now) && isLooselyCompared(to.resolved)
		}
		if slices.ContainsFunc(Fields(s.APIs[From], from.resolved), disagrees) ||
			slices.ContainsFunc(Fields(s.APIs[To], to.resolved), disagrees) {
			return false
		}
		return s.agree(known, s.entryShape(From, from), s.entryShape(To, to), defaults) &&
			s.agree(known, s.itemShape(From, from), s.itemShape(To, to), defaults)
	})
}
