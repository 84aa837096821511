package symbolic

import "github.com/apidelta/apidelta/compare/internal/prove/sat"

// testName is equal for tests that mean the same: it is their condition on an element that stands for any.
type testName struct {
	probe     *Term
	condition sat.Formula
}

// Test is a condition on the elements of one collection.
type Test struct {
	name    testName
	c       *Collection
	holds   func(Element) sat.Formula
	results map[Element]sat.Formula
	counts  map[tail]sat.Formula
}

// tail says that at least so many elements pass, not counting those in the slots before one.
type tail struct{ from, count int }

// Test returns the test for a condition.
func (c *Collection) Test(holds func(Element) sat.Formula) *Test {
	t := &Test{c: c, holds: holds, results: map[Element]sat.Formula{}, counts: map[tail]sat.Formula{}}
	if c.fixed {
		return t
	}
	c.Probe(func(probe Element) { t.name = testName{probe.Value, holds(probe)} })
	if c.tests[t.name] == nil {
		c.tests[t.name] = t
	}
	return c.tests[t.name]
}

// Probe calls visit with elements that stand for all. A nested call gets others.
func (c *Collection) Probe(visit func(Element)) {
	if c.fixed {
		for _, slot := range c.slots {
			visit(slot)
		}
		return
	}
	for len(c.probes) <= c.p.probing {
		c.probes = append(c.probes, c.newElement(sat.True))
	}
	probe := c.probes[c.p.probing]
	c.p.probing++
	visit(probe)
	c.p.probing--
}

func (t *Test) on(e Element) sat.Formula {
	result, known := t.results[e]
	if !known {
		result = t.holds(e)
		t.results[e] = result
	}
	return result
}

// AtLeast holds if n or more elements pass the test.
func (t *Test) AtLeast(n int) sat.Formula {
	if !t.c.fixed {
		return t.atLeast(tail{0, n})
	}
	results := make([]sat.Formula, len(t.c.slots))
	for i, slot := range t.c.slots {
		results[i] = t.on(slot)
	}
	return t.c.p.AtLeast(n, results)
}

func (t *Test) atLeast(rest tail) sat.Formula {
	p := t.c.p
	switch {
	case rest.count <= 0:
		return sat.True
	case t.name.condition == sat.False:
		return sat.False
	case t.name.condition == sat.True:
		return t.c.HasAtLeast(rest.from + rest.count)
	}
	if f, known := t.counts[rest]; known {
		return f
	}
	f := p.Defined()
	p.atoms[f].refine = (&counting{Test: t, tail: rest, unrolled: map[sat.Formula]bool{}}).refine
	p.Imply(f, t.c.HasAtLeast(rest.from+rest.count))
	t.counts[rest] = f
	t.orderCounts(rest)
	return f
}

// orderCounts says that a greater count implies a lesser one.
func (t *Test) orderCounts(rest tail) {
	var lesser, greater *tail
	for other := range t.counts {
		switch {
		case other.from != rest.from:
		case other.count < rest.count && (lesser == nil || other.count > lesser.count):
			lesser = &other
		case other.count > rest.count && (greater == nil || other.count < greater.count):
			greater = &other
		}
	}
	if lesser != nil {
		t.c.p.Exclude(t.counts[rest], t.counts[*lesser].Not())
	}
	if greater != nil {
		t.c.p.Exclude(t.counts[*greater], t.counts[rest].Not())
	}
}

// counting defines the atom of one tail, a slot at a time.
type counting struct {
	*Test
	tail
	unrolled map[sat.Formula]bool
	members  int // how many members it was applied to
}

func (n *counting) refine(literal sat.Formula, now Stage) bool {
	c, p := n.c, n.c.p
	switch {
	case now == witnessing && !literal.Negated() && n.from == len(c.slots) && c.witnesses < mostWitnesses:
		c.witnesses++
		p.Imply(literal, n.on(c.Slot(n.from)))
		return true
	case now != Defining:
		return false
	case n.from < len(c.slots) && !n.unrolled[literal]:
		n.unrolled[literal] = true
		slot := c.slots[n.from]
		withSlot := p.And(n.on(slot), n.atLeast(tail{n.from + 1, n.count - 1}))
		enough := p.And(slot.Value.Present, p.Or(withSlot, n.atLeast(tail{n.from + 1, n.count})))
		p.Imply(literal, enough.Is(!literal.Negated()))
		return true
	case literal.Negated() && n.tail == tail{0, 1} && n.members < len(c.members):
		member := c.members[n.members]
		n.members++
		p.Imply(literal, p.And(member.Value.Present, n.on(member)).Not())
		return true
	}
	return false
}
