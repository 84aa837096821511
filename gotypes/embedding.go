package gotypes

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// This file picks the fields of a struct, and of those that it embeds, as encoding/json does.

// member is a field of a struct, or of one that it embeds.
type member struct {
	*Field
	in     *Package
	origin definition // the embedded struct that declares it, if any
	depth  int
	twice  bool // that struct is embedded twice at this depth
}

func (m member) name() string { return cmp.Or(m.jsonName, m.Name) }

// embeddedStruct returns the struct whose fields stand in a member's place, if there is one.
func (b *builder) embeddedStruct(m member) definition {
	// controller-gen goes by the option "inline" too, which encoding/json does not know.
	if !m.isInline() && (!m.saysInline || !b.isCustom(m.in)) {
		return definition{}
	}
	if d := m.in.lookup(m.expr.element()); d.body().Decl != nil {
		return d
	}
	return definition{}
}

// members returns a struct's fields, the shallowest first, and the members whose place some of them take.
func (b *builder) members(in *Package, fields []*Field) (all, embedded []member) {
	var level []member
	for _, f := range fields {
		level = append(level, member{Field: f, in: in})
	}
	seen := map[*Decl]bool{}
	for len(level) > 0 {
		var next []member
		for _, m := range level {
			switch d := b.embeddedStruct(m); {
			case !m.InJSON() || m.isInline() && m.Name == "TypeMeta":
			case d.Decl == nil:
				if token.IsExported(m.Name) || m.in.lookup(m.expr.element()).body().Decl != nil {
					all = append(all, m)
				}
			case seen[d.Decl]:
				for i := range next {
					next[i].twice = next[i].twice || next[i].origin == d
				}
			default:
				seen[d.Decl] = true
				embedded = append(embedded, m)
				for _, f := range d.body().Fields() {
					next = append(next, member{Field: f, in: d.body().in, origin: d, depth: m.depth + 1})
				}
			}
		}
		level = next
	}
	return all, embedded
}

// dominant returns, of members with one name, the shallowest, or the only one at that depth whose tag names it.
// Where there is no such member, JSON has none of them.
func dominant(rivals []member) (member, bool) {
	depth := rivals[0].depth
	rivals = slices.DeleteFunc(rivals, func(m member) bool { return m.depth > depth })
	if slices.ContainsFunc(rivals, member.hasJSONName) {
		rivals = slices.DeleteFunc(rivals, func(m member) bool { return !m.hasJSONName() })
	}
	return rivals[0], len(rivals) == 1 && !rivals[0].twice
}

// addFields gives t the fields that a struct has in JSON.
func (b *builder) addFields(t *schema.Type, in *Package, fields []*Field) {
	all, embedded := b.members(in, fields)
	byName := make(map[string][]member, len(all))
	for _, m := range all {
		byName[m.name()] = append(byName[m.name()], m)
	}
	for _, first := range all {
		rivals := byName[first.name()]
		if rivals == nil {
			continue
		}
		delete(byName, first.name())
		if m, ok := dominant(rivals); ok {
			f := b.field(t, m)
			if m.origin.Decl != nil {
				f.Origin = b.declareEmbedded(m.origin)
			}
			t.Fields = append(t.Fields, f)
		}
	}
	for _, m := range embedded {
		d := b.embeddedStruct(m)
		t.Go.Tombstones = append(t.Go.Tombstones, d.body().Tombstones...)
		if t.Go.Custom {
			d.applyToStruct(t)
			m.allMarkers().applyAsField(t)
		}
	}
}
