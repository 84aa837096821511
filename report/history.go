package report

import (
	"cmp"
	"fmt"

	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/internal/plain"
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
	t := terminal{color: o.Color}
	if len(h.Reuses) > 0 {
		t.line(t.paint(bold, "reused after being dropped"))
	}
	for _, r := range h.Reuses {
		t.line("  ", t.paint(severityStyles[r.Severity], fmt.Sprintf("%-8s", r.Severity)), "  ", t.paint("", r.Message))
	}
	width := 0
	for _, release := range h.Releases {
		width = max(width, len(release))
	}
	for _, group := range livesByVersion(h) {
		t.line(t.paint(bold, group.Heading))
		for _, life := range group.Lives {
			t.line("  ", t.paint("", life.Subject))
			for _, e := range life.Events {
				t.line("    ", t.paint(severityStyles[e.Severity], fmt.Sprintf("%-*s  %-10s", width, e.Release, e.Kind)), "  ", t.paint(dim, eventDetail(e)))
			}
		}
	}
	for _, notice := range h.Notices {
		t.line(t.paint(yellow, notice))
	}
	t.line(t.paint(bold, historySummary(h)))
	return t.String(), nil
}

func eventDetail(e history.Event) string {
	switch {
	case e.Detail == e.Kind:
		return ""
	case e.Number != 0:
		return fmt.Sprintf("%s  (protobuf %d)", e.Detail, e.Number)
	}
	return e.Detail
}

func historySummary(h *history.History) string {
	return fmt.Sprintf("%d versions from %s to %s: %s, %s", len(h.Releases), h.Releases[0], h.Releases[len(h.Releases)-1],
		plain.Count(len(h.Lives), "timeline"), plain.Count(len(h.Reuses), "reuse"))
}

type lifeGroup struct {
	Heading string
	Lives   []*history.Life
}

func livesByVersion(h *history.History) []*lifeGroup {
	var groups []*lifeGroup
	for _, life := range h.Lives {
		if heading := cmp.Or(versionHeading(life.APIVersion), "API"); len(groups) == 0 || groups[len(groups)-1].Heading != heading {
			groups = append(groups, &lifeGroup{Heading: heading})
		}
		groups[len(groups)-1].Lives = append(groups[len(groups)-1].Lives, life)
	}
	return groups
}
