package group

import (
	"fmt"

	"github.com/apidelta/apidelta/compare/internal/evidence"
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
