package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

var constraintKeywords = []schema.Keyword{
	schema.UniqueItems, schema.MultipleOf, schema.Closed, schema.DependentRequired, schema.Exclusive, schema.Embedded,
}

// constraint is a condition that comes or goes.
type constraint struct {
	Facts
	part      schema.Step  // the subschema, where it is one
	isNew     bool         // that subschema, or a whole union, is new; this says nothing of which way it works
	minItems  schema.Value // of a parameter that became a list
	mapValues string       // the type that the undeclared keys of an object may now hold
	content   string       // a digest of the subschema, or of the alternatives
}

func (c constraint) pin() []string {
	return []string{c.part.Name, c.content, string(c.minItems), c.mapValues}
}

// wholeUnion returns the condition that one side's alternatives make, if the other side has none.
func wholeUnion(u pair.Union, with, without *schema.Type) (constraint, bool) {
	if len(without.Variants) > 0 {
		return constraint{}, false
	}
	return constraint{Facts: Facts{Keyword: schema.AnyOf}, isNew: with == u.New, content: schema.Digest(with.Variants...)}, true
}

// isWholeUnion reports whether oneOf came or went with the alternatives as a whole, which is told as that.
func isWholeUnion(k pair.Keyword) bool {
	return k.Name == schema.Exclusive && (len(k.Was.Variants) == 0 || len(k.Now.Variants) == 0)
}

// imposes reports whether a keyword's value asks something that the other one does not.
func imposes(k pair.Keyword, value, other schema.Value) bool {
	if !isAbout(k, constraintKeywords...) || isWholeUnion(k) {
		return false
	}
	if k.Name == schema.MultipleOf && divides(value, other) {
		return false
	}
	return Facts{Old: other, New: value}.gained()
}

// divides reports whether every multiple of b is one of a.
func divides(a, b schema.Value) bool {
	x, y := a.Rat(), b.Rat()
	return x != nil && y != nil && x.Sign() != 0 && y.Quo(y, x).IsInt()
}

// onPart finds the subschemas whose coming or going narrows, or else those that widen.
func onPart(narrowing bool) finders[constraint] {
	return on(func(p pair.Part) (constraint, bool) {
		part := p.Subschema()
		c := constraint{
			Facts:   Facts{Keyword: part.Keyword},
			part:    schema.Step{Kind: schema.PartStep, Keyword: part.Keyword, Name: part.Name},
			isNew:   p.OldPart == nil,
			content: schema.Digest(part.Type),
		}
		// In a closed object, a pattern lets keys in.
		isClosed := p.Old.Keywords.Has(schema.Closed) && p.New.Keywords.Has(schema.Closed)
		letsIn := part.Keyword == schema.PatternProperties && isClosed
		narrows := c.isNew != letsIn
		return c, part.Keyword != schema.Mapping && narrows == narrowing
	})
}

func isPrefixItem(c constraint) bool { return c.Keyword == schema.PrefixItems }

const (
	prefixItemCaveat = "it is one of `prefixItems`, which stands in for `items` and may allow more or less"
	prefixItemReason = "it stands in for items"
)

func sayConstraint(c constraint) Words {
	const matchOne = " match one of several alternatives"
	switch {
	case c.part.Kind == schema.PartStep && c.isNew:
		return Words{Detail: c.part.String() + " added", Note: phrase("Added "+plain.Code(c.part.String())+" to ", "")}
	case c.part.Kind == schema.PartStep:
		return Words{Detail: c.part.String() + " removed", Note: phrase("Removed "+plain.Code(c.part.String())+" from ", "")}
	case c.Keyword == schema.AnyOf && c.isNew:
		return Words{Detail: "must now" + matchOne, Note: phrase("Required ", " to"+matchOne)}
	case c.Keyword == schema.AnyOf:
		return Words{Detail: "no longer has to" + matchOne, Note: phrase("Stopped requiring ", " to"+matchOne)}
	case c.minItems != "":
		return sayKeyword(Facts{Keyword: schema.MinItems, New: c.minItems})
	case c.mapValues != "":
		return Words{Detail: "now a map of " + c.mapValues, Note: phrase("Made ", " a map of "+plain.Code(c.mapValues))}
	case c.Keyword == schema.Exclusive && c.removed():
		return Words{Detail: "oneOf became anyOf", Note: phrase("Allowed ", " to match more than one alternative")}
	case c.Keyword == schema.Exclusive:
		return Words{Detail: "anyOf became oneOf", Note: phrase("Required ", " to match exactly one alternative")}
	}
	return sayKeyword(c.Facts)
}

var _ = define(Rule[constraint]{
	ID: "constraint-added",
	Doc: "Values must meet a new condition: `uniqueItems`, `multipleOf`, `additionalProperties: false`, " +
		"`dependentRequired`, or a subschema such as `not`, `if`, `contains` or `propertyNames`.",
	Effect: narrows,
	Proof:  Decided,
	Find: each(
		on(func(k pair.Keyword) (constraint, bool) {
			return constraint{Facts: factsOf(k)}, imposes(k, k.NewValue, k.OldValue)
		}),
		on(func(u pair.Union) (constraint, bool) { return wholeUnion(u, u.New, u.Old) }),
		on(func(l pair.Listed) (constraint, bool) {
			least := l.Now.Keywords.Get(schema.MinItems)
			return constraint{minItems: least}, least != "" && least != "1"
		}),
		onPart(true),
	),
	Quiet: isWholeUnion,
	Pin:   constraint.pin,
	Except: []Exception[constraint]{
		where(prefixItemCaveat, isPrefixItem, Effect{Breaking, Breaking, Warning}).because(prefixItemReason),
	},
	Say: sayConstraint,
})

var _ = define(Rule[constraint]{
	ID:     "constraint-removed",
	Doc:    "Values no longer have to meet one of the conditions that `constraint-added` lists.",
	Effect: widens,
	Proof:  Decided,
	Find: each(
		on(func(k pair.Keyword) (constraint, bool) {
			return constraint{Facts: factsOf(k)}, imposes(k, k.OldValue, k.NewValue)
		}),
		on(func(u pair.Union) (constraint, bool) { return wholeUnion(u, u.Old, u.New) }),
		on(func(m pair.MapValues) (constraint, bool) {
			if m.New.Values == nil {
				return constraint{}, false
			}
			return constraint{mapValues: m.New.Values.String()}, true
		}),
		onPart(false),
	),
	Pin: constraint.pin,
	Except: []Exception[constraint]{
		where(prefixItemCaveat, isPrefixItem, Effect{Warning, Warning, Breaking}).because(prefixItemReason),
	},
	Say: sayConstraint,
})

// pruning is an object that no longer keeps unknown fields.
type pruning struct {
	Facts
	unmodelled bool // it is a Go type, and the prover does not know that the CRD made from it prunes
}

var _ = define(Rule[pruning]{
	ID:     "unknown-fields-pruned",
	Doc:    "Fields that the schema does not declare were kept and are now dropped, also from objects that are already stored.",
	Effect: narrows,
	Proof:  Decided,
	Unless: func(p pruning) bool { return p.unmodelled },
	Find: on(func(k pair.Keyword) (pruning, bool) {
		return pruning{factsOf(k), k.Enclosing().IsCustom()}, isAbout(k, schema.PreserveUnknown) && factsOf(k).removed()
	}),
	Say: func(pruning) Words {
		return Words{
			Detail: "unknown fields are no longer kept",
			Note:   phrase("Stopped keeping unknown fields in ", ""),
			Advice: phrase("Move what you keep in undeclared fields out of ", ", or it is dropped"),
		}
	},
})

var _ = define(Rule[Facts]{
	ID:     "unknown-fields-kept",
	Doc:    "Fields that the schema does not declare are now stored, misspelt ones too.",
	Effect: widens,
	Find:   onKeyword(Facts.added, schema.PreserveUnknown),
	Say:    always(Words{Detail: "unknown fields are now kept", Note: phrase("Started keeping unknown fields in ", "")}),
})
