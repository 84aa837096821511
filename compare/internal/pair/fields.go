package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// fields matches the fields of two objects.
func (g *Graph) fields(p *Place) {
	olds, news := p.Old.Fields, p.New.Fields
	partners := g.partners(p.Old, p.New)
	taken := make([]bool, len(news))
	for i, old := range olds {
		if j := partners[i]; j >= 0 {
			taken[j] = true
			g.keptField(p, old, news[j])
		} else {
			g.note(g.field(p, old, nil))
		}
	}
	for j, new := range news {
		if !taken[j] && !comesWithEmbedding(p, new) {
			g.note(g.field(p, nil, new))
		}
	}
}

// comesWithEmbedding reports whether a field is new only because its object has become an embedded resource.
func comesWithEmbedding(p *Place, f *schema.Field) bool {
	return p.Graph.Prunes && p.New.Keywords.Has(schema.Embedded) && !p.Old.Keywords.Has(schema.Embedded) &&
		slices.Contains([]string{"apiVersion", "kind", "metadata"}, f.Name)
}

func (g *Graph) keptField(parent *Place, old, new *schema.Field) {
	same := sameDeclaration(*old, *new)
	if same && unchangedScalar(old.Type, new.Type) {
		return
	}
	f := g.field(parent, old, new)
	if !same {
		g.note(f)
	}
	if old.Undeclared == new.Undeclared {
		g.site(f.Place)
	}
}

// sameDeclaration reports whether two fields differ in nothing but their types, and where they were read.
func sameDeclaration(old, new schema.Field) bool {
	old.Type, old.Origin = new.Type, new.Origin
	old.Source, old.Go = new.Source, new.Go
	return old == new
}

// field makes the place of a field that either side may lack.
func (g *Graph) field(parent *Place, old, new *schema.Field) Field {
	named := cmp.Or(old, new)
	if old != nil && new != nil && old.ProtoName == new.ProtoName && old.NameGuessed {
		named = new
	}
	p := g.below(parent, Step{Kind: FieldStep, Name: named.Name}, typeOf(old), typeOf(new))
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
func (g *Graph) partners(old, new *schema.Type) []int {
	partners := partnersByName(old.Fields, new.Fields)
	if old.Wire == nil && old.Go == nil || !slices.Contains(partners, -1) {
		return partners
	}
	// A protobuf field may live on under another name: its number, or else its JSON name, proves it.
	sameNumber := func(was, now *schema.Field) bool {
		return was.Number != 0 && was.Number == now.Number && g.sameOnWire(was.Type, now.Type) &&
			(was.Name == now.Name || new.TombstoneOf(was) == nil)
	}
	sameJSONName := func(was, now *schema.Field) bool {
		return was.Name == now.Name && (was.Number != now.Number || was.Number == 0)
	}
	proofs := []func(was, now *schema.Field) bool{sameNumber, sameJSONName}
	if old.Wire == nil {
		proofs = []func(was, now *schema.Field) bool{sameInGo}
	}
	for _, proves := range proofs {
		for i, was := range old.Fields {
			for j := 0; partners[i] < 0 && j < len(new.Fields); j++ {
				if proves(was, new.Fields[j]) && !slices.Contains(partners, j) {
					partners[i] = j
				}
			}
		}
	}
	return partners
}

// sameInGo reports whether two fields have one name in Go, whatever their JSON tags say.
func sameInGo(was, now *schema.Field) bool {
	return was.Go != nil && now.Go != nil && was.Go.Name == now.Go.Name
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
func (g *Graph) sameOnWire(old, new *schema.Type) bool {
	if (old.Items == nil) != (new.Items == nil) || old.Scalar != new.Scalar {
		return false
	}
	old, new = old.Element(), new.Element()
	if old.Ref == new.Ref {
		return old.Scalar == new.Scalar
	}
	was, now := g.OldAPI.Resolve(old), g.NewAPI.Resolve(new)
	if was.Wire == nil || now.Wire == nil || was.Kinds != now.Kinds {
		return false
	}
	return !slices.ContainsFunc(was.Fields, func(f *schema.Field) bool {
		heir := now.FieldNumbered(f.Number)
		return heir == nil || heir.Type.Kinds != f.Type.Kinds
	})
}
