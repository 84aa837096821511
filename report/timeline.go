package report

import (
	"cmp"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// timelinePage is the data of page/timeline.html.
type timelinePage struct {
	frame
	Releases []string
	Reuses   []history.Reuse
	Legend   []timelineEvent
	Sections []timelineSection
}

type timelineSection struct {
	ID, Heading string
	Rows        []timelineRow
}

type timelineRow struct {
	*history.Life
	ID    string
	Cells []timelineCell // one for each release
	Told  []timelineEvent
}

// timelineCell is a life in one release.
type timelineCell struct {
	Before, After bool // whether it is there before the release, and after it
	Mark          *timelineEvent
}

type timelineEvent struct{ history.Event }

// marks keep the columns narrow enough for many releases.
var marks = map[compare.Kind]string{
	compare.Added: "+", compare.Changed: "~", compare.Retyped: "≠", compare.Renamed: "→",
	history.Deprecated: "!", compare.Removed: "−", compare.Tombstoned: "†",
}

// Sign stands for the event's kind.
func (e timelineEvent) Sign() string { return marks[e.Kind] }

// Text follows the event's kind.
func (e timelineEvent) Text() string { return eventDetail(e.Event) }

// Style is the class of the event's mark. One that only follows from another event is faint.
func (e timelineEvent) Style() string {
	if e.Rule == "" {
		return "implied"
	}
	return e.Severity.String()
}

// outranks reports whether the event is the one to mark, where a release has both.
func (e timelineEvent) outranks(other *timelineEvent) bool {
	return other == nil || e.Severity > other.Severity || e.Severity == other.Severity && other.Kind == compare.Changed
}

func renderTimeline(h *history.History) (string, error) {
	page := timelinePage{
		frame:    frame{Title: "API history", Summary: historySummary(h), Notices: h.Notices, Noun: "timelines"},
		Releases: h.Releases,
		Reuses:   h.Reuses,
	}
	for _, life := range h.Lives {
		for _, e := range life.Events {
			page.offer(e.Severity, e.Kind, cmp.Or(e.Stability, life.Stability), "")
		}
	}
	page.Legend = sets.Map(kindOrder, func(kind compare.Kind) timelineEvent { return timelineEvent{history.Event{Kind: kind}} })
	for _, lives := range sets.GroupBy(h.Lives, lifeHeading) {
		heading := lifeHeading(lives[0])
		rows := sets.Map(lives, func(life *history.Life) timelineRow { return rowOf(life, h.Releases) })
		page.Sections = append(page.Sections, timelineSection{ID: anchor("group", heading), Heading: heading, Rows: rows})
		page.headings = append(page.headings, heading)
	}
	return executePage("timeline.html", page)
}

func rowOf(life *history.Life, releases []string) timelineRow {
	row := timelineRow{Life: life, ID: anchor("life", life.Type, life.Field, life.Document+life.Subject)}
	alive := false
	events := life.Events
	for _, release := range releases {
		cell := timelineCell{Before: alive}
		for ; len(events) > 0 && events[0].Release == release; events = events[1:] {
			e := timelineEvent{events[0]}
			e.Stability = cmp.Or(e.Stability, life.Stability)
			row.Told = append(row.Told, e)
			alive = e.Begins() || alive && !e.Ends()
			if e.Kind == history.Present {
				cell.Before = true
			} else if e.outranks(cell.Mark) {
				cell.Mark = &e
			}
		}
		cell.After = alive
		row.Cells = append(row.Cells, cell)
	}
	return row
}

// Name is the row's type and field, as JSON gives them.
func (r timelineRow) Name() string { return schema.JoinPath(r.Type, r.Field) }
