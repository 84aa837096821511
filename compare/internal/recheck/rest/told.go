package rest

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/schema"
)

// Topic is the part of a schema's own keywords that a finding tells of a break in.
type Topic struct {
	Keyword schema.Keyword
	Field   string // with the keyword properties: that field, whether it is required, and whether it is allowed
}

// Everything is the topic of a finding that leaves nothing to compare, as when the type is another.
var Everything = Topic{}

// topics is a set of them. A nil pointer is the empty one.
type topics struct{ set map[Topic]bool }

var allTold = &topics{map[Topic]bool{Everything: true}}

func (t *topics) has(topic Topic) bool { return t != nil && t.set[topic] }

func (t *topics) hasKeyword(keyword schema.Keyword) bool { return t.has(Topic{Keyword: keyword}) }

func (t *topics) hasField(name string) bool { return t.has(Topic{schema.Properties, name}) }

func (t *topics) and(other *topics) *topics {
	switch {
	case t == nil:
		return other
	case other == nil || t == other:
		return t
	}
	both := &topics{maps.Clone(t.set)}
	maps.Copy(both.set, other.set)
	return both
}

// ReportedAt says that a finding already tells of a break between two schemas' own keywords.
func (c *Checker) ReportedAt(old, new schema.Written, told ...Topic) {
	if old == nil || new == nil {
		return
	}
	for _, w := range []schema.Written{old, new} {
		if c.reportedAt[w] == nil {
			c.reportedAt[w] = &topics{map[Topic]bool{}}
		}
		for _, topic := range told {
			c.reportedAt[w].set[topic] = true
		}
	}
}

// ReportedAlone says that a finding tells of all that differs between a schema and whatever stands in its place.
func (c *Checker) ReportedAlone(s schema.Written) { c.reportedAlone[s] = true }

// ReportedWithin says that a finding tells of a break between two schemas, or in schemas that they hold.
func (c *Checker) ReportedWithin(old, new schema.Written) {
	c.mark(c.reportedWithin, old, new)
	clear(c.holding)
}

// isReportedWithin also looks at the schemas that judge the same value, since the model may have merged those.
func (c *Checker) isReportedWithin(p pair) bool {
	return c.holdsReported(p.from) && c.holdsReported(p.to)
}

func (c *Checker) holdsReported(s *literal.Schema) bool {
	if len(c.reportedWithin) == 0 {
		return false
	}
	target := s.Target() // all uses of one wide union share its answer
	holds, isKnown := c.holding[target]
	if !isKnown {
		holds = slices.ContainsFunc(inPlace(target), c.isMarkedWithin)
		c.holding[target] = holds
	}
	return holds || slices.ContainsFunc(s.Aliases(), c.isMarkedWithin)
}

func (c *Checker) isMarkedWithin(s *literal.Schema) bool { return c.reportedWithin[s.Source()] }

// toldOf returns what findings tell of two schemas, or of the references that led to them.
func (c *Checker) toldOf(p pair) *topics {
	if c.reportedAlone[p.from.Source()] || c.reportedAlone[p.to.Source()] {
		return allTold
	}
	isMarked := func(s *literal.Schema) bool { return c.reportedAt[s.Source()] != nil }
	if !slices.ContainsFunc(p.from.Aliases(), isMarked) {
		return nil
	}
	return c.toldOfAny(p.to.Aliases())
}

func (c *Checker) toldOfAny(all schemas) (told *topics) {
	for _, s := range all {
		told = told.and(c.reportedAt[s.Source()])
	}
	return told
}

func (t *topics) fields() (names []string) {
	if t == nil {
		return nil
	}
	for topic := range t.set {
		if topic.Keyword == schema.Properties {
			names = append(names, topic.Field)
		}
	}
	slices.Sort(names)
	return names
}
