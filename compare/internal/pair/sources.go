package pair

import (
	"cmp"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file finds the Go behind a place. swagger.json and CRDs are generated from Go types too,
// and lack what those say in markers, constants and comments.

// Source is a type as Go declares it, and the API in which its references are looked up.
type Source struct {
	API  *schema.API
	Type *schema.Type
}

// Field returns a field of what the type is or holds, or nil. The zero Source has none.
func (s Source) Field(name string) *schema.Field {
	if s.Type == nil {
		return nil
	}
	return sets.Find(s.API.Members(s.Type), func(f *schema.Field) bool { return f.Name == name })
}

// object returns the struct that the type is or holds, or nil.
func (s Source) object() *schema.Type {
	if s.Type == nil || s.API.Content(s.Type).Go == nil {
		return nil
	}
	return s.API.Content(s.Type)
}

// OldSource returns the Go type of a place on the old side. It is the zero Source where none was read.
func (p *Place) OldSource() Source { return p.source(p.Graph.OldRelease, p.Graph.OldAPI) }

func (p *Place) source(release *schema.Release, own *schema.API) Source {
	if p.Parent == nil {
		return p.topSource(release, own)
	}
	above := p.Parent.source(release, own)
	switch p.Step.Kind {
	case schema.NoStep, schema.ItemStep, schema.ValueStep:
		return above
	case schema.FieldStep:
		if f := above.Field(p.Step.Name); f != nil {
			return Source{above.API, f.Type}
		}
	}
	return Source{}
}

func (p *Place) topSource(release *schema.Release, own *schema.API) Source {
	if t := own.Types[p.Owner]; t != nil && t.Go != nil {
		return Source{own, t}
	}
	for _, api := range release.APIs {
		if t := api.Types[p.Owner]; t != nil && t.Go != nil {
			return Source{api, t}
		}
	}
	// A CRD has no names of types, so its kind is what leads to Go.
	for _, user := range p.Users {
		if user.Resource == nil || release.GoModel == nil {
			continue
		}
		if r := release.GoModel.Resources[user.Resource.ID()]; r != nil {
			return Source{release.GoModel, release.GoModel.Types[r.Type]}
		}
	}
	return Source{}
}

// OldDeclaration returns a place's old field as Go declares it, or else as its own files do.
func (p *Place) OldDeclaration() (*schema.API, *schema.Field) {
	if p.OldField != nil && p.OldField.Go == nil {
		above := p.Parent.OldSource()
		if f := above.Field(p.OldField.Name); f != nil && f.Go != nil {
			return above.API, f
		}
	}
	return p.Graph.OldAPI, p.OldField
}

// Vendored returns the import path of the package that declares the place, if that is another project's.
func (p *Place) Vendored() string {
	field := p.NearestField()
	if field == nil || !p.Graph.Gated {
		return ""
	}
	if object := field.Parent.OldSource().object(); object != nil {
		return object.Go.Vendored
	}
	return ""
}

// NearestField returns the field that a place is or lies in, or nil.
func (p *Place) NearestField() *Place {
	for p.Parent != nil && p.Step.Kind != schema.FieldStep && p.Step.Kind != schema.MemberStep {
		p = p.Parent
	}
	if p.Field() == nil {
		return nil
	}
	return p
}

// IsFromGo reports whether the place describes a Go type that the server validates by code of its
// own. The schema then only reports that validation, and may lag behind it.
func (p *Place) IsFromGo() bool {
	t := p.Enclosing()
	if t == nil || p.Graph.WrittenOut {
		return false
	}
	return p.Graph.ListsServed || t.Go != nil || t.Wire != nil && t.Wire.Generated
}

func isDescribedElsewhere(t *schema.Type) bool { return t.Go != nil && t.Go.Described }

// addTombstones gives the objects of a CRD that gained or lost a field the tombstones of their Go structs.
// It runs after the walk, when each type's place knows its kind.
func (w *walker) addTombstones() {
	if !w.WrittenOut || cmp.Or(w.OldRelease.GoModel, w.NewRelease.GoModel) == nil {
		return
	}
	for i, m := range w.Matches {
		f, ok := m.(Field)
		if !ok || f.IsKept() {
			continue
		}
		object := f.Parent
		object.Old = withTombstones(object.Old, object.OldSource())
		object.New = withTombstones(object.New, object.source(w.NewRelease, w.NewAPI))
		w.Matches[i] = Field{f.Place, object.Old, object.New}
	}
}

func withTombstones(t *schema.Type, source Source) *schema.Type {
	object := source.object()
	if object == nil || t.Go != nil {
		return t
	}
	marked := *t
	marked.Go = &schema.GoStruct{Tombstones: object.Tombstones()}
	return &marked
}
