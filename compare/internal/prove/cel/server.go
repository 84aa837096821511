package cel

import (
	"slices"
	"strings"

	kubernetes "k8s.io/apiserver/pkg/cel"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// This file has where a server's CEL is not what a schema suggests: valid strings that it cannot read,
// and values that Kubernetes 1.34 treats otherwise than the linked code. No proof may rest on the latter.

// isUnreadable holds of valid bytes that are an error to a rule.
func (t *Translator) isUnreadable(v view.Value) sat.Formula {
	if !isBytes(v.Type()) {
		return sat.False
	}
	return t.Succeeds(t.typed(v)).Not()
}

// isDecoded need not hold of known bytes with a + or a /, since Kubernetes 1.34 decodes them as for a URL.
// Of an unknown string, nothing is assumed anyway.
func (t *Translator) isDecoded(v view.Value) sat.Formula {
	if !isBytes(v.Type()) || !strings.ContainsAny(v.Fixed.Text(), "+/") {
		return sat.True
	}
	return t.isLinked()
}

// isLinked holds if the server runs the linked code, as it does for an example.
func (t *Translator) isLinked() sat.Formula {
	return t.once(comparison{name: "linked"}, func() sat.Formula { return t.guessed(sat.True) })
}

// bare returns a stored value without its schema, of which nothing is known.
func (t *Translator) bare(previous []view.Case) (values outcome) {
	for _, c := range previous {
		unknown := t.operand(t.Result(symbolic.Call{Key: "bare " + c.Name()}), opaque)
		values = append(values, choice{When: t.And(c.When, c.MayBe(symbolic.Null).Not()), Then: unknown})
	}
	return values
}

// holdsUnreadable holds of a value with such bytes in it.
func (t *Translator) holdsUnreadable(v view.Value) sat.Formula {
	if !t.library.contentsOf(v.Type()).bytes {
		return sat.False
	}
	if isBytes(v.Type()) {
		return t.isUnreadable(v)
	}
	return t.once(comparison{v, v, "unreadable"}, func() sat.Formula {
		return t.Lazy(func() sat.Formula {
			holds := func(e view.Entry) sat.Formula { return t.holdsUnreadable(e.Value) }
			return t.Or(
				t.And(v.MayBe(schema.Object), v.Entries().AtLeast(1, holds)),
				t.And(v.MayBe(schema.Array), v.Items().AtLeast(1, holds)))
		})
	})
}

func isBytes(t *schema.Type) bool {
	return t.Keywords.Get(schema.Format) == `"byte"` && t.TypeByFormat() != ""
}

// isTypedSet reports whether a list is a set whose items are not their JSON to a rule. Kubernetes 1.34 looks
// for the one among the other, so that such a set differs from itself.
func isTypedSet(t *schema.Type) bool {
	return t.Keywords.Get(schema.ListType) == `"set"` && t.Items != nil && isTyped(t.Items)
}

func isTyped(t *schema.Type) bool { return t.TypeByFormat() != "" || t.Kinds == schema.Number }

// onAnyServer takes whether two values are equal as data. It returns whether == says so, and whether that fails.
func (t *Translator) onAnyServer(a, b operand, equal sat.Formula) (says, fails sat.Formula) {
	if a.sort == some && b.sort == some {
		a, b = *a.content, *b.content
	}
	if a.sort != plain || b.sort != plain || a.isText || b.isText || a.list != nil || b.list != nil || !t.Schemas.Prunes() {
		return equal, sat.False
	}
	says = equal
	if t.library.contentsOf(a.Type()).typedSet {
		says = t.once(comparison{a.Value, b.Value, "equal"}, func() sat.Formula { return t.guessed(equal) })
	}
	unreadable := t.Or(t.holdsUnreadable(a.Value), t.holdsUnreadable(b.Value))
	if unreadable == sat.False {
		return says, sat.False
	}
	differsFirst := t.once(comparison{a.Value, b.Value, "differs first"}, func() sat.Formula { return t.Defined() })
	return says, t.And(unreadable, t.Or(equal, differsFirst.Not()))
}

// comparison names something that is asked of two values.
type comparison struct {
	a, b view.Value
	name string
}

func (t *Translator) once(c comparison, build func() sat.Formula) sat.Formula {
	if _, known := t.compared[c]; !known {
		t.compared[c] = build()
	}
	return t.compared[c]
}

// guessed returns an atom that may be anything in a proof, and is what a formula is in an example.
func (t *Translator) guessed(f sat.Formula) sat.Formula {
	return t.Defined(symbolic.Definition{Stage: symbolic.Guessing, Follows: f.Is})
}

// readsBareJSON reports whether a rule would notice that Kubernetes 1.34 hands it an optional oldSelf without its
// schema. In a list or object, a duration is then a string, a null is set, a set has an order and no name is escaped.
func readsBareJSON(rule schema.Validation, self *schema.Type) bool {
	if !rule.OptionalOldSelf || !self.HasBody() {
		return false
	}
	return slices.ContainsFunc(partsOf(self, nil), func(part typeAt) bool {
		switch {
		case len(part.path) > 0 && (part.Nullable || isEscaped(part.path[len(part.path)-1].Name)):
			return celtree.StoredAccessOf(rule.Rule, part.path) >= celtree.ByPresence
		case isTyped(part.Type) || slices.ContainsFunc([]schema.Keyword{schema.ListType, schema.PreserveUnknown, schema.Embedded}, part.Keywords.Has):
			return celtree.StoredAccessOf(rule.Rule, part.path) >= celtree.ByItself
		}
		return false
	})
}

func isEscaped(name string) bool {
	escaped, _ := kubernetes.Escape(name)
	return strings.Contains(escaped, "__")
}

type typeAt struct {
	*schema.Type
	path schema.Path
}

// partsOf returns a CRD's type and all those below it.
func partsOf(t *schema.Type, path schema.Path) []typeAt {
	if t == nil {
		return nil
	}
	then := func(step schema.Step) schema.Path { return append(slices.Clip(path), step) }
	parts := slices.Concat([]typeAt{{t, path}}, partsOf(t.Items, then(schema.ToItems)), partsOf(t.Values, then(schema.ToValues)))
	for _, f := range t.Fields {
		parts = append(parts, partsOf(f.Type, then(schema.ToField(f.Name)))...)
	}
	return parts
}

// contents is what a type has at any depth.
type contents struct{ bytes, typedSet bool }

func (l *Library) contentsOf(t *schema.Type) contents {
	if t == nil {
		return contents{}
	}
	found, _ := l.contents.Do(t, func() (contents, error) {
		all := contents{isBytes(t), isTypedSet(t)}
		below := []*schema.Type{t.Items, t.Values}
		for _, f := range t.Fields {
			below = append(below, f.Type)
		}
		for _, part := range below {
			more := l.contentsOf(part)
			all = contents{all.bytes || more.bytes, all.typedSet || more.typedSet}
		}
		return all, nil
	})
	return found
}
