package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/cause"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// changeOf turns a cause into the change that a report holds.
func changeOf(c *cause.Cause, options Options) *Change {
	change := factsOf(c)
	change.Evidence = evidenceOf(c.Evidence, options)
	change.digest = digestOf(c)
	change.tell(c, options)
	return change
}

// factsOf returns a change without its words.
func factsOf(c *cause.Cause) *Change {
	at, stated := c.At(), c.Facts()
	return &Change{
		Rule: c.Rule.ID, Kind: c.Kind, Severity: c.Severity,
		Type: c.Type, Field: c.Field, Number: c.Number, ProtoName: c.ProtoName,
		APIVersion: c.APIVersion, Stability: at.Stability, Gates: c.Gates,
		Keyword: stated.Keyword, Old: stated.Old, New: stated.New, RuleMessage: stated.Message,
		Breaks: breaksOf(c.Broken), Direction: directionOf(c.Finding),
		Surfaces: c.Surfaces, Also: c.Also,
		Paths: append([]Path{}, c.Paths...), Locations: append([]Location{}, c.Locations...),
		Accepted: c.Accepted, Reason: c.Reason, Extent: c.Extent,
		Context: Context{
			Topic: c.Rule.Topic, Before: at.Old, After: at.New, Parent: c.Parent, Tombstone: stated.Tombstone,
			Resource: c.Resource, Operation: c.Operation != nil, Swapped: at.IsBelowSwap(),
			PlainProto: at.Graph.Numbered && (c.Operation != nil || at.Enclosing().IsPlainProto()),
			WholeFile:  pair.IsWholeFile(c.Match), Unreleased: c.Unreleased, Edits: c.Edits(),
			Widespread: c.Group() != "" && len(c.Also) > 0,
		},
	}
}

func breaksOf(broken rules.Breakage) []Break {
	var breaks []Break
	if broken&rules.Wire != 0 {
		breaks = append(breaks, Wire)
	}
	if broken&rules.JSON != 0 {
		breaks = append(breaks, JSON)
	}
	if broken&rules.Code != 0 {
		breaks = append(breaks, Code)
	}
	return breaks
}

// directionOf names the one use that makes a finding as severe as it is, if there is one.
func directionOf(f *rules.Finding) string {
	use := f.At().Use
	request, response := f.Effect.For(use&^pair.InResponse), f.Effect.For(use&^pair.InRequest)
	switch {
	case use.Has(pair.AsObject) || request == response:
		return ""
	case request > response:
		return "request"
	}
	return "response"
}

// tell asks the rule for the change's words, and adds those of its qualifiers.
func (c *Change) tell(from *cause.Cause, options Options) {
	w := inCase(from.Words(), from.At().Case())
	if from.Varied {
		w = rules.SayVaried(from.Group())
		c.Keyword, c.Old, c.New = from.Group(), "", ""
	}
	c.Note, c.Advice = w.Note, w.Advice
	c.Rewrite, c.OwnLine, c.StatesNumber = w.Rewrite, w.OwnLine, w.StatesNumber

	if summary := from.Rule.Summary; summary != nil && len(from.Keywords) > 0 {
		w.Detail = summary(from.Keywords, len(c.Also)+1)
		c.IsSummary = len(c.Also) > 0
	} else if from.Within == schema.ItemStep {
		w.Detail = "items: " + w.Detail
		c.Note, c.Advice = c.Note.Left("the items of "), c.Advice.Left("the items of ")
	} else if from.Within == schema.ValueStep {
		w.Detail = "values: " + w.Detail
		c.Note, c.Advice = c.Note.Left("the entries of "), c.Advice.Left("the entries of ")
	}
	if c.IsSummary {
		c.Keyword, c.Old, c.New, c.Paths, c.Breaks = "", "", "", []Path{}, nil
	} else {
		w.Detail = strings.TrimPrefix(w.Detail+sayOrigin(from)+sayRuling(from.Ruling), "; ")
	}

	c.Detail, c.Brief = w.Detail, w.Detail
	if w.FollowsKind {
		c.Detail = strings.TrimSpace(string(c.Kind) + " " + w.Detail)
	}
	if c.Unreleased {
		excuse := "; not released in " + options.Released.Label
		c.Detail += excuse
		c.Brief = strings.TrimPrefix(c.Brief+excuse, "; ")
	} else {
		c.Help = from.Remedy.Help()
	}
	if from.IsUngenerated() {
		c.Help = strings.TrimSpace(c.Help + "\n" + regenerateHelp)
	}
	c.BriefSeveral = cmp.Or(w.Several, c.Brief)
	c.tellProof(from.Evidence)
	c.Message = c.heading() + ": " + c.Detail
	if where := slices.Concat(c.Documents, c.Variants); len(where) > 0 {
		c.Message += " (in " + plain.Some(where, 3) + ")"
	}
}

// heading is what a message starts with.
func (c *Change) heading() string {
	heading := c.Name()
	if c.ProtoName != "" {
		heading += " (" + c.ProtoName + ")"
	}
	if c.Field != "" && c.Kind != Changed && c.Kind != Renamed {
		heading += " " + string(c.Kind)
	}
	return heading
}
