package pair

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// enumValues matches the values of two protobuf enums: by name, or else by number.
func (w *walker) enumValues(p *Place) {
	if len(p.Old.Enum)+len(p.New.Enum) == 0 {
		return
	}
	olds, news := valuesAsFields(p.Old), valuesAsFields(p.New)
	note := func(old, new *schema.Field) {
		w.note(EnumValue{Field{w.field(p, old, new).Place, olds, news}})
	}
	isKnown := func(f *schema.Field) bool { return w.Named(olds, f.Name) != nil }
	added := slices.DeleteFunc(slices.Clone(news.Fields), isKnown)
	heirs := sets.ByKey(added, func(f *schema.Field) int32 { return f.Number })
	inherits := map[*schema.Field]bool{}
	for _, old := range olds.Fields {
		switch new, waiting := w.Named(news, old.Name), heirs[old.Number]; {
		case new == nil && len(waiting) > 0:
			note(old, waiting[0])
			inherits[waiting[0]] = true
			heirs[old.Number] = waiting[1:]
		case new == nil || new.Number != old.Number:
			note(old, new)
		case !sameFacts(old.Type, new.Type):
			w.wording(w.field(p, old, new).Place)
		}
	}
	for _, new := range added {
		if !inherits[new] {
			note(nil, new)
		}
	}
	w.aliases(p, olds, news)
}

// valuesAsFields returns an enum as a message whose fields are its values.
func valuesAsFields(enum *schema.Type) *schema.Type {
	t := &schema.Type{Wire: enum.Wire}
	for _, v := range enum.Enum {
		value := &schema.Type{Pos: schema.Position{File: enum.Pos.File, Line: v.Line}}
		value.Keywords.Flag(schema.Deprecated, v.Deprecated)
		name := v.Value.Text()
		t.Fields = append(t.Fields, &schema.Field{Name: name, ProtoName: name, Number: v.Number, Type: value})
	}
	return t
}

// tombstones notes the tombstones that the new side of a message or enum does not repeat.
func (w *walker) tombstones(p *Place) {
	before, after := p.Old, p.New
	if len(before.Tombstones()) == 0 || before.Name != after.Name {
		return
	}
	if len(after.Enum) > 0 {
		after = valuesAsFields(after)
	}
	for _, stone := range lostTombstones(before, after) {
		at := w.below(p, schema.ToField(stone.Name), &schema.Type{Pos: stone.Pos}, nil)
		w.note(Tombstone{at, stone, before, after})
	}
}

func lostTombstones(before, after *schema.Type) []schema.Tombstone {
	return slices.DeleteFunc(before.StandingTombstones(), func(stone schema.Tombstone) bool {
		return slices.ContainsFunc(after.Tombstones(), func(other schema.Tombstone) bool {
			return other.Name == stone.Name && other.First == stone.First && other.Last == stone.Last
		})
	})
}
