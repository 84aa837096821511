package rules

import (
	"reflect"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// Finding is what one rule says of one match. Nothing changes it once it is made.
type Finding struct {
	Rule *About
	pair.Match
	Statement

	Kind      Kind
	Exception *ExceptionDoc // the first of the rule's that applies, if any
	Breaks    Breakage
	Proving   Proving // what the prover is to do
}

// Effect returns the rule's effect, or that of the exception which applies.
func (f *Finding) Effect() Effect {
	if f.Exception != nil {
		return f.Exception.Effect
	}
	return f.Rule.Effect
}

// with returns a copy of the finding that has other facts.
func with[F facts](f *Finding, facts F) *Finding {
	changed := *f
	changed.Statement = statement[F]{f.Statement.(statement[F]).rule, facts}
	return &changed
}

// Facts is what any finding can state. A rule that needs more embeds it in a struct of its own.
type Facts struct {
	Keyword   schema.Keyword    // that the values belong to
	Old, New  schema.Value      // empty where a side has none
	Message   string            // what the server answers where the new CEL rule fails
	Tombstone *schema.Tombstone // the one that was added, reused or deleted
	Kind      Kind              // where it is not the rule's
	Breaks    Breakage          // where it is not the rule's
}

func (f Facts) common() Facts { return f }

// facts can be compared, which is how repeats are found.
type facts interface {
	comparable
	common() Facts
}

// Statement is a rule's facts, whatever their type. Two are equal when they say the same.
type Statement interface {
	// Facts returns the facts that every rule has.
	Facts() Facts
	// Gist returns a statement that is equal for those which may be folded into one.
	Gist() Statement
	// Pin returns what else tells it from another statement of its rule at its place. Most have nothing.
	Pin() []string
	// Words and Help put the facts into words.
	Words() Words
	Help() string
}

type statement[F facts] struct {
	rule  *Rule[F]
	facts F
}

func (s statement[F]) Facts() Facts { return s.facts.common() }

func (s statement[F]) Gist() Statement {
	if s.rule.Alike != nil {
		s.facts = s.rule.Alike(s.facts)
	}
	return s
}

func (s statement[F]) Pin() []string {
	if s.rule.Pin == nil {
		return nil
	}
	return s.rule.Pin(s.facts)
}

func (s statement[F]) Words() Words { return s.rule.Say(s.facts) }

func (s statement[F]) Help() string {
	if s.rule.Help == nil {
		return ""
	}
	return s.rule.Help(s.facts)
}

// Group returns the keyword by which findings are folded into one, wherever they are and, if they are many,
// whatever their values. Only vendor extensions and some options have one.
func (f *Finding) Group() schema.Keyword {
	if o, isOption := f.Statement.(statement[option]); isOption {
		return o.facts.whole()
	}
	if f.Rule == ExtensionChanged {
		return f.Facts().Keyword
	}
	return ""
}

// Edit is what was done to a field or type, in terms that both surfaces share.
type Edit struct {
	Kind    Kind           // Removed stands for Tombstoned too
	Rule    string         // only where Kind is Changed
	Keyword schema.Keyword // likewise
}

// Edit returns what the finding says was done.
func (f *Finding) Edit() Edit {
	switch keyword := f.Facts().Keyword; {
	case f.Kind == Tombstoned:
		return Edit{Kind: Removed}
	case f.Kind != Changed:
		return Edit{Kind: f.Kind}
	case keyword == schema.DefaultName:
		return f.Rule.edit(schema.Default)
	default:
		return f.Rule.edit(keyword)
	}
}

func (r *About) edit(keyword schema.Keyword) Edit { return Edit{Changed, r.ID, keyword} }

// NeedsGo reports whether files without Go sources or enums may be unable to show the finding.
func (f *Finding) NeedsGo() bool {
	stated := f.Facts()
	return f.Rule == fieldRequired || stated.Keyword == schema.EnumKeyword || stated.Tombstone != nil
}

// Find holds each match against the rules. Descriptions turns on the rules about wording.
func Find(matches []pair.Match, descriptions bool) []*Finding {
	var findings []*Finding
	for _, m := range matches {
		found := apply(m, descriptions)
		if k, isKeyword := m.(pair.Keyword); isKeyword && len(found) == 0 && !isQuiet(k) {
			found = apply(unclaimed{k}, descriptions)
			for _, f := range found {
				f.Match = k
			}
		}
		findings = append(findings, found...)
	}
	return findings
}

func apply(m pair.Match, descriptions bool) []*Finding {
	var findings []*Finding
	for _, p := range predicates[reflect.TypeOf(m)] {
		if p.rule == DescriptionChanged && !descriptions {
			continue
		}
		if f := p.find(m); f != nil {
			findings = append(findings, f)
		}
	}
	return findings
}

func isQuiet(k pair.Keyword) bool {
	return slices.ContainsFunc(quiets, func(quiet func(pair.Keyword) bool) bool { return quiet(k) })
}
