package report

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

var (
	//go:embed page/*.html
	pageTemplates embed.FS
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// page is what the review and the timeline have in common.
type page struct {
	Title, Summary string
	Notices        []string
	Filters        []filter

	Style  template.CSS
	Script template.JS
	Policy string // lets the page run its own style and script, and nothing else
}

// filter is a group of checkboxes for one data attribute.
type filter struct {
	Name, Label string
	Options     []option
}

type option struct {
	Value string
	Count int
}

// filtersFor offers the values that occur. Each item has its severity, its kinds and its stability.
func filtersFor(items [][3][]string) []filter {
	filters := []filter{{Name: "severity", Label: "Severity"}, {Name: "kind", Label: "Change"}, {Name: "stability", Label: "Stability"}}
	order := [3][]string{
		{"breaking", "warning", "info"},
		{"added", "removed", "tombstoned", "retyped", "renamed", "changed", string(history.Deprecated), string(history.Present)},
		{"stable", "beta", "alpha"},
	}
	for i := range filters {
		for _, value := range order[i] {
			o := option{Value: value}
			for _, item := range items {
				if slices.Contains(item[i], value) {
					o.Count++
				}
			}
			if o.Count > 0 {
				filters[i].Options = append(filters[i].Options, o)
			}
		}
	}
	return filters
}

func newPage(title, summary string, notices []string, items [][3][]string) page {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	// A checkout on Windows may have CRLF, which a browser drops before it hashes.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	return page{
		Title: title, Summary: summary, Notices: notices, Filters: filtersFor(items),
		Style: template.CSS(style), Script: template.JS(script),
		Policy: "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script),
	}
}

func executePage[T any](name string, data T) (string, error) {
	templates, err := template.ParseFS(pageTemplates, "page/frame.html", "page/"+name)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	err = templates.Execute(&b, data)
	return plain.Lines(b.String()), err
}

type reviewPage struct {
	page
	Read   string
	Groups []*pageGroup
}

func renderHTML(r *compare.Report, _ Options) (string, error) {
	var items [][3][]string
	for _, c := range r.Changes {
		items = append(items, [3][]string{{c.Severity.String()}, {string(c.Kind)}, {string(c.Stability)}})
	}
	title := "API changes from " + r.Old.Source + " to " + r.New.Source
	return executePage("review.html", reviewPage{newPage(title, summary(r), r.Notices, items), whatWasRead(r.New), groupsOf(r)})
}

type timelinePage struct {
	page
	Releases []string
	Reuses   []history.Reuse
	Groups   []timelineGroup
	Marks    map[compare.Kind]string
}

// marks keep the timeline's columns narrow enough for many releases.
var marks = map[compare.Kind]string{"added": "+", "removed": "−", "tombstoned": "†", "retyped": "≠", "renamed": "→", "deprecated": "!", "changed": "~"}

type timelineGroup struct {
	ID, Heading string
	Rows        []timelineRow
}

type timelineRow struct {
	ID, Subject, Kinds string
	Severity           compare.Severity
	Stability          schema.Stability
	Cells              []timelineCell
}

type timelineCell struct {
	Alive  bool
	Events []history.Event
}

func renderTimeline(h *history.History) (string, error) {
	var groups []timelineGroup
	var items [][3][]string
	for _, lives := range groupLives(h) {
		group := timelineGroup{ID: anchor("group", lives.heading), Heading: lives.heading}
		for _, life := range lives.lives {
			row := timelineRow{ID: anchor("life", life.Type, life.Field, life.Subject), Subject: life.Subject, Stability: cmp.Or(life.Stability, schema.Stable)}
			var kinds []string
			alive := false
			for _, release := range h.Releases {
				var cell timelineCell
				for _, e := range life.Events {
					if e.Release != release {
						continue
					}
					row.Severity, kinds = max(row.Severity, e.Severity), append(kinds, string(e.Kind))
					if alive = !slices.Contains([]compare.Kind{compare.Removed, compare.Tombstoned, compare.Renamed}, compare.Kind(e.Kind)); e.Kind != history.Present {
						cell.Events = append(cell.Events, e)
					}
				}
				cell.Alive = alive
				row.Cells = append(row.Cells, cell)
			}
			if len(kinds) > 1 && kinds[0] == "present" {
				kinds = kinds[1:]
			}
			row.Kinds = strings.Join(kinds, " ")
			group.Rows, items = append(group.Rows, row), append(items, [3][]string{{row.Severity.String()}, kinds, {string(row.Stability)}})
		}
		groups = append(groups, group)
	}
	return executePage("timeline.html", timelinePage{newPage("API history", historySummary(h), h.Notices, items), h.Releases, h.Reuses, groups, marks})
}
