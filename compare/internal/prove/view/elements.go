package view

import (
	"fmt"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Entry is an item of a list, or an entry of an object.
type Entry struct {
	Value
	Key *symbolic.Term // nil for an item
}

// Elements is the items of a list, or the entries of an object.
type Elements struct {
	of    Value
	names []string
	rest  *symbolic.Collection
	at    *site // of the rest
}

// Items returns a list's items.
func (v Value) Items() Elements {
	return Elements{of: v, rest: v.r.Items(v.Term), at: v.r.Schemas.itemSite(v.site)}
}

// Entries returns all the entries of an object, whether they are declared or not.
func (v Value) Entries() Elements {
	e := Elements{of: v, names: v.names(), rest: v.r.Empty(), at: v.r.Schemas.entrySite(v.site)}
	if v.Fixed == "" && !v.site.isClosed() && !e.at.shapes[v.side].dropped {
		v.site.sealed = true
		e.rest = v.r.Entries(v.Term, e.names)
	}
	return e
}

func (v Value) names() []string {
	return sets.Unique(slices.Concat(v.r.Schemas.keys(v.site), slices.Sorted(maps.Keys(v.Fixed.Members()))))
}

func (e Elements) entry(element symbolic.Element) Entry {
	return Entry{e.of.child(element.Value, e.at, element.Key), element.Key}
}

// AtLeast holds if n or more elements pass a test.
func (e Elements) AtLeast(n int, test func(Entry) sat.Formula) sat.Formula {
	r := e.of.r
	if r.Steps.Exhausted() {
		return r.Defined() // each test of a list runs those of all the lists inside it
	}
	named := make([]sat.Formula, len(e.names))
	for i, name := range e.names {
		named[i] = r.Some(e.of.Field(name), func(v Value) sat.Formula { return test(Entry{v, v.key}) })
	}
	others := e.rest.Test(func(element symbolic.Element) sat.Formula { return test(e.entry(element)) })
	var ways []sat.Formula
	for ofNamed, enough := range slices.Backward(r.Tally(named, n)) {
		ways = append(ways, r.And(enough, others.AtLeast(n-ofNamed)))
	}
	return r.Or(ways...)
}

// All holds if every element passes a test.
func (e Elements) All(test func(Entry) sat.Formula) sat.Formula {
	return e.AtLeast(1, func(entry Entry) sat.Formula { return test(entry).Not() }).Not()
}

// Size returns how many elements there are.
func (e Elements) Size() *symbolic.Term {
	r := e.of.r
	if len(e.names) == 0 {
		return r.Whole(e.rest.Size)
	}
	return r.Count("entries of "+e.of.Name(), func(n int) sat.Formula {
		return e.AtLeast(n, func(Entry) sat.Formula { return sat.True })
	})
}

// Describe returns a text that is equal for functions that do the same to every element, given one
// that describes what they do to one.
func (e Elements) Describe(one func(Entry) string) string {
	text := e.of.Name()
	for _, name := range e.names {
		for _, c := range e.of.Field(name) {
			text += fmt.Sprintf("(%s)", one(Entry{c.Value, c.key}))
		}
	}
	e.rest.Probe(func(element symbolic.Element) {
		text += fmt.Sprintf("(%s: %s)", element.Value.Name(), one(e.entry(element)))
	})
	return text
}

// memberKey names an element that is found by a term: its index, its key, or the item that replaces it.
type memberKey struct {
	in *symbolic.Collection
	by *symbolic.Term
}

// member returns such an element, and whether it is new.
func (e Elements) member(by, key *symbolic.Term) (Entry, bool) {
	r, found := e.of.r, memberKey{e.rest, by}
	element, known := r.members[found]
	if !known {
		element = e.rest.Member(key)
		r.members[found] = element
	}
	return e.entry(element), !known
}

// isSlot holds if an entry is what one of the first slots holds, so that a value can be built with it.
func (e Elements) isSlot(member Entry) sat.Formula {
	r := e.of.r
	var options []sat.Formula
	for i := range 2 {
		slot := e.entry(e.rest.Slot(i))
		same := r.And(slot.Present, r.Equal(member.Value, slot.Value))
		if member.Key != nil {
			same = r.And(same, r.SameText(member.Key, slot.Key))
		}
		options = append(options, same)
	}
	return r.Or(options...)
}

// InPrefix is At for the items of prefixItems. Those are also counted among all items, so each must be a slot if it can.
func (v Value) InPrefix(index int) []Case {
	if items := v.Items(); v.Fixed == "" && items.rest.Pin(index) {
		slot := items.entry(items.rest.Slot(index))
		return []Case{{slot.Present, slot.Value}}
	}
	return v.At(index)
}

// At returns a list's item at an index.
func (v Value) At(index int) []Case {
	r, items := v.r, v.Items()
	slot, inOrder := items.entry(items.rest.Slot(index)), items.rest.InOrder()
	cases := []Case{{r.And(slot.Present, inOrder), slot.Value}}
	if inOrder == sat.True {
		return cases
	}
	member, isNew := items.member(r.Constant(schema.Value(fmt.Sprint(index))), nil)
	elsewhere := r.And(slot.Present, inOrder.Not())
	if isNew {
		r.Imply(inOrder.Not(), r.Iff(member.Present, slot.Present))
	}
	return append(cases, Case{elsewhere, member.Value})
}

// AtUnknown returns a list's item at an index that is not known. It reports false if it has too many such items.
func (v Value) AtUnknown(index *symbolic.Term) ([]Case, bool) {
	const mostMembers, firstSlots = 8, 3 // each may call for another, and an example has it among the first
	r, items := v.r, v.Items()
	if own, isOwn := items.rest.WithIndex(index); isOwn {
		return []Case{{sat.True, items.entry(own).Value}}, true
	}
	if _, known := r.members[memberKey{items.rest, index}]; !known && items.rest.Members() >= mostMembers {
		return nil, false
	}
	member, isNew := items.member(index, nil)
	if isNew {
		n := r.Number(index)
		inRange := r.And(r.AtMost(linear.Int(0), n), r.Below(n, items.rest.Size))
		isSlot := func() sat.Formula {
			var options []sat.Formula
			for i := range firstSlots {
				slot := items.entry(items.rest.Slot(i))
				options = append(options, r.And(r.SameNumber(n, linear.Int(i)), r.Equal(member.Value, slot.Value)))
			}
			return r.Or(options...)
		}
		r.Define(member.Present,
			symbolic.Definition{Stage: symbolic.Defining, Follows: inRange.Is},
			symbolic.When(true, symbolic.Guessing, isSlot))
	}
	return []Case{{member.Present, member.Value}}, true
}

// Index returns where an item stands in a list that is not known.
func (e Elements) Index(item Entry) *symbolic.Term { return e.rest.Index(item.Term) }

// Lookup returns an object's entry under a key that may be unknown.
func (v Value) Lookup(key *symbolic.Term) []Case {
	if key.Fixed != "" {
		return v.Field(key.Fixed.Text())
	}
	r, entries := v.r, v.Entries()
	if own, isOwn := entries.rest.WithKey(key); isOwn {
		return []Case{{sat.True, entries.entry(own).Value}}
	}
	var cases []Case
	for _, name := range entries.names {
		for _, c := range v.Field(name) {
			cases = append(cases, Case{r.And(c.When, r.SameText(key, c.key)), c.Value})
		}
	}
	if entries.rest == r.Empty() {
		return cases
	}
	member, isNew := entries.member(key, key)
	if isNew {
		hasKey := func(holds bool) sat.Formula {
			sameKey := func(other symbolic.Element) sat.Formula { return r.SameText(other.Key, key) }
			return entries.rest.Test(sameKey).AtLeast(1).Is(holds)
		}
		r.Define(member.Present,
			symbolic.Definition{Stage: symbolic.Defining, Follows: hasKey},
			symbolic.When(true, symbolic.Guessing, func() sat.Formula { return entries.isSlot(member) }))
	}
	// A key is either named or among the rest, so this case excludes the others.
	return append(cases, Case{r.And(member.Present, r.Exists(cases).Not()), member.Value})
}

// Previous returns the part of the stored value that an update replaces with this one, which rules call oldSelf.
func (v Value) Previous() []Case {
	r := v.r
	if v.stored {
		return nil
	}
	if v.parent == nil {
		return []Case{{r.Stored.Present, r.StoredRoot(v.side)}}
	}
	parent := Value{v.parent, v.side}
	return r.Then(parent.Previous(), func(stored Value) []Case {
		if v.key == nil {
			return v.previousItem(parent, stored)
		}
		return r.Then([]Case{{r.Is(stored.Term, schema.Object), stored}}, func(object Value) []Case {
			return object.Lookup(v.key)
		})
	})
}

// previousItem returns the stored item that has the same keys. Only a list that is a map has one.
func (v Value) previousItem(list, stored Value) []Case {
	r, items := v.r, stored.Items()
	keys := list.Type().Keywords.Get(schema.ListMapKeys).Items()
	if len(keys) == 0 {
		return nil
	}
	hasSameKeys := func(other Entry) sat.Formula { return r.SameFields(v, other.Value, keys) }
	if stored.Fixed != "" {
		var cases []Case
		for i := range stored.Fixed.Items() {
			item := items.entry(items.rest.Slot(i))
			cases = append(cases, Case{hasSameKeys(item), item.Value})
		}
		return cases
	}
	twin, isNew := items.member(v.Term, nil)
	if isNew {
		r.Define(twin.Present,
			symbolic.When(true, symbolic.Defining, func() sat.Formula { return hasSameKeys(twin) }),
			symbolic.When(false, symbolic.Defining, func() sat.Formula { return items.AtLeast(1, hasSameKeys).Not() }),
			symbolic.When(true, symbolic.Guessing, func() sat.Formula { return items.isSlot(twin) }))
		unchanged := r.And(twin.Present, r.EqualInCEL(v, twin.Value))
		r.Imply(equality{r, true}.contents(list, stored), r.Implies(v.Present, unchanged))
	}
	return []Case{{r.And(r.Is(stored.Term, schema.Array), twin.Present), twin.Value}}
}
