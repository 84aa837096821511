package history_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/load"
)

// trace returns a line for each life, such as "Widget.spec.size: present 1, removed 3".
// An event that only follows from another stands in parentheses.
func trace(t *testing.T, versions []fixture.Files, only ...string) string {
	t.Helper()
	var sources []load.Source
	for i, files := range versions {
		source := files.Source()
		source.Label = fmt.Sprint(i + 1)
		sources = append(sources, source)
	}
	traced, err := history.Trace(fixture.Load(t, sources...), only)
	if err != nil {
		t.Fatal(err)
	}
	var lines strings.Builder
	for _, life := range traced.Lives {
		var events []string
		for _, e := range life.Events {
			text := fmt.Sprint(e.Kind, " ", e.Release)
			if e.Rule == "" && e.Kind != history.Present {
				text = "(" + text + ")"
			}
			events = append(events, text)
		}
		fmt.Fprintf(&lines, "\n%s: %s", life.Subject, strings.Join(events, ", "))
	}
	return lines.String()
}

func object(properties string) string { return "{type: object, properties: {" + properties + "}}" }

// withBeta returns a CRD whose v1beta1 has these settings and fields.
func withBeta(settings, properties string) fixture.Files {
	return fixture.CRDWith("",
		fixture.Version("v1", "storage: true", "{type: object, x-kubernetes-preserve-unknown-fields: true}"),
		fixture.Version("v1beta1", settings+", storage: false", object(properties)))
}

// holding returns a kind whose spec refers to types, as in "size:Size", and those types, as in "Size:width,depth".
func holding(fields string, types ...string) fixture.Files {
	var properties, definitions []string
	for field := range strings.FieldsSeq(fields) {
		name, target, _ := strings.Cut(field, ":")
		properties = append(properties, fmt.Sprintf(`%q: {"$ref": "#%s"}`, name, target))
	}
	for _, definition := range types {
		name, members, _ := strings.Cut(definition, ":")
		members = `"` + strings.ReplaceAll(members, ",", `": {}, "`) + `": {}`
		definitions = append(definitions, fmt.Sprintf(`"@%s": {"type": "object", "properties": {%s}}`, name, members))
	}
	return fixture.Swagger("v1", `"properties": {`+strings.Join(properties, ", ")+"}", definitions...)
}

func TestLives(t *testing.T) {
	const size = "size: {type: integer}"
	for _, c := range []struct {
		name     string
		versions []fixture.Files
		only     []string
		want     string
	}{{
		name: "validation and defaults",
		versions: []fixture.Files{
			fixture.CRD(object(size)),
			fixture.CRD(object("size: {type: integer, maximum: 9}")),
			fixture.CRD(object("size: {type: integer, maximum: 9, default: 1}")),
		},
		want: `
Widget.spec.size: present 1, changed 2, changed 3`,
	}, {
		name: "a field goes and comes back with its kind",
		versions: []fixture.Files{
			withBeta("served: true", ""),
			withBeta("served: true", size),
			withBeta("served: false", size),
			withBeta("served: true", size),
			fixture.CRD("{type: object, x-kubernetes-preserve-unknown-fields: true}"),
		},
		want: `
Widget: present 1, removed 3, added 4, removed 5
Widget.spec.size: added 2, (removed 3), (added 4), (removed 5)`,
	}, {
		name: "a version that comes with a warning is added once",
		versions: []fixture.Files{
			fixture.CRD(object(size)),
			fixture.CRDWith("",
				fixture.Version("v1", "storage: false", object(size)), fixture.Version("v2", "storage: true", object(size))),
		},
		only: []string{"kit.io/v2"},
		want: `
Widget: added 2, changed 2`,
	}, {
		name: "a field goes with the one that holds it",
		versions: []fixture.Files{
			fixture.CRD(object("box: " + object("old: {type: string}"))),
			fixture.CRD(object("box: " + object(size))),
			fixture.CRD(object("other: {type: string}")),
		},
		only: []string{"Widget.spec.box"},
		want: `
Widget.spec.box: present 1, removed 3
Widget.spec.box.old: present 1, removed 2
Widget.spec.box.size: added 2, (removed 3)`,
	}, {
		name: "a field is named by a path that still leads to it",
		versions: []fixture.Files{
			holding("a:Size b:Size", "Size:width"),
			holding("a:Size b:Size", "Size:width,depth"),
			holding("b:Size", "Size:width,depth"),
		},
		want: `
Widget.spec.a: present 1, removed 3
Widget.spec.b.depth: added 2`,
	}, {
		name: "a swap keeps one timeline, where nothing else uses the old type",
		versions: []fixture.Files{
			holding("size:Size", "Size:width"),
			holding("size:Size", "Size:width,depth"),
			holding("size:Flat", "Size:width,depth", "Flat:width"),
			holding("size:Flat", "Size:width,depth", "Flat:width,depth"),
		},
		want: `
Widget.spec.size: present 1, retyped 3
Widget.spec.size.depth: added 2, removed 3, added 4`,
	}, {
		name: "the old type lives on elsewhere",
		versions: []fixture.Files{
			holding("a:Size b:Size", "Size:width"),
			holding("a:Size b:Size", "Size:width,depth"),
			holding("a:Flat b:Size", "Size:width,depth", "Flat:width"),
		},
		want: `
Widget.spec.a: present 1, retyped 3
Widget.spec.a.depth: added 2, removed 3
Widget.spec.b.depth: added 2`,
	}, {
		name: "a type is renamed twice",
		versions: []fixture.Files{
			holding("a:One b:One", "One:width,old"),
			holding("a:One b:One", "One:width,old,depth"),
			holding("a:Two b:Two", "Two:width,old,depth"),
			holding("a:Three b:Three", "Three:width,old,depth"),
			holding("a:Three b:Three", "Three:width,depth"),
		},
		want: `
Widget.spec.a: present 1, retyped 3, retyped 4
Widget.spec.a.depth: added 2
Widget.spec.a.old: present 1, removed 5
Widget.spec.b: present 1, retyped 3, retyped 4`,
	}, {
		name: "what the new type went through before is not the holder's past",
		versions: []fixture.Files{
			holding("a:Size b:Flat", "Size:width,depth", "Flat:width"),
			holding("a:Size b:Flat", "Size:width,depth", "Flat:width,depth"),
			holding("a:Flat b:Flat", "Flat:width,depth"),
		},
		want: `
Widget.spec.a: present 1, retyped 3
Widget.spec.b.depth: added 2`,
	}, {
		name: "a parameter has a life, which ends with its operation",
		versions: []fixture.Files{
			fixture.REST("{}", "    get: {}"),
			fixture.REST("{}", "    get: {parameters: [{name: limit, in: query}]}"),
			fixture.REST("{}"),
		},
		want: `
GET /things: present 1, removed 3
GET /things query.limit: added 2, (removed 3)`,
	}, {
		name: "so has a protobuf enum's value",
		versions: []fixture.Files{
			fixture.Proto3("enum State { NONE = 0; }"),
			fixture.Proto3("enum State { NONE = 0; PAID = 1; }"),
			fixture.Proto3("enum State { NONE = 0; }"),
		},
		want: `
State.PAID: added 2, removed 3`,
	}, {
		name: "a renamed field ends, and comes under its new name",
		versions: []fixture.Files{
			fixture.Proto3("message Cart { int32 old = 1; }"),
			fixture.Proto3("message Cart { int32 size = 1; }"),
			fixture.Proto3("message Cart { int64 size = 1; }"),
		},
		want: `
Cart.old: present 1, renamed 2
Cart.size: (added 2), retyped 3`,
	}, {
		name: "a field that never changed is listed on request",
		versions: []fixture.Files{
			fixture.CRD(object("other: {type: string}")),
			fixture.CRD(object("other: {type: string}, box: " + object(size))),
		},
		only: []string{"Widget.spec.box.size"},
		want: `
Widget.spec.box.size: (added 2)
Widget.spec.box: added 2`,
	}} {
		t.Run(c.name, func(t *testing.T) {
			if got := trace(t, c.versions, c.only...); got != c.want {
				t.Errorf("got:%s\nwant:%s", got, c.want)
			}
		})
	}
}
