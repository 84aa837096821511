package report

import (
	"slices"

	"github.com/apidelta/apidelta/compare"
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
	for _, c := range page.Chapters {
		page.headings = append(page.headings, c.Heading)
	}
	return executePage("review.html", page)
}

func breaksAmong(cards []*card) []*card {
	var failing, accepted []*card
	for _, c := range cards {
		if c.Fails(compare.Breaking) {
			failing = append(failing, c)
		} else if c.Severity == compare.Breaking {
			accepted = append(accepted, c)
		}
	}
	return slices.Concat(failing, accepted)
}
