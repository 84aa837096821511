package message

import (
	"math/big"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/logic"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
)

// sequence is what a loop runs over.
type sequence struct {
	// atLeast holds if n or more elements pass a test.
	atLeast func(n int, test func(outcome) sat.Formula) sat.Formula
	// describe returns a text that is equal for equal sequences, and functions that do the same to each element.
	describe func(one func(outcome) string) string

	size    *symbolic.Term     // nil where the elements must be counted
	written []outcome          // the items of a list that a rule spells out
	element func(part) outcome // what a rule sees of each, in a list or map that has a term
}

func (s *sequence) every(test func(outcome) sat.Formula) sat.Formula {
	return s.atLeast(1, func(e outcome) sat.Formula { return test(e).Not() }).Not()
}

func listValue(s *sequence) value {
	return value{kind: list, name: "list " + s.describe(outcome.Identity), elements: s}
}

// stored returns the list that a term holds.
func (r *reader) stored(items part, element func(part) outcome) value {
	v := listValue(&sequence{
		atLeast: func(n int, test func(outcome) sat.Formula) sat.Formula {
			return r.atLeast(n, items, func(item part) sat.Formula { return test(element(item)) })
		},
		describe: func(one func(outcome) string) string {
			text := items.Name()
			r.Items(items.Term).Probe(func(e symbolic.Element) { text += "(" + one(element(items.elementIn(e.Value))) + ")" })
			return text
		},
		size: r.Whole(r.Items(items.Term).Size), element: element,
	})
	v.part = items
	return v
}

// collection returns the list or map in a field.
func (r *reader) collection(items part, field protoreflect.FieldDescriptor) value {
	if field.IsList() {
		return r.stored(items, func(item part) outcome { return r.single(item, field) })
	}
	name := "map " + r.stored(items, func(entry part) outcome { return r.single(r.member(entry, field.MapValue()), field.MapValue()) }).name
	v := r.stored(items, func(entry part) outcome {
		key := scalar(pv.KindInCEL(field.MapKey()), r.member(entry, field.MapKey()).Term)
		key.under = func(of string) outcome {
			if of != name {
				return nil
			}
			return r.single(r.member(entry, field.MapValue()), field.MapValue())
		}
		return always(key)
	})
	v.kind, v.name = mapping, name
	return v
}

func (r *reader) spelledOut(items []outcome) value {
	return listValue(&sequence{
		atLeast: func(n int, test func(outcome) sat.Formula) sat.Formula {
			results := make([]sat.Formula, len(items))
			for i, item := range items {
				results[i] = test(item)
			}
			return r.AtLeast(n, results)
		},
		describe: func(one func(outcome) string) string {
			var text string
			for _, item := range items {
				text += "(" + one(item) + ")"
			}
			return text
		},
		size: r.Whole(linear.Int(len(items))), written: items,
	})
}

func (r *reader) sizeOf(s *sequence) *symbolic.Term {
	if s.size != nil {
		return s.size
	}
	return r.Count(s.describe(outcome.Identity), func(n int) sat.Formula {
		return s.atLeast(n, func(outcome) sat.Formula { return sat.True })
	})
}

func (r *reader) same(a, b outcome) sat.Formula {
	return r.Gives(r.EachOf([]outcome{a, b}, func(args []value) outcome { return r.equal(args[0], args[1]) }), true)
}

func (r *reader) contains(s *sequence, wanted value) sat.Formula {
	return s.atLeast(1, func(e outcome) sat.Formula { return r.same(always(wanted), e) })
}

func (r *reader) isUnique(s *sequence) sat.Formula {
	return s.every(func(one outcome) sat.Formula {
		return s.atLeast(2, func(other outcome) sat.Formula { return r.same(one, other) }).Not()
	})
}

// equalLists understands a comparison with a short list that a rule spells out.
func (r *reader) equalLists(a, b value) outcome {
	if b.elements.written == nil {
		a, b = b, a
	}
	const short = 4
	written := b.elements.written
	if written == nil || len(written) > short {
		return r.unknown(operators.Equals, a, b)
	}
	conditions := []sat.Formula{r.SameNumber(r.Number(r.sizeOf(a.elements)), linear.Int(len(written)))}
	for i, item := range written {
		conditions = append(conditions, r.same(r.index(a, scalar(pv.Integer, r.Whole(linear.Int(i)))), item))
	}
	return r.Decided(r.And(conditions...))
}

// located is an element that is found by its key or position, and is in none of the solver's slots.
type located struct {
	exists sat.Formula
	part
}

// mostIndexed bounds the positions in a list that are told apart.
const mostIndexed = 64

func (r *reader) index(of, key value) outcome {
	if of.kind == mapping {
		return r.lookUp(of, key)
	}
	i, isKnown := 0, false
	if n := key.fixed().Rat(); n != nil && n.Sign() >= 0 && n.Cmp(big.NewRat(mostIndexed, 1)) < 0 {
		i, isKnown = int(n.Num().Int64()), true
	}
	switch {
	case key.kind == pv.Integer && isKnown && i < len(of.elements.written):
		return of.elements.written[i]
	case of.fixed() == "[]":
		return nil
	case key.kind != pv.Integer || of.Term == nil || of.Fixed != "":
		return r.unknown(operators.Index, of, key)
	}
	items, position := r.Items(of.Term), r.Number(key.Term)
	slot := of.elementIn(items.Slot(i).Value)
	isInSlot := r.And(slot.Present, items.InOrder(), r.SameNumber(position, linear.Int(i)))
	exists := r.And(r.AtMost(linear.Int(0), position), r.Below(position, items.Size))
	return r.locate(of, key, slot, isInSlot, exists, func(part) sat.Formula { return sat.True })
}

func (r *reader) lookUp(of, key value) outcome {
	if key.under != nil {
		if own := key.under(of.name); own != nil {
			return own
		}
	}
	if of.Fixed != "" {
		return nil // only an empty map is known
	}
	hasKey := func(entry part) sat.Formula { return r.same(of.elements.element(entry), always(key)) }
	slot := of.elementIn(r.Items(of.Term).Slot(0).Value)
	keys := r.locate(of, key, slot, r.And(slot.Present, hasKey(slot)), r.contains(of.elements, key), hasKey)
	return r.Each(keys, func(found value) outcome { return found.under(of.name) })
}

// locate returns an element that is either in a slot, which lets an example be built with it, or somewhere else.
func (r *reader) locate(of, key value, slot part, isInSlot, exists sat.Formula, isIt func(part) sat.Formula) outcome {
	inSlot := r.OnlyIf(isInSlot, of.elements.element(slot))
	isElsewhere := r.And(exists, isInSlot.Not())
	if isElsewhere == sat.False {
		return inSlot
	}
	name := of.Name() + key.name
	if _, known := r.found[name]; !known {
		other := of.elementIn(r.Items(of.Term).Member(nil).Value)
		found := located{r.Lazy(func() sat.Formula { return isElsewhere }), other}
		r.Imply(found.exists, r.And(other.Present, isIt(other)))
		r.found[name] = found
	}
	return slices.Concat(inSlot, r.OnlyIf(r.found[name].exists, of.elements.element(r.found[name].part)))
}

func isLoop(macro string, args []ast.Expr) bool {
	switch macro {
	case operators.All, operators.Exists, operators.ExistsOne, operators.Filter:
		return len(args) == 2
	}
	return macro == operators.Map && (len(args) == 2 || len(args) == 3)
}

func (r *reader) loop(macro string, over *sequence, args []ast.Expr, names *scope) outcome {
	body := func(e ast.Expr) func(outcome) outcome {
		known := map[string]outcome{}
		return func(element outcome) outcome {
			key := element.Identity()
			if _, ok := known[key]; !ok {
				known[key] = r.evaluate(e, names.With(args[0].AsIdent(), element))
			}
			return known[key]
		}
	}
	filters := macro != operators.Map || len(args) == 3
	l := logic.Loop[value, outcome]{
		Macro: macro, AtLeast: over.atLeast, Result: func(element outcome) outcome { return element },
		List: func(kept func(outcome) outcome) value { return r.mapped(over, kept, filters) },
	}
	if filters {
		l.Condition = body(args[1])
	}
	if macro == operators.Map {
		l.Result = body(args[len(args)-1])
	}
	return l.Outcome(r.Logic)
}

// mapped returns the result of filter or map. Its function gives nothing for an element that is left out.
func (r *reader) mapped(over *sequence, kept func(outcome) outcome, filters bool) value {
	made := &sequence{
		atLeast: func(n int, test func(outcome) sat.Formula) sat.Formula {
			return over.atLeast(n, func(e outcome) sat.Formula { return r.And(r.Succeeds(kept(e)), test(kept(e))) })
		},
		describe: func(one func(outcome) string) string {
			return over.describe(func(e outcome) string { return one(kept(e)) })
		},
	}
	if !filters {
		made.size = over.size
	}
	return listValue(made)
}
