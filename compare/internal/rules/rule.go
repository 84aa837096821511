// Package rules judges what package pair has matched. A file holds a topic, and a rule is one
// value with its predicate, its verdict and every exception, its words and its advice.
package rules

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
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

	// The rest are for a few rules each.

	OnRequest     bool // it runs only when descriptions are asked for, and sways no other finding
	IgnoresAccess bool // readOnly and writeOnly do not excuse it
	NeedsGo       bool // files without Go sources or enums may be unable to show it

	// AlwaysIf is Always for only some findings.
	AlwaysIf func(F) bool
	// Pin returns what tells a finding from another at its place, where its keyword and values do not.
	// Accepted changes keep a digest of it, so it holds no position, and should not be reworded.
	Pin func(F) []string
	// Alike clears the facts in which findings may differ and still be folded into one.
	Alike func(F) F
	// Group returns the keyword by which findings are folded into one, wherever they are and, if they
	// are many, whatever their values. It is empty for a finding that is not.
	Group func(F) schema.Keyword
	// Summary folds all its findings into one, and says what so many places have in common.
	Summary func(keywords []schema.Keyword, places int) string
	// Sums makes a finding as severe as the worst one below it, and adds that to its facts.
	Sums func(own F, at *pair.Place, worst *Finding) F
	// Join merges in what OpenAPI says of the same edit. The finding then takes that one's verdict.
	Join func(own, twin F) F
	// Restates names the edit that OpenAPI would show, where that has another rule.
	Restates func(F) (Edit, bool)
}

// Exception gives some of a rule's findings another verdict.
type Exception[F facts] struct {
	Where  string // completes "It is a warning where …"
	If     func(F) bool
	Effect Effect
}

// About is what a rule says of itself, whatever its facts.
type About struct {
	ID, Doc    string
	Kind       Kind
	Effect     Effect
	Always     bool
	Exceptions []ExceptionDoc
	Topic      Topic
	Summary    func(keywords []schema.Keyword, places int) string
	IsSum      bool // it is as severe as the worst finding below it

	onRequest, ignoresAccess, needsGo bool
}

// ExceptionDoc is an exception without its predicate.
type ExceptionDoc struct {
	Where  string `json:"where"`
	Effect Effect `json:"severity"`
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
	book       []*About
	predicates = map[reflect.Type][]predicate{}
	quiets     []func(pair.Keyword) bool
)

// define adds a rule to the book.
func define[F facts](r Rule[F]) *About {
	about := &About{
		ID: r.ID, Doc: r.Doc, Kind: cmp.Or(r.Kind, Changed), Effect: r.Effect, Always: r.Always, Topic: r.Topic,
		Summary: r.Summary, IsSum: r.Sums != nil,
		onRequest: r.OnRequest, ignoresAccess: r.IgnoresAccess, needsGo: r.NeedsGo,
	}
	for _, e := range r.Except {
		about.Exceptions = append(about.Exceptions, ExceptionDoc{e.Where, e.Effect})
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
	book = append(book, about)
	return about
}

func (r *Rule[F]) finding(about *About, m pair.Match, found F) *Finding {
	common := found.common()
	f := &Finding{
		Rule: about, Match: m, Statement: statement[F]{r, found},
		Kind: cmp.Or(common.Kind, about.Kind), Effect: r.Effect, Breaks: cmp.Or(common.Breaks, r.Breaks),
		always: r.Always || r.AlwaysIf != nil && r.AlwaysIf(found),
	}
	f.Proving = r.Proof
	if r.Unless != nil && r.Unless(found) {
		f.Proving = Illustrated
	}
	for _, e := range r.Except {
		if e.If(found) {
			f.Effect = e.Effect
			break
		}
	}
	return f
}

// All returns every rule, sorted by ID.
func All() []*About {
	return slices.SortedFunc(slices.Values(book), func(a, b *About) int { return strings.Compare(a.ID, b.ID) })
}
