package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// changeOf turns a cause into the change that a report holds.
func changeOf(c *group.Cause, options Options) *Change {
	change := factsOf(c)
	change.Proof = c.Evidence.Proof
	if options.Examples {
		change.illustrate(c)
	}
	change.Context.Line = c.Line()
	change.Context.Batch = c.Batch(change.Context.Line)
	change.digest = digestOf(c.Pin(), c)
	change.tell(c, options)
	return change
}

// factsOf returns a change without its words.
func factsOf(c *group.Cause) *Change {
	at, stated := c.At(), c.Facts()
	return &Change{
		Rule: c.Rule.ID, Kind: c.Kind, Severity: c.Severity, Reasons: reasonsOf(c),
		Type: c.Type, Field: c.Field, Number: c.Number, ProtoName: c.ProtoName,
		APIVersion: c.APIVersion, Stability: at.Stability, Gates: c.Gates,
		Keyword: stated.Keyword, Old: stated.Old, New: stated.New, RuleMessage: stated.Message,
		Breaks:    sets.Filter([]Break{Wire, JSON, Code}, func(b Break) bool { return c.Broken&breakages[b] != 0 }),
		Direction: c.Direction, Surfaces: c.Surfaces, Also: c.Also,
		Paths: append([]Path{}, c.Paths...), Locations: append([]Location{}, c.Locations...),
		Accepted: c.Accepted, Reason: c.Excuse, Extent: c.Extent,
		Context: Context{
			Topic: c.Rule.Topic, Path: c.Steps, ExamplePath: c.Evidence.Path,
			Before: at.Old, After: at.New, Parent: c.Parent, Tombstone: stated.Tombstone,
			Resource: c.Resource, Operation: c.Operation != nil, Swapped: at.IsBelowSwap(),
			PlainProto: at.Graph.Numbered && (c.Operation != nil || at.Enclosing().IsPlainProto()),
			NotInJSON:  c.NotInJSON, OnlyMarker: c.OnlyMarker,
			WholeFile: pair.IsWholeFile(c.Match), Edits: c.Edits(),
			Widespread: c.Group() != "" && len(c.Also) > 0,
		},
	}
}

var breakages = map[Break]rules.Breakage{Wire: rules.Wire, JSON: rules.JSON, Code: rules.Code}

// tell asks the rule for the change's words, and adds those of its qualifiers.
func (c *Change) tell(from *group.Cause, options Options) {
	w := inCase(from.Words(), from.At().Case())
	if from.Varied {
		w = rules.SayVaried(from.Group())
		c.Keyword, c.Old, c.New = from.Group(), "", ""
	}
	switch {
	case len(from.Keywords) > 0:
		w.Detail = rules.SayMarkers(from.Keywords, len(c.Also)+1)
		c.Context.IsSummary = len(c.Also) > 0
	case from.Within == schema.ItemStep:
		w.Detail, w.Note, w.Advice = "items: "+w.Detail, w.Note.Left("the items of "), w.Advice.Left("the items of ")
	case from.Within == schema.ValueStep:
		w.Detail, w.Note, w.Advice = "values: "+w.Detail, w.Note.Left("the entries of "), w.Advice.Left("the entries of ")
	}
	w = c.shortened(w)
	var remarks []string
	var proof string
	if c.Context.IsSummary {
		c.Keyword, c.Old, c.New, c.Paths, c.Breaks = "", "", "", []Path{}, nil
	} else {
		remarks, proof = remarksOn(from), sayProof(from.Evidence.Witness, c.Severity)
	}
	brief := plain.Join("; ", append([]string{w.Detail}, remarks...)...)
	detail := brief
	if w.FollowsKind {
		detail = strings.TrimSpace(string(c.Kind) + " " + brief)
	}
	var help []string
	if from.IsUnreleased() {
		excuse := "not released in " + options.Released.Label
		detail, brief = plain.Join("; ", detail, excuse), plain.Join("; ", brief, excuse)
	} else if remedy := cmp.Or(from.Remedy.Help(), helpWithGrowth(from)); remedy != "" {
		help = append(help, remedy)
	}
	if from.IsUngenerated() {
		help = append(help, regenerateHelp)
	}
	c.Help = strings.Join(help, "\n")
	withProof := func(text string) string {
		if text == "" {
			return ""
		}
		return plain.Join("; ", text, proof)
	}
	c.Words = Words{
		Detail: withProof(detail), Brief: withProof(brief), BriefSeveral: withProof(cmp.Or(w.Several, brief)),
		Rewrite: withProof(w.Rewrite), OwnLine: w.OwnLine, StatesNumber: w.StatesNumber,
		Why: sayWhy(from), Example: sayExample(from), Help: help, Note: w.Note, Advice: w.Advice,
	}
	c.Message = c.heading() + ": " + c.Words.Detail
	if where := slices.Concat(c.Documents, c.Variants); len(where) > 0 {
		c.Message += " (in " + plain.Some(where, 3) + ")"
	}
}

// shortened keeps a long value, such as a page of documentation in an option, from filling the change's line.
// Old and New have all of it.
func (c *Change) shortened(w rules.Words) rules.Words {
	const longest = 400
	if len(w.Detail) <= longest || c.Keyword == "" {
		return w
	}
	if w.Rewrite == "" && c.Old != "" && c.New != "" {
		w.Rewrite = string(c.Keyword) + " changed"
	}
	w.Detail = plain.Clip(w.Detail, longest)
	return w
}

// helpWithGrowth shows the setting for a team whose responses may gain values and alternatives.
func helpWithGrowth(c *group.Cause) string {
	if c.GrowthRule() == "" || c.ByDirection.Response != Breaking || c.ByDirection.Request == Breaking || c.At().IsNegated() {
		return ""
	}
	return "If clients must expect responses to grow, put this in .apidelta.yaml:\n  " + rules.GrowthSetting
}

const regenerateHelp = "This edit is only in Go. Run the generators again, as `make manifests` or `make update` does."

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

// inCase adds the condition under which a marker holds, or the part of the value that it is about.
func inCase(w rules.Words, step schema.Step) rules.Words {
	if step.Keyword == "" {
		return w
	}
	say := func(name string) string { return " " + strings.Replace(caseWords[step.Keyword], "NAME", name, 1) }
	w.Detail += say(step.Name)
	for _, p := range []*plain.Phrase{&w.Note, &w.Advice} {
		if *p != (plain.Phrase{}) {
			*p = p.Then(say(plain.Code(step.Name)))
		}
	}
	return w
}

var caseWords = map[schema.Keyword]string{
	schema.IfEnabled:  "while the gate NAME is on",
	schema.IfDisabled: "while the gate NAME is off",
	schema.IfMode:     "in the mode NAME",
	schema.Subfield:   "for its field NAME",
	schema.Item:       "for the item with NAME",
	schema.EachKey:    "for its keys",
	schema.EachVal:    "for its items",
}
