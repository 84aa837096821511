package crd_test

import (
	"testing"
	"testing/fstest"

	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/recheck/crd"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// The rules and their proofs find most of these breaks first, so a test of the whole would not miss the second look.
func TestSecondLookByItself(t *testing.T) {
	const (
		immutable = "x-kubernetes-validations: [{rule: self == oldSelf}]"
		setOnce   = `x-kubernetes-validations: [{optionalOldSelf: true, rule: "oldSelf.hasValue() || !has(self.size)"}]`
		noRepeats = `x-kubernetes-validations: [{rule: "self.all(i, x, i == 0 || x != self[i - 1])"}]`
		size      = "type: object, properties: {size: {type: integer}}"
	)
	tests := []struct {
		name, old, new string // the keywords of spec
		want           prove.Proof
	}{
		{"an object of optional fields becomes immutable", size, size + ", " + immutable, prove.ByExample},
		{"an immutable object gains a default", size + ", " + immutable, size + ", default: {}, " + immutable, prove.ByExample},
		{"a default goes that gave a rule its oldSelf", size + ", default: {}, " + setOnce, size + ", " + setOnce, prove.ByExample},
		{
			"a part counts the fields beside a new bound",
			"type: object, not: {maxProperties: 1}, properties: {left: {type: string}, size: {type: integer}}",
			"type: object, not: {maxProperties: 1}, properties: {left: {type: string}, size: {type: integer, maximum: 9}}",
			prove.ByExample,
		},
		{
			"a required sibling needs a field that nothing names",
			"type: object, required: [left], properties: {left: {" + size + ", not: {enum: [{}]}}, count: {type: integer}}",
			"type: object, required: [left], properties: {left: {" + size + ", not: {enum: [{}]}}, count: {type: integer, maximum: 9}}",
			prove.ByExample,
		},
		{
			"a default meets a new requirement, and fails an old enum",
			"type: object, enum: [{left: x}], properties: {left: {type: string}}",
			"type: object, enum: [{left: x}], required: [size], properties: {left: {type: string}, size: {type: integer, default: 0}}",
			prove.ByExample,
		},
		{
			"an open object loses a field, and prunes what that holds",
			"type: object, additionalProperties: true, properties: {left: {" + size + "}}",
			"type: object, additionalProperties: true",
			prove.ByExample,
		},
		{
			"a bound is the least integer",
			"type: integer, not: {minimum: -9223372036854775808, exclusiveMinimum: true}",
			"type: integer, not: {minimum: -9223372036854775808}",
			prove.ByExample,
		},
		{
			"a default fills in the null that a default above has brought",
			"type: object, default: {left: {k: null}}, properties: {left: {type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true, not: {}}}}",
			"type: object, default: {left: {k: null}}, properties: {left: {type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true, not: {}, default: {}}}}",
			prove.ByExample,
		},
		{
			"a format without a type takes no number",
			"x-kubernetes-int-or-string: true, format: hostname", "x-kubernetes-preserve-unknown-fields: true, format: hostname",
			prove.ByExample,
		},
		{
			"a rule that reads an item's neighbour takes an empty list",
			"type: array, maxItems: 8, items: {type: integer}, " + noRepeats, "type: array, maxItems: 8, minItems: 1, items: {type: integer}, " + noRepeats,
			prove.ByExample,
		},
		{
			"a field of an immutable object gains a default",
			size + ", " + immutable,
			"type: object, properties: {size: {type: integer, default: 1}}, " + immutable,
			prove.Harmless,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := proofOf(t, widget(t, test.old), widget(t, test.new)); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// proofOf returns the first proof that is not harmless.
func proofOf(t *testing.T, old, new *schema.Resource) prove.Proof {
	t.Helper()
	var server apiserver.Server
	change, err := server.Change(apiserver.Endpoint{CRD: old.CRD, Version: "v1"}, apiserver.Endpoint{CRD: new.CRD, Version: "v1"})
	if err != nil {
		t.Fatal(err)
	}
	checker := crd.NewChecker()
	for _, d := range change.Differences() {
		if proof := checker.Check(new, change, d).Proof; proof != prove.Harmless {
			return proof
		}
	}
	return prove.Harmless
}

func widget(t *testing.T, spec string) *schema.Resource {
	t.Helper()
	text := []byte(fixture.CRD("{" + spec + "}")["crd.yaml"])
	apis, err := new(openapi.Reader).Read(fstest.MapFS{"crd.yaml": {Data: text}}, "crd.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return apis[0].Resources["kit.io/v1.Widget"]
}
