package compare_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/schema"
)

// A generated CRD always has the same fields. What is drawn is the constraints at each place, from
// small domains, so that random objects often fall on their edges.

// crdPlace is a schema of the generated CRD.
type crdPlace struct {
	path     []string // from the schema of spec
	keywords []object // what may be said of it
	tests    []string // what a rule may ask of it
}

var crdPlaces = []crdPlace{{
	keywords: []object{
		{"required": []string{"s"}}, {"required": []string{"n", "list"}}, {"minProperties": 2}, {"maxProperties": 3},
		{"oneOf": []object{needs("s"), needs("n")}}, {"oneOf": []object{needs("s", "t"), needs("n"), needs("map")}},
		{"anyOf": []object{needs("s"), {"properties": object{"n": object{"minimum": 2}}}}},
		{"oneOf": []object{{"properties": object{"n": object{"maximum": 1}}}, needs("t")}},
		{"oneOf": []object{{"properties": object{"n": object{"maximum": 2}}}, needs("t")}},
		{"not": needs("s", "n")}, {"not": needs("t")}, {"not": object{"anyOf": []object{needs("t"), needs("fresh")}}},
	},
	tests: []string{
		"has(self.s)", "has(self.n)", "has(self.t)", "has(self.fresh)", "self.s == 'a'", "self.n > 1",
		"self.s == self.t",
		"self.n <= size(self.list)", "self.?s.orValue('b') == 'b'", "self.s in self.map", "size(self.s + self.t) < 3",
		"self.list.exists(x, x.key == self.s)", "[has(self.s), has(self.t), has(self.n)].filter(x, x).size() == 1",
		"self == oldSelf", "has(oldSelf.s)", "self.s == oldSelf.s", "self.n + 1 > oldSelf.n", "self.fresh == 'a'",
	},
}, {
	path: []string{"properties", "s"},
	keywords: []object{
		{"enum": []string{"a", "b"}}, {"enum": []string{"a", "ab", ""}}, {"minLength": 1}, {"maxLength": 1},
		{"pattern": "^a"}, {"pattern": "^[ab]?$"}, {"default": "a"}, {"nullable": true},
		{"not": object{"enum": []string{"b"}}},
	},
	tests: []string{
		"self == 'a'", "self in ['', 'b']", "size(self) > 1", "self.startsWith('a')", "self.matches('b$')",
		"self < 'b'",
		"self.upperAscii() == 'A'", "self.split('b').size() == 2", "self == oldSelf", "size(self) >= size(oldSelf)",
	},
}, {
	path:     []string{"properties", "t"},
	keywords: []object{{"default": "b"}, {"enum": []string{"b"}}},
	tests:    []string{"self != 'a'", "self == oldSelf"},
}, {
	path: []string{"properties", "n"},
	keywords: []object{
		{"minimum": 1}, {"minimum": 1, "exclusiveMinimum": true}, {"maximum": 2}, {"multipleOf": 2},
		{"enum": []int{0, 2}},
		{"default": 2}, {"nullable": true}, {"oneOf": []object{{"maximum": 0}, {"minimum": 2}}},
		{"oneOf": []object{{"maximum": 2}, {"minimum": 2}}},
	},
	tests: []string{
		"self > 0", "self <= 2", "self == 3", "self % 2 == 0", "6 / self > 2", "self >= oldSelf", "self - oldSelf < 2",
	},
}, {
	path: []string{"properties", "list"},
	keywords: []object{
		{"minItems": 1}, {"maxItems": 2}, {"default": []any{}},
		{"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": []string{"key"}},
	},
	tests: []string{
		"size(self) < 2", "self.all(x, has(x.n))", "self.exists(x, x.key == 'a')", "self.exists(x, x.n > 1)",
		"self.exists_one(x, x.n == 0)", "self.all(x, self.exists_one(y, x.key == y.key))", "self[0].key == 'a'",
		"self[1].n > self[0].n", "self.filter(x, x.key != 'b').size() <= 1", "self.map(x, x.key).all(k, k != '')",
		"self.all(x, self.all(y, x.key == y.key))", "self == oldSelf", "oldSelf.all(x, x in self)",
	},
}, {
	path:     []string{"properties", "list", "items"},
	keywords: []object{{"required": []string{"key", "n"}}, {"maxProperties": 1}},
	tests:    []string{"has(self.n)", "self.key == 'a'", "self.n < 2", "self == oldSelf"},
}, {
	path:     []string{"properties", "list", "items", "properties", "n"},
	keywords: []object{{"default": 0}, {"maximum": 1}, {"minimum": 2}},
	tests:    []string{"self != 1", "self <= oldSelf"},
}, {
	path:     []string{"properties", "map"},
	keywords: []object{{"minProperties": 1}, {"maxProperties": 1}, {"default": object{"a": 1}}},
	tests: []string{
		"'a' in self", "self['a'] > 0", "self.all(k, size(k) == 1)", "self.exists(k, self[k] == 0)", "size(self) == 2",
		"self.all(k, v, k == 'b' || v < 3)", "oldSelf.all(k, k in self)",
		"self.all(k, self[k] == oldSelf[k])", "self == oldSelf",
	},
}, {
	path:     []string{"properties", "map", "additionalProperties"},
	keywords: []object{{"minimum": 1}, {"enum": []int{0, 1}}},
	tests:    []string{"self < 3", "self == oldSelf"},
}}

func needs(names ...string) object { return object{"required": names} }

func drawRule(t *rapid.T, tests []string, depth int) string {
	if depth == 0 {
		return oneOf(t, tests...)
	}
	form := oneOf(t, "@", "@", "!(@)", "(@) || (@)", "(@) && (@)", "(@) == (@)", "(@) ? (@) : (@)")
	for strings.Contains(form, "@") {
		form = strings.Replace(form, "@", drawRule(t, tests, oneOf(t, 0, 0, depth-1)), 1)
	}
	return form
}

// crdDraft is what is said of each place, and whether the field fresh is declared.
type crdDraft struct {
	said  []object
	fresh object
}

func (d crdDraft) drawAt(t *rapid.T, i int) {
	said := maps.Clone(d.said[i])
	switch oneOf(t, "keyword", "rule", "rule", "nothing") {
	case "keyword":
		maps.Copy(said, oneOf(t, crdPlaces[i].keywords...))
	case "rule":
		tests := slices.DeleteFunc(slices.Clone(crdPlaces[i].tests), func(test string) bool {
			return d.fresh == nil && strings.Contains(test, "fresh")
		})
		said["rule"] = drawRule(t, tests, 2)
	default:
		said = object{}
	}
	d.said[i] = said
}

func (d crdDraft) files() fixture.Files {
	text, number := object{"type": "string", "maxLength": 3}, object{"type": "integer"}
	item := object{"type": "object", "required": []string{"key"}, "properties": object{"key": text, "n": number}}
	fields := object{
		"s": text, "t": text, "n": number, "list": object{"type": "array", "maxItems": 3, "items": item},
		"map": object{"type": "object", "maxProperties": 3, "additionalProperties": number},
	}
	if d.fresh != nil {
		fields["fresh"] = d.fresh
	}
	spec := object{"type": "object", "properties": fields}
	for i, place := range crdPlaces {
		said := d.said[i]
		for _, key := range slices.Backward(place.path) {
			said = object{key: said}
		}
		spec = merged(spec, said)
	}
	return fixture.CRDWith("scope: Namespaced", fixture.Version("v1", "storage: true", toJSON(spec)))
}

func drawEditedCRD(t *rapid.T) (old, new fixture.Files) {
	before := crdDraft{said: slices.Repeat([]object{{}}, len(crdPlaces))}
	place := rapid.IntRange(0, len(crdPlaces)-1)
	edited := place.Draw(t, "place")
	for range oneOf(t, 1, 2, 3, 4) {
		before.drawAt(t, oneOf(t, edited, edited, 0, place.Draw(t, "place")))
	}
	after := crdDraft{said: slices.Clone(before.said)}
	after.fresh = oneOf(t, nil, nil, object{"type": "string"}, object{"type": "string", "default": "a"})
	for range oneOf(t, 1, 1, 2) {
		after.drawAt(t, oneOf(t, edited, edited, place.Draw(t, "place")))
	}
	return before.files(), after.files()
}

func drawSpec(t *rapid.T) object {
	text := func() any { return oneOf(t, "a", "b", "ab", "") }
	number := func() any { return oneOf[int64](t, 0, 1, 2, 3) }
	items, entries := []any{}, object{}
	for range oneOf(t, 0, 1, 2, 3) {
		items = append(items, oneOf(t, object{"key": text()}, object{"key": text(), "n": number()}))
		entries[text().(string)] = number()
	}
	spec := object{"s": oneOf(t, text(), text(), nil), "t": text(), "n": number(), "list": items, "map": entries}
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		if oneOf(t, true, false) {
			delete(spec, name)
		}
	}
	return spec
}

// crdServers is the whole of two versions of the CRD, as a server holds them.
type crdServers [2]*apiserver.Schema

// breaks reports whether the old version takes a write and the new one does not. Stored is nil for a creation.
func (s crdServers) breaks(spec, stored any) bool {
	write := func(version *apiserver.Schema) apiserver.Result { return version.Create(spec) }
	if stored != nil {
		created := s[0].Create(stored)
		if !created.Accepted() {
			return false
		}
		write = func(version *apiserver.Schema) apiserver.Result {
			return version.Update(spec, created.Value, apiserver.Ratcheted)
		}
	}
	was, now := write(s[0]), write(s[1])
	dropsNull := func(r apiserver.Result) bool {
		for name, sent := range spec.(object) {
			if kept, isSet := r.Value.(object)[name]; sent == nil && (!isSet || kept != nil) {
				return true
			}
		}
		return false
	}
	return was.Accepted() && !dropsNull(was) && (!now.Accepted() || dropsNull(now) || len(now.Pruned) > 0)
}

func specOf(example schema.Value) any {
	decoded, _ := apiserver.Decode(example.Members()["spec"])
	return decoded
}

func TestProofsHoldForTheServersCode(t *testing.T) {
	proofs := map[compare.Proof]int{}
	rapid.Check(t, func(t *rapid.T) {
		old, new := drawEditedCRD(t)
		releases := fixture.Load(t, old.Source(), new.Source())
		var servers crdServers
		for i, release := range releases {
			crd := release.APIs[0].Resources["kit.io/v1.Widget"].CRD
			version, err := (&apiserver.Server{}).Version(crd, "v1")
			if err != nil || len(apiserver.Refusals(crd)) > 0 {
				t.Skip("no server would take the CRD")
			}
			servers[i] = version.Root.Field("spec")
		}
		r := fixture.Compare(t, old.Source(), new.Source(), compare.Options{Examples: true})
		fail := func(problem string, spec, stored any) {
			t.Fatalf("%s: %s after %s\nold: %s\nnew: %s\n%s",
				problem, toJSON(spec), toJSON(stored), old, new, listed(r))
		}
		for _, c := range r.Changes {
			proofs[c.Proof]++
			spec, stored := specOf(c.Example), specOf(c.ExampleStored)
			if spec != nil && !servers.breaks(spec, stored) {
				fail(fmt.Sprintf("the example of %s shows nothing", c.Rule), spec, stored)
			}
		}
		for i := 0; i < 40 && r.Summary.Breaking == 0; i++ {
			spec := drawSpec(t)
			nearly := maps.Clone(spec)
			name := oneOf(t, "s", "t", "n", "list", "map")
			delete(nearly, name)
			if other, isSet := drawSpec(t)[name]; isSet {
				nearly[name] = other
			}
			for _, stored := range []any{nil, nearly} {
				if servers.breaks(spec, stored) {
					fail("the gate passes, and the new version rejects", spec, stored)
				}
			}
		}
	})
	checkMostlyDecided(t, proofs)
}

// checkMostlyDecided keeps the properties from holding only because the prover gives up.
func checkMostlyDecided(t *testing.T, proofs map[compare.Proof]int) {
	t.Helper()
	t.Log(proofs)
	decided := proofs[compare.ByExample] + proofs[compare.Harmless]
	if proofs[compare.Harmless] == 0 || proofs[compare.Undecided]*10 > decided {
		t.Errorf("too few changes were decided: %v", proofs)
	}
}
