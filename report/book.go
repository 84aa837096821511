package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/schema"
)

// chapter is an API version, a document or a family of operations on the review page.
type chapter struct {
	ID, Heading string
	Articles    []*article
}

// articleKey is an article's place on the page.
type articleKey struct {
	heading, name string
	sort          articleSort
}

// book sorts changes into articles.
type book struct {
	reversed map[string]bool // the operations whose request the API sends
	chapters map[string]*chapter
	articles map[articleKey]*article
}

func chaptersOf(cards []*card, r *compare.Report) []*chapter {
	b := book{reversed: reversedIn(r.New.Release), chapters: map[string]*chapter{}, articles: map[articleKey]*article{}}
	sides := newComparison(r)
	for _, c := range cards {
		b.enter(c)
	}
	var chapters []*chapter
	for _, c := range b.chapters {
		for _, a := range c.Articles {
			a.finish(sides.shapesOf(a.root), "", a.touched)
		}
		slices.SortFunc(c.Articles, func(x, y *article) int {
			return cmp.Or(compareArticles(x, y), strings.Compare(x.urlOrder(), y.urlOrder()), strings.Compare(x.ID, y.ID))
		})
		chapters = append(chapters, c)
	}
	slices.SortFunc(chapters, func(x, y *chapter) int {
		return cmp.Or(compareArticles(x.Articles[0], y.Articles[0]), strings.Compare(x.Heading, y.Heading))
	})
	return chapters
}

func reversedIn(release *schema.Release) map[string]bool {
	reversed := map[string]bool{}
	for _, api := range apisOf(release) {
		for _, operation := range api.Operations {
			reversed[operation.Name] = operation.Reversed
		}
	}
	return reversed
}

func compareArticles(a, b *article) int {
	return cmp.Or(cmp.Compare(b.Worst, a.Worst), cmp.Compare(a.Sort, b.Sort))
}

// urlOrder is a name by which the operations of one URL stand together.
func (a *article) urlOrder() string { return urlOf(a.Name) + " " + a.Name }

// enter gives a change its card, and an echo under each further kind and operation that it reaches.
func (b *book) enter(c *card) {
	var keys []articleKey
	paths := map[articleKey][]compare.Path{}
	for _, p := range c.Paths {
		key := keyOf(p, c.Change)
		if paths[key] == nil {
			keys = append(keys, key)
		}
		paths[key] = append(paths[key], p)
	}
	isHome := len(keys) > 0 && (c.Operation || c.Paths[0].Kind != "" && c.Paths[0].APIVersion == c.APIVersion)
	if !isHome {
		b.enterAtSite(c)
	}
	for i, key := range keys {
		first := paths[key][0]
		a := b.article(key, rootName{apiVersion: first.APIVersion, kind: first.Kind})
		a.isReversed = b.reversed[first.Operation]
		a.enterAtPaths(entry{card: c, IsEcho: i > 0 || !isHome}, paths[key])
	}
}

func (b *book) enterAtSite(c *card) {
	heading := headingOf(c.Change)
	switch {
	case c.IsSummary:
		a := b.article(articleKey{heading, "Many types", listArticle}, rootName{})
		a.add(entry{card: c}, nil)
	case c.IsSupporting():
		a := b.article(articleKey{heading, "Supporting types", listArticle}, rootName{})
		a.add(entry{card: c, Label: c.Name()}, nil)
	default:
		a := b.article(articleKey{heading, schema.ShortName(c.Type), typeArticle}, rootName{typeName: c.Type})
		a.touch(c.Field)
		a.addAt(entry{card: c}, c.Field)
	}
}

func keyOf(p compare.Path, c *compare.Change) articleKey {
	if p.Kind != "" {
		return articleKey{versionHeading(p.APIVersion), p.Kind, kindArticle}
	}
	return articleKey{operationHeading(p.Operation, c), schema.ShortName(p.Operation), operationArticle}
}

// operationHeading is an operation's document or package, or else the first step of its URL.
func operationHeading(name string, c *compare.Change) string {
	if len(c.Documents) > 0 {
		return c.Documents[0]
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

func (b *book) article(key articleKey, root rootName) *article {
	if a := b.articles[key]; a != nil {
		return a
	}
	if b.chapters[key.heading] == nil {
		b.chapters[key.heading] = &chapter{ID: anchor("group", key.heading), Heading: key.heading}
	}
	a := &article{
		branch: branch{Name: key.name}, ID: anchor(key.sort.String(), key.heading, key.name), Sort: key.sort,
		root: root, touched: map[string]bool{},
	}
	b.articles[key] = a
	b.chapters[key.heading].Articles = append(b.chapters[key.heading].Articles, a)
	return a
}
