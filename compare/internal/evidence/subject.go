package evidence

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/prove/accept"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// subject is what a finding asks the prover about.
type subject struct {
	prove.Question // without a way

	place    *pair.Place  // whose schemas differ; for a field, its object
	field    pair.Way     // the step from there to the field, if it is one
	was, now *schema.Type // where they say more than the place's own types
	opens    bool         // it lets values in, though its rule does not count that as widening
}

// inquiryInto reports false for a finding that is not about which values are valid.
func inquiryInto(f *rules.Finding) (*inquiry, bool) {
	s := subject{place: f.At()}
	switch m := f.Match.(type) {
	case pair.Keyword:
		s = aboutKeyword(m)
	case pair.Field:
		s = aboutField(m, f.Proving)
	case pair.Enum:
		s.Concern, s.was, s.now = prove.Enum, m.Was, m.Now
	case pair.Null:
		s.Concern = prove.Null
	case pair.CELRule:
		for _, rule := range []*schema.Validation{m.OldRule, m.NewRule} {
			if rule != nil {
				s.Rewritten = append(s.Rewritten, *rule)
			}
		}
		s.Concern = prove.Rules(s.Rewritten)
	case pair.Union, pair.Regrouping:
		s.Concern = prove.Union
	case pair.Part:
		s.Concern = prove.Part(m.Subschema().Keyword)
	case pair.Retype, pair.MapValues:
		s.Concern = prove.Everything
	}
	return &inquiry{Finding: f, subject: s}, (s.Concern != nil || s.Defaulted != "") && !changesSpelling(s.place)
}

func aboutKeyword(k pair.Keyword) subject {
	s := subject{place: k.Place}
	// A keyword for another kind of value does nothing, but its author meant it to, and a REST server may obey.
	if !k.Graph.Directed || k.Now.Kinds.Overlaps(accept.KindOf(k.Name)) {
		s.Concern = prove.Keywords(rules.Spellings(k.Name)...)
	}
	// A float has fewer digits than another number, which no validator checks. That is as plain as another type.
	if k.Graph.Directed && k.Name == schema.Format && (k.OldValue.Text() == "float" || k.NewValue.Text() == "float") {
		s.Concern = nil
	}
	if k.Name == schema.FormatUntyped {
		s.Concern = prove.Keywords(schema.Format)
	}
	if k.Name == schema.Default && prunes(k.Graph) && k.Step.Kind == schema.FieldStep {
		s.place, s.field, s.Defaulted = k.Parent, pair.Way{k.Place}, k.Step.Name
	}
	return s
}

func aboutField(f pair.Field, proving rules.Proving) subject {
	name := f.Field().Name
	s := subject{place: f.Parent, field: pair.Way{f.Place}}
	s.Concern = prove.Field(name)
	switch {
	case f.IsGone() && proving == rules.Decided:
		s.Moved, s.Typical = name, f.Graph.Directed
	case f.IsKept() && f.OldField.Undeclared == f.NewField.Undeclared:
		s.Concern, s.Required = prove.Requirement(name), name
	case f.IsNew():
		s.opens = f.OldParent.Keywords.Has(schema.Closed)
		if f.New.Keywords.Has(schema.Default) && prunes(f.Graph) {
			s.Defaulted = name
		}
	}
	return s
}

// changesSpelling reports whether a place lies in a parameter of another type. Both versions then
// read the same text as different values, which the prover cannot follow.
func changesSpelling(p *pair.Place) bool {
	for ; p != nil && p.Textual; p = p.Parent {
		if p.Old != nil && p.New != nil && p.Graph.OldAPI.Resolve(p.Old).Kinds != p.Graph.NewAPI.Resolve(p.New).Kinds {
			return true
		}
	}
	return false
}
