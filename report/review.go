package report

import (
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
)

// reviewPage is the data of page/review.html.
type reviewPage struct {
	frame
	Breaks   []*card // the accepted ones last
	Chapters []*chapter
	Read     string
}

func renderHTML(r *compare.Report, _ Options) (string, error) {
	cards := cardsOf(r)
	page := reviewPage{
		frame:    frame{Title: "API changes", Summary: summary(r), Notices: r.Notices, Noun: "changes"},
		Breaks:   breaksAmong(cards),
		Chapters: chaptersOf(cards, r),
		Read:     whatWasRead(r.New),
	}
	if r.Old.Source != "" {
		page.Title += " from " + r.Old.Source + " to " + r.New.Source
	}
	for _, c := range r.Changes {
		page.offer(c.Severity, c.Kind, c.Stability, c.Proof)
	}
	page.headings = sets.Map(page.Chapters, func(c *chapter) string { return c.Heading })
	return executePage("review.html", page)
}

func breaksAmong(cards []*card) []*card {
	failing := sets.Filter(cards, func(c *card) bool { return c.Fails(compare.Breaking) })
	accepted := sets.Filter(cards, func(c *card) bool { return c.Accepted && c.Severity == compare.Breaking })
	return slices.Concat(failing, accepted)
}
