package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// convention is one of Kubernetes' API conventions that a declaration alone can break.
type convention struct {
	isBroken    func(*schema.Field) bool
	breach, fix string
}

var conventions = [...]convention{
	{
		func(f *schema.Field) bool { return f.Type.Items != nil && f.Go.ListType == "" },
		"no list type", "Mark the list `+listType=atomic`, `set` or `map`.",
	},
	{
		func(f *schema.Field) bool { return !f.Go.StatesOptional && !f.Go.StatesRequired },
		"neither +optional nor +required", "Mark it `+optional` or `+required`.",
	},
	{
		func(f *schema.Field) bool { return !isCamelCase(f.Name) },
		"not camelCase", "Give its JSON tag a name such as `maxSize`.",
	},
	{
		func(f *schema.Field) bool { return isCamelCase(f.Name) && !strings.EqualFold(f.Name, f.Go.Name) },
		"another name in Go", "Use one name, with a capital only in Go.",
	},
	{
		func(f *schema.Field) bool { return strings.HasPrefix(f.Go.Basic, "float") },
		"a float", "Floats do not round-trip; use an integer or a `resource.Quantity`.",
	},
	{
		func(f *schema.Field) bool { return strings.HasPrefix(f.Go.Basic, "uint") },
		"unsigned", "Use `int32` or `int64`, with a minimum of 0.",
	},
	{
		hidesZero,
		"zero reads as unset", "Make it a pointer.",
	},
	{
		func(f *schema.Field) bool { return f.Type.Description == "" },
		"no description", "Say in its comment what it is for.",
	},
}

func isCamelCase(name string) bool {
	isForeign := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return unicode.IsLower(rune(name[0])) && !strings.ContainsFunc(name, isForeign)
}

// hidesZero reports whether an optional field is a plain bool or number whose zero may be a choice.
// A string is let pass, since real APIs take the empty one for unset throughout.
func hidesZero(f *schema.Field) bool {
	if f.Presence != schema.Optional || f.Go.Pointer || !f.Type.Kinds.Overlaps(schema.Boolean|schema.Number) {
		return false
	}
	if f.Name == "observedGeneration" {
		return false // the conventions themselves declare it so, since generations start at 1
	}
	least := f.Type.Keywords.Get(schema.Minimum).Rat()
	return f.Type.Kinds != schema.Any && (least == nil || least.Sign() <= 0)
}

// breaches is the conventions that a field breaks.
type breaches struct {
	Facts
	broken [len(conventions)]bool
}

func (b breaches) each(part func(convention) string) []string {
	var parts []string
	for i, c := range conventions {
		if b.broken[i] {
			parts = append(parts, part(c))
		}
	}
	return parts
}

var _ = define(Rule[breaches]{
	ID: "convention",
	Doc: "A new field that was read from Go goes against Kubernetes' API conventions. " +
		"It is cheap to mend now, and breaking after the release.",
	Effect: doubtful,
	Topic:  Housekeeping,
	Pin:    func(b breaches) []string { return b.each(func(c convention) string { return c.breach }) },
	Find: on(func(m pair.Fresh) (b breaches, found bool) {
		f := m.NewField
		// Every kind has these in the same form.
		isBoilerplate := f.Name == "metadata" || f.Name == "items" && m.Parent.New.IsListKind()
		if f.Inline || f.Go.Hidden || isBoilerplate || m.Exposure().Unserved {
			return b, false
		}
		for i, c := range conventions {
			b.broken[i] = c.isBroken(f)
		}
		return b, slices.Contains(b.broken[:], true)
	}),
	Say: func(b breaches) Words {
		broken := b.each(func(c convention) string { return c.breach })
		return Words{Detail: "against conventions: " + strings.Join(broken, ", ")}
	},
	Help: func(b breaches) string { return strings.Join(b.each(func(c convention) string { return c.fix }), " ") },
})
