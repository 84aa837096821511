package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// chapter is an API version, a document or a family of operations on the review page.
type chapter struct {
	ID, Heading string
	Articles    []*article
}

// articleKey is an article's place on the page, and what it is about.
type articleKey struct {
	heading, name string
	sort          articleSort
	root          rootName // set for a kind or a type
}

// book sorts changes into articles.
type book struct {
	articles   []*article
	byKey      map[articleKey]*article
	operations map[string][]string // the documents that have an operation of each name
}

func chaptersOf(cards []*card, r *compare.Report) []*chapter {
	b := book{byKey: map[articleKey]*article{}, operations: operationsOf(r)}
	for _, c := range cards {
		b.enter(c)
	}
	sides := comparison{old: definitionsOf(r.Old.Release), new: definitionsOf(r.New.Release)}
	for key, a := range b.byKey {
		a.finish(sides.shapesOf(key.root), "", a.touched)
	}
	slices.SortStableFunc(b.articles, func(x, y *article) int {
		// The operations of one URL stand together.
		return cmp.Or(compareArticles(x, y), cmp.Compare(urlOf(x.Name), urlOf(y.Name)), cmp.Compare(x.Name, y.Name))
	})
	var chapters []*chapter
	for heading, articles := range sets.ByKey(b.articles, func(a *article) string { return a.heading }) {
		chapters = append(chapters, &chapter{anchor("group", heading), heading, articles})
	}
	slices.SortFunc(chapters, func(x, y *chapter) int {
		return cmp.Or(compareArticles(x.Articles[0], y.Articles[0]), schema.CompareNames(x.Heading, y.Heading))
	})
	return chapters
}

// compareArticles puts the worst first, and a kind with its own changes before those that embed it.
func compareArticles(a, b *article) int {
	order := cmp.Or(cmp.Compare(b.Worst, a.Worst), cmp.Compare(a.Sort, b.Sort))
	if order == 0 && a.Sort == kindArticle {
		return cmp.Compare(b.worstCard, a.worstCard)
	}
	return order
}

func operationsOf(r *compare.Report) map[string][]string {
	all := map[string][]string{}
	for _, release := range []*schema.Release{r.New.Release, r.Old.Release} {
		for _, api := range apisOf(release) {
			for _, op := range api.Operations {
				all[op.Name] = append(all[op.Name], release.Relative(api.Files[0]))
			}
		}
	}
	return all
}

// enter gives a change its card, and an echo under each further kind and operation that it reaches.
func (b *book) enter(c *card) {
	keyOf := func(p compare.Path) articleKey { return b.keyOf(p, c.Change) }
	startsAtHome := len(c.Paths) > 0 && (c.Context.Operation || c.Paths[0].Kind != "" && c.Paths[0].APIVersion == c.APIVersion)
	if !startsAtHome {
		b.enterAtSite(c)
	}
	for i, paths := range sets.GroupBy(c.Paths, keyOf) {
		e, root := entryOf(c), paths[0].Place()
		if root.Path = c.ExampleFor.Path; i > 0 || !startsAtHome {
			e.IsEcho, e.HasExample = true, e.HasExample && root == c.ExampleFor
		}
		b.article(keyOf(paths[0])).enterAtPaths(e, paths)
	}
}

func (b *book) enterAtSite(c *card) {
	heading := headingOf(c.Change)
	switch {
	case c.Context.IsSummary:
		a := b.article(articleKey{heading: heading, name: "Many types", sort: listArticle})
		a.add(entryOf(c), nil)
	case c.IsSupporting():
		a := b.article(articleKey{heading: heading, name: "Supporting types", sort: listArticle})
		e := entryOf(c)
		e.Label = c.Name()
		a.add(e, nil)
	default:
		a := b.article(articleKey{heading, schema.ShortName(c.Type), typeArticle, rootName{typeName: c.Type}})
		a.touch(c.Field)
		a.addAt(entryOf(c), c.Field)
	}
}

func (b *book) keyOf(p compare.Path, c *compare.Change) articleKey {
	if p.Kind != "" {
		root := rootName{apiVersion: p.APIVersion, kind: p.Kind}
		return articleKey{versionHeading(p.APIVersion), p.Kind, kindArticle, root}
	}
	heading := b.operationHeading(p.Operation, c)
	return articleKey{heading: heading, name: schema.ShortName(p.Operation), sort: operationArticle}
}

// operationHeading is an operation's API version, document or package, or else the first step of its URL.
func (b *book) operationHeading(name string, c *compare.Change) string {
	if c.Context.Operation && c.APIVersion != "" {
		return versionHeading(c.APIVersion)
	}
	for _, document := range b.operations[name] {
		if slices.Contains(c.Documents, document) {
			return document
		}
	}
	if url := urlOf(name); url != "" {
		first, _, _ := strings.Cut(url[1:], "/")
		first, _, _ = strings.Cut(first, "?")
		return "/" + first
	}
	pkg, _ := schema.SplitName(name)
	return cmp.Or(pkg, "operations")
}

// urlOf returns an HTTP operation's name without its method, and nothing for any other name.
func urlOf(operation string) string {
	if _, url, _ := strings.Cut(operation, " "); strings.HasPrefix(url, "/") {
		return url
	}
	return ""
}

func (b *book) article(key articleKey) *article {
	if b.byKey[key] == nil {
		id := anchor(key.sort.String(), key.heading, cmp.Or(key.root.typeName, key.name))
		b.byKey[key] = &article{branch: branch{Name: key.name}, ID: id, Sort: key.sort, heading: key.heading, touched: map[string]bool{}}
		b.articles = append(b.articles, b.byKey[key])
	}
	return b.byKey[key]
}
