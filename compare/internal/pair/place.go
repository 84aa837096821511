package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Place is a kind, an operation, a named type, or a step below one of them.
type Place struct {
	Graph  *Graph
	Parent *Place      // nil for a kind, an operation or a named type
	Users  []*Place    // the other places that lead here
	Step   schema.Step // how Parent leads here
	Owner  string      // the name of the type or operation, where there is no Parent

	Old, New           *schema.Type  // as written, before references are followed; nil where a side lacks it
	OldField, NewField *schema.Field // where the step is a field or a protobuf enum's value
	Resource           *schema.Resource
	Operation          *schema.Operation

	Seed      Use              // how a kind, or a member of an operation, is used by itself
	OuterUse  Use              // how the roots that reach this place use it
	Use       Use              // OuterUse, once readOnly, writeOnly and not have applied
	Textual   bool             // it lies in a parameter or header, which travels as text
	Stability schema.Stability // of the most stable root that reaches it; alpha under an alpha gate

	swapped      bool   // its two sides name different types
	child, older *Place // the newest child, and the sibling before this one
	leadsTo      *Place // the named type or shared body that this place uses
	lastSearch   int    // the last search for routes that came here
}

// At returns the place itself. Every Match has it.
func (p *Place) At() *Place { return p }

// Field returns the place's field as the new side has it, or else the old. It is nil where there is none.
func (p *Place) Field() *schema.Field { return cmp.Or(p.NewField, p.OldField) }

// Enclosing returns the named type that the place lies in, or nil.
func (p *Place) Enclosing() *schema.Type {
	for ; p != nil; p = p.Parent {
		for _, t := range [...]*schema.Type{p.New, p.Old} {
			if t != nil && t.Name != "" {
				return t
			}
		}
	}
	return nil
}

// HasGoSources reports whether the Go struct of the message around the place was read in both releases.
func (p *Place) HasGoSources() bool {
	for ; p != nil; p = p.Parent {
		if p.Old != nil && p.New != nil && (p.Old.Name != "" || p.New.Name != "") {
			return p.Old.Go != nil && p.New.Go != nil
		}
	}
	return false
}

// IsWritten reports whether both sides' files spell the place out. The items of a list
// that says nothing of them, for one, stand on no line.
func (p *Place) IsWritten() bool { return p.Old != anything && p.New != anything }

// IsBelowSwap reports whether the place lies inside a field that moved to another named type.
func (p *Place) IsBelowSwap() bool {
	for above := p.Parent; above != nil; above = above.Parent {
		if above.swapped {
			return true
		}
	}
	return false
}

// Label names a place by the type or operation that declares it.
type Label struct {
	Top    *Place
	Path   schema.Path     // from Top, as in spec.ports[].name
	Within schema.StepKind // ItemStep or ValueStep, where the place is what that field holds
}

// Label returns the place's name.
func (p *Place) Label() Label {
	var way Way
	top := p
	for top.Parent != nil {
		way = append(way, top)
		top = cmp.Or(top.inheritedFrom(), top.Parent)
	}
	slices.Reverse(way)
	path, within := way.steps()
	return Label{top, path, within}
}

// inheritedFrom returns the type that a field comes from through allOf, if a change here is that type's own.
func (p *Place) inheritedFrom() *Place {
	old, new := p.OldField, p.NewField
	if old == nil && new == nil || old != nil && new != nil && old.Origin != new.Origin {
		return nil
	}
	base := p.Graph.named[p.Field().Origin]
	if base == nil || old == nil && base.Old.Field(new.Name) != nil || new == nil && base.New.Field(old.Name) != nil {
		return nil
	}
	return base
}

// Way is a run of places, each reached from the one before.
type Way []*Place

// Path returns the steps of the way, up to the last field on it.
func (w Way) Path() schema.Path {
	path, _ := w.steps()
	return path
}

// steps leaves out the steps into a list or map at the end, and returns the last of them.
func (w Way) steps() (_ schema.Path, within schema.StepKind) {
	path := make(schema.Path, 0, 16) // on the stack, since findings keep only a copy of the right size
	end := 0
	for i, p := range w {
		// A case adds nothing to a path, nor does an inlined struct unless it is itself the subject.
		if f := p.Field(); p.Step.String() == "" || isCase(p.Step) || f != nil && f.Inline && i < len(w)-1 {
			continue
		}
		path = append(path, p.Step)
		if within = p.Step.Kind; within != schema.ItemStep && within != schema.ValueStep {
			end, within = len(path), schema.NoStep
		}
	}
	return append(schema.Path{}, path[:end]...), within
}
