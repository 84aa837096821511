package apiserver_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

func TestRefusalsArePlaced(t *testing.T) {
	broken := strings.Replace(widgets, "self != 22", "self.nope", 1)
	found := apiserver.Refusals(readCRD(t, broken))
	if len(found) != 1 {
		t.Fatalf("got %v", found)
	}
	r := found[0]
	if r.Version != "v1" || r.Path.String() != "spec.ports[].*" || r.Key != `CEL rule "self.nope"` {
		t.Errorf("got %+v", r)
	}
}

func TestAReasonStaysOldWhenItsRuleMoves(t *testing.T) {
	old := strings.Replace(widgets, "self != 22", "self.nope", 1)
	moved := strings.Replace(old, "[{rule: self.nope", "[{rule: self > 0}, {rule: self.nope", 1)
	if found := apiserver.NewRefusals(readCRD(t, old), readCRD(t, moved)); len(found) > 0 {
		t.Errorf("got %v", found)
	}
	another := strings.Replace(moved, "self > 0", "self.other", 1)
	if found := apiserver.NewRefusals(readCRD(t, old), readCRD(t, another)); len(found) != 1 {
		t.Errorf("got %v", found)
	}
}

// entangled has keywords that depend on schemas above and below them.
const entangled = `
type: object
properties:
  metadata: {type: object, properties: {name: {type: string}}}
  status:
    type: object
    x-kubernetes-validations: MANY
  spec:
    type: object
    x-kubernetes-validations: [{rule: "self.limits.low <= self.limits.high && self.a__dash__b.c != ''"}]
    oneOf: [{required: [pod]}, {properties: {limits: {required: [low]}}}]
    properties:
      a-b: {type: object, properties: {c: {type: string}}}
      limits: {type: object, default: {low: 1}, properties: {low: {type: integer}, high: {type: integer}}}
      pod: {type: object, x-kubernetes-embedded-resource: true, properties: {spec: {type: object}}}
      labels: {type: object, additionalProperties: {type: string, default: x}}
      ports:
        type: array
        maxItems: 50
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name]
        items:
          type: object
          required: [name]
          properties:
            name: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: self == oldSelf}]}
            hosts:
              type: array
              maxItems: 20
              x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a.id == b.id))"}]
              items: {type: object, properties: {id: {type: string, maxLength: 60}, note: {type: string}}}
`

const edits = `
- type: string
- type: integer
- type: object
- nullable: true
- default: {nope: 1}
- default: x
- maxItems: 100000
- maxLength: 1000000
- minimum: 5
- required: [note]
- maxLength: 2
- maxItems: 1
- default: 3
- enum: [x, 1]
- enum: [x]
- minProperties: 2
- pattern: "("
- format: date-time
- additionalProperties: {type: string}
- additionalProperties: false
- required: []
- x-kubernetes-list-type: set
- x-kubernetes-list-type: atomic
- x-kubernetes-list-map-keys: [hosts]
- x-kubernetes-embedded-resource: true
- x-kubernetes-int-or-string: true
- x-kubernetes-preserve-unknown-fields: true
- x-kubernetes-validations: [{rule: self == oldSelf}]
- x-kubernetes-validations: [{rule: "false"}]
`

// schemasIn returns a schema and all below it, in a fixed order.
func schemasIn(value any) []map[string]any {
	s, ok := value.(map[string]any)
	if !ok {
		return nil
	}
	all := slices.Concat([]map[string]any{s}, schemasIn(s["items"]), schemasIn(s["additionalProperties"]))
	fields, _ := s["properties"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		all = append(all, schemasIn(fields[name])...)
	}
	return all
}

func withSchema(t *testing.T, root any) *schema.CRD {
	text, _ := json.Marshal(root)
	head, _, _ := strings.Cut(widgets, "openAPIV3Schema:")
	return readCRD(t, head+"openAPIV3Schema: "+string(text))
}

// entangledSchema has so many rules that only the affected ones are compiled.
func entangledSchema(t *testing.T) any {
	return value(t, strings.Replace(entangled, "MANY", "["+strings.Repeat("{rule: 'true'},", 25)+"]", 1))
}

// edited returns the entangled CRD after one random edit.
func edited(t *testing.T, random *rand.Rand) *schema.CRD {
	deleteOne := func(m map[string]any) {
		if keys := slices.Sorted(maps.Keys(m)); len(keys) > 0 {
			delete(m, keys[random.IntN(len(keys))])
		}
	}
	root, choices := entangledSchema(t), value(t, edits).([]any)
	all := schemasIn(root)
	switch s := all[random.IntN(len(all))]; random.IntN(4) {
	case 0:
		deleteOne(s)
	case 1:
		fields, _ := s["properties"].(map[string]any)
		deleteOne(fields)
	default:
		maps.Copy(s, choices[random.IntN(len(choices))].(map[string]any))
	}
	return withSchema(t, root)
}

func TestTheChangedPartIsRefusedWheneverTheWholeIs(t *testing.T) {
	old := withSchema(t, entangledSchema(t))
	if found := apiserver.Refusals(old); len(found) > 0 {
		t.Fatal(found)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		new := edited(t, random)
		whole := apiserver.Refusals(new)
		if len(whole) == 1 && strings.Contains(whole[0].Message, "runtime error") {
			continue // the server's own crash, on a list that claims to be int-or-string, depends on unrelated rules
		}
		if len(whole) != len(apiserver.NewRefusals(old, new)) {
			t.Errorf("missed %v in %s", whole, new.Manifest)
		}
	}
}

func TestWhatAScreenClearsIsTreatedAlike(t *testing.T) {
	const base = "a-b: {c: x}, limits: {low: 1, high: 2}"
	var objects []map[string]any
	for _, spec := range []string{
		base, base + ", labels: {a: b}", base + ", labels: {a: null}", base + ", unknown: 1", base + ", ports: []",
		base + ", ports: [{name: a}, {name: b, hosts: [{id: h, note: text}, {id: i}]}]",
		"a-b: {c: x}, limits: {low: 7, high: 8}, ports: [{name: abc, hosts: []}]",
		"a-b: {c: x}, pod: {apiVersion: v1, kind: Pod, spec: {}}",
	} {
		objects = append(objects, widget(t, "a", "spec: {"+spec+"}"))
	}
	var server apiserver.Server
	random, cleared := rand.New(rand.NewPCG(3, 4)), 0
	for range 300 {
		oldCRD, newCRD := edited(t, random), edited(t, random)
		if len(apiserver.Refusals(oldCRD))+len(apiserver.Refusals(newCRD)) > 0 {
			continue
		}
		old, _ := server.Version(oldCRD, "v1")
		new, _ := server.Version(newCRD, "v1")
		screen := apiserver.NewScreen(old, new)
		for _, object := range objects {
			before, after := old.Create(object), new.Create(object)
			if !screen.Clears(object) || !before.Accepted() {
				continue
			}
			cleared++
			if !reflect.DeepEqual(before, after) {
				t.Errorf("%+v became %+v from\n%s\nto\n%s", before, after, oldCRD.Manifest, newCRD.Manifest)
			}
		}
	}
	if cleared < 50 {
		t.Errorf("only %d objects were cleared", cleared)
	}
}
