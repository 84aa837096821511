package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

// patternsAdded is the report on so many fields that each get a pattern.
func patternsAdded(t *testing.T, count int, pattern string) *compare.Report {
	t.Helper()
	version := func(more string) fixture.Files {
		var fields []string
		for i := range count {
			fields = append(fields, fmt.Sprintf("field%d: {type: string%s}", i, more))
		}
		return fixture.Request("{type: object, properties: {" + strings.Join(fields, ", ") + "}}")
	}
	return fixture.Compare(t, version("").Source(), version(", pattern: '"+pattern+"'").Source(), compare.Options{})
}

func TestSARIFDoublesItsBraces(t *testing.T) {
	log := render(t, "sarif", patternsAdded(t, 1, "^a{3}$"))
	if strings.Contains(log, "a{3}") || !strings.Contains(log, "a{{3}}") {
		t.Errorf("got:\n%s", log)
	}
}

func TestAnnotationsKeepToGitHubsLimits(t *testing.T) {
	found := patternsAdded(t, 90, "^##[a-z]+$")
	annotations := render(t, "github", found)
	for line := range strings.Lines(annotations) {
		if _, message, _ := strings.Cut(line[2:], "::"); len(strings.ReplaceAll(message, "%0A", "\n")) > 4096 {
			t.Errorf("an annotation has %d characters", len(message))
		}
	}
	if !strings.Contains(annotations, " more, which the other formats list.") {
		t.Errorf("what is left out is not counted:\n%s", annotations)
	}
	for _, log := range []string{annotations, render(t, "text", found)} {
		if strings.Contains(log, "##[") {
			t.Errorf("a log command gets through:\n%s", log)
		}
	}
}

func TestMarkdownGivesEachChangeItsLine(t *testing.T) {
	comment := render(t, "markdown", patternsAdded(t, 2, "^a$"))
	if strings.Count(comment, " · `api.yaml:") != 2 {
		t.Errorf("got:\n%s", comment)
	}
}
