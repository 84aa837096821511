package pair

import (
	"cmp"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Unstored is a part of a served version that the storage version prunes, where it did not before.
type Unstored struct {
	*Place
	Storage  *schema.Resource
	Keys     bool // only the keys that the object here does not declare are lost
	Unstated bool // a patch outside the source may yet add a conversion webhook
}

// Refusal is a reason for which a server would not install the new CRD, and that the old side did not have.
// The walk notes none: package evidence asks the server.
type Refusal struct {
	*Place
	Key, Message string
}

// ChangedCRD is a CRD that is new, or that differs in more than wording.
type ChangedCRD struct {
	Old, New *schema.CRD // Old is nil for a new kind

	graph *Graph
	new   *definition
	olds  map[[2]string]*definition
	roots map[string]*Place
}

// OldCRDs yields the old side's CRDs that the users of this one may have installed. It has to read those that did not change.
func (c ChangedCRD) OldCRDs(yield func(*schema.CRD) bool) {
	for _, old := range c.graph.pastCRDs() {
		if (c.graph.Preview || !old.Variant.IsPreview()) && !yield(old.CRD()) {
			return
		}
	}
}

// PlaceAt adds the place at a path in one of the new CRD's versions. Any other name stands for the storage version.
// It must not be called while another goroutine reads the graph.
func (c ChangedCRD) PlaceAt(version string, path schema.Path) *Place {
	first := slices.Min(slices.Collect(maps.Keys(c.new.versions)))
	root := c.roots[cmp.Or(c.new.versions[version], c.new.storage, c.new.versions[first]).ID()]
	at := root.Graph.placeIn(root, path)
	walked := root.walkedTowards(path)
	for p := at; p != root; p = p.Parent {
		p.OuterUse, p.Use, p.Stability = root.Use, root.Use, walked.Stability
	}
	root.Graph.exposures[at] = walked.Exposure()
	return at
}

// walkedTowards returns the last place that the walk made on a path from a kind.
func (p *Place) walkedTowards(path schema.Path) *Place {
	if p.leadsTo == nil || len(path) == 0 {
		return p
	}
	p = p.leadsTo
	for _, step := range path {
		child := p.childAt(step)
		if child == nil {
			break
		}
		p = child
	}
	return p
}

// Endpoint is a version of a CRD that both sides serve.
type Endpoint struct {
	Kind                   *schema.Resource // as the new side has it
	OldStorage, NewStorage string           // the versions that prune its objects again; empty behind a webhook
}

// Endpoints returns them in the order of their names.
func (c ChangedCRD) Endpoints() (all []Endpoint) {
	for _, name := range slices.Sorted(maps.Keys(c.new.versions)) {
		kind := c.new.versions[name]
		old := c.olds[[2]string{kind.Group, kind.Kind}]
		if old == nil || old.versions[name] == nil || !old.versions[name].Served || !kind.Served {
			continue
		}
		e := Endpoint{Kind: kind}
		if old.converter != schema.WebhookConverter && old.storage != nil {
			e.OldStorage = old.storage.Version
		}
		// What a webhook did is not known, so nothing can be said of its loss.
		if old.converter != schema.WebhookConverter && c.new.converter == schema.NoConverter && c.new.storage != nil {
			e.NewStorage = c.new.storage.Version
		}
		all = append(all, e)
	}
	return all
}

// PathInKind returns the path from a CRD's kind to a place. That of an alternative or a part is the path to
// the value which it judges.
func (p *Place) PathInKind() schema.Path {
	var path schema.Path
	for ; p != nil; p = p.Parent {
		if k := p.Step.Kind; k == schema.FieldStep || k == schema.ItemStep || k == schema.ValueStep {
			path = append(path, p.Step)
		}
	}
	slices.Reverse(path)
	return path
}

// definition is a CRD, and the kinds that it declares.
type definition struct {
	*schema.CRD
	versions  map[string]*schema.Resource
	storage   *schema.Resource
	converter schema.Converter
}

func definitionsOf(release *schema.Release, api *schema.API) map[[2]string]*definition {
	all := map[[2]string]*definition{}
	for _, r := range api.Resources {
		if r.CRD == nil {
			continue
		}
		key := [2]string{r.Group, r.Kind}
		if all[key] == nil {
			all[key] = &definition{CRD: r.CRD, versions: map[string]*schema.Resource{}}
			all[key].converter = release.ConverterOf(r.CRD)
		}
		all[key].versions[r.Version] = r
		// A faulty CRD may have several.
		if known := all[key].storage; r.Keywords.Has(schema.Storage) && (known == nil || r.Version < known.Version) {
			all[key].storage = r
		}
	}
	return all
}

// crds matches each changed CRD as a whole. Roots holds the place of each kind, by its ID.
func (w *walker) crds(roots map[string]*Place) {
	olds, news := definitionsOf(w.OldRelease, w.OldAPI), definitionsOf(w.NewRelease, w.NewAPI)
	var changed [][2]string
	for key, new := range news {
		if old := olds[key]; old == nil || old.Manifest != new.Manifest || old.converter != new.converter {
			changed = append(changed, key)
		}
	}
	slices.SortFunc(changed, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	for _, key := range changed {
		new := news[key]
		crd := ChangedCRD{New: new.CRD, graph: w.Graph, new: new, olds: olds, roots: roots}
		if old := olds[key]; old != nil {
			crd.Old = old.CRD
		}
		w.ChangedCRDs = append(w.ChangedCRDs, crd)
		for _, name := range slices.Sorted(maps.Keys(new.versions)) {
			w.unstored(roots[new.versions[name].ID()], olds[key], new)
		}
	}
}

// WebhookIsPatchedIn reports whether one side states a kind's conversion webhook, and the other leaves it to a patch.
// A patch outside the source is taken on trust only from a cluster, which shows what the project installs.
func (p *Place) WebhookIsPatchedIn() bool {
	g := p.Graph
	old, new := g.OldAPI.Resources[p.Resource.ID()].CRD, g.NewAPI.Resources[p.Resource.ID()].CRD
	patches := func(release *schema.Release, crd, other *schema.CRD) bool {
		converter := release.ConverterOf(crd)
		return crd.Conversion != schema.WebhookConverter &&
			(converter == schema.WebhookConverter || converter == schema.UnstatedConverter && other.Installed)
	}
	return old != nil && new != nil && (patches(g.OldRelease, old, new) || patches(g.NewRelease, new, old))
}

// placeIn makes the places that lead from a kind to a part of its new schema.
func (g *Graph) placeIn(root *Place, steps schema.Path) *Place {
	if len(steps) == 0 {
		return root
	}
	p := g.below(root, schema.Step{}, g.OldAPI.Types[root.Owner], g.NewAPI.Types[root.Owner])
	for _, step := range steps {
		old, new := step.From(p.Old), step.From(p.New)
		if new == nil {
			break
		}
		p = g.below(p, step, old, new)
		if step.Kind == schema.FieldStep {
			p.NewField = p.Parent.New.Field(step.Name)
		}
	}
	return p
}

func (w *walker) unstored(root *Place, old, new *definition) {
	name := root.Resource.Version
	before := old.losses(w.OldAPI, name)
	for _, lost := range new.losses(w.NewAPI, name) {
		if !slices.ContainsFunc(before, lost.liesIn) {
			unstated := new.converter == schema.UnstatedConverter
			w.note(Unstored{w.placeIn(root, lost.place), new.storage, lost.keys, unstated})
		}
	}
}

// loss is a part of a version that the storage version prunes.
type loss struct {
	place schema.Path
	keys  bool
}

func (l loss) liesIn(other loss) bool {
	if other.keys {
		return l.keys && slices.Equal(l.place, other.place)
	}
	return l.place.StartsWith(other.place)
}

func (d *definition) losses(api *schema.API, version string) []loss {
	if d == nil || d.converter == schema.WebhookConverter || d.storage == nil {
		return nil
	}
	served := d.versions[version]
	if served == nil || !served.Served || served == d.storage {
		return nil
	}
	return lossesBelow(nil, api.Types[served.Type], api.Types[d.storage.Type])
}

func lossesBelow(place schema.Path, served, stored *schema.Type) []loss {
	var found []loss
	keepsAll := stored.Keywords.Has(schema.PreserveUnknown)
	follow := func(step schema.Step, below, counterpart *schema.Type) {
		place := append(place[:len(place):len(place)], step)
		if counterpart != nil {
			found = append(found, lossesBelow(place, below, counterpart)...)
		} else if !keepsAll && step.Kind == schema.FieldStep {
			found = append(found, loss{place: place})
		}
	}
	for _, f := range served.Fields {
		step := schema.ToField(f.Name)
		follow(step, f.Type, cmp.Or(step.From(stored), stored.Values))
	}
	if served.Items != nil {
		follow(schema.ToItems, served.Items, stored.Items)
	}
	if served.Values != nil {
		follow(schema.ToValues, served.Values, stored.Values)
	}
	takesAnyKey := served.Values != nil || served.Keywords.Has(schema.PreserveUnknown)
	if takesAnyKey && served.Kinds.Overlaps(schema.Object) && stored.Values == nil && !keepsAll {
		found = append(found, loss{place, true})
	}
	return found
}
