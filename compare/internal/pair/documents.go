package pair

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// documents matches REST documents. One that is still there is only ever compared with itself, however
// like it another is: the next version of an API shares most of its paths, and every API has a /health.
func (p *Plan) documents() []*Graph {
	olds, news := ofFamily(p.old, schema.REST), ofFamily(p.new, schema.REST)
	var graphs []*Graph
	if len(olds) == 1 && len(news) == 1 {
		graphs = []*Graph{p.graph(olds[0], news[0])}
	} else {
		graphs = p.severalDocuments(olds, news)
	}
	for _, g := range graphs {
		g.Derived = g.OldAPI.Derived && g.NewAPI.Derived
		if len(olds) > 1 || len(news) > 1 {
			g.Document = p.documentOf(g)
		}
	}
	return graphs
}

func (p *Plan) severalDocuments(olds, news []*schema.API) []*Graph {
	found := p.byFile(olds, news, likeness)
	var graphs []*Graph
	var lost []*schema.API
	paired := map[*schema.API]bool{}
	for _, old := range olds {
		new := cmp.Or(found[old], twinOf(old, news))
		paired[new] = true
		if new != nil || len(old.Operations) > 0 {
			graphs = append(graphs, p.graph(old, new))
		} else if !p.isReferredTo(p.oldFile(old), news) && twinOf(old, lost) == nil {
			lost = append(lost, old)
			p.lose(old)
		}
	}
	for _, new := range news {
		if !paired[new] {
			graphs = append(graphs, p.graph(p.movedTo(new, found), new))
		}
	}
	return append(graphs, p.movedOperations(graphs)...)
}

// movedTo returns a document that has left its file, and may as well have become this one as the one that was
// found for it. Nothing tells a move from an archive, so both are compared. It returns nil if there is none.
func (p *Plan) movedTo(new *schema.API, found map[*schema.API]*schema.API) *schema.API {
	var gone []*schema.API
	for old, heir := range found {
		if p.oldFile(old) != p.newFile(heir) && sameServers(old, new) && 2*SharedNames(old, new) > SharedNames(old, old) {
			gone = append(gone, old)
		}
	}
	slices.SortFunc(gone, func(a, b *schema.API) int { return strings.Compare(a.Files[0], b.Files[0]) })
	for _, m := range p.moves(gone, []*schema.API{new}, likeness) {
		return m.old
	}
	return nil
}

func (p *Plan) documentOf(g *Graph) string {
	if len(g.NewAPI.Files) > 0 {
		return p.newFile(g.NewAPI)
	}
	return p.oldFile(g.OldAPI)
}

// likeness says in percent how much two documents have in common. It is zero unless one has most of the other.
func likeness(old, new *schema.API) int {
	shared, oldSize, newSize := SharedNames(old, new), SharedNames(old, old), SharedNames(new, new)
	if 2*shared <= min(oldSize, newSize) {
		return 0
	}
	percent := 100 * shared / (oldSize + newSize - shared)
	if sameServers(old, new) {
		percent += 100
	}
	return max(percent, 1)
}

// twinOf returns the same document in another format, as api.yaml is to api.json, or nil.
func twinOf(old *schema.API, news []*schema.API) *schema.API {
	oldStem, oldExtension := splitExtension(old.Files[0])
	for _, new := range news {
		stem, extension := splitExtension(new.Files[0])
		if stem != oldStem || extension == oldExtension || !sameServers(old, new) {
			continue
		}
		if likeness(old, new) > 0 || SharedNames(old, old) == 0 {
			return new
		}
	}
	return nil
}

func splitExtension(file string) (stem, extension string) {
	return strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Ext(file)
}

// isReferredTo reports whether a library of components is now read through a document that uses it.
func (p *Plan) isReferredTo(file string, news []*schema.API) bool {
	return slices.ContainsFunc(news, func(new *schema.API) bool {
		return slices.Contains(new.Files, path.Join(p.new.Dir, file))
	})
}

// sameServers reports whether a path means the same URL in both documents.
func sameServers(a, b *schema.API) bool { return schema.Equal(a.Servers(), b.Servers()) }

// movedOperations takes out of some graphs the operations that one document lost and another gained
// at the same URL, as when a document is split or joined. It returns graphs that compare those.
func (p *Plan) movedOperations(graphs []*Graph) []*Graph {
	gainers := map[string][]*Graph{}
	for _, g := range graphs {
		for key := range g.NewAPI.Operations {
			if g.OldAPI.Operations[key] == nil {
				gainers[key] = append(gainers[key], g)
			}
		}
	}
	type route struct{ from, to *Graph }
	var routes []route
	keys := map[route][]string{}
	for _, g := range graphs {
		for _, key := range sets.Keys(g.OldAPI.Operations, nil) {
			if g.NewAPI.Operations[key] != nil {
				continue
			}
			r := route{g, p.nearestGainer(g.OldAPI, gainers[key])}
			if r.to == nil {
				continue
			}
			if keys[r] == nil {
				routes = append(routes, r)
			}
			keys[r] = append(keys[r], key)
		}
	}
	var moved []*Graph
	for _, r := range routes {
		moved = append(moved, p.graph(withOnly(r.from.OldAPI, keys[r]), withOnly(r.to.NewAPI, keys[r])))
	}
	for i, r := range routes {
		r.from.OldAPI = without(r.from.OldAPI, moved[i].OldAPI, r.from.NewAPI)
		r.to.NewAPI = without(r.to.NewAPI, moved[i].NewAPI, r.to.OldAPI)
	}
	return moved
}

func (p *Plan) nearestGainer(old *schema.API, gainers []*Graph) *Graph {
	var best *Graph
	most := -1
	for _, g := range gainers {
		if near := nearness(p.oldFile(old), p.newFile(g.NewAPI)); near > most && sameServers(old, g.NewAPI) {
			best, most = g, near
		}
	}
	return best
}

// withOnly returns the part of a document that some operations need.
func withOnly(whole *schema.API, keys []string) *schema.API {
	part := emptyLike(whole)
	for _, key := range keys {
		part.Operations[key] = whole.Operations[key]
	}
	borrowTypes(part, whole)
	for key, t := range whole.Types {
		if t.Role == schema.Settings {
			part.Types[key] = t
		}
	}
	return part
}

// without returns what is left of a document once a part has moved. The types that
// went along with it, which the other side of the document lacks, are no longer its own.
func without(whole, part, otherSide *schema.API) *schema.API {
	rest := cloned(whole)
	for key := range part.Operations {
		delete(rest.Operations, key)
	}
	for name, t := range part.Types {
		if t.Role == schema.Fragment && otherSide.Types[name] == nil {
			rest.Types[name] = t
		}
	}
	return rest
}

// SharedNames counts the operations and types of an API that another has too.
func SharedNames(api, other *schema.API) int {
	shared := 0
	for key := range api.Operations {
		if other.Operations[key] != nil {
			shared++
		}
	}
	// Unrelated documents all have an Error and a User.
	if api.Standalone && len(api.Operations) > 0 {
		return shared
	}
	for name, t := range api.Types {
		if t.Role == schema.Definition && other.Types[name] != nil {
			shared++
		}
	}
	return shared
}
