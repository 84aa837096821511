package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// Finding is what one rule says of one match.
type Finding struct {
	Rule *About
	pair.Match
	Statement

	Kind     Kind
	Effect   Effect // the rule's, or that of the exception which applies
	Breaks   Breakage
	Severity Severity // set by Judge
	Ruling            // likewise
	always   bool     // it holds in alpha too

	Proving  Proving // what the prover is to do
	Evidence         // and what it found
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
	// Group returns the keyword by which it is folded with others, if its rule names one.
	Group() schema.Keyword
	// Join adds what the other surface says, and reports whether the rule takes that one's verdict.
	Join(twin Statement) (Statement, bool)
	// Restates returns the edit that OpenAPI would show in this one's place, if the rule names one.
	Restates() (Edit, bool)
	// Pin returns what else tells it from another statement of its rule at its place. Most have nothing.
	Pin() []string
	// Words and Help put the facts into words.
	Words() Words
	Help() string

	sum(at *pair.Place, worst *Finding) Statement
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

func (s statement[F]) Group() schema.Keyword {
	if s.rule.Group == nil {
		return ""
	}
	return s.rule.Group(s.facts)
}

func (s statement[F]) Join(twin Statement) (Statement, bool) {
	other, sameFacts := twin.(statement[F])
	if s.rule.Join == nil || !sameFacts {
		return s, false
	}
	s.facts = s.rule.Join(s.facts, other.facts)
	return s, true
}

func (s statement[F]) Restates() (Edit, bool) {
	if s.rule.Restates == nil {
		return Edit{}, false
	}
	return s.rule.Restates(s.facts)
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

func (s statement[F]) sum(at *pair.Place, worst *Finding) Statement {
	s.facts = s.rule.Sums(s.facts, at, worst)
	return s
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
	return f.Rule.needsGo || stated.Keyword == enumKeyword || stated.Tombstone != nil
}
