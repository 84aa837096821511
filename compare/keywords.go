package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// delta is a difference in one keyword.
type delta struct {
	keyword  schema.Keyword
	old, new schema.Value
	was, now *schema.Type // all that each side says
	at       *node
	plain    bool // protobuf that is not generated from Go
}

// keywords reports each keyword in which two types differ.
func (p *pairing) keywords(at *node, was, now *schema.Type) {
	if slices.Equal(was.Keywords, now.Keywords) {
		return
	}
	for _, s := range now.Keywords.Over(was.Keywords) {
		d := delta{s.Keyword, was.Keywords.Get(s.Keyword), now.Keywords.Get(s.Keyword), was, now, at, isPlainProto(at.enclosing())}
		if d.old != d.new && !p.isGeneratorDifference(d) {
			p.keyword(d, s.Marker)
		}
	}
}

func (p *pairing) keyword(d delta, marker bool) {
	rules, claimed := keywordRules[d.keyword]
	switch {
	case d.keyword == schema.Deprecated || d.keyword == schema.EnumMarker || d.keyword == schema.Format:
		// Each is judged with more in view than the keyword.
	case d.keyword == schema.Exclusive && (len(d.was.Variants) == 0 || len(d.now.Variants) == 0):
		// The alternatives as a whole came or went, which is reported as that.
	case marker && d.added():
		p.report(validationDeclared, d.at, "").about(d)
	case d.keyword == schema.PresenceMarker && d.new == `"required"`:
		p.report(fieldRequired, d.at, "now required (+k8s:required)")
	case claimed:
		for _, rule := range rules {
			if rule.when == nil || rule.when(d) {
				say := rule.say
				if say == nil {
					say = delta.String
				}
				p.report(rule, d.at, say(d)).about(d).adjust(d)
			}
		}
	case strings.HasPrefix(string(d.keyword), string(schema.OptionPrefix)):
		if f := p.report(optionChanged, d.at, d.String()).about(d); d.now.Role == schema.Settings && !d.rewritten() {
			f.effect = harmless
		} else if strings.Contains(string(d.keyword), "google.api.http") && d.lost() {
			f.effect, f.breaks = breaks, jsonOnly
		}
	case strings.HasPrefix(string(d.keyword), "x-") && !strings.HasPrefix(string(d.keyword), "x-kubernetes-"):
		p.report(extensionChanged, d.at, d.String()).about(d)
	default:
		p.report(keywordChanged, d.at, d.String()).about(d)
	}
}

// isGeneratorDifference reports whether only one side's files could have stated the keyword.
func (p *pairing) isGeneratorDifference(d delta) bool {
	return p.crossDialect && d.keyword == schema.Default
}

// adjust applies the exceptions that the rules' Doc names.
func (f *finding) adjust(d delta) {
	switch d.keyword {
	case schema.ExtensibleEnum, schema.ExplicitPresence:
		if !d.lost() {
			f.effect = harmless
		}
	case schema.Delimited:
		f.effect = breaks
	case schema.BestEffortJSON:
		f.breaks = jsonOnly
	case schema.StatusSubresource:
		if d.added() {
			f.effect = doubtful
		}
	case schema.Conversion:
		if d.removed() {
			f.effect = breaks
		}
	case schema.Hosts, schema.Servers:
		if d.keyword == schema.Hosts || !d.rewritten() {
			f.effect = doubtful
		}
	case schema.ContentEncoding, schema.ContentMediaType:
		f.effect = d.direction()
	case schema.ReadOnly, schema.WriteOnly:
		f.access = &d // it depends on the fields that use the place, which are not all known yet
	}
}

func accessEffect(d delta) Effect {
	effect := harmless
	// A named type says it for the fields that use it.
	was, now := d.at.oldField, d.at.newField
	for _, user := range d.at.users {
		if user.newField != nil && user.newField.Presence == schema.Required {
			was, now = user.oldField, user.newField
		}
	}
	switch {
	case d.keyword == schema.ReadOnly && d.added():
		effect.Object, effect.Request = Warning, Warning
	case d.keyword == schema.ReadOnly && now != nil && now.Presence == schema.Required:
		effect.Object, effect.Request = Warning, Breaking
	case d.keyword == schema.WriteOnly && d.added():
		if effect.Object, effect.Response = Warning, Warning; was != nil && was.Presence == schema.Required {
			effect.Response = Breaking
		}
	}
	return effect
}

func (d delta) added() bool     { return d.old == "" }
func (d delta) removed() bool   { return d.new == "" }
func (d delta) rewritten() bool { return d.old != "" && d.new != "" }

// gained and lost take a value as a set: one that is rewritten has done both.
func (d delta) gained() bool { return len(without(d.new.Items(), d.old.Items())) > 0 }
func (d delta) lost() bool   { return len(without(d.old.Items(), d.new.Items())) > 0 }

func (d delta) same(other schema.Keyword) bool {
	return d.was.Keywords.Get(other) == d.now.Keywords.Get(other)
}

func (d delta) direction() Effect {
	switch {
	case d.added():
		return narrows
	case d.removed():
		return widens
	}
	return breaks
}

// divides reports whether every multiple of b is one of a.
func (d delta) divides(a, b schema.Value) bool {
	x, y := a.Rat(), b.Rat()
	return x != nil && y != nil && x.Sign() != 0 && y.Quo(y, x).IsInt()
}

// hasImpliedDefault reports whether the field had a default without stating one, as protobuf's zero.
func (d delta) hasImpliedDefault() bool { return d.plain }

// respellsDefault reports whether a default only passed between a literal and a constant that cannot be looked up.
func (d delta) respellsDefault() bool { return !d.same(schema.Default) && !d.same(schema.DefaultName) }

func (d delta) String() string {
	name := strings.TrimPrefix(string(d.keyword), "k8s:")
	switch {
	case d.keyword == schema.DefaultName:
		name = string(schema.Default)
	case name != string(d.keyword):
		name = "+" + string(d.keyword)
	}
	isSet := func(v schema.Value) bool { return v == "" || v.Kinds() == schema.Array }
	switch {
	case d.keyword != schema.Default && isSet(d.old) && isSet(d.new) && (d.gained() || d.lost()):
		return name + sayGainsAndLosses(without(d.new.Items(), d.old.Items()), without(d.old.Items(), d.new.Items()))
	case d.keyword != schema.Default && d.old+d.new == schema.True:
		return name + map[bool]string{true: " added", false: " removed"}[d.added()]
	case d.added():
		return fmt.Sprintf("%s %s added", name, show(d.new))
	case d.removed():
		return fmt.Sprintf("%s %s removed", name, show(d.old))
	}
	return fmt.Sprintf("%s %s → %s", name, show(d.old), show(d.new))
}

func sayGainsAndLosses(gains, losses []schema.Value) string {
	var parts []string
	if len(gains) > 0 {
		parts = append(parts, " gains "+spell(gains))
	}
	if len(losses) > 0 {
		parts = append(parts, " loses "+spell(losses))
	}
	return strings.Join(parts, ";")
}

// show spells a value for a message: a string as it is, since patterns are hard to read once escaped.
func show(v schema.Value) string {
	if v.Kinds() == schema.String {
		return `"` + v.Text() + `"`
	}
	return string(v)
}

// spell lists values for a message. The JSON report has them all.
func spell(values []schema.Value) string {
	const most = 8
	texts := make([]string, 0, most)
	for _, v := range values[:min(len(values), most)] {
		if text := v.Text(); text != "" {
			texts = append(texts, text)
		} else {
			texts = append(texts, `""`)
		}
	}
	if len(values) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(values)-most)
	}
	return strings.Join(texts, ", ")
}

// without returns the items of a that b lacks, each once.
func without[T comparable](a, b []T) []T {
	seen := make(map[T]bool, len(b))
	for _, item := range b {
		seen[item] = true
	}
	var rest []T
	for _, item := range a {
		if !seen[item] {
			seen[item] = true
			rest = append(rest, item)
		}
	}
	return rest
}
