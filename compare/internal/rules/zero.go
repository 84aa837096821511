package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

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
