package schema

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apidelta/apidelta/internal/sets"
)

// Value is JSON text in one spelling: sorted keys, no spaces, 1 for 1.0, and every digit of a
// large number. Equal values are equal strings. The empty Value means that there is none.
type Value string

// Constant values.
const (
	True  Value = "true"
	False Value = "false"
	Null  Value = "null"
)

// Quote returns the Value of a string.
func Quote(s string) Value {
	// The only error is invalid UTF-8, which AppendQuote replaces.
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(s)+2), s)
	return Value(quoted)
}

// ListOf returns the Value of a list.
func ListOf(items []Value) Value {
	return Value("[" + strings.Join(sets.Map(items, func(item Value) string { return string(item) }), ",") + "]")
}

// SetOf returns the strings as a sorted list, or the empty Value for none.
func SetOf(items []string) Value {
	if len(items) == 0 {
		return ""
	}
	return ListOf(sets.Sorted(sets.Map(items, Quote)))
}

// NumberOf returns the Value of a number as JSON, YAML or protobuf spells it.
func NumberOf(text string) (Value, bool) {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return Value(strconv.FormatInt(n, 10)), true
	}
	// Refusing what a float64 cannot hold keeps 1e999999999 from being written out.
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return "", false
	}
	if f == 0 {
		return "0", true
	}
	n, ok := new(big.Rat).SetString(text)
	if !ok {
		return "", false
	}
	return RatValue(n), true
}

// RatValue returns the Value of a decimal number.
func RatValue(n *big.Rat) Value {
	digits, _ := n.FloatPrec()
	return Value(n.FloatString(digits))
}

// Rat returns the value as a number, or nil when it is none.
func (v Value) Rat() *big.Rat {
	n, ok := new(big.Rat).SetString(string(v))
	if !ok {
		return nil
	}
	return n
}

// Text returns a string's content, and any other value as JSON.
func (v Value) Text() string {
	if v == "" || v[0] != '"' {
		return string(v)
	}
	if !strings.Contains(string(v), `\`) {
		return string(v[1 : len(v)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, v) // a Value is valid JSON
	return string(text)
}

// Readable spells a value for people. A string keeps its quotes, so that "1" differs from 1 and the empty
// string shows. It loses its escapes, which make a pattern hard to read.
func (v Value) Readable() string {
	if v.Kinds() == String {
		return `"` + v.Text() + `"`
	}
	return string(v)
}

// Items returns a list's items. Any other value is a list of itself.
func (v Value) Items() []Value {
	var raw []jsontext.Value
	if v == "" {
		return nil
	}
	if v[0] != '[' || json.Unmarshal([]byte(v), &raw) != nil {
		return []Value{v}
	}
	items := make([]Value, len(raw))
	for i, item := range raw {
		items[i] = Value(item)
	}
	return items
}

// Kinds returns the value's JSON type.
func (v Value) Kinds() Kinds {
	switch {
	case v == "" || v == Null:
		return Nothing
	case v == True || v == False:
		return Boolean
	case v[0] == '"':
		return String
	case v[0] == '[':
		return Array
	case v[0] == '{':
		return Object
	case strings.Contains(string(v), "."):
		return Number
	}
	return Integer
}

// IsGoZero reports whether the value is what Go gives a field that is not set.
func (v Value) IsGoZero() bool { return v == "{}" || v == `""` || v == "0" || v == False }

// MarshalJSON returns the value itself.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v), nil }

// UnmarshalJSON reads a value that MarshalJSON wrote.
func (v *Value) UnmarshalJSON(data []byte) error {
	raw := jsontext.Value(data).Clone()
	err := raw.Compact()
	*v = Value(raw)
	return err
}

// ObjectOf returns the Value of an object.
func ObjectOf(members map[string]Value) Value {
	spelled := sets.Map(slices.Sorted(maps.Keys(members)), func(name string) string {
		return string(Quote(name) + ":" + members[name])
	})
	return Value("{" + strings.Join(spelled, ",") + "}")
}

// Members returns an object's members. Any other value has none.
func (v Value) Members() map[string]Value {
	var members map[string]Value
	if v.Kinds() != Object || json.Unmarshal([]byte(v), &members) != nil {
		return nil
	}
	return members
}
