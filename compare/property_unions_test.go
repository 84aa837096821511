package compare_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"pgregory.net/rapid"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

// These schemas nest unions and negations freely. Every object declares the same fields at its top, and
// values set no others: using a name that the old schema left free is not what a new field breaks.

var conditions = map[string][]object{
	"string": {
		{"enum": []string{"a", "b"}}, {"enum": []string{"ab", "a"}},
		{"minLength": 1}, {"maxLength": 1}, {"pattern": "^a"}, {"pattern": "b$"},
	},
	"integer": {
		{"minimum": 1}, {"minimum": 3}, {"maximum": 1}, {"maximum": 2}, {"multipleOf": 2}, {"enum": []int{0, 3}},
	},
	"array":  {{"minItems": 1}, {"maxItems": 1}, {"maxItems": 2}, {"uniqueItems": true}},
	"map":    {{"minProperties": 1}, {"maxProperties": 1}},
	"object": {needs("string"), needs("integer"), needs("string", "array"), needs("map"), {"maxProperties": 2}},
}

// drawCondition returns a schema without a type, for values of one sort.
func drawCondition(t *rapid.T, sort string, depth int) object {
	inner := func(sort string) object { return drawCondition(t, sort, depth-1) }
	forms := []string{"plain", "plain", "below", "not", "anyOf", "oneOf", "allOf"}
	switch form := oneOf(t, forms[:min(1+6*depth, len(forms))]...); {
	case form == "not":
		return object{"not": inner(sort)}
	case form != "plain" && form != "below":
		return object{form: []any{inner(sort), inner(sort), inner(sort)}[:oneOf(t, 2, 3)]}
	case form == "below" && sort == "array":
		return object{"items": inner("integer")}
	case form == "below" && sort == "map":
		return object{"additionalProperties": inner("integer")}
	case form == "below" && sort == "object":
		name := oneOf(t, "string", "integer", "array", "map")
		return object{"properties": object{name: inner(name)}}
	}
	return maps.Clone(oneOf(t, conditions[sort]...))
}

// redrawn returns a condition with one of its parts drawn again.
func redrawn(t *rapid.T, condition object, sort string) object {
	key := slices.Collect(maps.Keys(condition))[0]
	if oneOf(t, false, false, false, true) {
		return drawCondition(t, sort, 1)
	}
	switch part := condition[key]; key {
	case "not":
		return object{key: redrawn(t, part.(object), sort)}
	case "items", "additionalProperties":
		return object{key: redrawn(t, part.(object), "integer")}
	case "properties":
		name := slices.Collect(maps.Keys(part.(object)))[0]
		return object{key: object{name: redrawn(t, part.(object)[name].(object), name)}}
	case "anyOf", "oneOf", "allOf":
		parts := slices.Clone(part.([]any))
		parts[0] = redrawn(t, parts[0].(object), sort)
		return object{key: oneOf(t, parts, parts, parts[1:], append(parts, drawCondition(t, sort, 0)))}
	}
	return drawCondition(t, sort, 0)
}

func bodyWith(condition object) string {
	number := object{"type": "integer"}
	return toJSON(merged(object{"type": "object", "properties": object{
		"string": object{"type": "string"}, "integer": number,
		"array": object{"type": "array", "items": number},
		"map":   object{"type": "object", "additionalProperties": number},
	}}, condition))
}

func drawBody(t *rapid.T) object {
	number := func() any { return float64(small.Draw(t, "number")) }
	items, entries := []any{}, object{}
	for range oneOf(t, 0, 1, 2, 3) {
		items, entries[oneOf(t, fieldNames...)] = append(items, number()), number()
	}
	body := object{"string": oneOf(t, words...), "integer": number(), "array": items, "map": entries}
	for _, name := range slices.Sorted(maps.Keys(body)) {
		if oneOf(t, false, false, true) {
			delete(body, name)
		}
	}
	return body
}

func TestProofsHoldInBothDirections(t *testing.T) {
	proofs := map[compare.Proof]int{}
	rapid.Check(t, func(t *rapid.T) {
		sort := oneOf(t, "object", "object", "string", "integer", "array", "map")
		first := drawCondition(t, sort, 3)
		second := redrawn(t, first, sort)
		if sort != "object" {
			first, second = object{"properties": object{sort: first}}, object{"properties": object{sort: second}}
		}
		texts := []string{bodyWith(first), bodyWith(second)}
		var from, to openapi3.Schema
		if from.UnmarshalJSON([]byte(texts[0])) != nil || to.UnmarshalJSON([]byte(texts[1])) != nil {
			t.Fatalf("kin-openapi cannot read %s", texts)
		}
		breaks := func(value any) bool { return from.VisitJSON(value) == nil && to.VisitJSON(value) != nil }
		for i, sides := range [][2]fixture.Files{
			{fixture.Request(texts[0]), fixture.Request(texts[1])},
			{fixture.Response(texts[1]), fixture.Response(texts[0])},
		} {
			direction := []string{"request", "response"}[i]
			r := fixture.Compare(t, sides[0].Source(), sides[1].Source(), compare.Options{Examples: true})
			for _, c := range r.Changes {
				proofs[c.Proof]++
				var value any
				if c.Example != "" && (json.Unmarshal([]byte(c.Example), &value) != nil || !breaks(value)) {
					t.Fatalf("%s: the example %s of %s shows nothing\n%s\n%s",
						direction, c.Example, c.Rule, texts[0], texts[1])
				}
			}
			for i := 0; i < 60 && r.Summary.Breaking == 0; i++ {
				if value := drawBody(t); breaks(value) {
					t.Fatalf("%s: the gate passes, but not %s\n%s\n%s\n%s",
						direction, toJSON(value), texts[0], texts[1], listed(r))
				}
			}
		}
	})
	checkMostlyDecided(t, proofs)
}
