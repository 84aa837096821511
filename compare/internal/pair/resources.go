package pair

import (
	"cmp"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

func (w *walker) resources() {
	roots := map[string]*Place{}
	served := stablyServed(w.OldAPI)
	for _, id := range sets.Keys(w.OldAPI.Resources, w.NewAPI.Resources) {
		old, new := w.OldAPI.Resources[id], w.NewAPI.Resources[id]
		resource := cmp.Or(new, old)
		p := w.top(resource.Type, resourceType(old), resourceType(new))
		p.Resource = resource
		p.Seed = AsObject
		p.Stability = schema.StabilityOf(resource.Version)
		if old != nil && p.Stability == schema.Alpha && w.isOnByDefault(old) && !served[old.GroupKind()] {
			p.Stability = schema.Beta // with nothing more stable to move to, its users depend on it
			w.exposures[p] = Exposure{isOnlyAlphaVersion: w.chosenFor(p) == ""}
		}
		w.roots = append(w.roots, p)
		roots[resource.ID()] = p
		w.resource(p, old, new)
	}
	w.crds(roots)
	w.siblings(roots)
}

// stablyServed returns the kinds that have a beta or stable version, here or in another copy that is no preview.
func stablyServed(api *schema.API) map[string]bool {
	holders := []*schema.API{api}
	for _, copies := range api.Copies {
		holders = append(holders, copies...)
	}
	found := map[string]bool{}
	for _, holder := range holders {
		for _, r := range holder.Resources {
			if r.Served && schema.StabilityOf(r.Version) != schema.Alpha && !holder.Variant.IsPreview() {
				found[r.GroupKind()] = true
			}
		}
	}
	return found
}

// resourceType lets what a kind says of itself be compared as a type's keywords are.
func resourceType(r *schema.Resource) *schema.Type {
	if r == nil {
		return nil
	}
	return &schema.Type{Keywords: r.Keywords, Pos: r.Pos}
}

func (w *walker) resource(p *Place, old, new *schema.Resource) {
	// Where being a kind is a guess, only the type counts.
	if definition := w.named[p.Owner]; w.GuessesKinds && definition != nil {
		link(p, definition)
		if old != nil && new != nil {
			w.keywords(p, p.Old, p.New)
		}
		return
	}
	switch {
	case old == nil:
		p.New = w.NewAPI.Types[new.Type]
		w.note(Resource{p, nil, new})
	case new == nil:
		p.Old = w.OldAPI.Types[old.Type]
		w.note(Resource{p, old, nil})
	default:
		w.keptResource(p, old, new)
	}
}

func (w *walker) keptResource(p *Place, old, new *schema.Resource) {
	if r := (Resource{p, old, new}); r.IsUnserved() || r.IsNewlyServed() {
		w.note(r)
	}
	w.wording(p)
	w.keywords(p, p.Old, p.New)
	if old.Type == new.Type {
		link(p, w.named[new.Type])
		return
	}
	w.site(w.below(p, schema.Step{}, &schema.Type{Ref: old.Type, Pos: old.Pos}, &schema.Type{Ref: new.Type, Pos: new.Pos}))
}

// IsUnserved reports whether a kind that both sides define was served, and is no longer.
func (r Resource) IsUnserved() bool { return r.Graph.stopsServing(r.OldResource, r.NewResource) }

// IsNewlyServed is IsUnserved the other way round.
func (r Resource) IsNewlyServed() bool { return r.Graph.stopsServing(r.NewResource, r.OldResource) }

func (g *Graph) stopsServing(from, to *schema.Resource) bool {
	if from == nil || to == nil {
		return false
	}
	// A kind's scope is read from its paths, so one without a scope has lost them.
	lostItsPaths := g.ListsServed && g.comparesOperations() &&
		from.Keywords.Has(schema.Scope) && !to.Keywords.Has(schema.Scope)
	return from.Served && !to.Served || lostItsPaths
}
