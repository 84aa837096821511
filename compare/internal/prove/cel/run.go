package cel

import (
	"math/big"
	"strconv"
	"sync"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	kubernetes "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/cel/openapi"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// function is one of cel-go's, or of those that Kubernetes adds.
type function func(arguments []ref.Val) ref.Val

// formatPrefix and a format name the function that gives a string with that format the type that rules see.
const formatPrefix = "format "

var conversions = map[string]function{
	formatPrefix + "duration":  conversion("duration"),
	formatPrefix + "date-time": conversion("date-time"),
	formatPrefix + "date":      conversion("date"),
	formatPrefix + "byte":      conversion("byte"),
}

func conversion(format string) function {
	return func(arguments []ref.Val) ref.Val {
		return openapi.UnstructuredToVal(arguments[0].Value(), spec.StrFmtProperty(format))
	}
}

var serverEnvironment = sync.OnceValue(func() *celgo.Env {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
})

// function returns nil for one that a server does not have.
func (l *Library) function(f signature) function {
	if convert := conversions[f.name]; convert != nil {
		return convert
	}
	if !serverEnvironment().HasFunction(f.name) {
		return nil
	}
	found, _ := l.functions.Do(f, func() (function, error) { return plan(f) })
	return found
}

func plan(f signature) (function, error) {
	factory := ast.NewExprFactory()
	args := make([]ast.Expr, f.arity)
	for i := range args {
		args[i] = factory.NewIdent(int64(i+2), argumentName(i))
	}
	call := factory.NewCall(1, f.name, args...)
	if f.isMethod {
		call = factory.NewMemberCall(1, f.name, args[0], args[1:]...)
	}
	program, err := serverEnvironment().PlanProgram(ast.NewAST(call, ast.NewSourceInfo(nil)))
	if err != nil {
		return nil, err
	}
	return func(arguments []ref.Val) ref.Val {
		bindings := map[string]any{}
		for i, argument := range arguments {
			if types.IsError(argument) {
				return argument
			}
			bindings[argumentName(i)] = argument
		}
		result, _, err := program.Eval(bindings)
		if err != nil {
			return types.WrapErr(err)
		}
		return result
	}, nil
}

func argumentName(i int) string { return "a" + strconv.Itoa(i) }

func fromJSON(value schema.Value, of sort) ref.Val {
	decoded, err := apiserver.Decode(value)
	if err != nil {
		return types.WrapErr(err)
	}
	converted := types.DefaultTypeAdapter.NativeToValue(decoded)
	if of == double {
		return converted.ConvertToType(types.DoubleType)
	}
	return converted
}

// toJSON returns the value of a result's term. That is empty for an error, a number for what is
// ordered like one, and an object for what JSON cannot hold.
func toJSON(value ref.Val) schema.Value {
	const other = "{}"
	switch v := value.(type) {
	case *types.Err:
		return ""
	case types.Null:
		return schema.Null
	case types.Bool:
		return schema.Value(strconv.FormatBool(bool(v)))
	case types.String:
		return schema.Quote(string(v))
	case types.Int, types.Uint, types.Double:
		if number, ok := schema.NumberOf(v.ConvertToType(types.StringType).Value().(string)); ok {
			return number
		}
	case types.Duration:
		return schema.Value(strconv.FormatInt(v.Nanoseconds(), 10))
	case types.Timestamp:
		seconds := big.NewRat(int64(v.Nanosecond()), 1e9)
		return schema.RatValue(seconds.Add(seconds, big.NewRat(v.Unix(), 1)))
	case kubernetes.Quantity:
		copied := v.DeepCopy()
		if number, ok := schema.NumberOf(copied.AsDec().String()); ok {
			return number
		}
	case traits.Lister:
		var items []schema.Value
		for each := v.Iterator(); each.HasNext() == types.True; {
			items = append(items, toJSON(each.Next()))
		}
		return schema.ListOf(items)
	}
	return other
}
