package symbolic

import (
	"slices"
	"sync"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/schema"
)

// Collection is the items of a list, or those entries of an object that are not named fields.
// It may be of any size.
//
// Its elements get terms only as they are needed, in slots. The slots are in no particular order:
// when some further element must pass a test, the next slot is taken to be that element. Whatever
// is known of all elements is then applied to it.
type Collection struct {
	Size linear.Sum

	p       *Problem
	fixed   bool
	keyed   bool
	result  *Term    // set if it is a list that a call returns
	named   []string // the keys that no entry has
	slots   []Element
	members []Element
	probes  []Element
	tests   map[testName]*Test
	inOrder *sat.Formula

	pinned    int // how many of the first slots hold the items at their positions
	witnesses int // how many slots were made for tests
}

// Element is an item, or an entry with its key.
type Element struct{ Key, Value *Term }

// mostWitnesses bounds the slots that are made for tests, since one can call for another without end.
const mostWitnesses = 8

// Items returns a list's items.
func (p *Problem) Items(list *Term) *Collection {
	if list.items != nil {
		return list.items
	}
	if list.Fixed == "" {
		list.items = p.newCollection()
		if list.call != nil {
			list.items.result = list
			p.variables[list.items.Size.Addends[0].Variable].owner = list
		}
		return list.items
	}
	list.items = &Collection{p: p, fixed: true}
	if list.Fixed.Kinds() == schema.Array {
		for _, item := range list.Fixed.Items() {
			list.items.slots = append(list.items.slots, Element{Value: p.Constant(item)})
		}
	}
	list.items.Size = linear.Int(len(list.items.slots))
	return list.items
}

// Entries returns the entries of an unknown object, apart from some named ones. Those must be the
// same in each call, and include every name that Field is asked for.
func (p *Problem) Entries(object *Term, named []string) *Collection {
	if object.entries == nil {
		object.entries = p.newCollection()
		object.entries.keyed, object.entries.named = true, named
	}
	return object.entries
}

// Empty returns a collection of nothing.
func (p *Problem) Empty() *Collection { return p.Items(p.Constant("[]")) }

func (p *Problem) newCollection() *Collection {
	c := &Collection{p: p, Size: *p.newVariable(variable{measure: size}), tests: map[testName]*Test{}}
	p.collections = append(p.collections, c)
	return c
}

// HasAtLeast holds if there are n elements or more.
func (c *Collection) HasAtLeast(n int) sat.Formula { return c.p.AtMost(linear.Int(n), c.Size) }

func (c *Collection) newElement(present sat.Formula) Element {
	e := Element{Value: c.p.newTerm(present, "")}
	if c.keyed {
		e.Key = c.p.Unknown()
	}
	return e
}

// Slot returns the element in a slot, which is present if the collection is large enough.
func (c *Collection) Slot(i int) Element {
	p := c.p
	if c.fixed && i >= len(c.slots) {
		return Element{Value: p.newTerm(sat.False, schema.Null)}
	}
	for len(c.slots) <= i {
		slot := c.newElement(c.HasAtLeast(len(c.slots) + 1))
		if c.result != nil {
			slot.Value.call = p.itemOf(c.result, len(c.slots))
		}
		if c.keyed {
			p.Assert(p.Implies(slot.Value.Present, c.isNewKey(slot.Key)))
		}
		c.slots = append(c.slots, slot)
	}
	return c.slots[i]
}

func (c *Collection) isNewKey(key *Term) sat.Formula {
	p := c.p
	demands := []sat.Formula{p.Is(key, schema.String)}
	for _, name := range c.named {
		demands = append(demands, p.SameText(key, p.Constant(schema.Quote(name))).Not())
	}
	for _, earlier := range c.slots {
		demands = append(demands, p.SameText(key, earlier.Key).Not())
	}
	return p.And(demands...)
}

// Member returns a new term for an element that is found by its position or its key, and so may be
// the same as any slot. If it is present, all that is known of every element holds for it.
func (c *Collection) Member(key *Term) Element {
	member := Element{Key: key, Value: c.p.Optional()}
	c.p.Imply(member.Value.Present, c.HasAtLeast(1))
	c.members = append(c.members, member)
	return member
}

// WithKey returns the element that a key term was made for, if it is one of this collection.
func (c *Collection) WithKey(key *Term) (Element, bool) {
	for _, e := range slices.Concat(c.slots, c.probes) {
		if e.Key == key {
			return e, true
		}
	}
	return Element{}, false
}

// Members returns how often Member was called.
func (c *Collection) Members() int { return len(c.members) }

// Index returns the position of the item with some value.
func (c *Collection) Index(item *Term) *Term {
	p := c.p
	return p.wholeNamed("index of "+item.Name(), func() *linear.Sum {
		var index *linear.Sum
		definition := func() sat.Formula {
			if slices.Contains(c.probes, Element{Value: item}) {
				return sat.True // a probe stands for any item, also of a list that has none
			}
			known := p.Below(*index, c.Size)
			if slot := slices.Index(c.slots, Element{Value: item}); slot >= 0 {
				known = p.And(known, p.Implies(c.InOrder(), p.SameNumber(*index, linear.Int(slot))))
			}
			return p.Implies(item.Present, known)
		}
		index = p.newVariable(variable{measure: size, definition: sync.OnceValue(definition)})
		return index
	})
}

// WithIndex returns the element that Index made a term for, if it is one of this collection.
func (c *Collection) WithIndex(index *Term) (Element, bool) {
	for _, e := range slices.Concat(c.slots, c.probes, c.members) {
		if c.p.computed["index of "+e.Value.Name()] == index {
			return e, true
		}
	}
	return Element{}, false
}

// Pin makes the slots up to one hold the items at their positions, and reports whether it could.
// It cannot once a slot is taken to be whichever element passes some test.
func (c *Collection) Pin(i int) bool {
	if c.witnesses == 0 && c.result == nil {
		c.Slot(i)
		c.pinned = max(c.pinned, i+1)
	}
	return i < c.pinned
}

// InOrder holds if the slots are in the order of the list. Only examples can rely on that.
func (c *Collection) InOrder() sat.Formula {
	if c.fixed {
		return sat.True
	}
	if c.inOrder == nil {
		c.inOrder = new(c.p.Defined(
			When(false, Defining, func() sat.Formula { return c.HasAtLeast(2) }),
			When(false, Guessing, func() sat.Formula { return sat.False }),
		))
	}
	return *c.inOrder
}
