package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// article is a kind, an operation or a type, with every change that is met there.
type article struct {
	branch
	ID    string
	Sort  articleSort
	Worst compare.Severity
	Count int

	heading   string           // of its chapter
	worstCard compare.Severity // of the entries that are no echoes
	touched   map[string]bool  // every path on the way to a change, as its field names with dots between
}

// articleSort is what an article is about. Articles that are as severe stand in this order.
type articleSort uint8

const (
	kindArticle articleSort = iota
	operationArticle
	typeArticle
	listArticle // changes that only belong together by their rule
)

func (s articleSort) String() string { return [...]string{"kind", "operation", "type", "list"}[s] }

// branch is an object on the way to a change.
type branch struct {
	Name, Type string
	Entries    []entry
	Branches   []*branch
	Unchanged  []string // its other fields, where nothing differs in or below them

	worst  compare.Severity
	byName memo.Cache[string, *branch]
}

// enterAtPaths adds one entry, however many paths lead from this kind or operation to the change.
func (a *article) enterAtPaths(e entry, paths []compare.Path) {
	for _, p := range paths {
		a.touch(p.Path)
	}
	e.Where = strings.Join(sets.Map(paths, fullPath), " ")
	if a.Sort == kindArticle {
		a.addAt(e, paths[0].Path)
		return
	}
	worst := paths[0]
	e.Label, e.Severity = worst.Path, cmp.Or(worst.Severity, e.Severity)
	a.add(e, nil)
}

func (a *article) touch(path string) {
	fields := schema.ParsePath(path).Fields()
	for i := range fields {
		a.touched[fields[:i+1].String()] = true
	}
}

// addAt adds an entry to the object that holds the field at a path.
func (a *article) addAt(e entry, path string) {
	steps := strings.Split(path, ".")
	e.Label = steps[len(steps)-1]
	a.add(e, steps[:len(steps)-1])
}

func (a *article) add(e entry, steps []string) {
	a.Count++
	a.Worst = max(a.Worst, e.Severity)
	if !e.IsEcho {
		a.worstCard = max(a.worstCard, e.Severity)
	}
	b := &a.branch
	for _, step := range steps {
		b = b.child(step)
		b.worst = max(b.worst, e.Severity)
	}
	b.Entries = append(b.Entries, e)
}

func (b *branch) child(name string) *branch {
	return b.byName.Get(name, func() *branch {
		child := &branch{Name: name}
		b.Branches = append(b.Branches, child)
		return child
	})
}

// finish sorts a branch and lists its unchanged fields. Path leads to it from the article.
func (b *branch) finish(at shapes, path string, touched map[string]bool) {
	slices.SortStableFunc(b.Entries, func(x, y entry) int {
		return cmp.Or(cmp.Compare(y.Severity, x.Severity), strings.Compare(x.Label, y.Label))
	})
	slices.SortFunc(b.Branches, func(x, y *branch) int {
		return cmp.Or(cmp.Compare(y.worst, x.worst), strings.Compare(x.Name, y.Name))
	})
	fields := at.fields()
	for _, child := range b.Branches {
		below, belowPath := at, path // as it stays for the step into a map
		for _, step := range schema.ParsePath(child.Name).Fields() {
			below, belowPath = fields[step.Name], schema.JoinPath(path, step.Name)
		}
		child.Type = below.definitionName()
		child.finish(below, belowPath, touched)
		child.shorten()
	}
	if !slices.ContainsFunc(b.Entries, func(e entry) bool { return e.Label != "" }) {
		return
	}
	for name, field := range fields {
		if !touched[schema.JoinPath(path, name)] && field.areSame() {
			b.Unchanged = append(b.Unchanged, name)
		}
	}
	slices.Sort(b.Unchanged)
}

// shorten makes one line of a branch that only leads on to another.
func (b *branch) shorten() {
	if len(b.Entries) == 0 && len(b.Branches) == 1 {
		name := b.Name + "." + b.Branches[0].Name
		*b = *b.Branches[0]
		b.Name = name
	}
}
