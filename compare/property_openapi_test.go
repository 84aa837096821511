package compare_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"pgregory.net/rapid"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

// TestMain seeds the property tests. -rapid.seed and -rapid.checks on the command line override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// shape is a generated schema. Its domains are small, so that random values often fall on its edges.
type shape struct {
	Type       string            `json:"type,omitempty"`
	Nullable   bool              `json:"nullable,omitempty"`
	Enum       []string          `json:"enum,omitempty"`
	Pattern    string            `json:"pattern,omitempty"`
	MinLength  int               `json:"minLength,omitempty"`
	MaxLength  *int              `json:"maxLength,omitempty"`
	Minimum    *int              `json:"minimum,omitempty"`
	Maximum    *int              `json:"maximum,omitempty"`
	Exclusive  bool              `json:"exclusiveMaximum,omitempty"`
	MultipleOf int               `json:"multipleOf,omitempty"`
	Items      *shape            `json:"items,omitempty"`
	MaxItems   *int              `json:"maxItems,omitempty"`
	Unique     bool              `json:"uniqueItems,omitempty"`
	Properties map[string]*shape `json:"properties,omitempty"`
	Required   []string          `json:"required,omitempty"`
	Open       *bool             `json:"additionalProperties,omitempty"`
	AnyOf      []*shape          `json:"anyOf,omitempty"`
	AllOf      []*shape          `json:"allOf,omitempty"`
}

var (
	words      = []string{"a", "b", "ab", "abc", ""}
	fieldNames = []string{"x", "y", "z"}
	small      = rapid.IntRange(0, 4)
)

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func maybe(t *rapid.T) *int { return rapid.Ptr(small, true).Draw(t, "bound") }

func drawShape(t *rapid.T, depth int) *shape {
	s := &shape{Type: oneOf(t, []string{"string", "integer", "number", "boolean", "object", "object", "array", ""}[:4+4*min(depth, 1)]...)}
	s.Nullable = s.Type != "" && oneOf(t, false, false, true)
	switch s.Type {
	case "string":
		s.MinLength, s.MaxLength, s.Pattern = oneOf(t, 0, 0, 1, 2), maybe(t), oneOf(t, "", "", "^a", "b$")
		if !s.Nullable {
			s.Enum = words[:oneOf(t, 0, 0, 1, 2, 3)]
		}
	case "integer", "number":
		s.Minimum, s.Maximum, s.MultipleOf = maybe(t), maybe(t), oneOf(t, 0, 0, 2, 4)
		s.Exclusive = s.Maximum != nil && oneOf(t, false, true)
	case "array":
		s.Items, s.MaxItems, s.Unique = drawShape(t, depth-1), maybe(t), oneOf(t, false, true)
	case "object":
		s.Properties, s.Open = map[string]*shape{}, oneOf(t, nil, nil, new(false))
		for _, name := range fieldNames {
			if oneOf(t, true, true, false) {
				if s.Properties[name] = drawShape(t, depth-1); oneOf(t, false, true) {
					s.Required = append(s.Required, name)
				}
			}
		}
	case "":
		s.AnyOf = []*shape{drawShape(t, depth-1), drawShape(t, depth-1)}
		s.AnyOf[0].Nullable, s.AnyOf[1].Nullable = false, false
	}
	return s
}

func (s *shape) String() string {
	data, _ := json.Marshal(s)
	return string(data)
}

func (s *shape) clone() *shape {
	var twin shape
	_ = json.Unmarshal([]byte(s.String()), &twin)
	return &twin
}

func (s *shape) children() []*shape {
	all := slices.Concat(s.AnyOf, []*shape{s.Items})
	for _, name := range fieldNames {
		all = append(all, s.Properties[name])
	}
	return slices.DeleteFunc(all, func(child *shape) bool { return child == nil })
}

// edited returns a copy in which one place has some of another shape's keywords, or all of them.
func edited(t *rapid.T, s *shape) *shape {
	root := s.clone()
	at := root
	for len(at.children()) > 0 && oneOf(t, true, true, false) {
		at = oneOf(t, at.children()...)
	}
	other := drawShape(t, 1)
	if other.Type != at.Type || at.Type == "" {
		other.Nullable = other.Nullable && at == root
		*at = *other
		return root
	}
	oneOf(t,
		func() { at.MinLength, at.Minimum, at.Unique = other.MinLength, other.Minimum, other.Unique },
		func() {
			at.MaxLength, at.Maximum, at.Exclusive, at.MaxItems = other.MaxLength, other.Maximum, other.Exclusive, other.MaxItems
		},
		func() { at.Pattern, at.MultipleOf, at.Open = other.Pattern, other.MultipleOf, other.Open },
		func() {
			at.Enum, at.Nullable, at.Properties, at.Required = other.Enum, false, other.Properties, other.Required
		},
	)()
	return root
}

// respelled returns a copy that says the same in other words and another order.
func respelled(t *rapid.T, s *shape) *shape {
	twin := s.clone()
	for _, child := range twin.children() {
		*child = *respelled(t, child)
	}
	slices.Reverse(twin.Enum)
	slices.Reverse(twin.Required)
	slices.Reverse(twin.AnyOf)
	switch {
	case twin.Open == nil && twin.Type == "object" && !twin.Nullable && oneOf(t, false, true):
		return &shape{AllOf: []*shape{{Type: "object", Properties: twin.Properties}, {Required: twin.Required, Open: new(true)}}}
	case twin.Type == "integer" && twin.Exclusive:
		twin.Maximum, twin.Exclusive = new(*twin.Maximum-1), false
	}
	return twin
}

// drawValue returns a value that is likely to fit. It sets only declared fields: using a name
// that the old schema left free is not what a new optional field breaks.
func drawValue(t *rapid.T, s *shape) any {
	if s.Nullable && oneOf(t, false, false, true) {
		return nil
	}
	switch s.Type {
	case "string":
		return oneOf(t, words...)
	case "integer":
		return float64(small.Draw(t, "number"))
	case "number":
		return float64(small.Draw(t, "number")) + oneOf(t, 0, 0.5, -0.5)
	case "boolean":
		return oneOf(t, false, true)
	case "array":
		items := []any{}
		for range oneOf(t, 0, 1, 2, 3) {
			items = append(items, drawValue(t, s.Items))
		}
		return items
	case "object":
		fields := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			if slices.Contains(s.Required, name) || oneOf(t, false, true) {
				fields[name] = drawValue(t, s.Properties[name])
			}
		}
		return fields
	}
	return drawValue(t, oneOf(t, s.AnyOf...))
}

func accepts(t *rapid.T, s *shape, value any) bool {
	var validator openapi3.Schema
	if err := validator.UnmarshalJSON([]byte(s.String())); err != nil {
		t.Fatal(err)
	}
	return validator.VisitJSON(value) == nil
}

// asRequest puts the shape in a file of its own, so that the file that refers to it is shared.
func asRequest(s *shape) files {
	return fixture.Request("{$ref: body.json}").With(files{"body.json": s.String()})
}

func compareShapes(t *rapid.T, old, new *shape) *compare.Report {
	return fixture.Compare(t, asRequest(old).Source(), asRequest(new).Source(), compare.Options{Examples: true})
}

func TestRespellingIsNoChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawShape(t, 3)
		if twin := respelled(t, s); len(compareShapes(t, s, twin).Changes) > 0 {
			t.Fatalf("%s\n%s\n%s", s, twin, listed(compareShapes(t, s, twin)))
		}
	})
}

func TestAdditionsAndRemovalsMirror(t *testing.T) {
	fields := func(r *compare.Report, kind compare.Kind) []string {
		var names []string
		for _, c := range r.Changes {
			if c.Kind == kind {
				names = append(names, c.Field)
			}
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	rapid.Check(t, func(t *rapid.T) {
		old := drawShape(t, 3)
		new := edited(t, old)
		there, back := compareShapes(t, old, new), compareShapes(t, new, old)
		if !slices.Equal(fields(there, compare.Added), fields(back, compare.Removed)) || len(there.Changes) == 0 != (len(back.Changes) == 0) {
			t.Fatalf("%s\n%s\nthere: %s\nback: %s", old, new, listed(there), listed(back))
		}
	})
}

func TestVerdictsHoldForTheValidator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old := drawShape(t, 3)
		new := edited(t, old)
		r := compareShapes(t, old, new)
		tell := func(problem string, value any) {
			t.Fatalf("%s: %#v\nold: %s\nnew: %s\nreport: %s", problem, value, old, new, listed(r))
		}
		// A rewritten pattern is a warning where no example is found, and promises nothing.
		narrowed := r.Summary.Breaking > 0 || strings.Contains(listed(r), "pattern-changed")
		for range 30 {
			value := drawValue(t, old)
			if !narrowed && accepts(t, old, value) && !accepts(t, new, value) {
				tell("no narrowing is reported, and the new schema rejects", value)
			}
			if value := drawValue(t, new); len(r.Changes) == 0 && accepts(t, old, value) != accepts(t, new, value) {
				tell("no change is reported, and the schemas disagree on", value)
			}
		}
		for _, c := range r.Changes {
			var value any
			if c.Example != "" && (json.Unmarshal([]byte(c.Example), &value) != nil || !accepts(t, old, value) || accepts(t, new, value)) {
				tell(fmt.Sprintf("the example of %s shows nothing", c.Rule), value)
			}
		}
		sameWithoutSharing(t, asRequest(old).Source(), asRequest(new).Source())
	})
}
