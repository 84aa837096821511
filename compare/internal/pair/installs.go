package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// CopyChange is a change in where a CRD can be had, or in whether its copies agree.
type CopyChange struct {
	*Place
	OldCopy, NewCopy *schema.API

	// Original is set where the copy stayed as it was, and this one, which it agreed with, did not.
	// Otherwise the CRD has left the install of OldCopy, which stays.
	Original *schema.API
}

func (p *Plan) noteCopy(change CopyChange, name string, old, new schema.Position) {
	change.Place = p.root(schema.CRDs, name, &schema.Type{Pos: old}, &schema.Type{Pos: new})
	noteAlone(change)
}

// noteStaleCopies notes each chart or bundle whose copy of a CRD no longer follows the plain one.
func (p *Plan) noteStaleCopies(matched []counterparts) {
	matched = slices.DeleteFunc(slices.Clone(matched), func(c counterparts) bool {
		return c.old == nil || c.new == nil || c.new.Install == nil || c.new.IsRelease()
	})
	if len(matched) < 2 {
		return
	}
	plain := matched[0]
	if plain.new.Install.Sort == schema.HelmChart || schema.Agree(plain.old, plain.new) {
		return
	}
	for _, c := range matched[1:] {
		if c.new.IsPackaged() && c.new.Files[0] != plain.new.Files[0] && c.old != plain.old &&
			schema.Agree(c.old, c.new) && schema.Agree(c.old, plain.old) {
			change := CopyChange{OldCopy: c.old, NewCopy: c.new, Original: plain.new}
			p.noteCopy(change, p.newFile(c.new), c.old.CRD().Pos, c.new.CRD().Pos)
		}
	}
}

// whatBecameOf returns the new side's version of an install, or nil. That of a chart, kustomization or bundle
// which has moved is a new one of its sort: a chart of the same name, or else one with some of the same kinds.
func (p *Plan) whatBecameOf(old *schema.Install) *schema.Install {
	if same := p.new.InstallLike(old); same != nil || !isPackage(old) || old.Numbered {
		return same
	}
	isFresh := func(new *schema.Install) bool {
		return new != nil && new.Sort == old.Sort && !new.Numbered && p.old.InstallLike(new) == nil
	}
	for _, new := range p.new.Installs {
		if isFresh(new) && old.Chart != nil && new.Chart.Name == old.Chart.Name {
			return new
		}
	}
	if old.Chart != nil {
		return nil
	}
	kinds := map[string]bool{}
	for _, crd := range p.old.CRDs() {
		kinds[crd.GroupKind()] = kinds[crd.GroupKind()] || old.Is(crd.Install)
	}
	for _, crd := range p.new.CRDs() {
		if kinds[crd.GroupKind()] && isFresh(crd.Install) {
			return crd.Install
		}
	}
	return nil
}

// repeatsPlainCRD reports whether a pairing is of a new numbered release that only follows the source's plain CRD.
// Its changes were judged when they were made to that.
func (p *Plan) repeatsPlainCRD(paired *pairing, all []*pairing) bool {
	if paired.old == nil || paired.new == nil || !paired.new.IsRelease() || paired.old.Install.Is(paired.new.Install) || !p.stays(paired.old) {
		return false
	}
	return slices.ContainsFunc(all, func(plain *pairing) bool {
		return plain.old != nil && plain.new != nil && !plain.old.IsRelease() && !plain.new.IsRelease() && schema.Agree(plain.new, paired.new)
	})
}
