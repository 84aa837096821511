package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// anything stands in for the schema of items or values that one side leaves open.
var anything = &schema.Type{}

// site matches the two types at a place.
func (w *walker) site(p *Place) {
	w.wording(p)
	w.cases(p)
	if p.Old.Ref != "" && p.Old.Ref == p.New.Ref {
		// The definition is compared once, as itself. Resolving both against one side leaves
		// only what stands beside the reference.
		if !sameFacts(p.Old, p.New) {
			w.facts(p, w.NewAPI.Resolve(p.Old), w.NewAPI.Resolve(p.New))
		}
		link(p, w.named[p.Old.Ref])
		return
	}
	was, now := w.OldAPI.Resolve(p.Old), w.NewAPI.Resolve(p.New)
	shapes := [2]*schema.Type{definitionOf(w.OldAPI, was), definitionOf(w.NewAPI, now)}
	was, now = asOneEnum(w.OldAPI, was, now), asOneEnum(w.NewAPI, now, was)
	was, now = alignUnions(p.Old, was, now), alignUnions(p.New, now, was)
	if !w.comparable(p, was, now) {
		w.access(p, was, now)
		return
	}
	if w.isSwap(p) {
		p.swapped = true
		w.note(Swap{p, now})
	}
	w.facts(p, was, now)
	if was.HasBody() || now.HasBody() {
		w.bodyOnce(p, shapes, was, now)
	}
}

// bodyOnce compares each pair of shapes once, which ends cycles and keeps diamonds linear.
func (w *walker) bodyOnce(p *Place, shapes [2]*schema.Type, was, now *schema.Type) {
	body := w.bodies[shapes]
	if body != nil && body.Parent != p {
		link(p, body)
		return
	}
	if body == nil {
		body = w.below(p, schema.Step{}, was, now)
		if w.sharesShapes(p) {
			w.bodies[shapes] = body
		}
	}
	body.Old, body.New = was, now
	w.body(body)
}

// sharesShapes reports whether another place could meet the same pair.
func (w *walker) sharesShapes(p *Place) bool {
	if p.Old.Ref != "" || p.New.Ref != "" || w.Directed {
		return true
	}
	return !w.WrittenOut && len(p.Old.Fields)+len(p.Old.Variants)+len(p.Old.Parts) > 0
}

// definitionOf undoes the copy that Resolve makes to hold refinements.
func definitionOf(api *schema.API, t *schema.Type) *schema.Type {
	if def := api.Types[t.Name]; t.Name != "" && def != nil && def.Pos == t.Pos {
		return def
	}
	return t
}

func (w *walker) isSwap(p *Place) bool {
	old, new := w.OldAPI.Types[p.Old.Ref], w.NewAPI.Types[p.New.Ref]
	if old == nil || new == nil || p.Step.Kind == schema.VariantStep || p.Step.Kind == schema.PartStep {
		return false
	}
	if old.Wire == nil && old.Go != nil && schema.ShortName(old.Name) == schema.ShortName(new.Name) {
		return false // only its Go package has moved
	}
	return old.Wire != nil || old.Role == schema.Definition && new.Role == schema.Definition
}

// unchangedScalar spares most fields a place of their own in the graph.
func unchangedScalar(old, new *schema.Type) bool {
	return old.Ref == "" && new.Ref == "" && !old.HasBody() && !new.HasBody() && old.Kinds == new.Kinds &&
		old.Scalar == new.Scalar && old.Description == new.Description && sameFacts(old, new) &&
		len(old.Cases)+len(new.Cases) == 0
}

func (w *walker) descend(parent *Place, step schema.Step, old, new *schema.Type) {
	if !unchangedScalar(old, new) {
		w.site(w.below(parent, step, old, new))
	}
}

// body matches what two types hold.
func (w *walker) body(p *Place) {
	old, new := p.Old, p.New
	bothAllow := func(kinds schema.Kinds) bool { return old.Kinds.Overlaps(kinds) && new.Kinds.Overlaps(kinds) }
	if old.Wire != nil && new.Wire != nil {
		w.enumValues(p)
	}
	// Regenerating changes no tombstone.
	if !w.Regenerated && (old.Wire != nil && new.Wire != nil || old.Go != nil && new.Go != nil) {
		w.tombstones(p)
	}
	if bothAllow(schema.Object) {
		w.fields(p)
		w.mapValues(p)
	}
	if bothAllow(schema.Array) && (old.Items != nil || new.Items != nil) {
		w.descend(p, schema.ToItems, cmp.Or(old.Items, anything), cmp.Or(new.Items, anything))
	}
	unionChanged := w.variants(p)
	w.parts(p, unionChanged)
	w.bases(p)
	w.subtypes(p)
}

func (w *walker) bases(p *Place) {
	for _, name := range slices.Concat(p.Old.Bases, p.New.Bases) {
		w.inherited[name] = true
	}
	if !slices.Equal(p.Old.Bases, p.New.Bases) {
		w.note(Bases{p})
	}
}

func (w *walker) mapValues(p *Place) {
	old, new := p.Old, p.New
	prunes := func(t *schema.Type) bool {
		return w.Prunes && t.Values == nil && !t.Keywords.Has(schema.PreserveUnknown)
	}
	switch {
	case old.Values == nil && new.Values == nil:
	case old.Values != nil && new.Values != nil:
		w.descend(p, schema.ToValues, old.Values, new.Values)
	case old.Keywords.Has(schema.Closed) || new.Keywords.Has(schema.Closed):
		// That keyword differs, and is noted as such.
	case prunes(old) || prunes(new):
		w.note(MapValues{p})
	default:
		w.descend(p, schema.ToValues, cmp.Or(old.Values, anything), cmp.Or(new.Values, anything))
	}
}

// parts matches subschemas such as not and contains, and the mapping of a discriminator.
func (w *walker) parts(p *Place, unionChanged bool) {
	olds, news := w.equalParts(p)
	for _, old := range olds {
		j := slices.IndexFunc(news, func(new schema.Subschema) bool {
			return new.Keyword == old.Keyword && (new.Name == old.Name || old.Keyword == schema.Also)
		})
		if j < 0 {
			w.note(Part{p, &old, nil, unionChanged})
			continue
		}
		new := news[j]
		news = slices.Delete(news, j, j+1)
		switch {
		case old.Keyword != schema.Mapping:
			w.descend(p, schema.Step{Kind: schema.PartStep, Keyword: old.Keyword, Name: old.Name}, old.Type, new.Type)
		case old.Type.Ref != new.Type.Ref && !unionChanged && w.NewAPI.Types[old.Type.Ref] != nil:
			w.note(Part{p, &old, &new, unionChanged})
		case len(p.New.Variants) == 0:
			w.alternative(p, old.Type, new.Type)
		}
	}
	for _, new := range news {
		w.note(Part{p, nil, &new, unionChanged})
	}
}

// equalParts matches the schemas of an allOf that are equal, since they have no order and no
// names to go by. It returns the parts that are left.
func (w *walker) equalParts(p *Place) (olds, news []schema.Subschema) {
	olds, news = slices.Clone(p.Old.Parts), slices.Clone(p.New.Parts)
	for i := len(olds) - 1; i >= 0; i-- {
		old := olds[i]
		j := slices.IndexFunc(news, func(new schema.Subschema) bool {
			return old.Keyword == schema.Also && new.Keyword == schema.Also && schema.Equal(old.Type, new.Type)
		})
		if j >= 0 {
			w.descend(p, schema.Step{Kind: schema.PartStep, Keyword: schema.Also}, old.Type, news[j].Type)
			olds = slices.Delete(olds, i, i+1)
			news = slices.Delete(news, j, j+1)
		}
	}
	return olds, news
}
