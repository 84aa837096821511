package recheck

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/recheck/crd"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// A finding that stops may yet be accepted or excused, so it must not mask another break in a CRD.
// This file checks the differences that findings seemed to explain again, without what those tell of.

// checkMasked reports only what has an example: the place is already known to break.
func (c *endpointCheck) checkMasked(checker *crd.Checker, change *apiserver.Change) {
	if len(c.masked) == 0 {
		return
	}
	var known []apiserver.KnownBreak
	var others findings
	for _, f := range c.told {
		b, isWhole := f.knownBreak()
		canIsolate := b != nil && change.CanIsolate(*b)
		if canIsolate {
			known = append(known, *b)
		}
		if (!canIsolate || !isWhole) && f.stopsInSchema() {
			others = append(others, f)
		}
	}
	if len(known) == 0 {
		return
	}
	rest, byPath := change.Without(known), others.byPath()
	for _, d := range rest.Differences() {
		if !c.masked[d.Path.String()] || len(byPath.at(d.Path).stopping(d)) > 0 {
			continue
		}
		outcome := checker.Check(c.Kind, rest, d)
		if outcome.Break != nil && !others.explain(d, outcome) && outcome.HoldsIn(change, d) {
			c.add(c.breakOf(rest, d, outcome), d, outcome)
		}
	}
}

// knownBreak returns what to take out of a change for a finding that stops, or nil. It also reports whether
// that is all which the finding tells of.
func (f placed) knownBreak() (b *apiserver.KnownBreak, isWhole bool) {
	if !f.stops() || f.At().Resource != nil || isInSubschema(f.At()) {
		return nil, false
	}
	switch m := f.Match.(type) {
	case pair.Enum:
		return &apiserver.KnownBreak{Path: f.path, Keyword: "enum"}, true
	case pair.CELRule:
		if m.NewRule != nil {
			return &apiserver.KnownBreak{Path: f.path, Rule: m.NewRule.Rule}, true
		}
	case pair.Null:
		if m.Was.Nullable {
			return &apiserver.KnownBreak{Path: f.path, Adopted: "nullable"}, true
		}
	case pair.Keyword:
		if m.Name == schema.Default && m.OldValue != "" || m.Name == schema.Format && m.Now.Kinds != schema.String {
			return &apiserver.KnownBreak{Path: f.path, Adopted: string(m.Name)}, true
		}
		// Some formats give a value its type in CEL, so they are more than a limit.
		if m.Name != schema.Format || m.Was.TypeByFormat() == "" && m.Now.TypeByFormat() == "" {
			name := strings.Replace(string(m.Name), "exclusiveM", "m", 1) // a CRD has a bound and a flag
			return &apiserver.KnownBreak{Path: f.path, Keyword: name}, true
		}
	case pair.Retype:
		if m.Was.Kinds == schema.Integer && m.Now.Kinds == schema.Number {
			return &apiserver.KnownBreak{Path: f.path, Adopted: "type"}, true // its limits still apply to the old values
		}
		return &apiserver.KnownBreak{Path: f.path, Restored: true}, true
	case pair.Field:
		switch {
		case m.IsGone():
			return &apiserver.KnownBreak{Path: f.path, Restored: true}, true
		case m.NewField == nil:
		case m.NewField.Presence == schema.Required && (m.IsNew() || m.OldField.Presence != schema.Required):
			return &apiserver.KnownBreak{Path: f.path, Required: true}, m.IsKept()
		case m.IsNew() && f.path[0] == schema.ToField("status") && m.OldParent.Keywords.Has(schema.PreserveUnknown):
			// To declare such a field is routine. To give it a default that breaks the status is not.
			return &apiserver.KnownBreak{Path: f.path, Declared: true}, true
		}
	}
	return nil, false
}

// isInSubschema reports whether a place lies in an alternative or a part of some schema.
func isInSubschema(p *pair.Place) bool {
	steps := []schema.StepKind{schema.NoStep, schema.FieldStep, schema.ItemStep, schema.ValueStep}
	for ; p != nil; p = p.Parent {
		if !slices.Contains(steps, p.Step.Kind) {
			return true
		}
	}
	return false
}
