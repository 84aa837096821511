package load_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/notes"
	"github.com/apidelta/apidelta/report"
)

// project is files by their names.
type project map[string]string

// padding never changes, and nothing refers to it.
var padding = project{
	"padding.proto": "package padding;\nmessage Padding { optional bool set = 1; }\n",
	"padding.yaml":  crdText("Padding", "v1", "set: {type: boolean}"),
}

// answer returns all that check and notes would say, and how many fields were read for that.
func answer(onlyChanges bool, sides ...project) (text string, fields int) {
	var sources []load.Source
	for _, side := range sides {
		fsys := fstest.MapFS{}
		for name, text := range side {
			fsys[name] = &fstest.MapFile{Data: []byte(text)}
		}
		sources = append(sources, load.Source{FS: fsys, Consulted: len(sources) == 2})
	}
	loader := load.Loader{OnlyChanges: onlyChanges}
	releases, err := loader.Load(sources...)
	if err != nil {
		return err.Error(), 0
	}
	options := compare.Options{Examples: true, NewAPI: true}
	if len(releases) == 3 {
		options.Released = releases[2]
	}
	found, err := compare.Releases(releases[0], releases[1], options)
	if err != nil {
		return err.Error(), 0
	}
	for _, api := range releases[1].APIs {
		for _, t := range api.Types {
			fields += len(t.Fields)
		}
	}
	var out strings.Builder
	if err := report.Write(&out, "json", found, report.Options{}); err != nil {
		return err.Error(), 0
	}
	return out.String() + notes.Write(found, notes.Sources{}).Markdown(), fields
}

// holdAgainstPlain fails if outlines change the answer. It reports whether they spared anything.
func holdAgainstPlain(t rapid.TB, pad string, sides ...project) bool {
	for i, side := range sides {
		sides[i] = maps.Clone(side)
		sides[i][pad] = padding[pad]
	}
	want, allFields := answer(false, sides...)
	got, fields := answer(true, sides...)
	if got != want {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		from := max(same-400, 0)
		t.Fatalf("with outlines:\n%.800s\nwithout:\n%.800s", got[from:], want[from:])
	}
	return fields < allFields
}

func crdText(kind, version, field string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]ss.example.com}
spec:
  group: example.com
  names: {kind: %[1]s, plural: %[2]ss}
  scope: Cluster
  versions:
  - name: %[3]s
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          %[4]s
`, kind, strings.ToLower(kind), version, field)
}

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

func drawCRDFile(t *rapid.T) (name, text string) {
	for range rapid.IntRange(1, 2).Draw(t, "CRDs") {
		kind := pick(t, "Ant", "Bee", "Cat", "Dog", "Eel", "Fox", "Gnu", "Hen", "Jay")
		text += crdText(kind, pick(t, "v1", "v1", "v1alpha1"), pick(t,
			"size: {type: integer}", "size: {type: integer, maximum: 3}", "size: {type: string}", "size: {}"))
	}
	return pick(t, "", "bases/", "experimental/", "1.2.0/", "1.10.0/") + pick(t, "a", "b", "c") + ".yaml", text
}

// protoPath is where the file of a package lies. That of the last package is only imported.
func protoPath(pkg string) string { return strings.Replace(pkg+"/api.proto", "f/", "vendor/f/", 1) }

func drawProtoFile(t *rapid.T) (name, text string) {
	packages := []string{"a", "b", "c", "d", "e", "f"}
	own, used := pick(t, packages...), pick(t, packages...)
	text = fmt.Sprintf("syntax = \"proto2\";\npackage %s;\nimport \"%s/api.proto\";\n", own, used)
	text += fmt.Sprintf("message M { /* } */ optional %s size = 1 [(x) = {a: \"];\"; b: [1]}]; // {\n"+
		"  optional %s link = 2; oneof o { bool p = 3; } enum E { %s = 0; } extensions 9 to 20; }\n",
		pick(t, "int32", "string"),
		pick(t, used+".M", used+" . M.E", "."+used+".M", "M", "google.protobuf.Empty"), pick(t, "X", "Y"))
	text += pick(t, "", "", "option go_package = \"p\";", "service S { rpc Get(M) returns ("+used+".M); }",
		"message P { map<string,"+used+".M> m = 1; }", "message C { optional /* = */ "+used+".M c = 1; }",
		"extend "+used+".M { optional M more = 9; }", "message G { optional group H = 1 { optional bool i = 2; } }")
	return pick(t, protoPath(own), protoPath(own), own+"/copy.proto"), text
}

// edited returns a project in which a few files are written, deleted, moved or copied.
func edited(t *rapid.T, p project, draw func(*rapid.T) (name, text string)) project {
	p = maps.Clone(p)
	for range rapid.IntRange(1, 2).Draw(t, "edits") {
		name, text := draw(t)
		existing := pick(t, slices.Sorted(maps.Keys(p))...)
		switch edit := pick(t, "write", "retype", "retype", "copy", "move", "delete"); {
		case edit == "write" || len(p) == 1:
			p[name] = text
		case edit == "retype":
			types := strings.NewReplacer("integer", "number", "string", "boolean", "int32", "bool")
			p[existing] = types.Replace(p[existing])
		case edit == "copy":
			p[name] = p[existing]
		case edit == "move":
			text = p[existing]
			delete(p, existing)
			p[name] = text
		default:
			delete(p, existing)
		}
	}
	return p
}

func TestOutlinesOfGeneratedEdits(t *testing.T) {
	for pad, draw := range map[string]func(*rapid.T) (string, string){
		"padding.yaml": drawCRDFile, "padding.proto": drawProtoFile,
	} {
		t.Run(pad, func(t *testing.T) {
			spared := false
			rapid.Check(t, func(t *rapid.T) {
				old := project{}
				for range 7 {
					name, text := draw(t)
					old[name] = text
				}
				sides := []project{old, edited(t, old, draw)}
				if pick(t, "two sides", "released") == "released" {
					sides = append(sides, edited(t, old, draw))
				}
				spared = holdAgainstPlain(t, pad, sides...) || spared
			})
			if !spared {
				t.Error("no outline was used")
			}
		})
	}
}

// A webhook that a Kustomize patch adds decides whether one version's fields survive in another.
func TestOutlinesHeedKustomizations(t *testing.T) {
	crd := func(kind string) string {
		return crdText("Ant", "v1", "size: {type: "+kind+"}") + `  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          ` + kind + "Count: {type: integer}\n"
	}
	patch := "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: ants.example.com}\n" +
		"spec: {conversion: {strategy: Webhook}}\n"
	var projects []project
	for _, kind := range []string{"integer", "string"} {
		for _, patches := range []string{"[]", "[{path: webhook.yaml}]", "[{path: ant.yaml}]"} {
			projects = append(projects, project{
				"ant.yaml": crd(kind), "webhook.yaml": patch,
				"kustomization.yaml": "resources: [ant.yaml]\npatches: " + patches + "\n",
			})
		}
	}
	for _, old := range projects {
		for _, new := range projects {
			holdAgainstPlain(t, "padding.yaml", old, new)
		}
	}
}

func TestOutlinesKeepAFieldsSuccessor(t *testing.T) {
	side := func(description string) project {
		fields := "{size: {type: integer, description: '" + description + "'}, counts: {type: integer}}"
		return project{"ant.yaml": crdText("Ant", "v1", "spec: {type: object, properties: "+fields+"}")}
	}
	old, new := side("How many."), side("Deprecated: use Count instead.")
	if text, _ := answer(true, old, new); !strings.Contains(text, "`counts`") {
		t.Errorf("got %s", text)
	}
}

// What is plainly wrong with an unchanged file gets its notice, although no change leads there.
func TestOutlinesKeepTheNoticeOfAFaultyFile(t *testing.T) {
	for _, members := range []string{
		"string a = ;", "string a = 0;", "string a = 1 string b = 2;", "string a = 1 [x = 1] y;", "a = 1;", "string a-b = 1;",
		"string a = 1; string b = 1;", "string a = 1; oneof o { bool a = 2; }", "string a = 536870912;", "reserved 1 2;",
		"enum E { bool A = 0; }", "<<<<<<< HEAD\nstring a = 1;", "very long string a = 1;",
	} {
		side := func(scalar string) project {
			return project{
				"a.proto": "syntax = \"proto3\";\npackage a;\nmessage A { " + scalar + " size = 1; }\n",
				"b.proto": "syntax = \"proto3\";\npackage b;\nmessage B {\n" + members + "\n}\n",
			}
		}
		if text, _ := answer(true, side("int32"), side("string")); !strings.Contains(text, "the same on both sides: b.proto") {
			t.Errorf("no notice for %q", members)
		}
	}
}

func TestKindThatIsSwitchedOffIsJudged(t *testing.T) {
	side := func(kind string) project {
		return project{
			"chart/Chart.yaml":         "apiVersion: v2\nname: zoo\nversion: 1.0.0\n",
			"chart/values.yaml":        "bees: false\n",
			"chart/templates/ant.yaml": crdText("Ant", "v1", "size: {type: integer}"),
			"chart/templates/bee.yaml": "{{- if .Values.bees }}\n" + crdText("Bee", "v1", "size: {type: "+kind+"}") + "{{- end }}\n",
		}
	}
	old, new := side("integer"), side("string")
	want, _ := answer(false, old, new)
	if got, _ := answer(true, old, new); got != want || !strings.Contains(want, "Bee.size retyped") {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestUnchangedCRDIsReadWhenItsGoChanges(t *testing.T) {
	side := func(size string) project {
		return project{
			"go.mod":       "module example.com/zoo\n",
			"crd/ant.yaml": crdText("Ant", "v1", "spec: {type: object, properties: {size: {type: integer}}}"),
			"api/v1/ant_types.go": "// +groupName=example.com\npackage v1\n\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\n" +
				"// +kubebuilder:object:root=true\ntype Ant struct {\n\tmetav1.TypeMeta `json:\",inline\"`\n" +
				"\tmetav1.ObjectMeta `json:\"metadata,omitempty\"`\n\tSpec AntSpec `json:\"spec,omitempty\"`\n}\n",
			"api/v1/spec.go": "package v1\n\ntype AntSpec struct {\n\tSize " + size + " `json:\"size,omitempty\"`\n}\n",
		}
	}
	old, new := side("int"), side("string")
	if text, _ := answer(true, old, new); !strings.Contains(text, "spec.size") {
		t.Errorf("got %s", text)
	}
	if !holdAgainstPlain(t, "padding.yaml", old, new) {
		t.Error("the other CRD was read too")
	}
}

func readProject(t *testing.T, dir string) project {
	p := project{}
	fsys := os.DirFS("../../shared/" + dir)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		p[name] = string(data)
		return err
	})
	if err != nil {
		t.Skip("there is no ../shared:", err)
	}
	return p
}

// Each file of a release in turn is the only one that is upgraded.
func TestOutlinesOfRealReleases(t *testing.T) {
	for _, release := range []struct{ dir, old, new, pad string }{
		{"crds/gateway-api", "v1.2.0", "v1.3.0", "padding.yaml"},
		{"crds/gateway-api", "v1.2.0/experimental", "v1.3.0/experimental", "padding.yaml"},
		{"protobuf/opentelemetry-proto", "v0.15.0", "v0.19.0", "padding.proto"},
	} {
		old, new := readProject(t, release.dir+"/"+release.old), readProject(t, release.dir+"/"+release.new)
		spared := false
		for name, text := range new {
			upgraded := maps.Clone(old)
			upgraded[name] = text
			spared = holdAgainstPlain(t, release.pad, old, upgraded) || spared
		}
		holdAgainstPlain(t, release.pad, old, new)
		if !spared {
			t.Errorf("%s: no outline was used", release.dir)
		}
	}
}

// Two such documents are large enough to be left unread where it is unchanged.
func document(path, schema string) string {
	return "openapi: 3.0.3\ninfo: {title: t, version: '1'}\npaths:\n  " + path + ":\n    get:\n      responses:\n" +
		"        '200': {description: ok, content: {application/json: {schema: " + schema + "}}}\n" +
		"components: {schemas: {Name: {type: string}}}\n#" + strings.Repeat("x", 128<<10) + "\n"
}

func TestUnchangedDocumentsHideNoChange(t *testing.T) {
	text, number := document("/a", "{type: string}"), document("/a", "{type: integer}")
	old := project{
		"a.yaml": text, "a.yml": text, "b.yaml": document("/b", "{$ref: '#/components/schemas/Name'}"),
		"c.yaml": document("/c", "{$ref: 'id.yaml'}"), "id.yaml": "type: string\n",
		"e.yaml": document("/e", "{$ref: 'parts/list'}"), "parts/list": "type: array\nitems:\n  $ref: the%20item#/x\n",
		"parts/the item": "x: {type: string}\n",
		"f.yaml":         document("/f", "{$ref: 'folded.yaml'}"), "folded.yaml": "$ref: >-\n  parts/other\n", "parts/other": "type: string\n",
		"g.yaml": document("/g", "{discriminator: {propertyName: k, mapping: {a: ./cat.json}}}"), "cat.json": `{"properties": {"age": {"type": "string"}}}`,
	}
	for name, edit := range map[string]func(project){
		"edited":      func(p project) { p["a.yaml"] = number },
		"part edited": func(p project) { p["id.yaml"] = "type: integer\n" },
		"far part":    func(p project) { p["parts/the item"] = "x: {type: integer}\n" },
		"folded $ref": func(p project) { p["parts/other"] = "type: integer\n" },
		"mapped part": func(p project) { p["cat.json"] = `{"properties": {"age": {"type": "integer"}}}` },
		"part goes":   func(p project) { delete(p, "parts/the item") },
		"twin goes":   func(p project) { delete(p, "a.yml") },
		"moved":       func(p project) { delete(p, "a.yaml"); p["d.yaml"] = number },
		"damaged":     func(p project) { p["a.yaml"] += "]" },
		"referred to": func(p project) { p["a.yaml"] = document("/a", "{$ref: 'b.yaml#/components/schemas/Name'}") },
	} {
		new := maps.Clone(old)
		edit(new)
		fromSummary := func(onlyChanges bool) (all, rest string) {
			all, _ = answer(onlyChanges, old, new)
			return all, all[max(strings.Index(all, `"summary"`), 0):]
		}
		_, want := fromSummary(false)
		all, got := fromSummary(true)
		if got != want || strings.Contains(name, "part") && strings.Contains(got, `"changes": []`) {
			t.Errorf("%s: got %s\nwant %s", name, got, want)
		}
		if name == "edited" && !strings.Contains(all, `"unchanged": 6`) {
			t.Errorf("the unchanged documents were read: %s", all)
		}
	}
}

func TestEverySpellingOfAPartIsFollowed(t *testing.T) {
	const mapping = "discriminator:\n  propertyName: k\n  mapping:"
	for schema, name := range map[string]string{
		"$ref:\ts/dog":                    "s/dog",
		`$ref: "bob's/dog.yaml"`:          "bob's/dog.yaml",
		"$ref: s/my\n  dog.yaml":          "s/my dog.yaml",
		"$ref: # a comment\n  s/dog":      "s/dog",
		"? $ref\n: s/dog":                 "s/dog",
		"allOf: [$ref: s/dog]":            "s/dog",
		"$dynamicRef: s/dog":              "s/dog",
		mapping + " {a: '#/x', b: s/dog}": "s/dog",
		mapping + "\n    a: '#/x'\n\n    b: \"./Pet Types/dog\"": "Pet Types/dog",
		mapping + "\n    a: '#/x'\n# a comment\n    b: s/dog":    "s/dog",
		mapping + "\n    a: '#/x'\n    remapping: s/dog":         "s/dog",
		mapping + "\n    b: \"s/gr\\u00f6sse\"":                  "s/grösse",
	} {
		side := func(kind string) project {
			indented := "\n" + strings.Repeat(" ", 14)
			return project{
				"a.yaml": "openapi: 3.1.0\ninfo: {title: t, version: '1'}\npaths:\n  /a:\n    post:\n      requestBody:\n        content:\n" +
					"          application/json:\n            schema:" + indented + strings.ReplaceAll(schema, "\n", indented) + "\n",
				"b.yaml": document("/b", "{}"), "c.yaml": document("/c", "{}"),
				name: "properties: {age: {type: " + kind + "}}\n",
			}
		}
		if text, _ := answer(true, side("string"), side("integer")); !strings.Contains(text, "type-changed") || !strings.Contains(text, `"unchanged": 2`) {
			t.Errorf("%q: got %.600s", schema, text)
		}
	}
}

func TestNewVersionKeepsItsFieldsOnceTrimmed(t *testing.T) {
	old := crdText("Ant", "v1", "spec: {type: object, properties: {size: {type: integer}}}")
	new := old + `  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: integer}, more: {type: string}}}
`
	holdAgainstPlain(t, "padding.yaml", project{"ant.yaml": old}, project{"ant.yaml": new})
}

func TestURLThatAnUnchangedDocumentHasIsNotNew(t *testing.T) {
	remote := "{$ref: 'https://example.com/x.yaml'}"
	old := project{"a.yaml": document("/a", remote), "b.yaml": document("/b", "{}"), "c.yaml": document("/c", "{}"), "d.yaml": document("/d", "{}")}
	new := maps.Clone(old)
	new["b.yaml"] = document("/b", remote)
	if text, _ := answer(true, old, new); !strings.Contains(text, "Compared by name") {
		t.Errorf("got %s", text)
	}
}

func TestKustomizationPatchesTheCRDOfAPackedSubchart(t *testing.T) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	err := archive.AddFS(fstest.MapFS{
		"ants/Chart.yaml":    {Data: []byte("apiVersion: v2\nname: ants\nversion: 1.0.0\n")},
		"ants/crds/ant.yaml": {Data: []byte(crdText("Ant", "v1", "size: {type: integer}"))},
	})
	if err := errors.Join(err, archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	old := project{
		"charts/zoo/Chart.yaml": "apiVersion: v2\nname: zoo\nversion: 1.0.0\n", "charts/zoo/charts/ants-1.0.0.tgz": packed.String(),
		"kustomization.yaml": "helmCharts: [{name: zoo, includeCRDs: true}]\n",
	}
	new := maps.Clone(old)
	new["kustomization.yaml"] += "patches:\n- target: {kind: CustomResourceDefinition}\n" +
		"  patch: '- {op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/size/maximum, value: 3}'\n"
	if text, _ := answer(true, old, new); !strings.Contains(text, "bound-tightened") {
		t.Errorf("got %s", text)
	}
}
