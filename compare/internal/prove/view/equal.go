package view

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/schema"
)

// MayBe holds if a value is of a kind. It is False for a kind that the value's type rules out, so it
// is for use where the type has been checked.
func (v Value) MayBe(kind schema.Kinds) sat.Formula {
	t := v.Type()
	if v.r.Schemas.traits(v.side).Prunes && t.Kinds != schema.Any {
		if kind == symbolic.Null && !t.Nullable || kind != symbolic.Null && !t.Kinds.Overlaps(kind) {
			return sat.False
		}
	}
	return v.r.Is(v.Term, kind)
}

// Equal holds if two values are the same.
func (r *Reader) Equal(a, b Value) sat.Formula {
	if a == b {
		return sat.True
	}
	var ways []sat.Formula
	add := func(kind schema.Kinds, same func() sat.Formula) {
		if both := r.And(a.MayBe(kind), b.MayBe(kind)); both != sat.False {
			ways = append(ways, r.And(same(), both))
		}
	}
	add(schema.String, func() sat.Formula { return r.sameString(a, b) })
	add(schema.Number, func() sat.Formula { return r.SameNumber(r.Number(a.Term), r.Number(b.Term)) })
	add(schema.Boolean, func() sat.Formula { return r.Iff(r.Truth(a.Term), r.Truth(b.Term)) })
	add(symbolic.Null, func() sat.Formula { return sat.True })
	add(schema.Array, func() sat.Formula { return r.sameContent(a, b) })
	add(schema.Object, func() sat.Formula { return r.sameContent(a, b) })
	return r.Or(ways...)
}

// otherType returns what the other side declares for a value.
func (v Value) otherType() *schema.Type { return v.site.shapes[To-v.side].resolved }

func (r *Reader) sameString(a, b Value) sat.Formula {
	if r.SameToRules != nil && a.Type().TypeByFormat() != "" && a.otherType().TypeByFormat() == "" {
		return r.SameToRules(a, b)
	}
	return r.SameText(a.Term, b.Term)
}

// WhereEqual adds something that follows if two strings, lists or objects are equal, without making
// any solution depend on whether they are.
func (r *Reader) WhereEqual(a, b Value, follows sat.Formula) {
	switch declared := a.Type(); {
	case a.Fixed != "" || b.Fixed != "" || declared.Nullable:
	case declared.Kinds == schema.String:
		r.Imply(r.SameText(a.Term, b.Term), follows)
	case declared.Kinds == schema.Object, declared.Kinds == schema.Array && !declared.Keywords.Has(schema.ListType):
		r.Imply(r.sameContent(a, b), follows)
	}
}

// IsConstant holds if a value is a known one. Unlike Equal, it does not rely on the value's type.
func (r *Reader) IsConstant(v Value, constant schema.Value) sat.Formula {
	known := r.Constant(constant)
	switch constant.Kinds() {
	case schema.String:
		return r.And(r.SameText(v.Term, known), r.Is(v.Term, schema.String))
	case schema.Integer, schema.Number:
		return r.And(r.SameNumber(r.Number(v.Term), r.Number(known)), r.Is(v.Term, schema.Number))
	}
	return r.Equal(v, r.Plain(known))
}

// SameFields holds if two objects agree on the fields with some names.
func (r *Reader) SameFields(a, b Value, names []schema.Value) sat.Formula {
	same := make([]sat.Formula, len(names))
	for i, name := range names {
		same[i] = r.sameCases(a.Field(name.Text()), b.Field(name.Text()))
	}
	return r.And(same...)
}

func (r *Reader) sameCases(a, b []Case) sat.Formula {
	equal := r.Some(a, func(x Value) sat.Formula {
		return r.Some(b, func(y Value) sat.Formula { return r.Equal(x, y) })
	})
	return r.Or(r.And(r.Exists(a).Not(), r.Exists(b).Not()), equal)
}

// sameContent returns the atom that says that two lists, or two objects, are equal.
func (r *Reader) sameContent(a, b Value) sat.Formula {
	if r.ids[b.place] < r.ids[a.place] {
		a, b = b, a
	}
	pair := [2]Value{a, b}
	if _, known := r.equalities[pair]; !known {
		r.equalities[pair] = r.Lazy(func() sat.Formula {
			var ways []sat.Formula
			if isList := r.And(a.MayBe(schema.Array), b.MayBe(schema.Array)); isList != sat.False {
				ways = append(ways, r.And(r.sameItems(a, b), isList))
			}
			if isObject := r.And(a.MayBe(schema.Object), b.MayBe(schema.Object)); isObject != sat.False {
				ways = append(ways, r.And(r.sameEntries(a, b), isObject))
			}
			return r.Or(ways...)
		})
	}
	return r.equalities[pair]
}

func (r *Reader) sameItems(a, b Value) sat.Formula {
	if a.Fixed != "" {
		a, b = b, a
	}
	ignoresOrder := func(t *schema.Type) bool { return t.Keywords.Has(schema.ListType) }
	if r.SameToRules != nil && b.Fixed == "" && ignoresOrder(a.Type()) && !ignoresOrder(a.otherType()) {
		return r.areSwapped(a.Items(), b.Items())
	}
	if b.Fixed == "" || len(b.Fixed.Items()) != 1 {
		return r.sameRest(a.Items(), b.Items())
	}
	items, only := a.Items(), b.At(0)[0].Value
	isOnly := func(item Entry) sat.Formula { return r.Equal(item.Value, only) }
	return r.And(items.rest.HasAtLeast(2).Not(), items.AtLeast(1, isOnly))
}

// areSwapped holds if two lists have the same two items, in the other order.
func (r *Reader) areSwapped(a, b Elements) sat.Formula {
	same := func(i, j int) sat.Formula {
		x, y := a.entry(a.rest.Slot(i)), b.entry(b.rest.Slot(j))
		return r.And(x.Present, y.Present, r.Equal(x.Value, y.Value))
	}
	return r.And(a.rest.HasAtLeast(3).Not(), b.rest.HasAtLeast(3).Not(), same(0, 1), same(1, 0))
}

func (r *Reader) sameEntries(a, b Value) sat.Formula {
	var names []schema.Value
	for _, name := range slices.Concat(a.names(), b.names()) {
		if !slices.Contains(names, schema.Quote(name)) {
			names = append(names, schema.Quote(name))
		}
	}
	return r.And(r.SameFields(a, b, names), r.sameRest(a.Entries(), b.Entries()))
}

// sameRest says that two collections are equal. Little follows from that, since they may be of any size
// and their order may not count. An example makes them small, and equal or not in their first slots.
func (r *Reader) sameRest(a, b Elements) sat.Formula {
	sameSize := r.SameNumber(a.rest.Size, b.rest.Size)
	if a.rest.HasAtLeast(1) == sat.False || b.rest.HasAtLeast(1) == sat.False {
		return sameSize
	}
	sameSlot := func(i int) sat.Formula {
		x, y := a.entry(a.rest.Slot(i)), b.entry(b.rest.Slot(i))
		same := r.Equal(x.Value, y.Value)
		if x.Key != nil {
			same = r.And(same, r.SameText(x.Key, y.Key))
		}
		return r.Implies(x.Present, same)
	}
	sameElements := r.Defined(
		symbolic.When(false, symbolic.Defining, func() sat.Formula { return a.rest.HasAtLeast(1) }),
		symbolic.When(false, symbolic.Guessing, func() sat.Formula { return sameSlot(0).Not() }),
		symbolic.When(true, symbolic.Guessing, func() sat.Formula {
			return r.And(a.rest.HasAtLeast(3).Not(), sameSlot(0), sameSlot(1))
		}))
	return r.And(sameSize, sameElements)
}
