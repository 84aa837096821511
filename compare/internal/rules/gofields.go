package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// These rules are about edits to a Go declaration that leave its schema as it was.

// goEdit is what such an edit does to the JSON that Go writes, and to code that imports the type.
type goEdit struct {
	Facts
	was, now  schema.Value // what is written for the field when it is not set; empty where it is left out
	losesZero schema.Value // a zero that could be sent, and now reads as unset
	becomes   schema.Value // the default that then takes its place
	refused   bool         // the field's own schema refuses what is now written

	source  string // what importers must follow, as in "now a pointer"
	inAlpha bool
}

func (e goEdit) changesJSON() bool { return e.was != e.now || e.losesZero != "" }

// goEditOf leaves out what the rules about a field's type or presence tell of.
func goEditOf(m pair.GoField) goEdit {
	old, new, g := m.OldField, m.NewField, m.Graph
	was, now := g.OldAPI.Resolve(old.Type), g.NewAPI.Resolve(new.Type)
	isRetyped := was.Kinds != now.Kinds || old.Go.Basic != new.Go.Basic && old.Go.Basic != "" && new.Go.Basic != ""
	if isRetyped || old.Go.Hidden || new.Go.Hidden || old.Inline || new.Inline {
		return goEdit{}
	}
	e := goEdit{source: sourceEdit(old, new), inAlpha: m.Stability == schema.Alpha}
	if old.Go.Pointer == new.Go.Pointer && (old.Presence != new.Presence || old.Type.Ref != new.Type.Ref) {
		return e
	}
	if new.Presence != schema.Required || g.NewAPI.WrittenUnset(new) == "" && old.Presence != schema.Required {
		e.was, e.now = g.OldAPI.WrittenUnset(old), g.NewAPI.WrittenUnset(new)
		e.refused = e.now != "" && e.now != schema.Null && !allowsZero(now)
	}
	matters := old.Go.Pointer || new.Presence == schema.Required || swallowedZero(new) != ""
	if matters && old.Go.SendsZero() && !new.Go.SendsZero() {
		e.losesZero, e.becomes = meaningfulZero(new), swallowedZero(new)
	}
	return e
}

func sourceEdit(old, new *schema.Field) string {
	was, now := old.Go, new.Go
	var edits []string
	if was.Name != now.Name && old.Name == new.Name && old.ProtoName == new.ProtoName {
		edits = append(edits, "Go name "+was.Name+" → "+now.Name)
	}
	if was.Named != now.Named && old.Type.String() == new.Type.String() {
		plainly := old.Type.String()
		edits = append(edits, "Go type "+cmp.Or(was.Named, plainly)+" → "+cmp.Or(now.Named, plainly))
	}
	if !was.Pointer && now.Pointer {
		edits = append(edits, "now a pointer")
	} else if was.Pointer && !now.Pointer {
		edits = append(edits, "no longer a pointer")
	}
	return strings.Join(edits, ", ")
}

// meaningfulZero returns the zero of a bool or number that allows it. Real APIs take the empty string for unset.
func meaningfulZero(f *schema.Field) schema.Value {
	switch {
	case !allowsZero(f.Type):
	case f.Type.Kinds == schema.Boolean:
		return schema.False
	case f.Type.Kinds == schema.Integer || f.Type.Kinds == schema.Number:
		return "0"
	}
	return ""
}

// allowsZero reports whether a type's enum and lower bounds let its zero pass.
func allowsZero(t *schema.Type) bool {
	for _, bound := range []schema.Keyword{schema.Minimum, schema.MinLength, schema.MinProperties} {
		if least := t.Keywords.Get(bound).Rat(); least != nil && least.Sign() > 0 {
			return false
		}
	}
	if least := t.Keywords.Get(schema.ExclusiveMinimum).Rat(); least != nil && least.Sign() >= 0 {
		return false
	}
	return len(t.Enum) == 0 || slices.ContainsFunc(t.EnumValues(), schema.Value.IsGoZero)
}

// swallowedZero returns the default that a Go client gets when it asks for a field's zero, if that is another value.
func swallowedZero(f *schema.Field) schema.Value {
	filledIn := f.Type.Keywords.Get(schema.Default)
	if f.Go.SendsZero() || meaningfulZero(f) == "" || filledIn.IsGoZero() {
		return ""
	}
	return filledIn
}

func (e goEdit) sayJSON() string {
	switch {
	case e.becomes != "":
		return string(e.losesZero) + " is now left out, and becomes the default " + e.becomes.Readable()
	case e.losesZero != "":
		return string(e.losesZero) + " is now left out, as if unset"
	case e.now == "":
		return "when unset, it is no longer written as " + string(e.was)
	case e.refused:
		return "when unset, it is now written as " + string(e.now) + ", which its schema refuses"
	}
	return "when unset, it is now written as " + string(e.now)
}

var _ = define(Rule[goEdit]{
	ID:     "go-encoding-changed",
	Doc:    "By a pointer, `omitempty` or `omitzero`, Go writes other JSON for a field that is unset or zero.",
	Effect: doubtful,
	Topic:  Tooling,
	Find: on(func(m pair.GoField) (goEdit, bool) {
		e := goEditOf(m)
		return e, e.changesJSON()
	}),
	Except: []Exception[goEdit]{
		where("it only leaves out what is unset, and importers still compile or use an alpha API",
			func(e goEdit) bool { return e.now == "" && e.losesZero == "" && (e.source == "" || e.inAlpha) }, harmless).
			because("it only leaves out what is unset"),
	},
	Pin: func(e goEdit) []string { return []string{string(e.now), string(e.losesZero), e.source} },
	Say: func(e goEdit) Words {
		detail := plain.Join("; ", e.source, e.sayJSON())
		return Words{Detail: detail, Note: phrase("Changed how Go writes ", ": "+plain.Markdown(detail))}
	},
})

var _ = define(Rule[goEdit]{
	ID:     "go-source-changed",
	Doc:    "A field or constant has another name or type in Go. The JSON stays, but importers no longer compile.",
	Effect: doubtful,
	Breaks: Code,
	Topic:  Tooling,
	Find: each(
		on(func(m pair.GoField) (goEdit, bool) {
			e := goEditOf(m)
			return goEdit{source: e.source, inAlpha: e.inAlpha}, e.source != "" && !e.changesJSON()
		}),
		on(func(c pair.Constants) (goEdit, bool) {
			lost := lostNames(c)
			return goEdit{source: "Go loses the constant name " + plain.Some(lost, 3), inAlpha: c.Stability == schema.Alpha}, lost != nil
		}),
	),
	Except: []Exception[goEdit]{where("it is alpha", func(e goEdit) bool { return e.inAlpha }, harmless)},
	Pin:    func(e goEdit) []string { return []string{e.source} },
	Say: func(e goEdit) Words {
		return Words{Detail: e.source, Note: phrase("Changed the Go declaration of ", ": "+plain.Markdown(e.source))}
	},
})
