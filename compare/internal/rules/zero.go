package rules

import (
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// zeroTest is a new field's rule that its zero does not plainly pass.
type zeroTest struct {
	Facts
	isUnknown bool // the rule cannot be run here
}

var _ = define(Rule[zeroTest]{
	ID: "zero-refused",
	Doc: "A new protobuf field without presence has a CEL rule that its zero fails. " +
		"Older clients leave the field out, so their requests are refused.",
	Effect: narrows,
	Find: on(func(f pair.Field) (zeroTest, bool) {
		var found zeroTest
		if !f.IsNew() || !f.NewField.ValidatesZero || f.NewField.Presence == schema.Required {
			return found, false
		}
		for _, rule := range f.New.Rules {
			passes, err := passesRule(rule.Rule, zeroOf(f.New))
			if !passes {
				found = zeroTest{Facts{New: schema.Quote(rule.Rule)}, err != nil}
			}
			if !passes && err == nil {
				break
			}
		}
		return found, found.New != ""
	}),
	Except: []Exception[zeroTest]{
		where("the rule cannot be run here", func(z zeroTest) bool { return z.isUnknown }, mayNarrow),
	},
	Say: func(z zeroTest) Words {
		verb := "fails"
		if z.isUnknown {
			verb = "may fail"
		}
		return Words{
			Detail: "left out, it " + verb + " the rule " + z.New.Readable(),
			Note:   phrase("Required ", " to meet "+code(z.New)+", even where it is left out"),
			Advice: alwaysSet,
		}
	},
})

// zeroOf returns what CEL sees of a field that is left out. An enum is a number.
func zeroOf(t *schema.Type) any {
	switch {
	case t.Items != nil:
		return []any{}
	case t.Values != nil:
		return map[string]any{}
	case t.Scalar == "bytes":
		return []byte{}
	case t.Scalar == "string":
		return ""
	case t.Kinds == schema.Boolean:
		return false
	case t.Kinds == schema.Number:
		return 0.0
	}
	return 0
}

var protovalidateEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(ext.Strings(), cel.CrossTypeNumericComparisons(true))
})

// passesRule runs a rule as protovalidate does, for which a message that is not empty is a failure too.
func passesRule(rule string, value any) (bool, error) {
	const budget = 100_000
	env, err := protovalidateEnv()
	if err != nil {
		return false, err
	}
	parsed, issues := env.Parse(rule)
	if issues.Err() != nil {
		return false, issues.Err()
	}
	program, err := env.Program(parsed, cel.CostLimit(budget))
	if err != nil {
		return false, err
	}
	result, _, err := program.Eval(map[string]any{"this": value, "self": value, "oldSelf": value})
	return result == types.True || result == types.String(""), err
}
