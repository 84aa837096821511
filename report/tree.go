package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/schema"
)

// maxEchoes bounds the further kinds whose trees point to one change, as for a field of ObjectMeta.
const maxEchoes = 12

// pageGroup is an API version on the review page.
type pageGroup struct {
	ID, Heading string
	Roots       []*branch
	worst       compare.Severity
}

// branch is a kind, a type, an operation, or a field on the way to a change.
type branch struct {
	ID, Name, Type string
	Worst          compare.Severity
	Count          int
	Cards          []*card // the changes that are told in full here
	Echoes         []*card // those that are told under another kind
	Children       []*branch
	Unchanged      []string

	api   *schema.API
	shape *schema.Type
}

// anchor returns an ID that stays the same from one run to the next.
func anchor(prefix string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%s-%x", prefix, sum[:5])
}

type forest struct {
	report *compare.Report
	groups []*pageGroup
	roots  map[[2]string]*branch
}

func groupsOf(r *compare.Report) []*pageGroup {
	f := forest{report: r, roots: map[[2]string]*branch{}}
	for _, c := range r.Changes {
		told, home := newCard(c), compare.Path{}
		switch heading := headingOf(c); {
		case len(c.Paths) > 0 && c.Paths[0].Kind != "" && c.Paths[0].APIVersion == c.APIVersion:
			home = c.Paths[0]
			b := f.kind(home).descend(home.Path, c)
			b.Cards = append(b.Cards, told)
		case c.IsSupporting():
			b := f.root(heading, "Supporting types").descend("", c).child(c.Name(), c)
			b.Cards = append(b.Cards, told)
		default:
			root := f.root(heading, schema.ShortName(c.Type))
			f.attach(root, func(*schema.API) string { return c.Type })
			b := root.descend(c.Field, c)
			b.Cards = append(b.Cards, told)
		}
		echoed := map[compare.Path]bool{{APIVersion: home.APIVersion, Kind: home.Kind}: true}
		for _, p := range c.Paths {
			if kind := (compare.Path{APIVersion: p.APIVersion, Kind: p.Kind}); p.Kind != "" && !echoed[kind] && len(echoed) <= maxEchoes {
				echoed[kind] = true
				b := f.kind(p).descend(p.Path, c)
				b.Echoes = append(b.Echoes, told)
			}
		}
	}
	for _, g := range f.groups {
		for _, root := range g.Roots {
			root.finish()
			g.worst = max(g.worst, root.Worst)
		}
		slices.SortStableFunc(g.Roots, func(a, b *branch) int { return cmp.Compare(b.rank(), a.rank()) })
	}
	slices.SortFunc(f.groups, func(a, b *pageGroup) int {
		return cmp.Or(cmp.Compare(b.worst, a.worst), strings.Compare(a.Heading, b.Heading))
	})
	return f.groups
}

func (b *branch) rank() compare.Severity {
	if b.Name == "Supporting types" {
		return compare.Ignore
	}
	return b.Worst
}

func (f *forest) root(heading, name string) *branch {
	if b := f.roots[[2]string{heading, name}]; b != nil {
		return b
	}
	i := slices.IndexFunc(f.groups, func(g *pageGroup) bool { return g.Heading == heading })
	if i < 0 {
		i, f.groups = len(f.groups), append(f.groups, &pageGroup{ID: anchor("group", heading), Heading: heading})
	}
	b := &branch{ID: anchor("kind", heading, name), Name: name}
	f.roots[[2]string{heading, name}], f.groups[i].Roots = b, append(f.groups[i].Roots, b)
	return b
}

func (f *forest) kind(p compare.Path) *branch {
	b := f.root(versionHeading(p.APIVersion), p.Kind)
	f.attach(b, func(api *schema.API) string {
		for _, r := range api.Resources {
			if r.Kind == p.Kind && r.APIVersion() == p.APIVersion {
				return r.Type
			}
		}
		return ""
	})
	return b
}

// attach gives a root its definition on the new side, from which the unchanged fields are listed.
func (f *forest) attach(b *branch, typeName func(*schema.API) string) {
	if b.shape != nil || f.report.New.Release == nil {
		return
	}
	for _, api := range f.report.New.Release.APIs {
		if b.api, b.shape = api, api.Types[typeName(api)]; b.shape != nil {
			return
		}
	}
}

// descend returns the branch at a path, and counts a change on the way there.
func (b *branch) descend(path string, c *compare.Change) *branch {
	b.Count, b.Worst = b.Count+1, max(b.Worst, c.Severity)
	for name := range strings.SplitSeq(path, ".") {
		if name != "" && name != "*" {
			b = b.child(strings.TrimRight(name, "[]"), c)
		}
	}
	return b
}

func (b *branch) child(name string, c *compare.Change) *branch {
	i := slices.IndexFunc(b.Children, func(child *branch) bool { return child.Name == name })
	if i < 0 {
		child := &branch{Name: name, api: b.api}
		if b.shape != nil {
			if child.shape = b.api.At(b.shape, name); child.shape != nil {
				child.Type = child.shape.String()
			}
		}
		i, b.Children = len(b.Children), append(b.Children, child)
	}
	return b.Children[i].descend("", c)
}

func (b *branch) finish() {
	slices.SortStableFunc(b.Children, func(x, y *branch) int { return cmp.Or(cmp.Compare(y.Worst, x.Worst), strings.Compare(x.Name, y.Name)) })
	for _, child := range b.Children {
		child.finish()
	}
	if b.shape == nil || len(b.Children) == 0 {
		return
	}
	for _, f := range b.api.Members(b.shape) {
		if !slices.ContainsFunc(b.Children, func(child *branch) bool { return child.Name == f.Name }) {
			b.Unchanged = append(b.Unchanged, f.Name)
		}
	}
}
