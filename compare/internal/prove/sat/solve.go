package sat

import "slices"

// clause is a disjunction. Its first two options are the watched ones.
type clause []Formula

type truth int8

const (
	no      truth = -1
	unknown truth = 0
	yes     truth = 1
)

func (c *Circuit) value(f Formula) truth {
	if f.Negated() {
		return -c.node(f).value
	}
	return c.node(f).value
}

// Solve returns atoms and negated atoms that together make every assertion true. It reports false
// if there are none, or if the budget ran out.
//
// The search is conflict-driven clause learning. It decides only what an assertion still needs.
func (c *Circuit) Solve() ([]Formula, bool) {
	c.backtrack(0)
	for _, options := range c.pending {
		c.attach(options)
	}
	c.pending = nil
	for !c.refuted && !c.steps.Exhausted() {
		conflict := c.propagate()
		if conflict == nil {
			var atoms []Formula
			atoms, conflict = c.justify()
			if conflict == nil {
				return atoms, true
			}
		}
		c.learn(conflict)
	}
	return nil, false
}

// attach adds a clause while nothing is decided.
func (c *Circuit) attach(options clause) {
	if slices.ContainsFunc(options, func(f Formula) bool { return c.value(f) == yes }) {
		return
	}
	options = slices.DeleteFunc(options, func(f Formula) bool { return c.value(f) == no })
	slices.Sort(options)
	switch options = slices.Compact(options); len(options) {
	case 0:
		c.refuted = true
	case 1:
		c.assign(options[0], nil)
	default:
		c.watch(options[0], options)
		c.watch(options[1], options)
	}
}

func (c *Circuit) watch(f Formula, options clause) {
	watchers := &c.node(f).watchers[f&1]
	*watchers = append(*watchers, options)
}

func (c *Circuit) assign(f Formula, reason clause) {
	n := c.node(f)
	n.value, n.level, n.reason = yes, len(c.decisions), reason
	if f.Negated() {
		n.value = no
	}
	c.trail = append(c.trail, f)
}

func (c *Circuit) backtrack(level int) {
	if level >= len(c.decisions) {
		return
	}
	kept := c.decisions[level]
	for _, f := range c.trail[kept:] {
		c.node(f).value = unknown
	}
	c.trail, c.decisions, c.propagated = c.trail[:kept], c.decisions[:level], kept
}

// propagate assigns all that is forced, and returns a clause that became false, if any.
func (c *Circuit) propagate() clause {
	for c.propagated < len(c.trail) {
		falsified := c.trail[c.propagated].Not()
		c.propagated++
		watchers := &c.node(falsified).watchers[falsified&1]
		c.steps.Spend(len(*watchers))
		var conflict clause
		*watchers = slices.DeleteFunc(*watchers, func(options clause) bool {
			if conflict != nil {
				return false
			}
			if c.rewatch(options, falsified) {
				return true
			}
			switch c.value(options[0]) {
			case no:
				conflict = options
			case unknown:
				c.assign(options[0], options)
			}
			return false
		})
		if conflict != nil {
			return conflict
		}
	}
	return nil
}

// rewatch moves a clause's watch off an option that became false, and reports whether it could.
// If not, the first option is the only one left.
func (c *Circuit) rewatch(options clause, falsified Formula) bool {
	if options[0] == falsified {
		options[0], options[1] = options[1], options[0]
	}
	if c.value(options[0]) == yes {
		return false
	}
	for i := 2; i < len(options); i++ {
		if c.value(options[i]) != no {
			options[1], options[i] = options[i], options[1]
			c.watch(options[1], options)
			return true
		}
	}
	return false
}

// justify walks down from the assertions, and picks an operand of each disjunction on the way.
// It returns the atoms that it reached, or the first conflict.
func (c *Circuit) justify() ([]Formula, clause) {
	c.walk++
	var atoms []Formula
	queue := slices.Clone(c.asserted)
	for i := 0; i < len(queue); i++ {
		f := queue[i]
		n := c.node(f)
		if n.mark == c.walk || f == True {
			continue
		}
		n.mark = c.walk
		c.steps.Spend(1)
		switch {
		case n.operands == nil:
			atoms = append(atoms, f)
			queue = append(queue, n.implied[f&1]...)
		case !f.Negated():
			queue = append(queue, n.operands...)
		default:
			choice := c.falseOperand(n.operands)
			if c.value(choice) == unknown {
				c.decisions = append(c.decisions, len(c.trail))
				c.assign(choice.Not(), nil)
				if conflict := c.propagate(); conflict != nil {
					return nil, conflict
				}
			}
			queue = append(queue, choice.Not())
		}
	}
	return atoms, nil
}

// falseOperand returns the operand to blame for a false conjunction: one that the walk already
// relies on, or else the first that is false or can be.
func (c *Circuit) falseOperand(operands []Formula) Formula {
	for _, f := range operands {
		if c.value(f) == no && c.node(f).mark == c.walk {
			return f
		}
	}
	return operands[slices.IndexFunc(operands, func(f Formula) bool { return c.value(f) != yes })]
}

// learn resolves a conflict back to its first unique implication point, and jumps to where the
// resulting clause forces a value.
func (c *Circuit) learn(conflict clause) {
	if len(c.decisions) == 0 {
		c.refuted = true
		return
	}
	c.walk++
	learnt := clause{False} // the first option is filled in last
	open, next := 0, len(c.trail)
	for reason := conflict; ; reason = c.node(learnt[0]).reason {
		c.steps.Spend(len(reason))
		for _, f := range reason {
			n := c.node(f)
			if n.mark == c.walk || n.level == 0 {
				continue
			}
			n.mark = c.walk
			if n.level == len(c.decisions) {
				open++
			} else {
				learnt = append(learnt, f)
			}
		}
		next--
		for c.node(c.trail[next]).mark != c.walk {
			next--
		}
		learnt[0] = c.trail[next].Not()
		open--
		if open == 0 {
			break
		}
	}
	if len(learnt) == 1 {
		c.backtrack(0)
		c.assign(learnt[0], nil)
		return
	}
	slices.SortStableFunc(learnt[1:], func(a, b Formula) int { return c.node(b).level - c.node(a).level })
	c.backtrack(c.node(learnt[1]).level)
	c.watch(learnt[0], learnt)
	c.watch(learnt[1], learnt)
	c.assign(learnt[0], learnt)
}
