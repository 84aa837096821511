package judge

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/schema"
)

// Schema is a type and the API that resolves its references.
type Schema struct {
	API  *schema.API
	Type *schema.Type
}

// Values judges a value by two schemas. The reader says which fields it must not have, if any.
func Values(from, to Schema, value schema.Value, reader *literal.Reader, steps *budget.Steps) Verdict {
	if before, after := reader.Of(from.Type), reader.Of(to.Type); before != nil && after != nil {
		if Breaks(before, after, value, steps) != nil {
			return Rejected
		}
		return Refuted
	}
	var decoded any
	if json.Unmarshal([]byte(value), &decoded) != nil {
		return Refuted
	}
	before := converter{api: from.API, withheld: reader.Withheld, steps: steps}
	after := converter{api: to.API, withheld: reader.Withheld, steps: steps}
	if !before.accepts(from.Type, decoded) {
		return Refuted
	}
	verdict := Rejected
	if after.accepts(to.Type, decoded) {
		// A Kubernetes server decodes its own kinds into structs, which drops what they lack.
		verdict, after.closesStructs = Pruned, true
		if !to.API.ListsServed || after.accepts(to.Type, decoded) {
			return Refuted
		}
	}
	if before.tooLax || before.unreliable || after.unreliable || steps.Exhausted() {
		return Refuted
	}
	return verdict
}

func (c *converter) accepts(t *schema.Type, value any) bool {
	c.checks = map[string]openapi3.StringFormatValidator{}
	converted := c.convert(t, []any{value}, 0)
	if converted == nil || c.unreliable {
		return true
	}
	options := []openapi3.SchemaValidationOption{openapi3.WithStringFormatValidators(c.checks)}
	if c.modern {
		options = append(options, openapi3.EnableJSONSchema2020())
	} else {
		options = append(options, openapi3.FailFast())
	}
	return converted.Value.VisitJSON(value, options...) == nil
}

var errFailsCheck = errors.New("the string fails a check")

// check makes a schema demand that a string passes a test. Both of kin-openapi's validators run a
// format's test, while only one lets its patterns be compiled another way.
func (c *converter) check(s *openapi3.Schema, passes func(string) bool) {
	name := "check" + strconv.Itoa(len(c.checks))
	c.checks[name] = openapi3.NewCallbackValidator(func(text string) error {
		if passes(text) {
			return nil
		}
		return errFailsCheck
	})
	s.AllOf = append(s.AllOf, (&openapi3.Schema{Format: name, Nullable: true}).NewRef())
}

func (c *converter) setTexts(s *openapi3.Schema, t *schema.Type) {
	traits := c.api.Family.Traits()
	if known := format.Of(t.Keywords.Get(schema.Format).Text(), traits); known.Check != nil {
		c.check(s, known.Check)
	}
	if most := whole(t, schema.MaxBytes); most != nil {
		c.check(s, func(text string) bool { return uint64(len(text)) <= *most })
	}
	if pattern := t.Keywords.Get(schema.Pattern); pattern != "" {
		matches, err := c.matcher(pattern.Text(), traits)
		if err != nil {
			c.unreliable = true
			return
		}
		c.check(s, matches)
	}
}

func (c *converter) matcher(pattern string, traits schema.Traits) (func(string) bool, error) {
	if traits.ECMAPatterns {
		return ecmaMatcher(pattern, c.steps)
	}
	compiled, err := regexp.Compile(pattern)
	return func(text string) bool { return compiled.MatchString(text) }, err
}

// ecmaMatcher reads a pattern of ECMA 262 with regexp2, unless that could explode and Go's engine can do it.
func ecmaMatcher(pattern string, steps *budget.Steps) (func(string) bool, error) {
	const affordable = 1000
	backtracking, err := regular.CompileECMA(pattern)
	return func(text string) bool {
		if backtracking.Cost(text) > affordable {
			if clauses, translated := regular.FromECMA(pattern); translated {
				return !slices.ContainsFunc(clauses, func(clause regular.Clause) bool {
					return regexp.MustCompile(clause.Pattern).MatchString(text) != clause.Matches
				})
			}
		}
		return backtracking.Matches(text, steps)
	}, err
}
