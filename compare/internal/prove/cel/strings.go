package cel

import (
	"github.com/google/cel-go/common/operators"
	kubernetes "k8s.io/apiserver/pkg/cel"

	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/schema"
)

// matches is for patterns that are known to compile.
func (t *Translator) matches(s operand, pattern string) sat.Formula {
	language, _ := t.Library.Language(pattern)
	return t.Matches(s.Term, language)
}

// sortsBefore holds if a < b, of two strings.
func (t *Translator) sortsBefore(a, b operand) sat.Formula {
	same := t.SameText(a.Term, b.Term)
	switch {
	case same == sat.True:
		return sat.False
	case b.Fixed != "":
		return t.matches(a, regular.Before(b.Fixed.Text()))
	case a.Fixed != "" || b.ID < a.ID:
		return t.And(t.sortsBefore(b, a).Not(), same.Not())
	}
	return t.And(t.Gives(t.call(signature{name: operators.Less, arity: 2}, []operand{a, b}), true), same.Not())
}

// isURL is true wherever url succeeds. It also passes over a fault in a fragment, or in a host without a scheme.
func (t *Translator) isURL(s operand) sat.Formula {
	parses := t.Succeeds(t.call(signature{name: "url", arity: 1}, []operand{s}))
	passes := t.Gives(t.call(signature{name: "isURL", arity: 1}, []operand{s}), true)
	return t.Or(parses, t.And(passes, t.matches(s, `#|^//`)))
}

const (
	dnsLabel     = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	dnsSubdomain = dnsLabel + `(\.` + dnsLabel + `)*`
)

// namePatterns has the formats of Kubernetes' library that are a pattern and a length.
var namePatterns = map[string]struct {
	pattern string
	longest int
}{
	"DNS1123Label":     {dnsLabel, 63},
	"DNS1123Subdomain": {dnsSubdomain, 253},
	"DNS1035Label":     {`[a-z]([-a-z0-9]*[a-z0-9])?`, 63},
	"LabelValue":       {`(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?`, 63},
}

// schemaFormats has those that a schema's format keyword checks in the same way.
var schemaFormats = map[string]string{"URI": "uri", "uuid": "uuid", "byte": "byte", "date": "date", "datetime": "date-time"}

// validate returns what a named format has against a string, which is an empty optional if that is nothing.
func (t *Translator) validate(named, s operand) (outcome, bool) {
	known, isFormat := named.known.(kubernetes.Format)
	if !isFormat {
		return nil, false
	}
	var valid sat.Formula
	if name, ok := namePatterns[known.Name]; ok {
		valid = t.And(t.matches(s, "^"+name.pattern+"$"), t.AtMost(t.length(s), linear.Int(name.longest)))
	} else if text := format.Of(schemaFormats[known.Name], t.Schemas.Traits()); text.Exact {
		valid = t.matches(s, text.Pattern)
	} else if text.Check != nil {
		t.Suggest(schema.Quote(text.Sample))
		valid = t.And(t.Problem.Passes(s.Term, "format "+schemaFormats[known.Name], text.Check), t.matches(s, text.Pattern))
	} else {
		valid = t.Problem.Passes(s.Term, "format "+known.Name, func(s string) bool { return len(known.ValidateFunc(s)) == 0 })
	}
	if known.Name == "QualifiedName" {
		valid = t.And(valid, t.AtMost(t.length(s), linear.Int(253+len("/")+63)))
	}
	complaints := t.operand(t.Result(symbolic.Call{Key: "complaints of " + known.Name + " " + s.Identity()}), opaque)
	return t.OnlyIf(t.is(s, schema.String), t.optional(outcome{{When: valid.Not(), Then: complaints}}, sat.True)), true
}
