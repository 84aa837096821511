package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// fields matches the fields of two objects.
func (w *walker) fields(p *Place) {
	olds, news, changed := w.validatedFields(p)
	partners := w.partners(p.Old, p.New)
	taken := make([]bool, len(news))
	for i, old := range olds {
		if j := partners[i]; j >= 0 {
			taken[j] = true
			w.keptField(p, old, news[j])
		} else {
			w.note(w.field(p, old, nil))
		}
	}
	for j, new := range news {
		if !taken[j] && !comesWithEmbedding(p, new) {
			w.note(w.field(p, nil, new))
		}
	}
	if changed != nil {
		w.changedMessage(changed)
	}
}

// comesWithEmbedding reports whether a field is new only because its object has become an embedded resource.
func comesWithEmbedding(p *Place, f *schema.Field) bool {
	return p.Graph.Prunes && p.New.Keywords.Has(schema.Embedded) && !p.Old.Keywords.Has(schema.Embedded) &&
		slices.Contains([]string{"apiVersion", "kind", "metadata"}, f.Name)
}

func (w *walker) keptField(parent *Place, old, new *schema.Field) {
	same := sameDeclaration(*old, *new)
	differsInGo, movedGates := differInGo(old, new), w.movedGates(old, new)
	if same && !differsInGo && movedGates == nil && unchangedScalar(old.Type, new.Type) {
		return
	}
	f := w.field(parent, old, new)
	if !same {
		w.note(f)
	}
	if differsInGo {
		w.goField(f.Place)
	}
	for _, gate := range movedGates {
		w.note(MovedGate{f.Place, gate})
	}
	if old.Undeclared == new.Undeclared {
		w.site(f.Place)
	}
}

// sameDeclaration reports whether two fields differ in nothing but their types, and where they were read.
func sameDeclaration(old, new schema.Field) bool {
	old.Type, old.Origin = new.Type, new.Origin
	old.Source, old.Go = new.Source, new.Go
	return old == new
}

// field makes the place of a field that either side may lack.
func (w *walker) field(parent *Place, old, new *schema.Field) Field {
	named := cmp.Or(old, new)
	if old != nil && new != nil && old.ProtoName == new.ProtoName && old.NameGuessed {
		named = new
	}
	p := w.below(parent, schema.ToField(named.Name), typeOf(old), typeOf(new))
	p.OldField, p.NewField = old, new
	return Field{p, parent.Old, parent.New}
}

func typeOf(f *schema.Field) *schema.Type {
	if f == nil {
		return nil
	}
	return f.Type
}

// partners returns the index of each old field among the new ones, or -1.
func (w *walker) partners(old, new *schema.Type) []int {
	partners := partnersByName(old.Fields, new.Fields)
	if old.Wire == nil && old.Go == nil || !slices.Contains(partners, -1) {
		return partners
	}
	if old.Wire == nil {
		// A field keeps its name in Go, whatever its JSON tag says.
		takeOver(partners, old, new, nameInGo, func(was, _ *schema.Field) bool { return was.Go != nil })
		return partners
	}
	// A protobuf field may live on under another name: its number, or else its JSON name, proves it.
	takeOver(partners, old, new, func(f *schema.Field) int32 { return f.Number }, func(was, now *schema.Field) bool {
		return was.Number != 0 && w.sameOnWire(was.Type, now.Type) &&
			(was.Name == now.Name || new.TombstoneOf(was) == nil)
	})
	takeOver(partners, old, new, func(f *schema.Field) string { return f.Name }, func(was, now *schema.Field) bool {
		return was.Number != now.Number || was.Number == 0
	})
	return partners
}

// takeOver gives each old field without a partner the first free new one that has its key, and proves to be it.
func takeOver[K comparable](
	partners []int, old, new *schema.Type, key func(*schema.Field) K, proves func(was, now *schema.Field) bool,
) {
	taken := map[int]bool{}
	for _, j := range partners {
		taken[j] = true
	}
	positions := map[K][]int{}
	for j, now := range new.Fields {
		positions[key(now)] = append(positions[key(now)], j)
	}
	for i, was := range old.Fields {
		for _, j := range positions[key(was)] {
			if partners[i] < 0 && !taken[j] && proves(was, new.Fields[j]) {
				partners[i], taken[j] = j, true
			}
		}
	}
}

func nameInGo(f *schema.Field) string {
	if f.Go == nil {
		return ""
	}
	return f.Go.Name
}

func partnersByName(olds, news []*schema.Field) []int {
	identity := func(f *schema.Field) string { return cmp.Or(f.ProtoName, f.Name) }
	partners := make([]int, len(olds))
	var positions map[string]int // counted from 1; most objects keep their order and never need it
	for i, f := range olds {
		if i < len(news) && identity(news[i]) == identity(f) {
			partners[i] = i
			continue
		}
		if positions == nil {
			positions = make(map[string]int, len(news))
			for j, other := range news {
				positions[identity(other)] = j + 1
			}
		}
		partners[i] = positions[identity(f)] - 1
	}
	return partners
}

// sameOnWire reports whether two fields could be one: their types are the same, or messages
// whose numbers line up, as when a type is renamed with its field.
func (w *walker) sameOnWire(old, new *schema.Type) bool {
	if (old.Items == nil) != (new.Items == nil) || old.Scalar != new.Scalar {
		return false
	}
	old, new = old.Element(), new.Element()
	if old.Ref == new.Ref {
		return old.Scalar == new.Scalar
	}
	was, now := w.OldAPI.Resolve(old), w.NewAPI.Resolve(new)
	if was.Wire == nil || now.Wire == nil || was.Kinds != now.Kinds {
		return false
	}
	return !slices.ContainsFunc(was.Fields, func(f *schema.Field) bool {
		heir := w.WithNumber(now, f.Number)
		return heir == nil || heir.Type.Kinds != f.Type.Kinds
	})
}
