package compare_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

type object = map[string]any

// meaningGroup is some edits of one schema. The files in testdata/meaning describe the form.
type meaningGroup struct {
	Schema                        object
	Harmless, Breaking, Undecided [][2]any
}

// eachEdit runs a test on the two schemas of each edit in a file, as JSON.
func eachEdit(t *testing.T, file string, test func(t *testing.T, old, new string, want compare.Proof)) {
	text, err := os.ReadFile(fixture.Path("testdata", "meaning", file))
	if err != nil {
		t.Fatal(err)
	}
	var groups []meaningGroup
	if err := yaml.Unmarshal(text, &groups); err != nil {
		t.Fatal(err)
	}
	for i, group := range groups {
		run := func(want compare.Proof, edits [][2]any) {
			for j, edit := range edits {
				t.Run(fmt.Sprintf("%d/%s/%d", i+1, want, j+1), func(t *testing.T) {
					test(t, toJSON(merged(group.Schema, edit[0])), toJSON(merged(group.Schema, edit[1])), want)
				})
			}
		}
		run(compare.Harmless, group.Harmless)
		run(compare.ByExample, group.Breaking)
		run(compare.Undecided, group.Undecided)
	}
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // the tests hold only what JSON can
	return string(text)
}

func merged(base object, side any) object {
	if rule, isRule := side.(string); isRule {
		side = object{"rule": rule}
	}
	all := object{}
	maps.Copy(all, base)
	for key, value := range side.(object) {
		switch inner, isObject := value.(object); {
		case key == "rule":
			all["x-kubernetes-validations"] = []any{object{"rule": value}}
		case key == "rules":
			var rules []any
			for _, rule := range value.([]any) {
				rules = append(rules, object{"rule": rule})
			}
			all["x-kubernetes-validations"] = rules
		case isObject:
			below, _ := all[key].(object)
			all[key] = merged(below, inner)
		default:
			all[key] = value
		}
	}
	return all
}

// checkProof demands that the breaking changes, if any are wanted, have a proof.
func checkProof(t *testing.T, old, new fixture.Files, want compare.Proof) {
	t.Helper()
	report := fixture.Compare(t, old.Source(), new.Source(), compare.Options{Examples: true})
	failures := report.Failures(compare.Breaking)
	hasProof := slices.ContainsFunc(failures, func(c *compare.Change) bool { return c.Proof == want })
	isRefused := slices.ContainsFunc(failures, func(c *compare.Change) bool { return c.Rule == "crd-refused" })
	if isRefused || want == compare.Harmless && len(failures) > 0 || want != compare.Harmless && !hasProof {
		var messages []string
		for _, c := range report.Changes {
			messages = append(messages, fmt.Sprintln(c.Severity, c.Message, c.Example))
		}
		t.Errorf("want %s, got\n%s", want, messages)
	}
}

func TestMeaningOfCRDs(t *testing.T) {
	eachEdit(t, "crd.yaml", func(t *testing.T, old, new string, want compare.Proof) {
		crd := func(field string) fixture.Files { return fixture.CRD("{type: object, properties: {f: " + field + "}}") }
		checkProof(t, crd(old), crd(new), want)
	})
}

func TestMeaningOfRequestsAndResponses(t *testing.T) {
	eachEdit(t, "rest.yaml", func(t *testing.T, old, new string, want compare.Proof) {
		checkProof(t, fixture.Request(old), fixture.Request(new), want)
		checkProof(t, fixture.Response(new), fixture.Response(old), want)
	})
}
