package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// comparable reports a change of type, and whether enough is left in common to compare further.
func (p *pairing) comparable(n *node, old, new *schema.Type) bool {
	if p.new.Family == schema.Protobuf {
		return p.comparableOnWire(n, old, new)
	}
	was, now := impliedKinds(p.old, old, new), impliedKinds(p.new, new, old)
	if was == now || p.crossDialect && n.owner != "" && was.Overlaps(now) {
		return true
	}
	if n.textual && n.parent.step.kind == memberStep && now == schema.Array && !was.Overlaps(schema.Array|schema.Object) {
		// "a=1" is also a list of one.
		p.retyped(cardinalityChanged, n).effect = widens
		single := *old
		single.Description = ""
		p.site(p.below(n, step{kind: itemStep}, &single, cmp.Or(new.Items, anything)))
		if least := new.Keywords.Get(schema.MinItems); least != "" && least != "1" {
			p.report(constraintAdded, n, "minItems "+string(least)+" added")
		}
		return false
	}
	rule := typeChanged
	if was == schema.Array != (now == schema.Array) && !was.Overlaps(now) {
		rule = cardinalityChanged
	}
	f := p.retyped(rule, n)
	if n.textual {
		was, now = asText(was), asText(now)
	}
	switch {
	case now.Covers(was) && was.Covers(now):
		f.effect = harmless
	case now.Covers(was):
		f.effect.Request = Warning
	case was.Covers(now):
		f.effect.Response = Warning
	}
	if old.Kinds == schema.Any || new.Kinds == schema.Any {
		// Stating a type, or no longer stating one, leaves every other value as it was.
		if new.Kinds == schema.Any && !hasBody(new) {
			f.effect = widens
		}
		return hasBody(old) == hasBody(new)
	}
	return was.Overlaps(now)
}

// isOpaque reports whether a field moved from or to one of Kubernetes' named scalars, such as
// Time or Quantity. Each has a marshaller of its own, so equal shapes prove nothing.
func (p *pairing) isOpaque(n *node, old, new *schema.Type) bool {
	return p.new.Family.Generated() && n.old.Ref != n.new.Ref && old.Kinds == new.Kinds && !old.Kinds.Overlaps(schema.Object|schema.Array)
}

// impliedKinds takes a schema with properties and no type for an object, where the other side says so.
func impliedKinds(api *schema.API, t, other *schema.Type) schema.Kinds {
	switch {
	case t.Kinds != schema.Any:
		return t.Kinds
	case other.Kinds == schema.Object && (len(t.Fields) > 0 || t.Values != nil),
		other.Kinds == schema.Array && t.Items != nil,
		len(t.Variants) > 0 && len(other.Variants) > 0:
		return other.Kinds
	}
	var kinds schema.Kinds
	for _, v := range t.Variants {
		leaf := *api.Resolve(v)
		leaf.Variants = nil
		kinds |= impliedKinds(api, &leaf, other).Allowed()
	}
	return kinds
}

// asText widens a string to every scalar, since in a URL or header they are all text.
func asText(kinds schema.Kinds) schema.Kinds {
	if kinds&schema.String != 0 {
		return kinds | schema.Number | schema.Boolean
	}
	return kinds
}

func (p *pairing) retyped(rule *Rule, n *node) *finding {
	before, after := n.old.String(), n.new.String()
	if before == after {
		before, after = cmp.Or(n.old.Ref, before), cmp.Or(n.new.Ref, after)
	}
	return p.report(rule, n, before+" → "+after).values(before, after)
}

// Scalars in one group decode as each other.
var (
	wireGroups = [][]string{{"int32", "uint32", "int64", "uint64", "bool", "enum"}, {"sint32", "sint64"}, {"fixed32", "sfixed32"}, {"fixed64", "sfixed64"}}
	jsonGroups = [][]string{{"int32", "uint32", "sint32", "fixed32", "sfixed32"}, {"int64", "uint64", "sint64", "fixed64", "sfixed64"}, {"float", "double"}}
)

func (p *pairing) comparableOnWire(n *node, old, new *schema.Type) bool {
	if (old.Items == nil) != (new.Items == nil) || (old.Values == nil) != (new.Values == nil) {
		p.retyped(cardinalityChanged, n)
		return false
	}
	if old.Scalar == new.Scalar && old.Kinds == new.Kinds && old.Ref == new.Ref {
		return true
	}
	f := p.retyped(typeChanged, n)
	was, now := wireName(old), wireName(new)
	together := func(group []string) bool { return slices.Contains(group, was) && slices.Contains(group, now) }
	if !slices.ContainsFunc(wireGroups, together) && (was != "string" || now != "bytes") {
		f.breaks = append(f.breaks, Wire)
	}
	if !slices.ContainsFunc(jsonGroups, together) {
		f.breaks = append(f.breaks, JSON)
	}
	if f.breaks == nil {
		f.effect, f.breaks = harmless, codeOnly
		f.detail += ", which agree on the values that both can hold"
		return true
	}
	if old.Ref != "" && new.Ref != "" && !strings.HasPrefix(new.Ref, "google.protobuf.") {
		f.detail += ", whose definitions are not at hand"
	}
	return false
}

func wireName(t *schema.Type) string {
	if len(t.Enum) > 0 && t.Wire != nil {
		return "enum"
	}
	return t.Scalar
}

func (p *pairing) nullability(n *node, old, new *schema.Type) {
	// A schema that states nothing allows null without saying so.
	open := func(t *schema.Type) bool { return t.Kinds == schema.Any && !hasBody(t) }
	switch {
	case old.Nullable == new.Nullable || old.Kinds != new.Kinds && (open(old) || open(new)):
	case new.Nullable:
		p.report(nullAllowed, n, "may now be null")
	default:
		p.report(nullForbidden, n, "may no longer be null")
	}
}

// widths orders the formats of numbers. The widest says no more than the type does.
var widths = map[string]int{"": 2, "int32": 1, "int64": 2, "float": 1, "double": 2}

func (p *pairing) format(n *node, old, new *schema.Type) {
	d := delta{keyword: schema.Format, old: old.Keywords.Get(schema.Format), new: new.Keywords.Get(schema.Format)}
	if d.old == d.new || old.Kinds != new.Kinds && (d.removed() || new.Kinds&schema.Number != 0) {
		return
	}
	was, now := widths[d.old.Text()], widths[d.new.Text()]
	switch {
	case was == now && was != 0:
	case d.old == `"byte"` || d.new == `"byte"`: // base64 is another way to write the value, not a limit on it
		p.report(typeChanged, n, d.String()).about(d)
	case was == 0 || now == 0 || !d.rewritten():
		p.report(formatChanged, n, d.String()).about(d).effect = d.direction()
	default:
		f := p.report(typeChanged, n, d.old.Text()+" → "+d.new.Text()).about(d)
		if now > was {
			f.effect.Request = Warning
		} else {
			f.effect.Response = Warning
		}
	}
}
