package protovalidate

import (
	"fmt"
	"strconv"
	"sync"
	"time"

	library "buf.build/go/protovalidate/cel"
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// Function is one call in CEL, as protovalidate runs it.
type Function struct {
	Result Kind

	parameters []Kind
	program    cel.Program
}

var (
	environment = sync.OnceValues(func() (*cel.Env, error) { return cel.NewEnv(cel.Lib(library.NewLibrary())) })
	functions   memo.Map[string, *Function]
)

func celTypes() map[Kind]*cel.Type {
	return map[Kind]*cel.Type{
		Bool: cel.BoolType, Integer: cel.IntType, Unsigned: cel.UintType, Float: cel.DoubleType, Text: cel.StringType,
		Bytes: cel.BytesType, Duration: cel.DurationType, Timestamp: cel.TimestampType, Texts: cel.ListType(cel.StringType),
	}
}

// Parameter returns the name by which a call refers to an argument.
func Parameter(i int) string { return "a" + strconv.Itoa(i) }

// FunctionOf compiles a call such as "a0.split(a1)". It returns nil if that does not take such arguments,
// or if its result is of no Kind.
func FunctionOf(call string, parameters ...Kind) *Function {
	f, _ := functions.Do(fmt.Sprint(call, parameters), func() (*Function, error) { return compile(call, parameters) })
	return f
}

func compile(call string, parameters []Kind) (*Function, error) {
	known := celTypes()
	variables := make([]cel.EnvOption, len(parameters))
	for i, kind := range parameters {
		if known[kind] == nil || kind == Texts {
			return nil, nil
		}
		variables[i] = cel.Variable(Parameter(i), known[kind])
	}
	env, err := environment()
	if err == nil {
		env, err = env.Extend(variables...)
	}
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(call)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	program, err := env.Program(checked)
	for kind, t := range known {
		if err == nil && t.IsExactType(checked.OutputType()) {
			return &Function{kind, parameters, program}, nil
		}
	}
	return nil, err
}

// Run returns the result, or the empty Value for an error.
func (f *Function) Run(arguments ...schema.Value) schema.Value {
	bindings := map[string]any{}
	for i, argument := range arguments {
		value, ok := toCEL(f.parameters[i], argument)
		if !ok {
			return ""
		}
		bindings[Parameter(i)] = value
	}
	result, _, err := f.program.Eval(bindings)
	if err != nil {
		return ""
	}
	return fromCEL(result)
}

func toCEL(kind Kind, value schema.Value) (native any, ok bool) {
	switch kind {
	case Bool:
		return value == schema.True, value != ""
	case Text:
		return value.Text(), value != ""
	case Bytes:
		data, ok := bytesOf(value)
		return data, ok && value != ""
	case Float:
		return floatOf(value), value != ""
	}
	n := value.Rat()
	if least, greatest := kind.Range(); n == nil || n.Cmp(least) < 0 || n.Cmp(greatest) > 0 {
		return nil, false
	}
	switch kind {
	case Timestamp:
		return TimeOf(value), true
	case Duration:
		return TimeOf(value).Sub(time.Unix(0, 0)), true
	case Unsigned:
		return n.Num().Uint64(), n.IsInt()
	}
	return n.Num().Int64(), n.IsInt()
}

func fromCEL(value ref.Val) schema.Value {
	list, isList := value.(traits.Lister)
	if !isList {
		_, scalar := ScalarOf(value.Value())
		return scalar
	}
	var items []schema.Value
	for each := list.Iterator(); each.HasNext() == types.True; {
		items = append(items, fromCEL(each.Next()))
	}
	return schema.ListOf(items)
}

// ScalarOf returns the kind and the value of what CEL holds in Go. Both are empty for anything else.
func ScalarOf(native any) (Kind, schema.Value) {
	switch v := native.(type) {
	case bool:
		return Bool, schema.Value(strconv.FormatBool(v))
	case int64:
		return Integer, schema.Value(strconv.FormatInt(v, 10))
	case uint64:
		return Unsigned, schema.Value(strconv.FormatUint(v, 10))
	case float64:
		return Float, FloatValue(v)
	case string:
		return Text, schema.Quote(v)
	case []byte:
		return Bytes, schema.Quote(Latin1(v))
	case time.Duration:
		return Duration, seconds(0, v.Nanoseconds())
	case time.Time:
		return Timestamp, seconds(v.Unix(), int64(v.Nanosecond()))
	}
	return "", ""
}
