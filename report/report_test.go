package report_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/notes"
	"github.com/apidelta/apidelta/report"
)

// markup is what a schema could say to a browser, a terminal, Markdown or GitHub Actions.
const markup = `<img src=x onerror=document.title='ran'>[link](javascript:x)` + "`|" + `@all\u001b[31m\u009b\n::error::forged`

func markupReport(t *testing.T) *compare.Report {
	old := fixture.Swagger("v1", `"properties": {"gone`+markup+`": {"type": "string"}, "size": {"enum": ["a", "`+markup+`"], "description": "Was plain."}}`)
	new := fixture.Swagger("v1", `"properties": {"fresh": {"description": "`+markup+`"}, "size": {"enum": ["a"], "description": "Was </script>`+markup+`"}}`)
	return fixture.Compare(t, old.Source(), new.Source(), compare.Options{Examples: true, Descriptions: true})
}

func render(t *testing.T, format string, r *compare.Report) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, format, r, report.Options{FailOn: compare.Breaking}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSchemaTextStaysText(t *testing.T) {
	r := markupReport(t)
	outputs := map[string]string{"notes": notes.Write(r, notes.Sources{}).Markdown()}
	for _, format := range report.Formats() {
		outputs[format] = render(t, format, r)
	}
	for format, out := range outputs {
		if strings.ContainsFunc(out, func(c rune) bool { return unicode.IsControl(c) && c != '\n' }) {
			t.Errorf("%s has a raw control character", format)
		}
		for line := range strings.Lines(out) {
			if strings.HasPrefix(strings.TrimSpace(line), "::error::forged") && format != "html" {
				t.Errorf("%s has a forged workflow command", format)
			}
		}
	}
	for format, forbidden := range map[string][]string{
		"markdown": {"<img", "[link](", "@all"}, "notes": {"<img", "[link](", "@all"}, "html": {"<img", "Was </script>"}, "junit": {"<img"}, "sarif": {"[link]("},
	} {
		for _, text := range forbidden {
			if strings.Contains(outputs[format], text) {
				t.Errorf("%s has %s", format, text)
			}
		}
	}
}

func TestJSONReadsBack(t *testing.T) {
	r := markupReport(t)
	var back compare.Report
	if err := json.Unmarshal([]byte(render(t, "json", r)), &back); err != nil {
		t.Fatal(err)
	}
	if back.Summary != r.Summary || back.Changes[0].Field != r.Changes[0].Field || back.Changes[0].Severity != compare.Breaking || back.Changes[0].Example == "" {
		t.Errorf("got %+v", back.Changes[0])
	}
}

func TestJUnitAndSARIFCountTheFailures(t *testing.T) {
	r := markupReport(t)
	var junit struct {
		Failures []struct{} `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(render(t, "junit", r)), &junit); err != nil || len(junit.Failures) != 2 {
		t.Errorf("JUnit has %d failures (%v)", len(junit.Failures), err)
	}
	var sarif struct {
		Runs []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				RuleIndex     int
			}
		}
	}
	if err := json.Unmarshal([]byte(render(t, "sarif", r)), &sarif); err != nil {
		t.Fatal(err)
	}
	var levels []string
	for _, result := range sarif.Runs[0].Results {
		if levels = append(levels, result.Level); sarif.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID != result.RuleID {
			t.Errorf("%s has the wrong index", result.RuleID)
		}
	}
	if got := strings.Join(levels, " "); !strings.HasPrefix(got, "error error note") {
		t.Errorf("SARIF has the levels %s", got)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	var fields []string
	for i := range 3000 {
		fields = append(fields, fmt.Sprintf(`"aFieldWithALongName%d": {}`, i))
	}
	old, new := fixture.Swagger("v1", `"properties": {"gone": {}}`), fixture.Swagger("v1", `"properties": {`+strings.Join(fields, ",")+"}")
	out := render(t, "markdown", fixture.Compare(t, old.Source(), new.Source(), compare.Options{}))
	if len(out) > 65536 || !strings.Contains(out, "Widget.spec.gone") || !strings.Contains(out, "</details>") || !strings.Contains(out, "did not fit") {
		t.Errorf("got %d bytes, ending in %s", len(out), out[len(out)-300:])
	}
}

func TestColourIsOnlyOnRequest(t *testing.T) {
	var out strings.Builder
	if err := report.Write(&out, "text", markupReport(t), report.Options{Color: true}); err != nil || !strings.Contains(out.String(), "\x1b[1;31mbreaking") {
		t.Errorf("got %q (%v)", &out, err)
	}
}
