package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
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
func (c *card) ShortHeadline() string { return plain.Clip(c.Headline(), 160) }

// IsOpen reports whether the card is open when the page loads.
func (c *card) IsOpen() bool { return c.Fails(compare.Breaking) }

// Remarks qualify the change, and say how far it reaches.
func (c *card) Remarks() string {
	return withWhy(slices.Concat(remarksOn(c.Change, nil), sayExtent(c.Extent)), c.Change)
}

// Why is what the rule says of all such changes.
func (c *card) Why() string {
	rule, _ := compare.RuleNamed(c.Rule)
	return strings.ReplaceAll(firstSentence(rule.Doc), "`", "")
}

// Places lists where users meet the change, or else where it is repeated.
func (c *card) Places() []string {
	places := sets.Map(c.Paths, func(p compare.Path) string { return strings.TrimSpace(p.APIVersion + " " + p.String()) })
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
	sites := sets.Map(c.Sites(), func(site compare.Site) string { return schema.JoinPath(site.Type, site.Field) })
	paths := sets.FlatMap(c.Paths, func(p compare.Path) []string { return []string{schema.JoinPath(p.Operation, p.Path), fullPath(p)} })
	return sets.Without(sites, paths)
}

// fullPath spells a path as JSON's type and field do for a CRD.
func fullPath(p compare.Path) string { return strings.TrimPrefix(p.APIVersion+"."+p.String(), ".") }

// Figures shows the change's example.
func (c *card) Figures() ([]figure, error) {
	if c.Example == "" {
		return nil, nil
	}
	stored, storedErr := wholeValue(c.Change, c.ExampleStored)
	example, err := wholeValue(c.Change, c.Example)
	marked := figure{Value: example, FaultLine: lineOf(c.Context.Fault, example)}
	return figuresOf(c.Change, figure{Value: stored}, marked), cmp.Or(storedErr, err)
}

// Spans returns the figure's value, with the line at fault as the one that is Changed.
func (f figure) Spans() []span {
	lines := strings.SplitAfter(f.Value, "\n")
	kept := slices.Repeat([]bool{true}, len(lines))
	if f.FaultLine > 0 {
		kept[f.FaultLine-1] = false
	}
	return spansOf(lines, kept)
}

// entry is a change in one article.
type entry struct {
	*card
	Label  string // the field, or in an operation the whole path; empty for the article's own subject
	Where  string // all of its paths in this article, for the search
	IsEcho bool   // the card stands in another article

	Severity   compare.Severity // here, which in an operation may be milder than the change's
	HasExample bool             // the change's example is for this kind or operation
}

func entryOf(c *card) entry {
	return entry{card: c, Severity: c.Severity, HasExample: c.Example != ""}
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
	case e.Severity < e.Change.Severity:
		remarks = append(remarks, fmt.Sprintf("%s only as a %s", e.Change.Severity, cmp.Or(e.Direction, "part of another operation")))
	case e.Direction != "" && !e.Context.Operation:
		remarks = append(remarks, "as a "+e.Direction)
	}
	return strings.Join(append(remarks, sayExtent(e.Extent)...), ", ")
}
