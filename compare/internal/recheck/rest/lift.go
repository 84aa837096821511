package rest

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/schema"
)

// deepest bounds the levels that are built around a value, since each costs more than the one before.
const deepest = 32

// lift makes the break of a subschema into one of the plain schema that holds it. It returns none
// where that takes no value with such a part.
func (c *Checker) lift(b Break, holder *literal.Schema, part literal.Part) []Break {
	b.Path, b.Depth, b.Scope = slices.Concat(schema.Path{stepTo(part)}, b.Path), b.Depth+1, b.Scope+1
	part.Schema = b.demand
	b.demand = demandBy(holder, part)
	if b.isPart = b.isPart || b.Value != "" && b.Depth > deepest; b.Value == "" || b.isPart {
		return []Break{b}
	}
	if keywords := slices.Clone(holder.Keywords()); keywords.Has(schema.Unknown) {
		keywords.Set(schema.Unknown, "") // or there could be no example at all
		holder = literal.New(keywords, holder.Parts()...)
	}
	if whole := c.around(b.Value, holder, part); whole != "" {
		b.Value = whole
		return []Break{b}
	}
	// A value that is valid but for having just this part is one that holds it.
	isIt := literal.New(schema.Keywords{{Keyword: schema.Const, Value: b.Value}})
	answer := c.decide(pair{holder, withPart(holder, part, literal.New(nil, literal.Part{Keyword: schema.Not, Schema: isIt}))})
	if answer.Proof == prove.ByExample {
		b.Value = answer.Value
		return []Break{b}
	}
	// The holder may rule out this value, as by an enum, and take another that breaks.
	whole := pair{holder, withPart(holder, part, part.Schema)}
	if answer.Proof == prove.Harmless {
		return c.ask(whole, whole.to, b.origin)
	}
	b.isPart = true
	return []Break{b}
}

// slot is a field of a plain schema, or its items.
type slot struct {
	holder *literal.Schema
	step   schema.Step
}

// around returns a value of a plain schema that holds a valid part, or nothing where the rest depends on that part.
// The rest is built once for all the breaks below.
func (c *Checker) around(value schema.Value, holder *literal.Schema, part literal.Part) schema.Value {
	if len(holder.Constants()) > 0 || part.Keyword == schema.AdditionalProperties {
		return ""
	}
	at := slot{holder, stepTo(part)}
	frame, known := c.frames[at]
	if !known {
		never := literal.New(schema.Keywords{{Keyword: schema.Never, Value: schema.True}})
		open := withPart(holder, part, literal.New(nil))
		frame = c.decide(pair{open, withPart(holder, part, never)}).Value
		c.frames[at] = frame
	}
	if part.Keyword == schema.Items && len(frame.Items()) == 1 {
		return schema.ListOf([]schema.Value{value})
	}
	if part.Keyword == schema.Properties && frame != "" {
		members := maps.Clone(frame.Members())
		members[part.Name] = value
		return schema.ObjectOf(members)
	}
	return ""
}
