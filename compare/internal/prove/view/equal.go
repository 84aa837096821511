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

// equality compares values as JSON, or as CEL does. To CEL, "60s" is the duration "1m", and a set has no order.
type equality struct {
	*Reader
	inCEL bool
}

type comparison struct {
	a, b  Value
	inCEL bool
}

// Equal holds if two values are the same JSON.
func (r *Reader) Equal(a, b Value) sat.Formula { return equality{r, false}.values(a, b) }

// EqualInCEL holds if a == b does in a rule.
func (r *Reader) EqualInCEL(a, b Value) sat.Formula { return equality{r, true}.values(a, b) }

func (e equality) values(a, b Value) sat.Formula {
	if a == b {
		return sat.True
	}
	var ways []sat.Formula
	add := func(kind schema.Kinds, same func() sat.Formula) {
		if both := e.And(a.MayBe(kind), b.MayBe(kind)); both != sat.False {
			ways = append(ways, e.And(same(), both))
		}
	}
	add(schema.String, func() sat.Formula { return e.strings(a, b) })
	add(schema.Number, func() sat.Formula { return e.SameNumber(e.Number(a.Term), e.Number(b.Term)) })
	add(schema.Boolean, func() sat.Formula { return e.Iff(e.Truth(a.Term), e.Truth(b.Term)) })
	add(symbolic.Null, func() sat.Formula { return sat.True })
	add(schema.Array, func() sat.Formula { return e.contents(a, b) })
	add(schema.Object, func() sat.Formula { return e.contents(a, b) })
	return e.Or(ways...)
}

func (e equality) strings(a, b Value) sat.Formula {
	format := a.Type().TypeByFormat()
	switch {
	case !e.inCEL || !e.Schemas.Prunes():
	case format != b.Type().TypeByFormat():
		return e.SameTyped(a, b)
	case format != "":
		return e.Or(e.SameText(a.Term, b.Term), e.SameTyped(a, b))
	}
	return e.SameText(a.Term, b.Term)
}

// WhereEqual adds something that follows if a rule takes two strings, lists or objects to be equal, without
// making any solution depend on whether it does.
func (r *Reader) WhereEqual(a, b Value, follows sat.Formula) {
	switch declared := a.Type(); {
	case a.Fixed != "" || b.Fixed != "":
	case declared.Kinds == schema.String:
		r.Imply(r.SameText(a.Term, b.Term), r.Implies(r.And(a.MayBe(schema.String), b.MayBe(schema.String)), follows))
	case declared.Kinds == schema.Object || declared.Kinds == schema.Array:
		r.Imply(equality{r, true}.contents(a, b), follows)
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
	return equality{r, false}.fields(a, b, names)
}

func (e equality) fields(a, b Value, names []schema.Value) sat.Formula {
	same := make([]sat.Formula, len(names))
	for i, name := range names {
		same[i] = e.cases(a.Field(name.Text()), b.Field(name.Text()))
	}
	return e.And(same...)
}

func (e equality) cases(a, b []Case) sat.Formula {
	equal := e.Some(a, func(x Value) sat.Formula {
		return e.Some(b, func(y Value) sat.Formula { return e.values(x, y) })
	})
	return e.Or(e.And(e.Exists(a).Not(), e.Exists(b).Not()), equal)
}

// contents returns the atom that says that two lists, or two objects, are equal.
func (e equality) contents(a, b Value) sat.Formula {
	if e.ids[b.place] < e.ids[a.place] {
		a, b = b, a
	}
	e.inCEL = e.inCEL && len(a.comparedByMeaning())+len(b.comparedByMeaning()) > 0
	key := comparison{a, b, e.inCEL}
	if known, ok := e.equalities[key]; ok {
		return known
	}
	same := e.Lazy(func() sat.Formula {
		var ways []sat.Formula
		if isList := e.And(a.MayBe(schema.Array), b.MayBe(schema.Array)); isList != sat.False {
			ways = append(ways, e.And(e.items(a, b), isList))
		}
		if isObject := e.And(a.MayBe(schema.Object), b.MayBe(schema.Object)); isObject != sat.False {
			ways = append(ways, e.And(e.entries(a, b), isObject))
		}
		return e.Or(ways...)
	})
	e.equalities[key] = same
	if a.site != b.site || a.side != b.side {
		return same
	}
	if e.inCEL {
		e.Imply(equality{e.Reader, false}.contents(a, b), same)
	}
	// Equal values stay equal when both get the same further defaults.
	if a.side == To && e.Schemas.onlyAddsDefaults(a.site.shapes[From], a.site.shapes[To]) {
		e.Imply(e.contents(a.Under(From), b.Under(From)), same)
	} else if a.side == To && e.Schemas.Prunes() && keepsDefaults(a.Under(From).Type(), a.Type()) {
		// Whatever else To makes of a value, it makes the same of the same JSON.
		e.Imply(equality{e.Reader, false}.contents(a.Under(From), b.Under(From)), same)
	}
	return same
}

func (e equality) items(a, b Value) sat.Formula {
	if a.Fixed != "" {
		a, b = b, a
	}
	if b.Fixed == "" || len(b.Fixed.Items()) != 1 {
		return e.rest(a.Items(), b.Items(), e.inCEL && isUnordered(a.Type()))
	}
	items, only := a.Items(), b.At(0)[0].Value
	isOnly := func(item Entry) sat.Formula { return e.values(item.Value, only) }
	return e.And(items.rest.HasAtLeast(2).Not(), items.AtLeast(1, isOnly))
}

func isUnordered(t *schema.Type) bool { return t.Keywords.Has(schema.ListType) }

func (e equality) entries(a, b Value) sat.Formula {
	var names []schema.Value
	for _, name := range slices.Concat(a.names(), b.names()) {
		if !slices.Contains(names, schema.Quote(name)) {
			names = append(names, schema.Quote(name))
		}
	}
	same := e.And(e.fields(a, b, names), e.rest(a.Entries(), b.Entries(), false))
	if e.inCEL && isLooselyCompared(a.Type()) {
		return e.Or(same, e.Lazy(func() sat.Formula { return e.mayPassForEqual(a, b, names) }))
	}
	return same
}

// mayPassForEqual can hold for two objects of one size, where one has an unknown field or a null. A server takes
// that to match any key of the other. It depends on which stands on the left, so this says only what it needs.
func (e equality) mayPassForEqual(a, b Value, names []schema.Value) sat.Formula {
	isStray := func(entry Entry) sat.Formula {
		return e.Or(sat.Constant(!entry.site.shapes[entry.side].isField), entry.MayBe(symbolic.Null))
	}
	conditions := []sat.Formula{
		e.Defined(),
		e.Or(a.Entries().AtLeast(1, isStray), b.Entries().AtLeast(1, isStray)),
		e.SameNumber(e.Number(a.Entries().Size()), e.Number(b.Entries().Size())),
	}
	for _, name := range names {
		conditions = append(conditions, e.Every(a.Field(name.Text()), func(x Value) sat.Formula {
			return e.Every(b.Field(name.Text()), func(y Value) sat.Formula {
				return e.Or(x.MayBe(symbolic.Null), y.MayBe(symbolic.Null), e.values(x, y))
			})
		}))
	}
	return e.And(conditions...)
}

// rest says that two collections are equal. Little follows from that, since they may be of any size.
// An example makes them small, and equal or not in their first slots.
func (e equality) rest(a, b Elements, unordered bool) sat.Formula {
	sameSize := e.SameNumber(a.rest.Size, b.rest.Size)
	if a.rest.HasAtLeast(1) == sat.False || b.rest.HasAtLeast(1) == sat.False {
		return sameSize
	}
	same := func(i, j int) sat.Formula {
		x, y := a.entry(a.rest.Slot(i)), b.entry(b.rest.Slot(j))
		same := e.And(y.Present, e.values(x.Value, y.Value))
		if x.Key != nil {
			same = e.And(same, e.SameText(x.Key, y.Key))
		}
		return e.Implies(x.Present, same)
	}
	swapped := func() sat.Formula {
		if !unordered {
			return sat.False
		}
		return e.And(same(0, 1), same(1, 0))
	}
	sameElements := e.Defined(
		symbolic.When(false, symbolic.Defining, func() sat.Formula { return a.rest.HasAtLeast(1) }),
		symbolic.When(false, symbolic.Guessing, func() sat.Formula { return e.Or(same(0, 0), swapped()).Not() }),
		symbolic.When(true, symbolic.Guessing, func() sat.Formula {
			return e.And(a.rest.HasAtLeast(4).Not(), e.Or(e.And(same(0, 0), same(1, 1)), swapped()), same(2, 2))
		}))
	return e.And(sameSize, sameElements)
}
