package load_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/load"
)

type files = fixture.Files

var (
	swagger   = fixture.Swagger("v1", `"properties": {"size": {"type": "string", "description": "Größe."}}`)
	crd       = fixture.CRD("{type: object}")
	generated = fixture.Generated("v1", "// Größe.\n// +listType=set\nrepeated string a = 1;").With(fixture.GoTypes("v1", "// +k8s:deprecated=old,protobuf=2"))
)

func TestOrdinaryFilesGiveTheCleanResult(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for how, save := range map[string]func(string) string{
		"BOM":      func(text string) string { return "\ufeff" + text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		clean, saved := swagger.With(generated), files{}
		for _, clean := range []files{clean, crd} {
			clear(saved)
			for name, text := range clean {
				saved[name] = save(text)
			}
			if r := fixture.Compare(t, clean.Source(), saved.Source(), compare.Options{Descriptions: true}); len(r.Changes)+len(r.Notices) > 0 {
				t.Errorf("%s: %v %v", how, r.Changes, r.Notices)
			}
		}
	}
}

func TestAnyFileName(t *testing.T) {
	for _, clean := range []files{swagger, crd, fixture.Proto3("message M {}")} {
		for original, text := range clean {
			for _, name := range []string{"схема 1", "notes.txt", "dir/UPPER" + strings.ToUpper(original[strings.LastIndexByte(original, '.'):])} {
				renamed := files{name: text}.Source()
				if !strings.HasPrefix(name, "dir/") {
					renamed.Path = name
				}
				if r := fixture.Compare(t, clean.Source(), renamed, compare.Options{}); len(r.Changes) > 0 {
					t.Errorf("%s as %s: %s", original, name, r.Changes[0].Message)
				}
			}
		}
	}
}

func TestBrokenFilesAreErrors(t *testing.T) {
	bomb := "kind: CustomResourceDefinition\na0: &a0 [x, x]\n"
	for i := 'a'; i < 'z'; i++ {
		bomb += strings.NewReplacer("@", string(i), "#", string(i+1)).Replace("#0: &#0 [*@0, *@0, *@0]\n")
	}
	text := crd["crd.yaml"]
	for _, c := range []struct {
		sound files
		name  string
		text  string
		want  string
	}{
		{crd, "crd.yaml", "", "crd.yaml:1: the file is empty"},
		{crd, "crd.yaml", text[:strings.Index(text, "spec:")], "crd.yaml:1: this CRD has no spec.group"},
		{crd, "crd.yaml", text[:strings.Index(text, "  versions")], "crd.yaml:4: a CRD needs"},
		{crd, "crd.yaml", text + "<<<<<<< HEAD\na: 1\n=======\n", "crd.yaml:9: unresolved merge conflict"},
		{crd, "crd.yaml", text + "kind: Other\n", `crd.yaml:9: duplicate key "kind"`},
		{crd, "crd.yaml", "{{- if .Values.crds }}\n" + text, "crd.yaml:1: this is an unrendered template"},
		{crd, "crd.yaml", text + "---\n<html>404</html>\n", "crd.yaml:10: this is plain text"},
		{crd, "crd.yaml", text + "---\n{kind: Status, apiVersion: v1, message: denied}\n", "crd.yaml:10: this is a Kubernetes Status reply"},
		{fixture.REST("{}"), "api.yaml", "openapi: 3.1.0\npaths:", "api.yaml:1: this OpenAPI document has no paths"},
		{crd, "crd.yaml", bomb, "aliases expand past the limit"},
		{crd, "crd.yaml", "kind: CustomResourceDefinition\na: &a [*a]", "crd.yaml:2: the alias *a stands inside its own anchor"},
		{files{"x.yaml": text}, "x.yaml", "<!DOCTYPE html><title>502</title>", "x.yaml:1: this is an HTML"},
		{files{"x.yaml": text}, "x.yaml", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "x.yaml:1: this is a Git LFS pointer"},
		{files{"x.yaml": text}, "x.yaml", "404: Not Found", "x.yaml:1: this is an HTTP error"},
		{swagger, "api/openapi-spec/swagger.json", `{"kind": "Status", "apiVersion": "v1", "message": "forbidden"}`, "Status reply, not a schema: forbidden"},
		{swagger, "api/openapi-spec/swagger.json", "{\n\"definitions\": {", "swagger.json:2: the JSON ends unexpectedly"},
		{swagger, "api/openapi-spec/swagger.json", "{\"a\": 1,\n\"a\": 2}", `swagger.json:2: duplicate key "a"`},
		{swagger, "api/openapi-spec/swagger.json", strings.Repeat("[", 6000), "nested deeper than the limit"},
		{swagger, "api/openapi-spec/swagger.json", strings.Repeat(" ", 257<<20), "larger than the limit"},
		{fixture.REST("{}"), "api.yaml", fixture.Request("{$ref: '@Gone'}")["api.yaml"], `api.yaml:5: $ref "#/components/schemas/Gone" points to nothing`},
		{fixture.REST("{}"), "api.yaml", fixture.Request("{$ref: '@A'}", "A: {$ref: '@A'}")["api.yaml"], "leads to no schema"},
		{fixture.REST("{}"), "api.yaml", fixture.Request("{$ref: 'https://example.com/a.json'}")["api.yaml"], "is a URL, and nothing is fetched"},
		{fixture.REST("{}"), "api.yaml", fixture.Request("{$ref: '../a.json'}")["api.yaml"], "leads out of the source"},
		{fixture.REST("{}"), "api.yaml", fixture.Request("{$ref: '/a.json'}")["api.yaml"], "leads out of the source"},
		{generated, "kit/v1/generated.proto", "", "generated.proto:1: the file is empty"},
		{generated, "kit/v1/generated.proto", "message M {\noptional int32 a = 1;", "generated.proto:2: the file ends unexpectedly"},
		{generated, "kit/v1/generated.proto", `edition = "2026"; message M {}`, "edition 2026 is not supported"},
		{generated, "kit/v1/generated.proto", "message M {\noptional int32 a = 1;\noptional int32 b = 1; }", "generated.proto:3: b = 1 has the same number"},
		{generated, "kit/v1/generated.proto", strings.Repeat("message M {", 2000) + strings.Repeat("}", 2000), "nested deeper than the limit"},
		{generated, "kit/v1/generated.proto", "'\\\xf5'", "generated.proto:1: "},
		{generated, "kit/v1/types.go", "package v1\ntype T struct {", "types.go:2: invalid Go"},
	} {
		// Another sound schema stands beside it, so that skipping the file would not leave the side empty.
		beside := files{"other.proto": "message Other {}"}
		broken := c.sound.With(beside).With(files{c.name: c.text}).Source()
		broken.Side = "new"
		_, err := new(load.Loader).Load(c.sound.With(beside).Source(), broken)
		if err == nil || !strings.HasPrefix(err.Error(), "new side: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestFind(t *testing.T) {
	checkout := swagger.With(generated).With(files{
		"api/openapi-spec/v3/api_openapi.json": "", "kit/v1/zz_generated.deepcopy.go": "", "kit/v1/types_test.go": "", "test/crd.yaml": "",
		"staging/src/k8s.io/README.md": "", "internal/protocol.proto": "",
		"vendor/a/generated.proto": "", "third_party/generated.proto": "", "_output/generated.proto": "", "kit/testdata/generated.proto": "",
	})
	for _, c := range []struct {
		include, exclude []string
		want             string
	}{
		{nil, nil, "api/openapi-spec/swagger.json api/openapi-spec/v3/api_openapi.json kit/v1/generated.proto kit/v1/types.go"},
		{nil, []string{"v3", "*.go"}, "api/openapi-spec/swagger.json kit/v1/generated.proto"},
		{[]string{"kit/**/generated.proto"}, nil, "kit/v1/generated.proto kit/v1/types.go"},
		{[]string{"test/", "vendor/a"}, nil, "test/crd.yaml vendor/a/generated.proto"},
	} {
		found, err := (&load.Loader{Include: c.include, Exclude: c.exclude}).Find(checkout.Source())
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slices.Concat(found.Own.Schemas, found.Own.Candidates, found.Own.Protos, found.Own.GoSources), " "); got != c.want {
			t.Errorf("include %q, exclude %q:\n got %s\nwant %s", c.include, c.exclude, got, c.want)
		}
	}
}

func TestUnrelatedFilesArePassedOver(t *testing.T) {
	chart := crd.With(files{
		"values.yaml":           "swagger: {enabled: true}",
		"templates/deploy.yaml": "{{- if .Values.swagger }}\nkind: Deployment",
		"patches/webhook.yaml":  "kind: CustomResourceDefinition\nmetadata: {name: widgets.kit.io}\nspec: {conversion: {strategy: Webhook}}",
		"again/same.yaml":       crd["crd.yaml"],
	})
	if r := fixture.Compare(t, crd.Source(), chart.Source(), compare.Options{}); len(r.Changes) > 0 {
		t.Error(r.Changes[0].Message)
	}
}

func TestSymbolicLinks(t *testing.T) {
	linked := func(target string) load.Source {
		return load.Source{Path: "api", FS: fstest.MapFS{
			"store/crd.yaml": {Data: []byte(crd["crd.yaml"])},
			"api/crd.yaml":   {Data: []byte(target), Mode: fs.ModeSymlink},
			"api/loop":       {Data: []byte("."), Mode: fs.ModeSymlink},
		}}
	}
	if r := fixture.Compare(t, crd.Source(), linked("../store/crd.yaml"), compare.Options{}); len(r.Changes) > 0 {
		t.Error(r.Changes[0].Message)
	}
	for _, target := range []string{"../../crd.yaml", "/store/crd.yaml"} {
		if _, err := new(load.Loader).Load(linked(target)); err == nil || !strings.Contains(err.Error(), "leads out of the source") {
			t.Errorf("a link to %s: got %v", target, err)
		}
	}
}
