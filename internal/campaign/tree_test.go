package campaign

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// Schemas and values are trees of these, with strings, booleans, nil, int64 and float64 as their leaves.
type (
	object = map[string]any
	list   = []any
)

func asObject(v any) object { o, _ := v.(object); return o }
func asList(v any) list     { l, _ := v.(list); return l }
func asString(v any) string { s, _ := v.(string); return s }

func keys(o object) []string { return slices.Sorted(maps.Keys(o)) }

func has(o object, key string) bool { _, ok := o[key]; return ok }

// at returns the object at a path, or nil.
func at(o object, path ...string) object {
	for _, key := range path {
		o = asObject(o[key])
	}
	return o
}

// ensure returns the object under a key, which it adds if there is none.
func ensure(o object, key string) object {
	if at(o, key) == nil {
		o[key] = object{}
	}
	return at(o, key)
}

// take removes a key, and returns what it held.
func take(o object, key string) any {
	defer delete(o, key)
	return o[key]
}

func push(o object, key string, item any) { o[key] = append(asList(o[key]), item) }

// replace gives an object the content of another.
func replace(o, content object) {
	content = maps.Clone(content)
	clear(o)
	maps.Copy(o, content)
}

func clone[T any](tree T) T {
	copied, _ := runtime.DeepCopyJSONValue(tree).(T) // only nil is no T
	return copied
}

// normalize turns the Go literals in a schema into the leaves that a tree may have.
func normalize(doc object) object {
	var decoded object
	must(kubejson.Unmarshal([]byte(compact(doc)), &decoded))
	return decoded
}

func encode(tree any, indent string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	must(encoder.Encode(tree))
	return text.Bytes()
}

func compact(tree any) string     { return strings.TrimSpace(string(encode(tree, ""))) }
func printJSON(doc object) []byte { return encode(doc, "  ") }

// must stops at what only a fault of the campaign can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

type dice struct{ *rand.Rand }

// Each purpose has its own dice, so that no draw depends on which pairs ran before.
const (
	forSchema = iota
	forEdits
	forValues
)

func newDice(seed uint64, purpose, number int) dice {
	return dice{rand.New(rand.NewPCG(seed, uint64(number)<<2|uint64(purpose)))}
}

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// some draws up to most things, and drops the repeats.
func some[T any](d dice, most int, draw func() T) list {
	var drawn list
	for range 1 + d.IntN(most) {
		item := draw()
		if !slices.ContainsFunc(drawn, func(other any) bool { return compact(other) == compact(item) }) {
			drawn = append(drawn, item)
		}
	}
	return drawn
}
