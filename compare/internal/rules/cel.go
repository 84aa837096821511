package rules

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// validation is a CEL rule that is new, gone or rewritten.
type validation struct {
	Facts
	message   string // that the server answers with
	immutable bool   // the rule only forbids the value to change
}

func validationOf(c pair.CELRule) validation {
	v := validation{Facts: Facts{Keyword: schema.CELKeyword}}
	if c.OldRule != nil {
		v.Old, v.message = schema.Quote(c.OldRule.String()), c.OldRule.Message
	}
	if c.NewRule != nil {
		v.New, v.message = schema.Quote(c.NewRule.String()), c.NewRule.Message
		v.Message = c.NewRule.Message
		v.immutable = pair.IsImmutability(*c.NewRule)
	}
	return v
}

// sameRule is the Alike of these rules: a message changes no verdict.
func sameRule(v validation) validation {
	v.message, v.Message = "", ""
	return v
}

// quote gives a rule in its own words, where it has any.
func (v validation) quote(rule schema.Value) string {
	if v.message == "" {
		return code(rule)
	}
	return "“" + plain.Markdown(strings.TrimSuffix(schema.Wording(v.message), ".")) + "”"
}

func (v validation) advice() Phrase { return phrase("Make ", " meet the rule "+v.quote(v.New)) }

var _ = define(Rule[validation]{
	ID:     "cel-rule-added",
	Doc:    "A CEL rule is new, so objects that were valid may be rejected; `self == oldSelf` makes a field immutable.",
	Effect: narrows,
	Proof:  Decided,
	Find:   on(func(c pair.CELRule) (validation, bool) { return validationOf(c), c.OldRule == nil }),
	Alike:  sameRule,
	Say: func(v validation) Words {
		w := Words{
			Detail: "CEL rule " + v.New.Readable() + " added",
			Note:   phrase("Added the rule "+v.quote(v.New)+" to ", ""),
			Advice: v.advice(),
		}
		if v.immutable {
			w.Detail = "made immutable: " + w.Detail
			w.Note = phrase("Made ", " immutable")
			w.Advice = phrase("Recreate an object to change ", "")
		}
		return w
	},
})

var _ = define(Rule[validation]{
	ID:     "cel-rule-removed",
	Doc:    "A CEL rule is gone, so controllers can meet objects that it kept out.",
	Effect: widens,
	Proof:  Decided,
	Find:   on(func(c pair.CELRule) (validation, bool) { return validationOf(c), c.NewRule == nil }),
	Alike:  sameRule,
	Say: func(v validation) Words {
		return Words{
			Detail: "CEL rule " + v.Old.Readable() + " removed",
			Note:   phrase("Dropped the rule "+v.quote(v.Old)+" from ", ""),
			Advice: expectMore,
		}
	},
})

var _ = define(Rule[validation]{
	ID:     "cel-rule-changed",
	Doc:    "A CEL rule was rewritten, so objects that passed it may be rejected, and others accepted.",
	Effect: breaks,
	Proof:  Decided,
	Find: on(func(c pair.CELRule) (validation, bool) {
		return validationOf(c), c.OldRule != nil && c.NewRule != nil
	}),
	Alike: sameRule,
	Say: func(v validation) Words {
		w := Words{
			Detail: "CEL rule " + v.Old.Readable() + " → " + v.New.Readable(),
			Note:   phrase("Rewrote a rule of ", ", which is now "+v.quote(v.New)),
			Advice: v.advice(),
		}
		return w.asRewrite("CEL rule rewritten")
	},
})

var _ = define(Rule[Facts]{
	ID: "zero-refused",
	Doc: "A new protobuf field without presence has a CEL rule that its zero fails. " +
		"Older clients leave the field out, so their requests are refused.",
	Effect: narrows,
	Proof:  Illustrated,
	Find:   on(func(z pair.RefusedZero) (Facts, bool) { return Facts{New: schema.Quote(z.Rule)}, true }),
	Say: func(f Facts) Words {
		return Words{
			Detail: "left out, it fails the rule " + f.New.Readable(),
			Note:   phrase("Required ", " to meet "+code(f.New)+", even where it is left out"),
			Advice: alwaysSet,
		}
	},
})
