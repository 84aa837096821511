package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// This file matches what only the Go declarations of fields say.

// GoField is a field that both sides declare in Go, in different ways.
type GoField struct{ *Place }

// Constants is a named string whose constants differ. Its place is one of the fields that hold it.
type Constants struct {
	*Place
	Was, Now schema.GoValues
}

func differInGo(old, new *schema.Field) bool {
	if old.Go == nil || new.Go == nil {
		return false
	}
	was, now := *old.Go, *new.Go
	was.Values = now.Values
	return was != now || !old.Go.Values.Equal(now.Values) || !slices.Equal(old.Type.Keywords, new.Type.Keywords)
}

func (w *walker) goField(p *Place) {
	w.note(GoField{p})
	old, new := p.OldField.Go, p.NewField.Go
	isSameType := old.Values != nil && new.Values != nil || old.Named != "" && old.Named == new.Named
	if !isSameType || old.Values.Equal(new.Values) || w.CRDSources && !w.isOwn(p.Enclosing()) {
		return
	}
	c := Constants{Place: p}
	if old.Values != nil {
		c.Was = *old.Values
	}
	if new.Values != nil {
		c.Now = *new.Values
	}
	i := slices.IndexFunc(w.constants, func(other Constants) bool {
		return other.Was.Type == c.Was.Type && other.Now.Type == c.Now.Type
	})
	if i < 0 {
		w.constants = append(w.constants, c)
	} else if c.isAtHome() && !w.constants[i].isAtHome() {
		w.constants[i] = c
	}
}

// isAtHome reports whether the field lies in the package that declares the constants.
func (c Constants) isAtHome() bool {
	home, _ := schema.SplitName(c.Now.Type)
	pkg, _ := schema.SplitName(c.Label().Top.Owner)
	return pkg == home
}

func (w *walker) noteConstants() {
	for _, c := range w.constants {
		w.note(c)
	}
}

// KindHasGoSources reports whether the Go struct of the kind at a place was read in both releases.
func (p *Place) KindHasGoSources() bool {
	old, new := p.Graph.OldAPI.Types[p.Owner], p.Graph.NewAPI.Types[p.Owner]
	return old != nil && old.Go != nil && new != nil && new.Go != nil
}
