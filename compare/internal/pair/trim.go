package pair

import "github.com/apidelta/apidelta/schema"

// trim lets go of all that the judged graphs of a CRD hold, but for some places and the ways to them.
// It cuts down the types themselves, so nothing else may have those.
func trim(graphs []*Graph, kept []*Place) {
	onWay := map[*Place]bool{}
	for _, p := range Enclosing(kept...) {
		onWay[p] = true
	}
	whole := map[*schema.Type]bool{}
	for _, p := range kept {
		whole[p.Old], whole[p.New] = true, true
	}
	leads := map[*schema.Type]bool{}
	for p := range onWay {
		leads[p.Old], leads[p.New] = true, true
	}
	for t := range leads {
		if t != nil && !whole[t] {
			dropFields(t, leads)
		}
	}
	for _, g := range graphs {
		g.keepOnly(onWay, leads)
	}
}

func (g *Graph) keepOnly(onWay map[*Place]bool, leads map[*schema.Type]bool) {
	for _, top := range g.tops {
		top.forgetAllBut(onWay)
	}
	g.Matches, g.ChangedCRDs, g.lookups = nil, nil, lookups{}
	for _, api := range []*schema.API{g.OldAPI, g.NewAPI} {
		api.Copies = nil
		for name, r := range api.Resources {
			r.CRD.Manifest = ""
			if t := api.Types[name]; t != nil && !leads[t] {
				dropFields(t, leads)
			}
		}
	}
}

// dropFields leaves an object the fields of some types, and only the names of the others.
// They share a block of memory anyway, and a note may name one as a field's successor.
func dropFields(object *schema.Type, kept map[*schema.Type]bool) {
	keepsAny := false
	for _, f := range object.Fields {
		if kept[f.Type] {
			keepsAny = true
		} else {
			f.Type = anything
		}
	}
	if !keepsAny {
		object.Fields = nil
	}
}

// forgetAllBut clears the places from here down, which share blocks of memory too.
func (p *Place) forgetAllBut(kept map[*Place]bool) {
	for child := p.child; child != nil; {
		next := child.older
		child.forgetAllBut(kept)
		child = next
	}
	if !kept[p] {
		*p = Place{}
	}
}
