package pair

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file finds what makes an upgrade of CRDs fail, although their schemas are compatible.

// NewerServer is a CEL rule for which a CRD needs a newer Kubernetes than it did.
// The walk notes none: package evidence asks the server.
type NewerServer struct {
	*Place
	Rule, Complaint   string
	Needed, Supported int // NN of 1.NN; Supported is 0 unless that release is known, and took the old side
}

// Oversize is a CRD that has grown too large for `kubectl apply`.
type Oversize struct {
	*Place
	Size int
}

// LeftKustomization is a CRD that a kustomization no longer builds, and that a GitOps tool may prune.
type LeftKustomization struct{ *Place }

// NameClash is a CRD that newly asks for a name which another of its group has.
type NameClash struct {
	*Place
	Name, Holder string // Holder is that CRD's name
	IsNew        bool   // the old side lacks the CRD, so it has never been established
	HolderIsGone bool   // only the old side has the holder, and no installer is known to delete it
}

// KubeVersionFor returns NN of the oldest Kubernetes, 1.NN, that must take a CRD: that of the terms,
// or else of the charts that install it. It returns 0 if there is none.
func (g *Graph) KubeVersionFor(crd ChangedCRD) int {
	if g.KubeVersion > 0 {
		return g.KubeVersion
	}
	var stated []int
	for _, version := range crd.new.versions {
		for _, api := range ofFamily(g.NewRelease, schema.CRDs) {
			for _, c := range api.Copies[version.GroupKind()] {
				if c.Install != nil && c.Install.Chart != nil && c.Install.Chart.OldestKubernetes > 0 && !c.IsSuperseded() {
					stated = append(stated, c.Install.Chart.OldestKubernetes)
				}
			}
		}
	}
	if len(stated) == 0 {
		return 0
	}
	return slices.Min(stated)
}

// lonePlace returns a place in a graph of its own, for a match that no walk finds. Old may be nil.
func (p *Plan) lonePlace(kind *schema.Resource, old *schema.CRD, new schema.Position) *Place {
	at := p.root(schema.CRDs, kind.Type, nil, &schema.Type{Pos: new})
	if at.Resource = kind; old != nil {
		at.Old = &schema.Type{Pos: old.Pos}
	}
	return at
}

// placeOfGone returns the place of a CRD that has left an install. That is its old file, if a person can open that.
func (p *Plan) placeOfGone(old *schema.API, from *schema.Install) *Place {
	at := p.lonePlace(old.MainVersion(), old.CRD(), schema.Position{File: from.File, Line: 1})
	if !old.CRD().Installed {
		at.New = nil
	}
	return at
}

// noteDeletion notes a CRD that has left its install, if the tool behind that deletes it. It reports whether one does.
func (p *Plan) noteDeletion(old *schema.API) bool {
	if old.CRD() == nil {
		return false
	}
	install := p.whatBecameOf(old.Install)
	if install == nil || install.Sort != schema.Kustomization {
		return p.noteLeftChart(old)
	}
	annotations := old.CRD().Annotations
	if annotations["kustomize.toolkit.fluxcd.io/prune"] == "disabled" ||
		strings.Contains(annotations["argocd.argoproj.io/sync-options"], "Prune=false") {
		return false
	}
	noteAlone(LeftKustomization{p.placeOfGone(old, install)})
	return true
}

func noteAlone(m Match) { m.At().Graph.note(m) }

// noteUpgrades notes what would keep each new copy of a CRD from taking the old one's place.
func (p *Plan) noteUpgrades(matched []counterparts) {
	for _, c := range matched {
		if c.new == nil || c.new.CRD() == nil || c.new.IsSuperseded() {
			continue
		}
		if p.outgrowsApply(c) {
			noteAlone(Oversize{p.lonePlace(c.new.MainVersion(), nil, c.new.CRD().Pos), c.new.CRD().AppliedSize()})
		}
		if c.old != nil {
			p.noteDelivery(c.old, c.new)
		}
	}
}

// outgrowsApply reports whether a CRD is the first of its install that `kubectl apply` cannot take.
func (p *Plan) outgrowsApply(c counterparts) bool {
	if crd := c.new.CRD(); c.new.Delivery != schema.Applied || crd.Installed || crd.TakesClientSideApply() {
		return false
	}
	if c.old != nil && c.old.CRD().Installed {
		return c.old.CRD().TakesClientSideApply()
	}
	if c.old != nil && !c.old.CRD().TakesClientSideApply() {
		return false
	}
	install := p.old.InstallLike(c.new.Install)
	if c.old != nil {
		install = c.old.Install
	}
	past := slices.DeleteFunc(slices.Clone(p.pastCRDs()), func(old *schema.API) bool {
		return old.Delivery != schema.Applied || install != nil && !install.Is(old.Install)
	})
	return (c.old != nil || len(past) > 0) && !slices.ContainsFunc(past, func(old *schema.API) bool { return !old.CRD().TakesClientSideApply() })
}

// noteClashes notes the names that two CRDs newly ask for.
func (p *Plan) noteClashes() {
	olds, news := p.old.Claims(), p.new.Claims()
	existed, exists, stays := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, crd := range p.old.CRDs() {
		existed[crd.CRD().Name] = true
		stays[crd.CRD().Name] = stays[crd.CRD().Name] || !isDeletedWithRelease(crd)
	}
	for _, crd := range p.new.CRDs() {
		exists[crd.CRD().Name] = true
	}
	clashes, losers := map[string]NameClash{}, map[string]*schema.Resource{} // by the name of the CRD
	for claim, rivals := range news {
		hadIt := func(r *schema.Resource) bool {
			return slices.ContainsFunc(olds[claim], func(old *schema.Resource) bool { return old.CRD.Name == r.CRD.Name })
		}
		isOrphan := func(old *schema.Resource) bool { return !exists[old.CRD.Name] && stays[old.CRD.Name] }
		holder := rivals[0]
		if i := slices.IndexFunc(rivals, hadIt); i >= 0 {
			holder = rivals[i]
		} else if i := slices.IndexFunc(olds[claim], isOrphan); i >= 0 {
			holder = olds[claim][i]
		}
		for _, r := range rivals {
			name := r.CRD.Name
			if known, ok := clashes[name]; r != holder && !hadIt(r) && (!ok || claim.Name < known.Name) {
				clashes[name] = NameClash{Name: claim.Name, Holder: holder.CRD.Name, IsNew: !existed[name], HolderIsGone: !exists[holder.CRD.Name]}
				losers[name] = r
			}
		}
	}
	for _, name := range sets.Keys(clashes, nil) {
		clash := clashes[name]
		clash.Place = p.lonePlace(losers[name], nil, losers[name].CRD.Pos)
		noteAlone(clash)
	}
}
