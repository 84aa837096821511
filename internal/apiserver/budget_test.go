package apiserver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// withFields returns the CRD with more fields in its spec, each on a line.
func withFields(t *testing.T, fields ...string) *schema.CRD {
	const indent = "              "
	return readCRD(t, strings.Replace(widgets, indent+"size:", indent+strings.Join(fields, "\n"+indent)+"\n"+indent+"size:", 1))
}

// costly returns fields whose rules each cost that share of the budget. The padding makes a rule longer and no costlier.
func costly(name string, count, percent int, padding string) []string {
	var fields []string
	for i := range count {
		fields = append(fields, fmt.Sprintf(
			`%s%d: {type: array, maxItems: %d, items: {type: boolean, x-kubernetes-validations: [{rule: "self%s"}]}}`,
			name, i, percent*1_000_000, padding))
	}
	return fields
}

func TestAllRulesShareOneBudget(t *testing.T) {
	const long = "                                        "
	for name, c := range map[string]struct {
		old     []string
		refused bool
	}{
		"short rules leave room":     {costly("a", 47, 2, ""), false},
		"short rules leave none":     {costly("a", 49, 2, ""), true},
		"the longest leave room":     {append(costly("a", 10, 9, long), costly("b", 2, 2, "")...), false},
		"the longest leave none":     {append(costly("a", 10, 9, long), costly("b", 4, 2, "")...), true},
		"the longest cost next to 0": {append(costly("a", 10, 0, long), costly("b", 47, 2, "")...), false},
	} {
		old, new := withFields(t, c.old...), withFields(t, append(c.old, costly("added", 1, 3, "")...)...)
		if found := apiserver.Refusals(old); len(found) > 0 {
			t.Fatalf("%s: the old one has %v", name, found)
		}
		whole, found := apiserver.Refusals(new), apiserver.NewRefusals(old, new)
		if len(whole) > 0 != c.refused || len(found) != len(whole) {
			t.Errorf("%s: got %v, and for the whole %v", name, found, whole)
		}
	}
}

// The same rule costs more on a larger value, so its estimate must not be taken from a smaller one's.
func TestOneRuleOnValuesOfTwoSizes(t *testing.T) {
	lists := func(name string, count, size int) (fields []string) {
		for i := range count {
			fields = append(fields, fmt.Sprintf(`%s%d: {type: array, maxItems: %d, items: {type: boolean},`+
				` x-kubernetes-validations: [{rule: "self.all(x, x)"}]}`, name, i, size))
		}
		return fields
	}
	small := lists("a", 15, 2)
	old := withFields(t, append(small, lists("b", 24, 1_000_000)...)...)
	new := withFields(t, append(small, lists("b", 26, 1_000_000)...)...)
	if before, found := apiserver.Refusals(old), apiserver.NewRefusals(old, new); len(before) > 0 || len(found) != 1 {
		t.Errorf("got %v, and before %v", found, before)
	}
}

func TestALargerValueMakesAnUnchangedRuleCostlier(t *testing.T) {
	const (
		text = `a: {type: array, maxItems: 500000, items: {type: string, %s,` +
			` x-kubernetes-validations: [{rule: "self.contains('x')"}]}}`
		list = `a: {type: array, items: {type: object, %s, properties: {someLongNameForAField: {type: boolean}}},` +
			` x-kubernetes-validations: [{rule: "self.all(x, self.size() + self.size() + self.size() + self.size() > 0)"}]}`
	)
	long := strings.Repeat("x", 1000)
	for _, c := range [][3]string{
		{text, "maxLength: 5", "maxLength: 1000"},
		{text, "maxLength: 5", "minLength: 1"},
		{text, "maxLength: 5", "maxLength: null"},
		{text, "enum: [x]", "enum: [x, " + long + "]"},
		{text, "enum: [x]", "enum: []"},
		{list, "required: [someLongNameForAField]", "required: []"},
		{list, "required: [someLongNameForAField]", "minProperties: 1"},
	} {
		old, new := withFields(t, fmt.Sprintf(c[0], c[1])), withFields(t, fmt.Sprintf(c[0], c[2]))
		if before, found := apiserver.Refusals(old), apiserver.NewRefusals(old, new); len(before) > 0 || len(found) == 0 {
			t.Errorf("%s to %.30s: got %v, and before %v", c[1], c[2], found, before)
		}
	}
}
