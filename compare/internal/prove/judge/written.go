package judge

import (
	"encoding/json"
	"errors"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/schema"
)

// Accepted returns those of some values that a validator of JSON Schema 2020-12 accepts, by a schema as it
// is written. It reports false if the validator cannot tell.
func Accepted(s *literal.Schema, values []schema.Value, steps *budget.Steps) ([]schema.Value, bool) {
	rejections, sure := validate(s, values, steps)
	var accepted []schema.Value
	for i, rejection := range rejections {
		if rejection == nil {
			accepted = append(accepted, values[i])
		}
	}
	return accepted, sure
}

// validate returns an error for each value, which is nil if it is valid.
func validate(s *literal.Schema, values []schema.Value, steps *budget.Steps) ([]*jsonschema.ValidationError, bool) {
	if len(values) == 0 {
		return nil, true
	}
	decoded := make([]any, len(values))
	for i, value := range values {
		var err error
		if decoded[i], err = decode(value); err != nil {
			return nil, false
		}
	}
	b := bundler{compiler: newCompiler(steps), steps: steps}
	document := b.write(s, decoded, 0)
	// Under this prefix the library does not hold a schema against the metaschema, which costs more than all the rest.
	const name = "https://json-schema.org/written"
	if b.unreliable || b.compiler.AddResource(name, document) != nil {
		return nil, false
	}
	compiled, err := b.compiler.Compile(name)
	if err != nil {
		return nil, false
	}
	rejections := make([]*jsonschema.ValidationError, len(values))
	for i, value := range decoded {
		rejections[i], _ = errors.AsType[*jsonschema.ValidationError](compiled.Validate(value))
	}
	return rejections, !steps.Exhausted()
}

// Breaks returns what To has against a value that From accepts, or nil if it is no such value.
func Breaks(from, to *literal.Schema, value schema.Value, steps *budget.Steps) *Complaint {
	before, sureOfFrom := validate(from, []schema.Value{value}, steps)
	after, sureOfTo := validate(to, []schema.Value{value}, steps)
	if !sureOfFrom || !sureOfTo || before[0] != nil || after[0] == nil {
		return nil
	}
	decoded, _ := decode(value) // it was validated
	return complaintOf(after[0], decoded)
}

// decode keeps every digit of a number.
func decode(value schema.Value) (any, error) {
	return jsonschema.UnmarshalJSON(strings.NewReader(string(value)))
}

func newCompiler(steps *budget.Steps) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // which loads no file and no URL
	compiler.AssertFormat()
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		matches, err := ecmaMatcher(pattern, steps)
		return &ecmaPattern{pattern, matches}, err
	})
	return compiler
}

type ecmaPattern struct {
	text    string
	matches func(string) bool
}

func (p *ecmaPattern) String() string            { return p.text }
func (p *ecmaPattern) MatchString(s string) bool { return p.matches(s) }

// bundler writes a schema as a document of its own. That has only the subschemas which some values can
// meet, so it needs no references, and its size does not depend on that of the API.
type bundler struct {
	compiler   *jsonschema.Compiler
	steps      *budget.Steps
	unreliable bool
}

// mostInPlace bounds a chain of schemas that judge the same value, which may be a cycle.
const mostInPlace = 32

func (b *bundler) write(s *literal.Schema, values []any, inPlace int) any {
	s = s.Target()
	switch {
	case len(values) == 0:
		return true
	case s.Keywords().Has(schema.Never):
		return false
	case b.unreliable || s.Keywords().Has(schema.Unknown) || isMalformed(s) || inPlace > mostInPlace || !b.steps.Spend(schemaCost+len(values)):
		b.unreliable = true
		return true
	}
	object := map[string]any{}
	for _, setting := range s.Keywords() {
		if setting.Keyword != schema.Nullable && (setting.Keyword != schema.Format || b.register(setting.Value.Text())) {
			object[string(setting.Keyword)], _ = decode(setting.Value) // a Value is valid JSON
		}
	}
	b.writeParts(object, s, values, inPlace)
	if s.Keywords().Has(schema.Nullable) && slices.Contains(values, nil) {
		return map[string]any{"if": map[string]any{"type": "null"}, "else": object}
	}
	return object
}

// isMalformed reports whether a schema has a size that is no count, or a multipleOf that divides nothing.
func isMalformed(s *literal.Schema) bool {
	return slices.ContainsFunc(s.Keywords(), func(setting schema.Setting) bool {
		switch setting.Keyword {
		case schema.MultipleOf:
			return setting.Value.Rat().Sign() <= 0
		case schema.MinLength, schema.MaxLength, schema.MinItems, schema.MaxItems, schema.MinProperties, schema.MaxProperties,
			schema.MinContains, schema.MaxContains:
			return setting.Value.Rat().Sign() < 0 || !setting.Value.Rat().IsInt()
		}
		return false
	})
}

// plainlyRefuses reports whether a value is no object where a schema demands one, or has another string for a tag.
// Most alternatives of a large union do, and need not be compiled.
func plainlyRefuses(s *literal.Schema, value any) bool {
	s = s.Target()
	object, isObject := value.(map[string]any)
	if !isObject {
		return value != nil && s.Keywords().Get(schema.TypeKeyword) == `["object"]`
	}
	for name, field := range object {
		if text, isText := field.(string); isText && s.Part(schema.Properties, name) != nil {
			listed := s.Part(schema.Properties, name).Target().Constants()
			if len(listed) > 0 && !slices.ContainsFunc(listed, func(v schema.Value) bool { return v.Text() == text }) {
				return true
			}
		}
	}
	return false
}

func (b *bundler) writeParts(object map[string]any, s *literal.Schema, values []any, inPlace int) {
	items, entries := held(values)
	for _, p := range s.Parts() {
		var sub any
		switch {
		case p.IsAlternative() && !slices.ContainsFunc(values, func(v any) bool { return !plainlyRefuses(p.Schema, v) }):
			if object[string(p.Keyword)] != nil {
				continue // it only has to stand in for a whole list of them
			}
			sub = false
		case p.IsInPlace():
			sub = b.write(p.Schema, values, inPlace+1)
		case p.Keyword == schema.Properties && entries[p.Name] == nil:
			continue
		case p.Keyword == schema.Properties:
			sub = b.write(p.Schema, entries[p.Name], 0)
		case p.Keyword == schema.PropertyNames:
			sub = b.write(p.Schema, keysOf(entries), 0)
		case strings.HasSuffix(string(p.Keyword), "Properties"):
			sub = b.write(p.Schema, allOf(entries), 0)
		default:
			sub = b.write(p.Schema, items, 0)
		}
		keyword := string(p.Keyword)
		switch p.Keyword {
		case schema.Reference, schema.Also, schema.AnyOf, schema.OneOf, schema.PrefixItems:
			if p.AlwaysApplies() {
				keyword = string(schema.Also)
			}
			list, _ := object[keyword].([]any)
			object[keyword] = append(list, sub)
		case schema.Properties, schema.PatternProperties, schema.DependentSchemas:
			if object[keyword] == nil {
				object[keyword] = map[string]any{}
			}
			object[keyword].(map[string]any)[p.Name] = sub
		default:
			object[keyword] = sub
		}
	}
}

func keysOf(entries map[string][]any) []any {
	var keys []any
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		keys = append(keys, key)
	}
	return keys
}

var errNotOfFormat = errors.New("it fails the format's check")

// register makes the validator check a format as the prover does, and reports whether there is such a check.
func (b *bundler) register(name string) bool {
	check := format.Of(name, schema.REST.Traits()).Check
	least, greatest := format.Range(name)
	b.compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(value any) error {
		valid := true
		if text, ok := value.(string); ok && check != nil {
			valid = check(text)
		} else if number, ok := value.(json.Number); ok && least != nil {
			n, _ := new(big.Rat).SetString(number.String())
			valid = least.Cmp(n) <= 0 && n.Cmp(greatest) <= 0
		}
		if !valid {
			return errNotOfFormat
		}
		return nil
	}})
	return check != nil || least != nil
}
