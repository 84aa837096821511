package compare

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

func enumValues(t *schema.Type) []schema.Value {
	values := make([]schema.Value, len(t.Enum))
	for i, v := range t.Enum {
		values[i] = v.Value
	}
	return values
}

func (p *pairing) enum(n *node, old, new *schema.Type) {
	if len(old.Enum)+len(new.Enum) == 0 || p.skipEnums {
		return
	}
	before, after := enumValues(old), enumValues(new)
	d := delta{keyword: "enum"}
	if len(before) > 0 {
		d.old = schema.ListOf(before)
	}
	if len(after) > 0 {
		d.new = schema.ListOf(after)
	}
	marked := old.Keywords.Has(schema.EnumMarker) || new.Keywords.Has(schema.EnumMarker)
	switch {
	case marked && !p.goOnBothSides(n):
	case d.added() && marked:
		p.report(validationDeclared, n, "").about(d)
	case d.added():
		p.report(enumImposed, n, "now one of "+spell(after)).about(d)
	case d.removed():
		p.report(enumLifted, n, "no longer limited to "+spell(before)).about(d)
	default:
		if gains := without(after, before); len(gains) > 0 {
			p.report(enumValueAdded, n, "enum gains "+spell(gains)).about(d)
		}
		if losses := without(before, after); len(losses) > 0 {
			p.report(enumValueRemoved, n, "enum loses "+spell(losses)).about(d)
		}
	}
}

// goOnBothSides reports whether the Go struct of the message around a place was read in both releases.
func (p *pairing) goOnBothSides(n *node) bool {
	for ; n != nil; n = n.parent {
		if n.old != nil && n.new != nil && n.old.Wire != nil && n.new.Wire != nil {
			return n.old.Wire.GoSources && n.new.Wire.GoSources
		}
	}
	return false
}

// numberedValues compares the values of two protobuf enums.
func (p *pairing) numberedValues(n *node) {
	olds, news := valuesAsFields(n.old), valuesAsFields(n.new)
	place := func(old, new *schema.Field) *node { return p.fieldPlace(n, old, new) }
	added := slices.DeleteFunc(slices.Clone(news.Fields), func(f *schema.Field) bool { return olds.Field(f.Name) != nil })
	for _, old := range olds.Fields {
		new := news.Field(old.Name)
		heir := slices.IndexFunc(added, func(f *schema.Field) bool { return f.Number == old.Number })
		switch {
		case new != nil && new.Number != old.Number:
			p.renumbered(place(old, new), olds)
		case new != nil && !sameFacts(old.Type, new.Type):
			p.wording(place(old, new), old.Type, new.Type)
		case new != nil:
		case heir >= 0:
			p.report(enumValueRemoved, place(old, added[heir]), fmt.Sprintf("value %d renamed to %s", old.Number, added[heir].Name)).
				values(old.Name, added[heir].Name).breaks = jsonOnly
			added = slices.Delete(added, heir, heir+1)
		default:
			f := p.report(enumValueRemoved, place(old, nil), "value removed")
			f.old, f.tombstone = schema.Quote(old.Name), tombstoneOf(old, n.new)
			if f.tombstone != nil || slices.ContainsFunc(news.Fields, func(f *schema.Field) bool { return f.Number == old.Number }) {
				f.breaks = jsonOnly
			} else {
				f.help = tombstoneHelp(old, olds, news)
			}
		}
	}
	for _, new := range added {
		if at := place(nil, new); !p.reusesTombstone(at, olds, news, Changed) {
			p.report(enumValueAdded, at, "value added").new = schema.Quote(new.Name)
		}
	}
}

// valuesAsFields lets an enum share the logic for numbers and tombstones with messages.
func valuesAsFields(enum *schema.Type) *schema.Type {
	if len(enum.Enum) == 0 {
		return anything
	}
	t := &schema.Type{Wire: enum.Wire}
	for _, v := range enum.Enum {
		value := &schema.Type{Pos: schema.Position{File: enum.Pos.File, Line: v.Line}}
		value.Keywords.Flag(schema.Deprecated, v.Deprecated)
		t.Fields = append(t.Fields, &schema.Field{Name: v.Value.Text(), ProtoName: v.Value.Text(), Number: v.Number, Type: value})
	}
	return t
}
