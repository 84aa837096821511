package notes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/notes"
)

func TestLargeChangeIsASentenceAndAShortList(t *testing.T) {
	var fields []string
	for i := range 40 {
		fields = append(fields, fmt.Sprintf("field%d: {type: string, description: Field%[1]d holds the value number %[1]d.}", i))
	}
	old := fixture.CRD("{type: object}")
	new := fixture.CRD("{type: object, properties: {" + strings.Join(fields, ", ") + "}}")
	report := fixture.Compare(t, old.Source(), new.Source(), compare.Options{})
	pull := notes.PullRequest{Number: 7, Author: "crew", RepoURL: "https://example.com/fleet/api", Changes: report.Changes}

	draft := notes.Write(report, notes.Sources{History: []notes.PullRequest{pull}})
	if len(draft.APIChanges) != 1 {
		t.Fatalf("got:\n%s", draft.Markdown())
	}
	lines := strings.Split(draft.APIChanges[0].Markdown(), "\n")
	if !strings.HasPrefix(lines[0], "Users can now use new fields of `Widget`: ([#7]") ||
		lines[1] != "  - `Widget.spec.field0`, which holds the value number 0." ||
		len(lines) != 10 || lines[9] != "  - And 32 more changes." {
		t.Errorf("got:\n%s", draft.Markdown())
	}
}

func TestNoParagraphIsLong(t *testing.T) {
	var olds, news []string
	for i := range 60 {
		name := fmt.Sprint("aRatherLongNameForTheField", i)
		olds = append(olds, name+": {type: string}")
		news = append(news, name+": {type: integer}")
	}
	olds = append(olds, "code: {type: string}")
	news = append(news, "code: {type: string, pattern: '"+strings.Repeat("[a-z]", 200)+"'}")
	side := func(fields []string) fixture.Files {
		return fixture.CRD("{type: object, properties: {" + strings.Join(fields, ", ") + "}}")
	}
	report := fixture.Compare(t, side(olds).Source(), side(news).Source(), compare.Options{})
	for _, layout := range []notes.Layout{notes.Kubernetes, notes.General} {
		draft := notes.Write(report, notes.Sources{Layout: layout}).Markdown()
		for line := range strings.Lines(draft) {
			if len(line) > 500 {
				t.Errorf("%d characters: %s", len(line), line)
			}
		}
		for i := range 60 {
			if !strings.Contains(draft, fmt.Sprintf("TheField%d`", i)) {
				t.Errorf("the %s layout leaves out field %d", layout, i)
			}
		}
	}
}

func TestNamesakesAreListedByAWholePath(t *testing.T) {
	side := func(count int) load.Source {
		holder := func(kind string) string {
			var fields []string
			for i := range count {
				fields = append(fields, fmt.Sprintf("lamp%d: {type: %s, description: Lamp%[1]d lights deck number %[1]d. "+
					"This is an alpha field and requires the DeckLights feature gate.}", i, kind))
			}
			return "{type: object, properties: {" + strings.Join(fields, ", ") + "}}"
		}
		return fixture.CRD("{type: object, properties: {bow: " + holder("string") + ", stern: " + holder("integer") + "}}").Source()
	}
	report := fixture.Compare(t, side(0), side(6), compare.Options{})
	pull := notes.PullRequest{Number: 7, Changes: report.Changes}
	draft := notes.Write(report, notes.Sources{History: []notes.PullRequest{pull}}).Markdown()
	if !strings.Contains(draft, "`Widget.spec.bow.lamp0` (also at 1 more path)") {
		t.Errorf("got:\n%s", draft)
	}
}
