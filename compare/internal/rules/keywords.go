package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file has what rules about keywords share, and the rules for keywords that have none of their own.

func factsOf(k pair.Keyword) Facts { return Facts{Keyword: k.Name, Old: k.OldValue, New: k.NewValue} }

func (f Facts) added() bool     { return f.Old == "" }
func (f Facts) removed() bool   { return f.New == "" }
func (f Facts) rewritten() bool { return f.Old != "" && f.New != "" }

// gains and losses take a value as a set: one that is rewritten has both.
func (f Facts) gains() []schema.Value  { return sets.Without(f.New.Items(), f.Old.Items()) }
func (f Facts) losses() []schema.Value { return sets.Without(f.Old.Items(), f.New.Items()) }
func (f Facts) gained() bool           { return len(f.gains()) > 0 }
func (f Facts) lost() bool             { return len(f.losses()) > 0 }
func (f Facts) lostNothing() bool      { return !f.lost() }

// isSet reports whether the values are lists whose order means nothing.
func (f Facts) isSet() bool {
	isList := func(v schema.Value) bool { return v == "" || v.Kinds() == schema.Array }
	return f.Keyword != schema.Default && isList(f.Old) && isList(f.New) && (f.gained() || f.lost())
}

// isFlag reports whether the keyword is true on one side and absent on the other.
func (f Facts) isFlag() bool { return f.Keyword != schema.Default && f.Old+f.New == schema.True }

// sameGainsAndLosses is the Alike of rules about sets: what both sides have does not matter.
func sameGainsAndLosses(f Facts) Facts {
	if f.isSet() {
		f.Old, f.New = schema.ListOf(f.losses()), schema.ListOf(f.gains())
	}
	return f
}

// isAbout reports whether a difference is in one of these keywords, and is more than a first marker.
func isAbout(k pair.Keyword, keywords ...schema.Keyword) bool {
	return slices.Contains(keywords, k.Name) && !isFirstMarker(k)
}

// onKeyword finds the differences in some keywords that pass a test.
func onKeyword(test func(Facts) bool, keywords ...schema.Keyword) finders[Facts] {
	return on(func(k pair.Keyword) (Facts, bool) {
		return factsOf(k), isAbout(k, keywords...) && test(factsOf(k))
	})
}

func anyDifference(Facts) bool { return true }

// quietAbout is the Quiet of a rule that finds every difference in these keywords that means something.
func quietAbout(keywords ...schema.Keyword) func(pair.Keyword) bool {
	return func(k pair.Keyword) bool { return slices.Contains(keywords, k.Name) }
}

// keywordName spells a keyword as its authors write it.
func keywordName(keyword schema.Keyword) string {
	switch {
	case keyword == schema.DefaultName:
		return string(schema.Default)
	case strings.HasPrefix(string(keyword), "k8s:"):
		return "+" + string(keyword)
	}
	return string(keyword)
}

// sayKeyword tells of a difference in any keyword.
func sayKeyword(f Facts) Words { return Words{Detail: keywordDetail(f), Note: keywordNote(f)} }

func keywordDetail(f Facts) string {
	name := keywordName(f.Keyword)
	switch {
	case f.isSet() && !f.lost():
		return name + " gains " + showAll(f.gains())
	case f.isSet() && !f.gained():
		return name + " loses " + showAll(f.losses())
	case f.isSet():
		return name + " gains " + showAll(f.gains()) + "; loses " + showAll(f.losses())
	case f.isFlag() && f.added():
		return name + " added"
	case f.isFlag():
		return name + " removed"
	case f.added():
		return fmt.Sprintf("%s %s added", name, f.New.Readable())
	case f.removed():
		return fmt.Sprintf("%s %s removed", name, f.Old.Readable())
	}
	return fmt.Sprintf("%s %s → %s", name, f.Old.Readable(), f.New.Readable())
}

func keywordNote(f Facts) Phrase {
	name := plain.Code(keywordName(f.Keyword))
	switch {
	case f.isSet() && !f.lost():
		return phrase("Added "+codeAll(f.gains())+" to the "+name+" of ", "")
	case f.isSet() && !f.gained():
		return phrase("Removed "+codeAll(f.losses())+" from the "+name+" of ", "")
	case f.isSet():
		return phrase("Replaced "+codeAll(f.losses())+" with "+codeAll(f.gains())+" in the "+name+" of ", "")
	case f.isFlag() && f.added():
		return phrase("Added "+name+" to ", "")
	case f.isFlag():
		return phrase("Removed "+name+" from ", "")
	case f.added():
		return phrase("Set the "+name+" of ", " to "+code(f.New))
	case f.removed():
		return phrase("Removed the "+name+" of "+code(f.Old)+" from ", "")
	}
	return changedFromTo(name, code(f.Old), code(f.New))
}

// unclaimed is a difference in a keyword that no other rule has found or is quiet about.
type unclaimed struct{ pair.Keyword }

var _ = define(Rule[Facts]{
	ID:     "keyword-changed",
	Doc:    "A keyword that has no rule of its own differs. It is shown so that no difference passes in silence.",
	Effect: doubtful,
	Breaks: JSON,
	Find: on(func(u unclaimed) (Facts, bool) {
		return factsOf(u.Keyword), !u.Name.IsOption() && !u.Name.IsExtension()
	}),
	Say:   sayKeyword,
	Alike: sameGainsAndLosses,
})

// ExtensionChanged is about the extensions that have no meaning of their own here.
var ExtensionChanged = define(Rule[Facts]{
	ID: "extension-changed",
	Doc: "A schema's vendor extension (`x-…`) differs. " +
		"Extensions that only serve documentation, such as examples, are not compared.",
	Effect: doubtful,
	Topic:  Housekeeping,
	Find:   on(func(u unclaimed) (Facts, bool) { return factsOf(u.Keyword), u.Name.IsExtension() }),
	Say:    sayKeyword,
})

// SayVaried tells of a keyword that changed in several ways, so that no one pair of values speaks for all.
func SayVaried(keyword schema.Keyword) Words {
	name := keywordName(keyword)
	return Words{Detail: name + " changed in several ways", Note: phrase("Changed the "+plain.Code(name)+" of ", "")}
}
