package pair

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// counterparts is an old and a new copy of one CRD, protobuf type or RPC. Either may be nil.
type counterparts struct{ old, new *schema.API }

// pairing is counterparts and whom they concern.
type pairing struct {
	counterparts
	audiences []audience
	isFirst   bool   // it holds the first copy that one of those audiences gets
	graph     *Graph // that compares it, if any does
}

// lane sorts pairings into graphs, in none of which a name is defined twice.
// The zero lane has all that is defined once, and the first copy of what has no variants.
type lane struct {
	variants, others    string
	preview, disposable bool
	repeated            bool
	file, newFile       string // of a further copy
	install             string
	twin                int // counts the earlier copies of that name in the same file
}

// withCopies returns the graphs that it takes to compare every copy in a graph's APIs with its own counterpart.
// It leaves out the names that are compared elsewhere.
func (p *Plan) withCopies(whole *Graph, elsewhere map[string]bool) []*Graph {
	names := sets.Keys(whole.OldAPI.Copies, whole.NewAPI.Copies)
	if len(names) == 0 {
		return []*Graph{whole}
	}
	graphs := []*Graph{p.graph(withoutCopies(whole.OldAPI, names), withoutCopies(whole.NewAPI, names))}
	lanes := map[lane]*Graph{{}: graphs[0]}
	for _, name := range names {
		if elsewhere[name] {
			continue
		}
		olds, news := whole.OldAPI.CopiesOf(name), whole.NewAPI.CopiesOf(name)
		audiences := audiencesOf(slices.Concat(olds, news))
		pairings := p.pairings(olds, news, audiences)
		taken := map[lane]bool{}
		for i, paired := range pairings {
			key, scope := p.laneOf(paired, pairings, audiences)
			if key != (lane{}) && paired.isOneCopy() {
				continue
			}
			if earlier := slices.IndexFunc(pairings[:i], paired.repeats); earlier >= 0 && !paired.isFirst {
				if g := pairings[earlier].graph; g != nil {
					g.repeats = append(g.repeats, paired.old)
				}
				continue
			}
			for taken[key] {
				key.twin++
			}
			taken[key] = true
			if lanes[key] == nil {
				lanes[key] = p.graph(emptyLike(whole.OldAPI), emptyLike(whole.NewAPI))
				lanes[key].Scope = scope
				graphs = append(graphs, lanes[key])
			}
			paired.graph = lanes[key]
			add(lanes[key].OldAPI, paired.old)
			add(lanes[key].NewAPI, paired.new)
		}
	}
	// Where several show one edit alike, the first tells of it.
	slices.SortStableFunc(graphs, func(a, b *Graph) int { return a.remoteness() - b.remoteness() })
	for _, g := range graphs[1:] {
		borrowTypes(g.OldAPI, whole.OldAPI)
		borrowTypes(g.NewAPI, whole.NewAPI)
	}
	return graphs
}

// isOneCopy reports whether both sides have the very same model.
func (c counterparts) isOneCopy() bool {
	return c.old == c.new || c.old != nil && c.new != nil && c.old.CRD() != nil && c.old.CRD() == c.new.CRD() &&
		(c.old.Install == nil || c.old.Install.Is(c.new.Install))
}

// repeats reports whether an earlier pairing gives the same audiences the same CRDs, so that this one has no news.
func (paired *pairing) repeats(earlier *pairing) bool {
	return sameCRD(paired.old, earlier.old) && sameCRD(paired.new, earlier.new) &&
		slices.EqualFunc(paired.audiences, earlier.audiences, maps.Equal)
}

func sameCRD(a, b *schema.API) bool {
	if a == nil || b == nil {
		return false
	}
	for id, r := range a.Resources {
		other := b.Resources[id]
		return r.CRD != nil && other != nil && other.CRD != nil && r.CRD.Manifest == other.CRD.Manifest
	}
	return false
}

func (p *Plan) laneOf(paired *pairing, pairings []*pairing, all []audience) (lane, Scope) {
	scope := Scope{
		Preview:    !slices.ContainsFunc(paired.audiences, audience.isStable),
		Disposable: !slices.ContainsFunc(paired.audiences, audience.upgrades),
		Repeated:   p.repeatsPlainCRD(paired, pairings),
	}
	scope.Variants, scope.Others = namesOf(paired.audiences, all)
	key := lane{
		variants: strings.Join(scope.Variants, ","), others: strings.Join(scope.Others, ","),
		preview: scope.Preview, disposable: scope.Disposable, repeated: scope.Repeated,
	}
	if !paired.isFirst {
		key.file = cmp.Or(paired.old, paired.new).Files[0]
		scope.Copy = p.fileOf(paired.counterparts)
		key.newFile = scope.Copy
		for _, c := range []*schema.API{paired.old, paired.new} {
			if c != nil && c.Install != nil {
				key.install += c.Install.Path + "\n"
			}
		}
	}
	return key, scope
}

// pairings matches the copies of one name for each audience.
func (p *Plan) pairings(olds, news []*schema.API, audiences []audience) []*pairing {
	var all []*pairing
	known := map[counterparts]*pairing{}
	for _, a := range audiences {
		for i, c := range p.match(a.formerly(olds).gets(olds), a.gets(news)) {
			if known[c] == nil {
				known[c] = &pairing{counterparts: c}
				all = append(all, known[c])
			}
			known[c].audiences = append(known[c].audiences, a)
			known[c].isFirst = known[c].isFirst || i == 0
		}
	}
	return all
}

// withoutCopies returns an API without the definitions of some names.
func withoutCopies(whole *schema.API, names []string) *schema.API {
	api := cloned(whole)
	for _, name := range names {
		for _, c := range whole.CopiesOf(name) {
			for key := range c.Types {
				delete(api.Types, key)
				delete(api.Resources, key)
			}
			delete(api.Operations, name)
		}
	}
	return api
}
