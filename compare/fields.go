package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/schema"
)

// fields pairs the fields of two objects and compares them.
func (p *pairing) fields(n *node) {
	olds, news := n.old.Fields, n.new.Fields
	partners := p.matchFields(n.old, n.new)
	taken := make([]bool, len(news))
	for i, old := range olds {
		if j := partners[i]; j >= 0 {
			taken[j] = true
			p.field(n, old, news[j])
		} else {
			p.fieldGone(p.fieldPlace(n, old, nil))
		}
	}
	for j, new := range news {
		if !taken[j] {
			p.fieldNew(p.fieldPlace(n, nil, new))
		}
	}
}

// matchFields returns the index of each old field among the new ones, or -1.
func (p *pairing) matchFields(old, new *schema.Type) []int {
	identity := func(f *schema.Field) string { return cmp.Or(f.ProtoName, f.Name) }
	partners := make([]int, len(old.Fields))
	var index map[string]int
	for i, f := range old.Fields {
		if i < len(new.Fields) && identity(new.Fields[i]) == identity(f) {
			partners[i] = i
			continue
		}
		if index == nil {
			index = make(map[string]int, len(new.Fields))
			for j, g := range new.Fields {
				index[identity(g)] = j + 1
			}
		}
		partners[i] = index[identity(f)] - 1
	}
	if old.Wire == nil || index == nil {
		return partners
	}
	// A protobuf field may live on under another name: its number, or else its JSON name, proves it.
	for _, proof := range []func(f, g *schema.Field) bool{
		func(f, g *schema.Field) bool {
			return f.Number != 0 && f.Number == g.Number && p.sameOnWire(f.Type, g.Type) && (f.Name == g.Name || tombstoneOf(f, new) == nil)
		},
		func(f, g *schema.Field) bool { return f.Name == g.Name && (f.Number != g.Number || f.Number == 0) },
	} {
		for i, f := range old.Fields {
			for j := 0; partners[i] < 0 && j < len(new.Fields); j++ {
				if proof(f, new.Fields[j]) && !slices.Contains(partners, j) {
					partners[i] = j
				}
			}
		}
	}
	return partners
}

// sameOnWire reports whether two fields could be one: their types are the same, or messages
// whose numbers line up, as when a type is renamed with its field.
func (p *pairing) sameOnWire(old, new *schema.Type) bool {
	if (old.Items == nil) != (new.Items == nil) || old.Scalar != new.Scalar {
		return false
	}
	old, new = old.Element(), new.Element()
	if old.Ref == new.Ref {
		return old.Scalar == new.Scalar
	}
	old, new = p.old.Resolve(old), p.new.Resolve(new)
	return old.Wire != nil && new.Wire != nil && old.Kinds == new.Kinds && !slices.ContainsFunc(old.Fields, func(f *schema.Field) bool {
		heir := fieldNumbered(new, f.Number)
		return heir == nil || heir.Type.Kinds != f.Type.Kinds
	})
}

func fieldNumbered(t *schema.Type, number int32) *schema.Field {
	for _, f := range t.Fields {
		if f.Number == number {
			return f
		}
	}
	return nil
}

// fieldPlace makes the place of a field that either side may lack.
func (p *pairing) fieldPlace(parent *node, old, new *schema.Field) *node {
	named := cmp.Or(old, new)
	if old != nil && new != nil && old.ProtoName == new.ProtoName && old.NameGuessed {
		named = new
	}
	n := p.below(parent, step{kind: fieldStep, name: named.Name}, nil, nil)
	if n.oldField = old; old != nil {
		n.old = old.Type
	}
	if n.newField = new; new != nil {
		n.new = new.Type
	}
	return n
}

func (p *pairing) field(parent *node, old, new *schema.Field) {
	if old.Name == new.Name && old.ProtoName == new.ProtoName && old.Number == new.Number && old.Presence == new.Presence &&
		old.Oneof == new.Oneof && old.WireRequired == new.WireRequired && unchangedScalar(old.Type, new.Type) {
		return
	}
	n := p.fieldPlace(parent, old, new)
	if new.Undeclared && !old.Undeclared {
		p.fieldGone(n)
		return
	}
	p.fieldNames(n)
	if old.Number != new.Number {
		p.renumbered(n, parent.old)
	}
	p.presence(n)
	p.oneof(n)
	if old.Undeclared && !new.Undeclared {
		p.report(fieldAdded, n, new.Type.String()).new = schema.Quote(new.Type.String())
		return
	}
	p.site(n)
}

func (p *pairing) fieldNames(n *node) {
	old, new := n.oldField, n.newField
	guessed := old.NameGuessed || new.NameGuessed
	sameInJSON := old.Name == new.Name
	if guessed {
		// Kubernetes' JSON names never start with a capital, though some protobuf names do.
		sameInJSON = old.ProtoName == new.ProtoName || old.Name[1:] == new.Name[1:] && schema.FoldName(old.Name) == schema.FoldName(new.Name)
	}
	switch {
	case !sameInJSON && (!old.Inline || !new.Inline):
		if !p.reusesTombstone(n, n.parent.old, n.parent.new, Renamed) {
			if f := p.report(fieldRenamed, n, "renamed to "+new.Name).values(old.Name, new.Name); guessed {
				f.detail += " in protobuf; no Go source or OpenAPI shows that its JSON name stayed"
			}
		}
	case old.ProtoName != new.ProtoName:
		p.report(protoNameChanged, n, "protobuf name "+old.ProtoName+" → "+new.ProtoName).values(old.ProtoName, new.ProtoName)
	}
	if old.Inline != new.Inline && p.goOnBothSides(n) {
		p.report(fieldRenamed, n, map[bool]string{true: "now inlined in JSON", false: "no longer inlined in JSON"}[new.Inline]).kind = Changed
	}
}

// renumbered reports a field or enum value whose number changed. Before is its old parent.
func (p *pairing) renumbered(n *node, before *schema.Type) {
	old, new := n.oldField, n.newField
	if p.reusesTombstone(n, before, n.parent.new, Changed) {
		return
	}
	rule, detail := numberChanged, fmt.Sprintf("protobuf number %d → %d", old.Number, new.Number)
	if holder := fieldNumbered(before, new.Number); holder != nil {
		rule, detail = numberReused, detail+", which was "+holder.ProtoName+"'s"
	}
	f := p.report(rule, n, detail)
	f.kind, f.old, f.new = Changed, numberValue(old.Number), numberValue(new.Number)
}

func numberValue(number int32) schema.Value { return schema.Value(strconv.Itoa(int(number))) }

func (p *pairing) presence(n *node) {
	old, new := n.oldField, n.newField
	was, now := old.Presence, new.Presence
	switch {
	case old.WireRequired != new.WireRequired:
		rule, detail := fieldRequired, "now required"
		if old.WireRequired {
			rule, detail = fieldOptional, "no longer required"
		}
		f := p.report(rule, n, detail)
		f.effect, f.breaks = breaks, wireAndJSON
	case was == now:
	case was == schema.Unstated || now == schema.Unstated:
		// Without Go, omitempty is unknown, so a field with no marker may be either.
		switch {
		case n.parent.old.Wire.GoSources != n.parent.new.Wire.GoSources:
		case was == schema.Optional:
			p.report(fieldRequired, n, "lost its +optional marker, so it is required unless its Go tag says omitempty").effect = doubtful
		case was == schema.Unstated:
			p.report(validationDeclared, n, "").keyword = map[bool]schema.Keyword{true: "required", false: "optional"}[now == schema.Required]
		}
	case now == schema.Required:
		p.excuseDefault(p.report(fieldRequired, n, "now required"))
	default:
		p.report(fieldOptional, n, "no longer required")
	}
}

// excuseDefault softens a new requirement that the API server meets itself, by defaulting before it validates.
func (p *pairing) excuseDefault(f *finding) {
	if value := p.new.Resolve(f.at.new).Keywords.Get(schema.Default); value != "" && !f.at.newField.WireRequired && p.new.Family != schema.REST {
		f.effect.Object = Warning
		f.detail += ", with the default " + show(value)
	}
}

func (p *pairing) oneof(n *node) {
	old, new := n.oldField, n.newField
	if old.Oneof == new.Oneof {
		return
	}
	// Only the fields that both sides have can be set together by one and not by the other.
	rivals := func(f *schema.Field, own, other *schema.Type) []int32 {
		var numbers []int32
		for _, g := range own.Fields {
			if g != f && f.Oneof != "" && g.Oneof == f.Oneof && fieldNumbered(other, g.Number) != nil {
				numbers = append(numbers, g.Number)
			}
		}
		slices.Sort(numbers)
		return numbers
	}
	detail := "moved from oneof " + old.Oneof + " to " + new.Oneof
	if old.Oneof == "" {
		detail = "moved into oneof " + new.Oneof
	} else if new.Oneof == "" {
		detail = "moved out of oneof " + old.Oneof
	}
	f := p.report(oneofChanged, n, detail).values(old.Oneof, new.Oneof)
	if slices.Equal(rivals(old, n.parent.old, n.parent.new), rivals(new, n.parent.new, n.parent.old)) {
		f.effect, f.breaks = doubtful, codeOnly
	}
}

func (p *pairing) fieldNew(n *node) {
	new, before, after := n.newField, n.parent.old, n.parent.new
	spelled := new.Type.String()
	if p.reusesTombstone(n, before, after, Added) {
		return
	}
	var f *finding
	switch holder := fieldNumbered(before, new.Number); {
	case holder != nil && new.Number != 0:
		f = p.report(numberReused, n, fmt.Sprintf("%s takes number %d from %s (%s)", spelled, new.Number, holder.ProtoName, holder.Type))
		f.help = fmt.Sprintf("The next free number is %d.", nextFreeNumber(before, after))
	case new.Undeclared:
		p.report(fieldRequired, n, "now required")
		return
	case new.Presence == schema.Required:
		f = p.report(requiredFieldAdded, n, spelled+", required")
		if p.excuseDefault(f); new.WireRequired {
			f.breaks = wireAndJSON
		}
	default:
		f = p.report(fieldAdded, n, spelled)
		p.judgeFreeName(f, before)
	}
	f.new = schema.Quote(spelled)
}

// judgeFreeName raises a new field whose name the old object invited anyone to use.
func (p *pairing) judgeFreeName(f *finding, before *schema.Type) {
	switch now := p.new.Resolve(f.at.new); {
	case now.Kinds == schema.Nothing && !before.Keywords.Has(schema.Closed):
		f.effect, f.detail = narrows, "forbidden"
	case before.Values != nil && !p.isTrial && p.differences(before.Values, f.at.new) > 0:
		f.effect, f.detail = narrows, f.detail+", where any key could hold "+before.Values.String()
	case before.Keywords.Has(schema.PreserveUnknown) && !now.Keywords.Has(schema.PreserveUnknown):
		f.effect, f.detail = doubtful, f.detail+", where any value was kept"
	}
}

func (p *pairing) fieldGone(n *node) {
	old, before, after := n.oldField, n.parent.old, n.parent.new
	if old.Undeclared {
		p.report(fieldOptional, n, "no longer required")
		return
	}
	stone := tombstoneOf(old, after)
	var f *finding
	if stone == nil {
		f = p.report(fieldRemoved, n, "was "+old.Type.String())
		if after.Wire != nil && (after.Wire.GoSources || !after.Wire.Generated) && old.Number != 0 {
			f.detail += "; no tombstone"
			f.help = tombstoneHelp(old, before, after)
		}
	} else {
		f = p.report(fieldTombstoned, n, "was "+old.Type.String())
		f.tombstone = stone
		if old.WireRequired {
			f.detail, f.breaks = f.detail+" and required", wireAndJSON
		} else if alpha, why := p.wasAlpha(old); alpha {
			f.effect, f.detail = doubtful, f.detail+", alpha"
		} else if why != "" {
			f.detail += "; " + why
		}
	}
	f.old = schema.Quote(old.Type.String())
}
