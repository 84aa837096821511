package rest

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/schema"
)

// A parameter or header travels as text. Where its type changes, To may read the 1 that was sent as "1", or as a list of one.

// spellings has a pattern for all the texts of each type of scalar.
var spellings = []struct{ kind, pattern string }{
	{"boolean", `^(true|false)$`},
	{"integer", `^-?(0|[1-9]\d*)$`},
	{"number", `^-?(0|[1-9]\d*)(\.\d+)?$`},
}

// CheckTexts returns the break of a parameter or header of another type, if there is one.
// Of one that became a list it only tries some values: its items are compared by themselves.
func (c *Checker) CheckTexts(from, to schema.Written, becameList bool) *Break {
	p := pair{c.reader.Read(from), c.reader.Read(to)}
	values := listedValues(p.from)
	triesAll := values != nil
	if !triesAll {
		values = append(c.poolFor(p), "1000000", "-1000000")
	}
	valid, sure := judge.Accepted(p.from, values, budget.Of(judgeSteps))
	for _, value := range slices.DeleteFunc(valid, func(v schema.Value) bool { return v == schema.Null || v.Kinds() == schema.Object }) {
		if b := breakInText(value, p.to, becameList); b != nil {
			return b
		}
	}
	if becameList || triesAll && sure || c.decide(pair{p.from, c.withTextsOf(p.to)}).Proof == prove.Harmless {
		return nil
	}
	return &Break{}
}

// breakInText returns what a schema has against a value however it reads the text, or nil.
func breakInText(value schema.Value, to *literal.Schema, asList bool) *Break {
	readings := []schema.Value{value}
	if value.Kinds()&(schema.Number|schema.Boolean) != 0 {
		readings = append(readings, schema.Quote(string(value)))
	}
	var b *Break
	for _, reading := range readings {
		if asList {
			reading = schema.ListOf([]schema.Value{reading})
		}
		if b = confirmed(reading, pair{literal.New(nil), to}); b == nil {
			return nil
		}
	}
	b.Value, b.Path = value, nil
	return b
}

// withTextsOf returns a schema that also takes null, which has no text, and each type whose texts it all takes as strings.
func (c *Checker) withTextsOf(s *literal.Schema) *literal.Schema {
	ofType := func(name string) schema.Keywords {
		return schema.Keywords{{Keyword: schema.TypeKeyword, Value: schema.SetOf([]string{name})}}
	}
	options := schemas{s}
	for _, spelling := range spellings {
		texts := ofType("string")
		texts.Set(schema.Pattern, schema.Quote(spelling.pattern))
		if c.decide(pair{literal.New(texts), s}).Proof == prove.Harmless {
			options = append(options, literal.New(ofType(spelling.kind)))
		}
	}
	return combined(schema.AnyOf, options...).OrNull()
}
