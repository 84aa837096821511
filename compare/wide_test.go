package compare_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

// Past the budget for examples, each break still fails and each harmless change still passes.
func TestWideObjectsKeepTheirVerdicts(t *testing.T) {
	const pairs = 200
	crd := func(maximum int) fixture.Files {
		var fields []string
		for i := range pairs {
			fields = append(fields,
				fmt.Sprintf("open%d: {type: integer, maximum: %d}", i, maximum+i),
				fmt.Sprintf("listed%d: {type: integer, enum: [1, 2], maximum: %d}", i, maximum+i))
		}
		return fixture.CRD("{type: object, properties: {" + strings.Join(fields, ", ") + "}}")
	}
	found := fixture.Compare(t, crd(50).Source(), crd(20).Source(), compare.Options{Examples: true, Unfolded: true})
	examples := 0
	for _, c := range found.Changes {
		if isOpen := strings.Contains(c.Field, "open"); isOpen != (c.Severity == compare.Breaking) {
			t.Errorf("%s is %s", c.Message, c.Severity)
		}
		if c.Example != "" {
			examples++
		}
	}
	if len(found.Changes) != 2*pairs || examples == 0 || examples == pairs {
		t.Errorf("%d changes and %d examples", len(found.Changes), examples)
	}
}

func numbered(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "#", strconv.Itoa(i))
	}
	return strings.Join(items, ", ")
}

func posted(body string) fixture.Files {
	return fixture.Files{"api.yaml": "openapi: 3.1.0\ninfo: {title: a, version: '1'}\n" +
		"paths: {/a: {post: {requestBody: {content: {application/json: {schema: " + body + "}}}, responses: {'200': {description: x}}}}}"}
}

func countProofs(t *testing.T, old, new fixture.Files) (breaks, examples int) {
	t.Helper()
	for _, c := range fixture.Compare(t, old.Source(), new.Source(), compare.Options{Examples: true, Unfolded: true}).Changes {
		if c.Severity == compare.Breaking {
			breaks++
		}
		if c.Example != "" {
			examples++
		}
	}
	return breaks, examples
}

// Each member of one type changes. Only the first breaks get an example, and the same edits pass the other way round.
func TestManyChangesInOneType(t *testing.T) {
	const count = 200
	shapes := map[string]func(limit string) fixture.Files{
		"rules": func(limit string) fixture.Files {
			return fixture.CRD("{type: object, properties: {" + numbered(count, "f#: {type: integer}") + "}, " +
				"x-kubernetes-validations: [" + numbered(count, "{rule: '!has(self.f#) || self.f# < "+limit+"'}") + "]}")
		},
		"required fields": func(limit string) fixture.Files {
			return fixture.CRD("{type: object, required: [" + numbered(count, "f#") + "], " +
				"properties: {" + numbered(count, "f#: {type: integer, maximum: "+limit+"}") + "}}")
		},
		"alternatives": func(limit string) fixture.Files {
			return posted("{oneOf: [" + numbered(count,
				"{type: object, required: [k], properties: {k: {const: k#}, v#: {type: string, maxLength: "+limit+"}}}") + "]}")
		},
	}
	for name, with := range shapes {
		t.Run(name, func(t *testing.T) {
			if breaks, examples := countProofs(t, with("10"), with("9")); breaks != count || examples == 0 || examples > count/2 {
				t.Errorf("tightened: %d breaks and %d examples", breaks, examples)
			}
			if breaks, _ := countProofs(t, with("9"), with("10")); breaks != 0 {
				t.Errorf("loosened: %d breaks", breaks)
			}
		})
	}
}

// Among many rules, one is asked about with only the fields that it can see.
func TestRuleAmongManyKeepsItsVerdict(t *testing.T) {
	for _, c := range []struct {
		keywords, old, new string
		breaks             int
	}{
		{"minProperties: 2, ", "self.a__dash__b < 10", "self.a__dash__b < 9", 1},
		{"", "self.a__dash__b < 9", "self.a__dash__b < 10", 0},
		{"", "self.a__dash__b == oldSelf.a__dash__b", "self.a__dash__b == oldSelf.a__dash__b && self == oldSelf", 1},
		{"", "has(self.a__dash__b)", "self.?a__dash__b.orValue(0) > self.?f1.orValue(0)", 1},
	} {
		for _, others := range []int{2, 60} {
			with := func(rule string) fixture.Files {
				return fixture.CRD("{type: object, " + c.keywords + "properties: {a-b: {type: integer}, " + numbered(others, "f#: {type: integer}") + "}, " +
					"x-kubernetes-validations: [{rule: '" + rule + "'}, " + numbered(others, "{rule: '!has(self.f#) || self.f# < 5'}") + "]}")
			}
			if breaks, examples := countProofs(t, with(c.old), with(c.new)); breaks != c.breaks || examples != c.breaks {
				t.Errorf("%s, among %d: %d breaks and %d examples", c.new, others, breaks, examples)
			}
		}
	}
}

// One question cannot hold so many rules, and the one that was tightened must not be lost among them.
func TestAThousandRewrittenRules(t *testing.T) {
	const count = 1000
	with := func(limit, lastLimit string) fixture.Files {
		return fixture.CRD("{type: object, properties: {last: {type: integer}, " + numbered(count, "f#: {type: integer}") + "}, " +
			"x-kubernetes-validations: [" + numbered(count, "{rule: '!has(self.f#) || self.f# < "+limit+"'}") +
			", {rule: '!has(self.last) || self.last < " + lastLimit + "'}]}")
	}
	if breaks, _ := countProofs(t, with("9", "9"), with("10", "10")); breaks != 0 {
		t.Errorf("all loosened: %d breaks", breaks)
	}
	if breaks, _ := countProofs(t, with("9", "9"), with("10", "8")); breaks != 1 {
		t.Errorf("one tightened: %d breaks", breaks)
	}
}

// An alternative is asked about without those that its tag rules out, and with all the others.
func TestOverlapInAWideUnion(t *testing.T) {
	for name, rival := range map[string]string{
		"same tag":   "{type: object, required: [k, v], properties: {k: {const: a}, v: {type: integer, minimum: 10}}}",
		"among tags": "{type: object, required: [k, v], properties: {k: {enum: [z, a]}, v: {type: integer, minimum: 10}}}",
		"no tag":     "{type: object, required: [v], properties: {k: {type: string}, v: {type: integer, minimum: 10}}}",
	} {
		with := func(limit string) fixture.Files {
			return posted("{oneOf: [" + numbered(100, "{type: object, required: [k], properties: {k: {const: k#}}}") + ", " + rival +
				", {type: object, required: [k, v], properties: {k: {const: a}, v: {type: integer, maximum: " + limit + "}}}]}")
		}
		if breaks, examples := countProofs(t, with("9"), with("10")); breaks != 1 || examples != 1 {
			t.Errorf("%s: %d breaks and %d examples", name, breaks, examples)
		}
	}
}

func TestEachAlternativeOfAWideUnionGainsAField(t *testing.T) {
	with := func(field string) fixture.Files {
		return posted("{properties: {id: {type: string}}, oneOf: [" +
			numbered(400, "{type: object, required: [k], properties: {"+field+"k: {const: k#}}}") + "]}")
	}
	if breaks, _ := countProofs(t, with(""), with("note: {type: string}, ")); breaks != 0 {
		t.Errorf("%d breaks", breaks)
	}
}

func TestDeeplyNestedLists(t *testing.T) {
	const depth = 500
	with := func(item string) fixture.Files {
		return posted(strings.Repeat("{type: array, items: ", depth) + item + strings.Repeat("}", depth))
	}
	for item, want := range map[string]int{
		"{type: string}": 1,
		"{type: integer, enum: [1, 2], maximum: 1}": 1,
		"{type: integer, enum: [1, 2], maximum: 2}": 0,
	} {
		if breaks, _ := countProofs(t, with("{type: integer, enum: [1, 2]}"), with(item)); breaks != want {
			t.Errorf("%s: %d breaks", item, breaks)
		}
	}
}
