package load_test

import (
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/notes"
	"github.com/apidelta/apidelta/report"
)

// fuzzReader feeds two texts through a reader and all that follows it. Whatever loads must equal itself.
func fuzzReader(f *testing.F, name string, extensions []string, seeds ...files) {
	cases := os.DirFS(fixture.Path("testdata"))
	olds, _ := fs.Glob(cases, "cases/*/old/*.*") // the pattern is sound
	for _, old := range olds {
		before, _ := fs.ReadFile(cases, old)
		after, _ := fs.ReadFile(cases, path.Join(old, "../../new", path.Base(old)))
		if slices.Contains(extensions, path.Ext(old)) {
			f.Add(string(before), string(after))
		}
	}
	for i := 1; i < len(seeds); i++ {
		for _, before := range seeds[i-1] {
			for _, after := range seeds[i] {
				f.Add(before, after)
			}
		}
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		releases, err := new(load.Loader).Load(files{name: before}.Source(), files{name: after}.Source())
		if err != nil {
			return
		}
		if same, err := compare.Releases(releases[0], fixture.Load(t, files{name: before}.Source())[0], compare.Options{}); err == nil && len(same.Changes) > 0 {
			t.Fatalf("it differs from itself: %s", same.Changes[0].Message)
		}
		found, err := compare.Releases(releases[0], releases[1], compare.Options{Examples: true, Descriptions: true})
		if err != nil {
			return
		}
		notes.Write(found, notes.Sources{}).Markdown()
		for _, format := range report.Formats() {
			if err := report.Write(io.Discard, format, found, report.Options{}); err != nil {
				t.Fatalf("%s: %v", format, err)
			}
		}
	})
}

func FuzzOpenAPI(f *testing.F) {
	const pet = "Pet: {discriminator: {propertyName: t, mapping: {c: Cat}}, required: [t], properties: {t: {const: a}, n: {$ref: '@Cat'}}}"
	fuzzReader(f, "schema.yaml", []string{".yaml", ".json"}, swagger,
		fixture.Swagger("v1", `"properties": {"size": {"type": "array", "items": {"$ref": "#Widget"}, "x-kubernetes-list-type": "set"}}`),
		fixture.CRD("{properties: {a: {type: string, pattern: '^a+$', maxLength: 3}}, x-kubernetes-validations: [{rule: has(self.a)}]}"),
		fixture.CRD("{required: [a], properties: {a: {type: string, pattern: '^a$', minLength: 1, enum: [a]}}}"),
		fixture.Request("{oneOf: [{$ref: '@Pet'}, {type: [array, 'null'], prefixItems: [{not: {minimum: 1}}]}]}", pet, "Cat: {allOf: [{$ref: '@Pet'}, {maxProperties: 2}]}"),
		fixture.Request("{anyOf: [{$ref: '@Cat'}, {type: array, items: {multipleOf: 2}}]}", pet, "Cat: {additionalProperties: {$ref: '@Cat'}}"),
		fixture.REST("{security: [{a: [b]}], parameters: [{name: q, in: query, schema: {type: array}}], callbacks: {a: {b: {post: {responses: {200: {headers: {h: {}}}}}}}}}"))
}

func FuzzProtobuf(f *testing.F) {
	fuzzReader(f, "schema.proto", nil,
		fixture.Proto3("message M { reserved 2 to 4; oneof o { E e = 1; } map<string, M> m = 5; } enum E { Z = 0; reserved \"A\"; } service S { rpc A(M) returns (stream M); }"),
		fixture.Proto3("message M { repeated E e = 1 [json_name = \"x\", (a).b = {c: [1]}]; M n = 3; } enum E { Z = 0; A = -1; } service S { rpc A(M) returns (M); }"),
		files{"": "message M { required group G = 1 { optional int32 a = 1 [default = 2]; } extensions 9 to max; } extend M { optional M m = 9; }"},
		files{"": "// go-to-protobuf\nmessage M {\n// +listType=map\n// +listMapKey=a\n// +k8s:alpha(x)=+k8s:minimum=1\n// +default=ref(A)\nrepeated M a = 1; }"},
		files{"": "// go-to-protobuf\nmessage M {\n// +patchStrategy=merge\n// +required\nrepeated M a = 1; optional ObjectMeta metadata = 2; }"})
}
