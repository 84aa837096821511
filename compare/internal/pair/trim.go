package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// trim lets go of all that the judged graphs of a CRD hold, but for some places and the ways to them.
// It cuts down the types themselves, so nothing else may have those.
func trim(graphs []*Graph, kept []*Place) {
	t := trimmer{map[*Place]bool{}, map[*schema.Type]keeping{}}
	for _, p := range Enclosing(kept...) {
		t.onWay[p] = true
		t.keep(p, theWay)
	}
	for _, p := range kept {
		t.keepAll(p.Old)
		t.keepAll(p.New)
		if field := p.NearestField(); field != nil {
			t.keep(field.Parent, theNames)
		}
	}
	for object := range t.types {
		t.cutDown(object)
	}
	for _, g := range graphs {
		for _, top := range g.tops {
			t.unlinkBelow(top)
		}
		g.Matches, g.ChangedCRDs, g.lookups = nil, nil, lookups{}
		for _, api := range []*schema.API{g.OldAPI, g.NewAPI} {
			api.Copies = nil
			for name, r := range api.Resources {
				r.CRD.Manifest = ""
				t.cutDown(api.Types[name])
			}
		}
	}
}

// keeping is how much of a type is kept.
type keeping uint8

const (
	theWay     keeping = iota + 1 // the fields that lead to a kept place
	theNames                      // and the names of the others, since a note may name one as a field's successor
	everything                    // a finding is about it, or about what holds it
)

type trimmer struct {
	onWay map[*Place]bool
	types map[*schema.Type]keeping
}

func (t trimmer) keep(p *Place, how keeping) {
	t.types[p.Old], t.types[p.New] = max(t.types[p.Old], how), max(t.types[p.New], how)
}

func (t trimmer) keepAll(top *schema.Type) {
	if top == nil || t.types[top] == everything {
		return
	}
	t.types[top] = everything
	for _, f := range top.Fields {
		t.keepAll(f.Type)
	}
	t.keepAll(top.Items)
	t.keepAll(top.Values)
}

func (t trimmer) cutDown(object *schema.Type) {
	if object == nil || object == anything || t.types[object] == everything {
		return
	}
	var fields []*schema.Field
	for _, f := range object.Fields {
		if t.types[f.Type] > 0 {
			fields = append(fields, f)
		} else if t.types[object] == theNames {
			fields = append(fields, &schema.Field{Name: f.Name, Type: anything})
		}
	}
	object.Fields = slices.Clip(fields)
}

func (t trimmer) unlinkBelow(p *Place) {
	for link := &p.child; *link != nil; {
		if child := *link; t.onWay[child] {
			t.unlinkBelow(child)
			link = &child.older
		} else {
			*link = child.older
		}
	}
}
