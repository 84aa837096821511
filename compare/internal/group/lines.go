package group

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// Line is equal for the causes that can share a line of a report, if their subjects allow it.
type Line struct {
	Remedy rules.Statement // nil where it has no help to give
	Gist   Gist

	severity rules.Severity
	reasons  string // their steps
	check    schema.Check
	proof    prove.Proof
	through  evidence.Detour
	vendored string
	excuse   string
	extent   string
}

// Gist is equal for the causes of which their rule says the same.
type Gist struct {
	rule   *rules.About
	facts  rules.Statement
	varied schema.Keyword
	within schema.StepKind
	inCase schema.Step
}

// Line returns the cause's key.
func (c *Cause) Line() Line {
	line := Line{
		Gist:     Gist{rule: c.Rule, facts: c.Gist(), within: c.Within, inCase: c.At().Case()},
		severity: c.Severity, check: c.Forbidden,
		through: c.Evidence.Through, excuse: c.Excuse, extent: fmt.Sprint(c.Extent),
	}
	for _, r := range c.Reasons {
		line.reasons += string(r.Step) + " "
	}
	if c.Varied {
		line.Gist.facts, line.Gist.varied = nil, c.Group()
	}
	if c.Evidence.Proof != prove.ByExample {
		line.proof = c.Evidence.Proof
	}
	if c.Severity > rules.Info {
		line.vendored = c.At().Vendored()
	}
	if c.Remedy.Help() != "" && !c.IsUnreleased() {
		line.Remedy = c.Remedy
	}
	return line
}

// Batch is equal for the causes that one edit may have made: a field that many types gain
// or lose alike, or the names of one type that get another prefix. It is zero for any other cause.
type Batch struct {
	Prefix Prefix // set where names change

	line             Line
	name             string // of the field, or of the type whose names change
	gates, direction string
}

// Prefix is the start of some names, before and after. One of the two may be empty.
type Prefix struct{ Old, New string }

// Batch returns the cause's key, given its Line.
func (c *Cause) Batch(line Line) Batch {
	if c.Field == "" || c.Group() != "" || len(c.Keywords) > 0 {
		return Batch{}
	}
	b := Batch{line: line, name: c.Steps.Last(), gates: strings.Join(c.Gates, " "), direction: c.Direction}
	if extent := c.Extent; extent.Documents != nil {
		extent.Documents = nil // one edit reaches every document that is generated from it
		b.line.extent = fmt.Sprint(extent)
	}
	if b.Prefix = c.prefix(); b.Prefix != (Prefix{}) {
		b.name, b.line.Gist, b.line.Remedy = c.Type, Gist{rule: c.Rule}, nil
	}
	return b
}

// prefix returns what differs at the start of a renamed field's or enum value's names, if their ends agree.
func (c *Cause) prefix() Prefix {
	_, isEnumValue := c.Match.(pair.EnumValue)
	at := c.At()
	if c.Kind != rules.Renamed && !isEnumValue || at.OldField == nil || at.NewField == nil {
		return Prefix{}
	}
	old, new := at.OldField.Name, at.NewField.Name
	end := old
	for !strings.HasSuffix(new, end) {
		end = end[1:]
	}
	// COLOR_RED and COLOUR_RED differ in their whole first word.
	if end != old && end != new {
		_, end, _ = strings.Cut(end, "_")
	}
	if end == "" {
		return Prefix{}
	}
	return Prefix{strings.TrimSuffix(old, end), strings.TrimSuffix(new, end)}
}
