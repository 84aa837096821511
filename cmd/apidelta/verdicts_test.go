package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

// verdictCase is one file below testdata/verdicts. The README there gives its form.
type verdictCase struct {
	name, path string
	header     map[string]string
	archive    *txtar.Archive
}

func verdictCases(t *testing.T) []verdictCase {
	t.Helper()
	paths, err := filepath.Glob(fixture.Path("testdata", "verdicts", "*", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases (%v)", err)
	}
	var cases []verdictCase
	for _, path := range paths {
		c := verdictCase{path: path, header: map[string]string{}, archive: txtar.Parse([]byte(read(t, path)))}
		c.name = filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		for line := range strings.Lines(string(c.archive.Comment)) {
			key, value, _ := strings.Cut(line, ":")
			c.header[key] = strings.TrimSpace(value)
		}
		cases = append(cases, c)
	}
	return cases
}

func (c verdictCase) section(name string) string {
	for _, file := range c.archive.Files {
		if file.Name == name {
			return string(file.Data)
		}
	}
	return ""
}

// expect holds some output against its golden section, or with -update writes the section.
func (c verdictCase) expect(t *testing.T, name, got string) {
	t.Helper()
	want := c.section(name)
	if got == want {
		return
	}
	if !*update {
		t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
		return
	}
	written := txtar.File{Name: name, Data: []byte(got)}
	i := slices.IndexFunc(c.archive.Files, func(file txtar.File) bool { return file.Name == name })
	switch {
	case i < 0:
		c.archive.Files = append(c.archive.Files, written)
	case got == "":
		c.archive.Files = slices.Delete(c.archive.Files, i, i+1)
	default:
		c.archive.Files[i] = written
	}
	if err := os.WriteFile(c.path, txtar.Format(c.archive), 0o644); err != nil {
		t.Fatal(err)
	}
}

// unpack writes the case's files to a new folder, and goes there.
func (c verdictCase) unpack(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := txtar.Write(c.archive, "."); err != nil {
		t.Fatal(err)
	}
}

func (c verdictCase) check(more ...string) (code int, output string) {
	return apidelta(slices.Concat([]string{"check", "old", "new"}, strings.Fields(c.header["flags"]), more)...)
}

// changesIn lists the changes of a JSON report, one a line.
func changesIn(t *testing.T, output string) (compare.Summary, string) {
	t.Helper()
	var found compare.Report
	if err := json.Unmarshal([]byte(output), &found); err != nil {
		t.Fatalf("%v in:\n%s", err, output)
	}
	var lines strings.Builder
	for _, c := range found.Changes {
		checkReasons(t, c)
		fmt.Fprintln(&lines, strings.TrimSpace(fmt.Sprint(c.Severity, " ", c.Rule, " ", c.Type, " ", c.Field)))
	}
	return found.Summary, lines.String()
}

// checkReasons makes sure that no severity moves without a record.
func checkReasons(t *testing.T, c *compare.Change) {
	t.Helper()
	rule, _ := compare.RuleNamed(c.Rule)
	explained := rule.Effect.Object
	for _, reason := range c.Reasons {
		explained = reason.Severity
	}
	if explained != c.Severity || c.Severity == rule.Effect.Object && len(c.Reasons) > 0 {
		t.Errorf("%s is %s by its rule and %s in the report, with the reasons %v", c.Rule, rule.Effect.Object, c.Severity, c.Reasons)
	}
}

func holds(verdict string, code int, found compare.Summary) bool {
	changes := found.Breaking + found.Warning + found.Info
	switch verdict {
	case "breaking":
		return code == exitVerdict
	case "stops":
		return code != exitOK
	case "flagged":
		return found.Breaking+found.Warning > 0
	case "warning":
		return code == exitOK && found.Warning > 0
	case "compatible":
		return code == exitOK && changes > 0
	case "passes":
		return code == exitOK
	case "no-change":
		return code == exitOK && changes == 0
	}
	return false
}

// findingsIn cuts a text report off where it starts to say what was read.
func findingsIn(report string) string {
	var findings strings.Builder
	for line := range strings.Lines(report) {
		if strings.HasPrefix(line, "Read on ") || strings.HasPrefix(line, "Read from ") {
			break
		}
		if line != "\n" {
			findings.WriteString(line)
		}
	}
	return findings.String()
}

// itemsIn returns the list items of a draft, without its headings.
func itemsIn(draft string) string {
	var items strings.Builder
	for line := range strings.Lines(draft) {
		if strings.HasPrefix(strings.TrimSpace(line), "- ") {
			items.WriteString(line)
		}
	}
	return items.String()
}

func TestVerdicts(t *testing.T) {
	for _, c := range verdictCases(t) {
		t.Run(c.name, func(t *testing.T) {
			c.unpack(t)
			code, report := c.check()
			var summary compare.Summary
			var changes, draft string
			if code != exitFailure {
				_, output := c.check("--format", "json")
				summary, changes = changesIn(t, output)
				_, draft = apidelta(append([]string{"notes", "old", "new"}, strings.Fields(c.header["notes flags"])...)...)
			}
			// The verdict is the author's, so -update leaves it alone.
			if !holds(c.header["verdict"], code, summary) {
				t.Errorf("the verdict is not %q:\n%s", c.header["verdict"], report)
			}
			if mention := c.header["mentions"]; mention != "-" && !strings.Contains(report, mention) {
				t.Errorf("the report does not mention %q:\n%s", mention, report)
			}
			c.expect(t, "changes", changes)
			c.expect(t, "report", findingsIn(report))
			c.expect(t, "notes", itemsIn(draft))
		})
	}
}

func TestNoSideDiffersFromItself(t *testing.T) {
	for _, c := range verdictCases(t) {
		t.Run(c.name, func(t *testing.T) {
			c.unpack(t)
			for _, side := range []string{"old", "new"} {
				code, report := apidelta("check", side, side, "--descriptions")
				// A side may be damaged or empty on purpose.
				if code != exitFailure && !strings.Contains(report, "No changes") {
					t.Errorf("%s differs from itself:\n%s", side, report)
				}
			}
		})
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	var all strings.Builder
	for _, c := range verdictCases(t) {
		all.WriteString(c.section("changes"))
	}
	for _, id := range compare.RuleIDs() {
		if !strings.Contains(all.String(), " "+id+" ") {
			t.Errorf("no case gives %s", id)
		}
	}
}
