package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// WholeValue is two schemas that each judge a value of a REST API from its top.
type WholeValue struct {
	At       *Place // the member or the named type that has them
	Old, New *schema.Type
}

// WholeValues returns the bodies, parameters and headers that both sides have, and the named types
// that matter by themselves: those that a discriminator selects, and those that no operation uses.
func (g *Graph) WholeValues() []WholeValue {
	values := slices.Clone(g.payloads)
	for _, p := range g.tops {
		if g.named[p.Owner] == p && (p.Use.Has(AsObject|Unused) || slices.ContainsFunc(p.Users, (*Place).isSelectedByTag)) {
			values = append(values, WholeValue{p, p.Old, p.New})
		}
	}
	for _, p := range g.renamedAlternatives {
		values = append(values, WholeValue{p, g.OldAPI.Resolve(p.Old), g.NewAPI.Resolve(p.New)})
	}
	return values
}

// isSelectedByTag reports whether a discriminator leads to the place, so that no other alternative can take
// its values. That tells nothing where fields may have moved between the union and its alternatives.
func (p *Place) isSelectedByTag() bool {
	if p.Step.Kind != schema.VariantStep {
		return false
	}
	old, new := p.Parent.Old, p.Parent.New
	isAlike := func(a, b *schema.Field) bool { return a.Name == b.Name && a.Presence == b.Presence }
	return len(new.Variants) == 0 || new.Keywords.Has(schema.Discriminator) && slices.EqualFunc(old.Fields, new.Fields, isAlike)
}

// alternative compares two alternatives of a union, or two subtypes.
func (w *walker) alternative(union *Place, old, new *schema.Type) {
	if unchangedScalar(old, new) {
		return
	}
	p := w.below(union, schema.Step{Kind: schema.VariantStep}, old, new)
	w.site(p)
	if old.Ref != new.Ref && p.isSelectedByTag() {
		w.renamedAlternatives = append(w.renamedAlternatives, p)
	}
}

// Enclosing returns some places, and all that lead to them.
func Enclosing(places ...*Place) []*Place {
	var all []*Place
	seen := map[*Place]bool{}
	add := func(more ...*Place) {
		for _, p := range more {
			if p != nil && !seen[p] {
				all, seen[p] = append(all, p), true
			}
		}
	}
	add(places...)
	for i := 0; i < len(all); i++ {
		add(all[i].Parent)
		add(all[i].Users...)
	}
	return all
}

// sameText is false for two types of a REST document that may be written differently, however equal they are.
func sameText(old, new *schema.Type) bool {
	if old.Written == nil || new.Written == nil {
		return true
	}
	targets, same := old.Written.SameText(new.Written)
	return same && len(targets) == 0
}

// Places returns the places that stand for one part of the value, from its use down to its definition.
// Only the first few steps, as many as shared says, may lead into types that others use too.
// Where the path cannot be followed for some use, they stand for the last part on the way.
func (v WholeValue) Places(path schema.Path, shared int, use Use) []*Place {
	top := v.At
	if top.Step.Kind == schema.MemberStep {
		top = top.payloadAt(v.Old, v.New)
	}
	places := top.aliases(true, use)
	for i, step := range path {
		next := stepFrom(places[len(places)-1], step, i < shared, use)
		if next == nil || !next.Use.Has(use) {
			break
		}
		places = next.aliases(i < shared, use)
	}
	return places
}

// aliases returns a place, and those that it leads to without a step.
func (p *Place) aliases(intoShared bool, use Use) []*Place {
	places := []*Place{p}
	for i := 0; i < len(places); i++ {
		for child := places[i].child; child != nil; child = child.older {
			if child.Step.Kind == schema.NoStep && child.Old != nil && !slices.Contains(places, child) {
				places = append(places, child)
			}
		}
		if to := places[i].leadsTo; intoShared && to != nil && to.Use.Has(use) && !slices.Contains(places, to) {
			places = append(places, to)
		}
	}
	return places
}

// stepFrom returns the place that a step leads to, also by way of an alternative. It makes one where
// the walk saw no need to, and returns nil if neither side describes that part.
func stepFrom(last *Place, step schema.Step, intoShared bool, use Use) *Place {
	var found []*Place
	for child := last.child; child != nil; child = child.older {
		if child.Step == step && (intoShared || child.inheritedFrom() == nil) {
			return child
		}
		if child.Step.Kind == schema.VariantStep && intoShared {
			inner := child.aliases(true, use)
			if below := inner[len(inner)-1].childAt(step); below != nil {
				found = append(found, below)
			}
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	if last.Old == nil || last.New == nil {
		return nil
	}
	was, now := last.Graph.OldAPI.Resolve(last.Old), last.Graph.NewAPI.Resolve(last.New)
	if cmp.Or(step.From(was), step.From(now)) == nil {
		return nil
	}
	p := last.newChild(step, step.From(was), step.From(now))
	if step.Kind == schema.FieldStep {
		p.OldField, p.NewField = was.Field(step.Name), now.Field(step.Name)
	}
	if !intoShared {
		p.OldField, p.NewField = asOwn(p.OldField), asOwn(p.NewField)
	}
	return p
}

// asOwn returns a field as if its object had not inherited it, so that its place is named after that object.
func asOwn(f *schema.Field) *schema.Field {
	if f == nil {
		return nil
	}
	own := *f
	own.Origin = ""
	return &own
}

func (p *Place) childAt(step schema.Step) *Place {
	child := p.child
	for child != nil && child.Step != step {
		child = child.older
	}
	return child
}

// payloadAt returns the place of a member's two schemas.
func (p *Place) payloadAt(old, new *schema.Type) *Place {
	for child := p.child; child != nil; child = child.older {
		if child.Old == old && child.New == new {
			return child
		}
	}
	return p.newChild(schema.Step{}, old, new)
}

// newChild adds a place once the walk is over. It is used as its parent is.
func (p *Place) newChild(step schema.Step, old, new *schema.Type) *Place {
	child := p.Graph.below(p, step, old, new)
	child.OuterUse, child.Use, child.Stability = p.Use, p.Use, p.Stability
	return child
}
