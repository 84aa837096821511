// Package rules says what each of pair's matches is: its facts, its words, and how severe it is by itself.
// A file holds a topic, and a rule is one value. Package verdict has the last word on severity.
package rules

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
)

// Rule is one sort of change. F is what the rule finds out: Facts, or a struct that embeds it.
// Exceptions and words see nothing but F, so findings with equal facts are judged and told alike.
type Rule[F facts] struct {
	ID     string
	Doc    string   // what happened and whom it hurts; the first sentence must stand alone
	Kind   Kind     // Changed, unless it is set
	Effect Effect   // in a beta or stable API
	Always bool     // it holds in alpha too
	Breaks Breakage // in protobuf
	Topic  Topic

	Find   finders[F]     // the predicates, each for one sort of match
	Except []Exception[F] // the first that applies takes the place of Effect
	Say    func(F) Words
	Help   func(F) string // what the change's author can do about it

	Proof  Proving      // what the prover does for its findings
	Unless func(F) bool // picks the findings that are only Illustrated, though the rule is Decided

	// Quiet picks the differences in the rule's keywords that mean nothing, or that another finding
	// tells of. A difference that no rule finds and none is quiet about is keyword-changed.
	Quiet func(pair.Keyword) bool

	// Pin returns what tells a finding from another at its place, where its keyword and values do not.
	// Accepted changes keep a digest of it, so it holds no position, and should not be reworded.
	Pin func(F) []string
	// Alike clears the facts in which findings may differ and still be folded into one.
	Alike func(F) F
}

// Exception gives some of a rule's findings another Effect.
type Exception[F facts] struct {
	ExceptionDoc
	applies func(F) bool
}

// ExceptionDoc is an exception without its predicate.
type ExceptionDoc struct {
	Where  string `json:"where"` // completes "It is a warning where …"
	Effect Effect `json:"severity"`

	Because string `json:"-"` // completes "It is a warning because …", of one finding
	Always  bool   `json:"-"` // it holds in alpha too
	ByProof bool   `json:"-"` // it is the one that every rule about valid values has

	UnknownToBuf bool `json:"-"` // none of buf's checks sees it, so passing them is no excuse
}

func where[F facts](condition string, applies func(F) bool, effect Effect) Exception[F] {
	return Exception[F]{ExceptionDoc{Where: condition, Effect: effect, Because: condition}, applies}
}

// because gives a report fewer words than the rule's page has.
func (e Exception[F]) because(reason string) Exception[F] {
	e.Because = reason
	return e
}

func (e Exception[F]) inAlphaToo() Exception[F] {
	e.Always = true
	return e
}

func (e Exception[F]) unknownToBuf() Exception[F] {
	e.UnknownToBuf = true
	return e
}

// About is what a rule says of itself, whatever its facts.
type About struct {
	ID         string         `json:"id"`
	Doc        string         `json:"doc"`
	Kind       Kind           `json:"kind"`
	Effect     Effect         `json:"severity"`             // for a beta or stable API
	Always     bool           `json:"always"`               // breaking in alpha too
	Exceptions []ExceptionDoc `json:"exceptions,omitempty"` // the first that applies takes the place of Effect
	Topic      Topic          `json:"-"`
}

// finder is a predicate for one sort of match.
type finder[F facts] struct {
	sort reflect.Type
	find func(pair.Match) (F, bool)
}

type finders[F facts] []finder[F]

// on makes a predicate of a function that takes one sort of match, and reports whether the rule applies.
func on[M pair.Match, F facts](find func(M) (F, bool)) finders[F] {
	return finders[F]{{reflect.TypeFor[M](), func(m pair.Match) (F, bool) { return find(m.(M)) }}}
}

// each joins the predicates of a rule that has several.
func each[F facts](all ...finders[F]) finders[F] { return slices.Concat(all...) }

// predicate is a finder, whatever its facts. It returns nil where the rule does not apply.
type predicate struct {
	rule *About
	find func(pair.Match) *Finding
}

// The rule book. Only define writes to it, while the package is initialized.
var (
	book       = map[string]*About{}
	predicates = map[reflect.Type][]predicate{}
	quiets     []func(pair.Keyword) bool
)

// define adds a rule to the book.
func define[F facts](r Rule[F]) *About {
	about := &About{
		ID: r.ID, Doc: r.Doc, Kind: cmp.Or(r.Kind, Changed), Effect: r.Effect, Always: r.Always, Topic: r.Topic,
		Exceptions: sets.Map(r.Except, func(e Exception[F]) ExceptionDoc { return e.ExceptionDoc }),
	}
	if r.Proof == Decided {
		about.Exceptions = append(about.Exceptions, provedHarmless(r.Effect))
	}
	for _, f := range r.Find {
		find := func(m pair.Match) *Finding {
			found, ok := f.find(m)
			if !ok {
				return nil
			}
			return r.finding(about, m, found)
		}
		predicates[f.sort] = append(predicates[f.sort], predicate{about, find})
	}
	if r.Quiet != nil {
		quiets = append(quiets, r.Quiet)
	}
	book[r.ID] = about
	return about
}

func (r *Rule[F]) finding(about *About, m pair.Match, found F) *Finding {
	common := found.common()
	f := &Finding{
		Rule: about, Match: m, Statement: statement[F]{r, found},
		Kind: cmp.Or(common.Kind, about.Kind), Breaks: cmp.Or(common.Breaks, r.Breaks),
		Proving: r.Proof,
	}
	if r.Unless != nil && r.Unless(found) {
		f.Proving = Illustrated
	}
	if i := slices.IndexFunc(r.Except, func(e Exception[F]) bool { return e.applies(found) }); i >= 0 {
		f.Exception = &about.Exceptions[i]
	}
	return f
}

// IDs returns the ID of every rule, sorted.
func IDs() []string { return slices.Sorted(maps.Keys(book)) }

// Named returns the rule with an ID, or nil.
func Named(id string) *About { return book[id] }

// Proving is what the prover does for a rule's findings.
type Proving uint8

// The roles of the prover. A rule that is not about sets of values gives it none.
const (
	// Illustrated findings get an example where there is one. They break more than validation, so a
	// proof never excuses them.
	Illustrated Proving = iota + 1
	// Decided findings are as severe as their Effect only in a direction that is not proved harmless.
	Decided
)

// provedHarmless is the exception of every rule that is Decided.
func provedHarmless(own Effect) ExceptionDoc {
	excused := harmless
	if own.Response == Breaking {
		excused.Object = Warning // it still widens
	}
	return ExceptionDoc{Where: "it is proved harmless", Effect: excused, ByProof: true}
}
