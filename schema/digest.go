package schema

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
)

// Digest returns a text that is the same for types that are Equal, and as good as never for others.
// Settings files keep what is made of it, so it must not change from one release to the next.
func Digest(types ...*Type) string { return digester{}.list(types) }

// digester remembers each type's digest, because types that were merged from allOf can share parts or hold cycles.
type digester map[*Type]string

func (d digester) list(types []*Type) string {
	return digestOfSet(sets.Map(types, d.of))
}

func (d digester) of(t *Type) string {
	if known, ok := d[t]; ok || t == nil {
		return known
	}
	d[t] = "cycle"
	var lines []string
	add := func(words ...any) { lines = append(lines, fmt.Sprintln(words...)) }
	add("type", t.Ref, t.Scalar, t.Kinds, t.Nullable)
	add("items", d.of(t.Items))
	add("values", d.of(t.Values))
	add("variants", d.list(t.Variants))
	for _, setting := range t.Keywords {
		add("keyword", setting.Keyword, setting.Value)
	}
	for _, value := range t.Enum {
		add("enum", value.Value, value.Number)
	}
	for _, rule := range t.Rules {
		add("rule", rule.Rule, rule.OptionalOldSelf)
	}
	for _, f := range t.Fields {
		add("field", f.Name, f.Number, f.Presence == Required, f.Oneof, d.of(f.Type))
	}
	for _, part := range slices.Concat(t.Parts, t.Cases) {
		add("part", part.Keyword, part.Name, d.of(part.Type))
	}
	d[t] = digestOfSet(lines)
	return d[t]
}

func digestOfSet(lines []string) string {
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", lines)))
}
