package report

import (
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/schema"
)

// reviewPage is the data of page/review.html.
type reviewPage struct {
	frame
	Breaks   []*card // the accepted ones last
	Chapters []*chapter
	Read     string
}

// The orders in which a page offers its filters.
var (
	severityOrder  = []compare.Severity{compare.Breaking, compare.Warning, compare.Info}
	stabilityOrder = []schema.Stability{schema.Stable, schema.Beta, schema.Alpha}
	kindOrder      = []compare.Kind{
		compare.Added, compare.Changed, compare.Retyped, compare.Renamed,
		history.Deprecated, compare.Removed, compare.Tombstoned,
	}
)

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
	page.Facets = reviewFacets(r.Changes)
	var headings []string
	for _, c := range page.Chapters {
		headings = append(headings, c.Heading)
	}
	page.Groups = apiGroups(headings)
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

func reviewFacets(changes []*compare.Change) []facet {
	severities, kinds, stabilities := map[compare.Severity]bool{}, map[compare.Kind]bool{}, map[schema.Stability]bool{}
	for _, c := range changes {
		severities[c.Severity] = true
		kinds[c.Kind] = true
		stabilities[c.Stability] = true
	}
	return []facet{
		facetOf("severity", "Severity", severityOrder, severities),
		facetOf("kind", "Change", kindOrder, kinds),
		facetOf("stability", "Stability", stabilityOrder, stabilities),
	}
}
