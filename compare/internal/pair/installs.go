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
	g := p.graph(nil, schema.NewAPI(schema.CRDs))
	change.Place = g.root(name, &schema.Type{Pos: old}, &schema.Type{Pos: new})
	g.note(change)
	p.Secondary = append(p.Secondary, g)
}

// noteLeftBehind notes each chart or bundle whose copy of a CRD no longer follows the plain one.
func (p *Plan) noteLeftBehind(matched []counterparts) {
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

// CRDs matches only the CRDs of two releases.
func CRDs(old, new *schema.Release) *Plan {
	p := &Plan{old: old, new: new}
	p.Graphs = p.crds()
	return p
}

// isOptIn reports whether a kind comes only with a switch of a chart, in a source that has other APIs.
func (p *Plan) isOptIn(old *schema.API) bool {
	if old == nil || old.Delivery != schema.SwitchedOff {
		return false
	}
	isOn := func(c *schema.API) bool { return c.Delivery != schema.SwitchedOff }
	hasOthers := slices.ContainsFunc(p.old.Installs, func(install *schema.Install) bool { return !install.Is(old.Install) })
	for _, api := range slices.Concat(p.old.APIs, p.old.Fixtures) {
		if slices.ContainsFunc(api.Copies[old.GroupKind()], isOn) {
			return false
		}
		hasOthers = hasOthers || api.Family != schema.CRDs
		for _, copies := range api.Copies {
			hasOthers = hasOthers || slices.ContainsFunc(copies, isOn)
		}
	}
	return hasOthers
}
