package compare_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/schema"
)

type files = fixture.Files

// listed spells each change as "severity rule name", parted by "; ".
func listed(report *compare.Report) string {
	var lines []string
	for _, c := range report.Changes {
		lines = append(lines, c.Severity.String()+" "+c.Rule+" "+c.Name())
	}
	return strings.Join(lines, "; ")
}

func TestExamples(t *testing.T) {
	const item = "items: {type: object, required: [name], properties: {name: {type: string}}}"
	for _, c := range []struct{ old, new, want string }{
		{"{type: object, properties: {b: {type: string}}}", "{type: object, required: [b], properties: {b: {type: string}}}", `{}`},
		{"{type: string}", "{type: integer}", `"a"`},
		{"{type: string, enum: [x, z]}", "{type: string, enum: [x]}", `"z"`},
		{"{type: integer, maximum: 9}", "{type: integer, maximum: 5}", `6`},
		{"{type: string, pattern: '^[0-9]+$'}", "{type: string, pattern: '^[0-9]+$', maxLength: 2}", `"000"`},
		{"{type: string, pattern: '^[ab]$'}", "{type: string, pattern: '^a$'}", `"b"`},
		{"{type: string, nullable: true}", "{type: string}", `null`},
		{"{type: array, items: {type: string}}", "{type: array, items: {type: string}, x-kubernetes-list-type: set}", `["a","a"]`},
		{"{type: array, " + item + "}", "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], " + item + "}", `[{"name":"a"},{"name":"a"}]`},
		{"{type: object, x-kubernetes-preserve-unknown-fields: true}", "{type: object}", `{"a":"a"}`},
	} {
		side := func(a string) load.Source {
			return fixture.CRD("{type: object, required: [id], properties: {id: {type: integer, minimum: 7}, a: " + a + "}}").Source()
		}
		c.want = `{"apiVersion":"kit.io/v1","kind":"Widget","metadata":{"name":"example"},"spec":{"a":` + c.want + `,"id":7}}`
		if got := fixture.Compare(t, side(c.old), side(c.new), compare.Options{Examples: true}).Changes[0]; string(got.Example) != c.want || got.Severity != compare.Breaking {
			t.Errorf("%s to %s:\n got %s %s\nwant breaking %s", c.old, c.new, got.Severity, got.Example, c.want)
		}
	}
}

func TestOneChangeHasEverySurfaceAndPlace(t *testing.T) {
	r := fixture.Compare(t, fixture.OnDisk("../testdata/demo/old"), fixture.OnDisk("../testdata/demo/new"), compare.Options{Only: []string{"Ship.status.eta"}})
	if len(r.Changes) != 1 {
		t.Fatal(listed(r))
	}
	c := r.Changes[0]
	if c.Number != 2 || !slices.Equal(c.Surfaces, []schema.Surface{schema.OpenAPI, schema.Proto}) ||
		!slices.Equal(c.Paths, []compare.Path{{APIVersion: "fleet.example.io/v1", Kind: "Ship", Path: "status.eta"}}) {
		t.Errorf("got %+v", c)
	}
	for _, l := range c.Locations[:3] {
		data, err := fs.ReadFile(os.DirFS("../testdata/demo/"+l.Side), l.File)
		if err != nil || !strings.Contains(strings.Split(string(data), "\n")[l.Line-1], "eta") {
			t.Errorf("%+v is not the field's line (%v)", l, err)
		}
	}
}

func TestPathsStayBoundedInDiamonds(t *testing.T) {
	side := func(leaf string) load.Source {
		types := []string{`"@T60": {"properties": {"leaf": {"type": "` + leaf + `"}}}`}
		for i := range 60 {
			types = append(types, fmt.Sprintf(`"@T%d": {"properties": {"l": {"$ref": "#T%d"}, "r": {"$ref": "#T%[2]d"}, "top": {"$ref": "#T0"}}}`, i, i+1))
		}
		return fixture.Swagger("v1", `"properties": {"a": {"$ref": "#T0"}}`, types...).Source()
	}
	r := fixture.Compare(t, side("string"), side("integer"), compare.Options{})
	if len(r.Changes) != 1 || len(r.Changes[0].Paths) == 0 || len(r.Changes[0].Paths) > 1000 {
		t.Errorf("got %s, with %d paths", listed(r), len(r.Changes[0].Paths))
	}
}

func TestStaleGroupFileIsComparedToo(t *testing.T) {
	group := func(field string) string {
		return `{"openapi": "3.0.0", "info": {"title": "Kubernetes"}, "components": {"schemas": {"io.k8s.Meta": {"properties": {` + field + `}}}}}`
	}
	old := files{"a_openapi.json": group(`"uid": {}`), "b_openapi.json": group(`"uid": {}`)}
	if got := listed(fixture.Compare(t, old.Source(), old.With(files{"b_openapi.json": group("")}).Source(), compare.Options{})); got != "breaking field-removed Meta.uid" {
		t.Errorf("got %s", got)
	}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"spec.ports[].name", "spec.ports[].name", true}, {"*", "", true}, {"*.v1.*", "io.k8s/x.v1.Pod", true},
		{"", "a", false}, {"a*a", "a", false}, {"spec", "spec.size", false},
	} {
		if compare.Match(c.pattern, c.text) != c.want {
			t.Errorf("Match(%q, %q) is not %v", c.pattern, c.text, c.want)
		}
	}
}

// BenchmarkLibrary times the library's entry points on a whole release, without a process around them.
func BenchmarkLibrary(b *testing.B) {
	old, new := load.Source{FS: os.DirFS(fixture.Shared(b, "kubernetes/v1.33"))}, load.Source{FS: os.DirFS(fixture.Shared(b, "kubernetes/v1.34"))}
	b.Run("Load", func(b *testing.B) {
		for b.Loop() {
			fixture.Load(b, old, new)
		}
	})
	releases := fixture.Load(b, old, new)
	b.Run("Releases", func(b *testing.B) {
		for b.Loop() {
			if _, err := compare.Releases(releases[0], releases[1], compare.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
