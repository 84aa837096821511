package impact_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/impact"
	"github.com/apidelta/apidelta/internal/fixture"
)

// crd has a version for each schema of a spec. The first is v1, and is stored.
func crd(specs ...string) fixture.Files {
	text := `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ws.ex.io},
 spec: {group: ex.io, scope: Cluster, names: {kind: W, plural: ws}, versions: [`
	for i, spec := range specs {
		text += fmt.Sprintf(`{name: v%d, served: true, storage: %t,
 schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, %s}}}}},`, i+1, i == 0, spec)
	}
	return fixture.Files{"crd.yaml": "# a CRD\n" + text + "]}}"}
}

// swagger has one built-in kind with these fields.
func swagger(version, kind, fields string) fixture.Files {
	return fixture.Files{"swagger.yaml": fmt.Sprintf(`
swagger: "2.0"
info: {title: Kubernetes}
paths:
  /api/%[1]s/things: {get: {responses: {}, x-kubernetes-group-version-kind: {group: "", version: %[1]s, kind: %[2]s}}}
definitions:
  io.k8s.Quantity: {type: string}
  io.k8s.%[1]s.%[2]s:
    x-kubernetes-group-version-kind: [{group: "", version: %[1]s, kind: %[2]s}]
    properties: {metadata: {type: object}, size: {$ref: "#/definitions/io.k8s.Quantity"}, %[3]s}
`, version, kind, fields)}
}

func upgrade(t *testing.T, old, new fixture.Files) *impact.Upgrade {
	t.Helper()
	releases := fixture.Load(t, old.Source(), new.Source())
	u, err := impact.New(releases[0], releases[1])
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func judge(t *testing.T, old, new fixture.Files, manifests string) *impact.Report {
	t.Helper()
	u := upgrade(t, old, new)
	err := u.Read(func(read func(string, io.Reader) error) error { return read("in.yaml", strings.NewReader(manifests)) })
	if err != nil {
		t.Fatal(err)
	}
	return u.Report()
}

func outcomes(r *impact.Report) string {
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, strings.TrimSpace(string(f.Outcome)+" "+f.Path))
	}
	return strings.Join(lines, ", ")
}

func TestOutcomesOfCustomResources(t *testing.T) {
	const text, number = "type: string", "type: integer"
	for _, c := range []struct{ old, new, value, want string }{
		{text, text + ", maxLength: 2", "äö", ""},
		{text, text + ", maxLength: 2", "abc", "rejected spec.a"},
		{text, text + ", format: ipv4", "abc", "rejected spec.a"},
		{text, text + ", pattern: '^a'", "b", "rejected spec.a"},
		{number, number + ", multipleOf: 2", "3", "rejected spec.a"},
		{number + ", minimum: 1", number + ", minimum: 1, exclusiveMinimum: true", "1", "rejected spec.a"},
		{"type: number", number, "1.5", "rejected, rejected spec.a"},
		{"type: boolean", text, "yes", "rejected spec.a"},
		{text + ", enum: [a, b]", text + ", enum: [a]", "c", ""},
		{text + ", nullable: true", text + ", default: x", "null", "defaulted spec.a"},
		{
			"type: array, items: {type: string}", "type: array, items: {type: string}, x-kubernetes-list-type: set",
			"[a, a]", "rejected spec.a[1]",
		},
		{
			"type: object, x-kubernetes-preserve-unknown-fields: true", "type: object, properties: {b: {type: string}}",
			"{b: x, c: {d: 1}}", "pruned spec.a.c",
		},
		{"type: object, properties: {b: {type: string}}", "type: object", "{typo: 1}", ""},
		{"type: object", "type: object, properties: {b: {type: string}}", "{b: 1}", "rejected spec.a.b"},
		{
			"type: object, properties: {b: {type: object, default: {}, properties: {c: {type: integer, default: 1}}}}",
			"type: object, properties: {b: {type: object, default: {}, properties: {c: {type: integer}}}}",
			"{}", "defaulted spec.a.b.c",
		},
		{
			"type: object, properties: {b: {type: integer, default: 1}}",
			"type: object, properties: {b: {type: integer, default: 1}}, x-kubernetes-validations: [{rule: '!has(self.b)'}]",
			"{}", "rejected spec.a",
		},
		{
			"type: object, additionalProperties: {type: integer}",
			"type: object, additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self < 5}]}",
			"{low: 1, a.b/high: 9}", "rejected spec.a[a.b/high]",
		},
		{text, text + ", x-kubernetes-validations: [{rule: self == oldSelf}]", "a", ""},
		{"type: string, nullable: true", text, "null", "pruned spec.a"},
		{"type: string, const: a", "type: string, enum: [a]", "b", "rejected spec.a"},
		{"type: number", "type: number, maximum: 1.5, exclusiveMaximum: true", "1", "rejected spec.a"},
	} {
		old, new := crd("properties: {a: {"+c.old+"}}"), crd("properties: {a: {"+c.new+"}}")
		found := judge(t, old, new, "apiVersion: ex.io/v1\nkind: W\nmetadata: {name: w}\nspec: {a: "+c.value+"}")
		if got := outcomes(found); got != c.want {
			t.Errorf("%s under {%s}, then {%s}: got %q, want %q", c.value, c.old, c.new, got, c.want)
		}
	}
}

func TestAStoredDefaultCanRejectTheSameManifest(t *testing.T) {
	const immutable = "properties: {a: {type: string}}, x-kubernetes-validations: [{rule: self == oldSelf}]"
	const object = "apiVersion: ex.io/v2\nkind: W\nmetadata: {name: w}\nspec: {}"
	old, new := crd("properties: {a: {type: string}}", immutable), crd("properties: {a: {type: string, default: x}}", immutable)
	if got := outcomes(judge(t, old, new, object)); got != "rejected spec" {
		t.Errorf("got %q", got)
	}
}

func TestTheStorageVersionPrunesToo(t *testing.T) {
	const with, without = "properties: {a: {type: string}}", "properties: {}"
	const object = "apiVersion: ex.io/v2\nkind: W\nmetadata: {name: w}\nspec: {a: x}"
	found := judge(t, crd(with, with), crd(without, with), object)
	if got := outcomes(found); got != "pruned spec.a" {
		t.Errorf("got %q", got)
	}
	const annotated = "metadata: {annotations: {controller-gen.kubebuilder.io/version: v1}, "
	generated := strings.Replace(crd(without, with)["crd.yaml"], "metadata: {", annotated, 1)
	for file, want := range map[string]string{"crd.yaml": "pruned spec.a", "bases/crd.yaml": ""} {
		if got := outcomes(judge(t, crd(with, with), fixture.Files{file: generated}, object)); got != want {
			t.Errorf("from controller-gen, in %s: got %q", file, got)
		}
	}
}

func TestAChangeOfScopeUnservesTheObjects(t *testing.T) {
	old := crd("properties: {}")
	new := fixture.Files{"crd.yaml": strings.Replace(old["crd.yaml"], "Cluster", "Namespaced", 1)}
	if got := outcomes(judge(t, old, new, "{apiVersion: ex.io/v1, kind: W, metadata: {name: w}}")); got != "unserved" {
		t.Errorf("got %q", got)
	}
}

func TestUntouchedObjectsCanBeInvalid(t *testing.T) {
	for keywords, value := range map[string]string{
		"type: string, format: ipv4":                                      "abc",
		"type: integer, x-kubernetes-validations: [{rule: self < 5}]":     "9",
		"type: array, items: {type: string}, x-kubernetes-list-type: set": "[a, a]",
	} {
		same := crd("properties: {a: {" + keywords + "}}")
		found := judge(t, same, same, "apiVersion: ex.io/v1\nkind: W\nmetadata: {name: w}\nspec: {a: "+value+"}")
		if found.Summary.AlreadyInvalid != 1 || found.Faults[0].Line != 4 {
			t.Errorf("%s under {%s}: got %+v", value, keywords, found)
		}
	}
}

func TestAVariableHidesNoBreak(t *testing.T) {
	old, new := crd("properties: {a: {type: string}}"), crd("properties: {}")
	found := judge(t, old, new, "{apiVersion: ex.io/v1, kind: W, metadata: {name: '${APP}'}, spec: {a: x}}")
	if got := outcomes(found); got != "pruned spec.a" {
		t.Errorf("got %q", got)
	}
}

func TestValuesDoNotSplitACause(t *testing.T) {
	const object = "---\n{apiVersion: ex.io/v1, kind: W, metadata: {name: w}, spec: {a: %s}}\n"
	old, new := crd("properties: {a: {type: string}}"), crd("properties: {a: {type: string, format: ipv4}}")
	found := judge(t, old, new, "# two\n"+fmt.Sprintf(object+object, "one", "two")).Findings
	if len(found) != 2 || found[0].CompareCause(found[1]) != 0 {
		t.Errorf("got %+v", found)
	}
}

func TestRatchetingDoesNotSpareEveryRule(t *testing.T) {
	rule := "x-kubernetes-validations: [{rule: 'oldSelf.hasValue() && has(self.a)', optionalOldSelf: true}]"
	const fields = "properties: {a: {type: string}}"
	found := judge(t, crd(fields), crd(fields+", "+rule), "apiVersion: ex.io/v1\nkind: W\nmetadata: {name: w}\nspec: {}")
	if len(found.Findings) != 1 || *found.Findings[0].Ratcheted {
		t.Errorf("got %+v", found.Findings)
	}
}

func TestRatchetingDoesNotSpareTheWholeObject(t *testing.T) {
	old := crd("properties: {}")
	new := fixture.Files{"crd.yaml": strings.Replace(old["crd.yaml"], "{type: object,", "{type: object, required: [spec],", 1)}
	found := judge(t, old, new, "apiVersion: ex.io/v1\nkind: W\nmetadata: {name: w}")
	if len(found.Findings) != 1 || *found.Findings[0].Ratcheted {
		t.Errorf("got %+v", found.Findings)
	}
}

func TestCopiesThatDifferAreNotGuessedAt(t *testing.T) {
	old := crd("properties: {a: {type: string}}")
	u := upgrade(t, old, old.With(fixture.Files{"other.yaml": crd("properties: {}")["crd.yaml"]}))
	err := u.Read(func(read func(string, io.Reader) error) error {
		return read("in.yaml", strings.NewReader("{apiVersion: ex.io/v1, kind: W, metadata: {name: w}}"))
	})
	if err == nil || !strings.Contains(err.Error(), "crd.yaml and other.yaml") {
		t.Errorf("got %v", err)
	}
}

func TestBuiltInKinds(t *testing.T) {
	const object = "apiVersion: v1beta1\nkind: Thing\nmetadata: {name: 'a:b'}\nsize: 1\nold: x\nmode: ''"
	const mode = "mode: {type: string, enum: [A]}"
	old := swagger("v1beta1", "Thing", "old: {type: string}, "+mode)
	if found := judge(t, old, swagger("v1beta1", "Thing", mode), object); outcomes(found) != "pruned old" ||
		found.Summary.AlreadyInvalid != 0 {
		t.Errorf("got %q, %+v", outcomes(found), found.Summary)
	}
	f := judge(t, old, swagger("v1", "Thing", mode), object).Findings[0]
	if f.Outcome != impact.Unserved || f.Use != "v1" || !slices.Equal(f.Differs, []string{"old"}) {
		t.Errorf("got %+v", f)
	}
}

func TestAClustersBuiltInGroupCanBeGone(t *testing.T) {
	definition := func(name, group string) string {
		return fmt.Sprintf("\n  %s.v1.Thing: {properties: {metadata: {type: object}},\n"+
			"    x-kubernetes-group-version-kind: [{group: %s, version: v1, kind: Thing}]}", name, group)
	}
	release := swagger("v1", "Pod", "")
	served := release["swagger.yaml"] + definition("io.k8s.api.gone", "gone") + definition("io.metrics", "metrics.io")
	live := fixture.Files{"swagger.yaml": served}.Source()
	live.Live = true
	releases := fixture.Load(t, live, release.Source())
	u, err := impact.New(releases[0], releases[1])
	if err != nil {
		t.Fatal(err)
	}
	const objects = "apiVersion: gone/v1\nkind: Thing\n---\napiVersion: metrics.io/v1\nkind: Thing"
	err = u.Read(func(read func(string, io.Reader) error) error { return read("in.yaml", strings.NewReader(objects)) })
	if summary := u.Report().Summary; err != nil || summary.Unserved != 1 || summary.Unknown != 1 {
		t.Errorf("got %+v (%v)", summary, err)
	}
}

// recorder is a cluster without objects.
type recorder struct{ listed []string }

func (r *recorder) String() string { return "k8s://" }

func (r *recorder) List(path string, _ func([]byte) error) error {
	r.listed = append(r.listed, path)
	return nil
}

// oneObject is a cluster that gives the same object in every version.
type oneObject struct{}

func (oneObject) String() string { return "k8s://" }

func (oneObject) List(path string, each func([]byte) error) error {
	apiVersion := strings.TrimSuffix(strings.TrimPrefix(path, "/apis/"), "/ws")
	return each(fmt.Appendf(nil, `{"apiVersion": %q, "kind": "WList", "items": [{"spec": {"a": "x"}, "metadata":
		{"name": "w", "uid": "1", "managedFields": [{"apiVersion": "ex.io/v1"}, {"apiVersion": "ex.io/v2"}]}}]}`, apiVersion))
}

func TestALiveObjectCountsOnce(t *testing.T) {
	const with, without = "properties: {a: {type: string}}", "properties: {}"
	u := upgrade(t, crd(with, with), crd(without, without))
	if err := u.ReadLive(oneObject{}, func(string, int, int) {}); err != nil {
		t.Fatal(err)
	}
	if r := u.Report(); len(r.Findings) != 2 || r.Summary.Objects != 1 || r.Summary.Broken != 1 {
		t.Errorf("got %q, %+v", outcomes(r), r.Summary)
	}
}

func TestSecretsStaySecret(t *testing.T) {
	const data = "data: {type: object, additionalProperties: {type: string%s}}"
	for kind, listed := range map[string]int{"Secret": 0, "ConfigMap": 1} {
		old, new := swagger("v1", kind, fmt.Sprintf(data, "")), swagger("v1", kind, fmt.Sprintf(data, ", pattern: '^x'"))
		var live recorder
		if err := upgrade(t, old, new).ReadLive(&live, func(string, int, int) {}); err != nil || len(live.listed) != listed {
			t.Errorf("%s: listed %q (%v)", kind, live.listed, err)
		}
		f := judge(t, old, new, "apiVersion: v1\nkind: "+kind+"\nmetadata: {name: s}\ndata: {key: hunter2}").Findings[0]
		if shown := strings.Contains(fmt.Sprint(*f), "hunter2"); shown == (kind == "Secret") {
			t.Errorf("%s: got %+v", kind, *f)
		}
	}
}
