package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

// HistoryFormats are the formats of History.
var HistoryFormats = []string{"text", "json", "html"}

// History prints a history.
func History(format string, h *history.History, o Options) (string, error) {
	switch format {
	case "json":
		return plain.JSON(h)
	case "html":
		return renderTimeline(h)
	}
	return historyText(h, o), nil
}

func historyText(h *history.History, o Options) string {
	t := terminal{color: o.Color}
	if len(h.Reuses) > 0 {
		t.line(t.paint(bold, "reused after being dropped"))
	}
	for _, r := range h.Reuses {
		severity := t.paint(severityStyles[r.Severity], fmt.Sprintf("%-8s", r.Severity))
		t.line("  ", severity, "  ", t.paint("", r.Message))
	}
	width := 0
	for _, release := range h.Releases {
		width = max(width, len(release))
	}
	for _, lives := range sets.GroupBy(h.Lives, lifeHeading) {
		t.line(t.paint(bold, lifeHeading(lives[0])))
		for _, life := range lives {
			t.life(life, width)
		}
	}
	t.notices(h.Notices)
	t.line(t.paint(bold, historySummary(h)))
	return t.String()
}

func (t *terminal) life(life *history.Life, releaseWidth int) {
	t.line("  ", t.paint("", life.Subject))
	for _, e := range life.Events {
		what := fmt.Sprintf("%-*s  %-10s", releaseWidth, e.Release, e.Kind)
		t.line("    ", t.paint(severityStyles[e.Severity], what), "  ", t.paint(dim, eventDetail(e)))
	}
}

// eventDetail is what follows an event's kind.
func eventDetail(e history.Event) string {
	detail := e.Detail
	if detail == string(e.Kind) {
		detail = ""
	}
	remarks := sayExtent(compare.Extent{Variants: e.Variants})
	if e.Number != 0 && e.Kind != compare.Changed && e.Kind != history.Deprecated {
		remarks = append(remarks, fmt.Sprint("protobuf ", e.Number))
	}
	if len(remarks) > 0 {
		detail += "  (" + strings.Join(remarks, ", ") + ")"
	}
	return strings.TrimSpace(detail)
}

func historySummary(h *history.History) string {
	first, last := h.Releases[0], h.Releases[len(h.Releases)-1]
	return fmt.Sprintf("%d versions from %s to %s: %s, %s",
		len(h.Releases), first, last, plain.Count(len(h.Lives), "timeline"), plain.Count(len(h.Reuses), "reuse"))
}

// lifeHeading is the API version or document that a life is listed under.
func lifeHeading(life *history.Life) string {
	return cmp.Or(versionHeading(life.APIVersion), life.Document, "API")
}
