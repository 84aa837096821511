package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// A union or an allOf lets several schemas judge one object, and a field can pass between them.

// around returns the field's object, and the objects of which that is an alternative or a part.
func (f Field) around() []*Place {
	places := []*Place{f.Parent}
	for p := f.Parent; p.Parent != nil && (p.Step.Kind == schema.NoStep || p.Step.IsInPlace()); p = p.Parent {
		places = append(places, p.Parent)
	}
	return slices.DeleteFunc(places, func(p *Place) bool { return p.Old == nil || p.New == nil })
}

func (f Field) isDeclaredBy(api *schema.API, t *schema.Type) bool {
	declared := f.Graph.Named(api.Resolve(t), f.Step.Name)
	return declared != nil && !declared.Undeclared
}

// WasDeclaredAround reports whether the old side declared the field in a schema around its object.
func (f Field) WasDeclaredAround() bool {
	return slices.ContainsFunc(f.around(), func(p *Place) bool { return f.isDeclaredBy(f.Graph.OldAPI, p.Old) })
}

// IsDeclaredNearby reports whether the new side declares the field in a schema around its object, or
// in one of that object's alternatives.
func (f Field) IsDeclaredNearby() bool {
	declares := func(t *schema.Type) bool { return f.isDeclaredBy(f.Graph.NewAPI, t) }
	return slices.ContainsFunc(f.NewParent.Variants, declares) ||
		slices.ContainsFunc(f.around(), func(p *Place) bool { return declares(p.New) })
}
