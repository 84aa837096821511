package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// card is all that the review page tells of one change.
type card struct {
	*compare.Change
	ID    string
	Facts factSheet
}

func cardsOf(r *compare.Report) []*card {
	cards := make([]*card, len(r.Changes))
	taken := map[string]int{}
	for i, c := range r.Changes {
		id := anchor("change", fingerprint(c), c.Words.Detail)
		taken[id]++
		// Two variants or documents can have the same change, and judge it differently.
		if n := taken[id]; n > 1 {
			id = fmt.Sprint(id, "-", n)
		}
		cards[i] = &card{Change: c, ID: id, Facts: factSheetOf(c, r)}
	}
	return cards
}

// Headline is Brief, or what stands for it where the old and new text are too long for a line.
func (c *card) Headline() string { return cmp.Or(c.Words.Rewrite, c.Words.Brief) }

// ShortHeadline is for the places that only lead to the card.
func (c *card) ShortHeadline() string { return clip(c.Headline(), 160) }

// IsOpen reports whether the card is open when the page loads.
func (c *card) IsOpen() bool { return c.Fails(compare.Breaking) }

// Remarks qualify the change, and say how far it reaches.
func (c *card) Remarks() string {
	return withWhy(slices.Concat(remarksOn(c.Change), sayExtent(c.Extent)), c.Change)
}

// Why is what the rule says of all such changes.
func (c *card) Why() string {
	rule, _ := compare.RuleNamed(c.Rule)
	return strings.ReplaceAll(firstSentence(rule.Doc), "`", "")
}

// Places lists where users meet the change, or else where it is repeated.
func (c *card) Places() []string {
	var places []string
	for _, p := range c.Paths {
		places = append(places, strings.TrimSpace(p.APIVersion+" "+p.String()))
	}
	if len(places) == 0 && len(c.Also) > 0 {
		return c.siteNames()
	}
	return places
}

// Names is what a search finds the change by, wherever it stands. Each entry adds its own paths.
func (c *card) Names() string {
	names := []string{c.Rule, string(c.Kind), c.Words.Detail, c.ProtoName, string(c.Keyword), c.Reason}
	return strings.Join(slices.Concat(names, c.Gates, c.Variants, c.siteNames()), " ")
}

// siteNames leaves out the sites that are also paths. A search for one of those finds only the entry there.
func (c *card) siteNames() []string {
	var sites, paths []string
	for _, site := range c.Sites() {
		sites = append(sites, schema.JoinPath(site.Type, site.Field))
	}
	for _, p := range c.Paths {
		paths = append(paths, schema.JoinPath(p.Operation, p.Path), fullPath(p))
	}
	return sets.Without(sites, paths)
}

// fullPath spells a path as JSON's type and field do for a CRD.
func fullPath(p compare.Path) string { return strings.TrimPrefix(p.APIVersion+"."+p.String(), ".") }

// figure is a sentence about a change's example, with the whole value that it introduces, if any.
type figure struct{ Caption, Value string }

// Figures shows the change's example.
func (c *card) Figures() ([]figure, error) {
	var figures []figure
	for _, part := range exampleParts(c.Change) {
		f := figure{Caption: part.caption}
		if part.value != "" {
			text, err := wholeValue(c.Change, part.value)
			if err != nil {
				return nil, err
			}
			f.Value = text
		}
		figures = append(figures, f)
	}
	return figures, nil
}

// entry is a change in one article.
type entry struct {
	*card
	Label  string // the field, or in an operation the whole path; empty for the article's own subject
	Where  string // all of its paths in this article, for the search
	IsEcho bool   // the card stands in another article

	isReversed bool // it is in an operation whose request the API sends
	spared     bool // this operation has it only in the direction where it is milder
}

// Remarks leave out an echo's reach, which is told from where the card stands.
func (e entry) Remarks() string {
	if !e.IsEcho {
		return e.card.Remarks()
	}
	var remarks []string
	if !e.Context.Operation && e.Paths[0].Kind == "" {
		remarks = append(remarks, "in "+schema.ShortName(e.Type))
	}
	switch {
	case e.spared:
		remarks = append(remarks, fmt.Sprintf("%s only as a %s, which here it is not", e.Severity, e.Direction))
	case e.Direction != "" && !e.Context.Operation:
		remarks = append(remarks, "as a "+e.Direction)
	}
	return strings.Join(append(remarks, sayExtent(e.Extent)...), ", ")
}

// hurtsAt reports whether a path of an operation uses the changed thing in the way that makes it this severe.
func (e entry) hurtsAt(p compare.Path) bool {
	if e.Direction == "" || e.Context.Operation || e.Severity == compare.Info {
		return true
	}
	isReceived := strings.HasPrefix(p.Path, "responses") != e.isReversed
	return isReceived == (e.Direction == "response")
}
