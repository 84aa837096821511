package inventory

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Field is one line of a list of new API: a field, or the new kind, type or operation itself.
type Field struct {
	Path        string       `json:"path"` // below the change's type, spelled as its field is
	Type        string       `json:"type,omitzero"`
	Number      int32        `json:"number,omitzero"` // in protobuf
	Required    bool         `json:"required,omitzero"`
	Default     schema.Value `json:"default,omitzero"`
	Limits      Limits       `json:"limits,omitempty"`
	ListType    string       `json:"listType,omitzero"` // in Kubernetes: atomic, set or map
	ListMapKeys []string     `json:"listMapKeys,omitempty"`
	Gates       []string     `json:"featureGates,omitempty"`
	Summary     string       `json:"summary,omitzero"` // the first sentence of its description
	SameAs      string       `json:"sameAs,omitzero"`  // where the fields that it holds are listed
}

// Limits is what restricts a value, by keyword. Those of a list's items start with "items.", and
// those of a map's values with "values.".
type Limits map[string]schema.Value

// notLimits are the keywords that a Field has a place for, or that say nothing of the allowed values.
var notLimits = []schema.Keyword{
	schema.Default, schema.DefaultName, schema.ListType, schema.ListMapKeys, schema.FeatureGate,
	schema.EnumMarker, schema.PresenceMarker, schema.PatchStrategy, schema.PatchMergeKey,
	schema.NullListed, schema.NullUnenforced, schema.FormatUntyped, schema.Exclusive,
	schema.ExplicitPresence, schema.Delimited, schema.UncheckedUTF8, schema.BestEffortJSON, schema.ClosedEnum,
}

// describe returns what the use of a type says, with its definition.
func describe(api *schema.API, use *schema.Type) Field {
	t := api.Resolve(use)
	f := Field{
		Type:    use.String(),
		Default: cmp.Or(t.Keywords.Get(schema.Default), t.Keywords.Get(schema.DefaultName)),
		Summary: schema.OpeningSentence(cmp.Or(use.Description, t.Description)),
		Limits:  Limits{},
	}
	f.Limits.add("", t)
	if t.Items != nil {
		f.Limits.add("items.", api.Resolve(t.Items))
	}
	if t.Values != nil {
		f.Limits.add("values.", api.Resolve(t.Values))
	}
	if api.Gated {
		f.Gates = use.Gates()
	}
	f.ListType = t.Keywords.Get(schema.ListType).Text()
	f.ListMapKeys = sets.Map(t.Keywords.Get(schema.ListMapKeys).Items(), schema.Value.Text)
	return f
}

func (l Limits) add(prefix string, t *schema.Type) {
	for _, s := range t.Keywords {
		isExtension := s.Keyword.IsExtension() && s.Keyword != schema.ExtensibleEnum
		isInTypeName := s.Keyword == schema.Format && s.Value.Text() == t.String()
		if !isExtension && !isInTypeName && !slices.Contains(notLimits, s.Keyword) {
			l[prefix+string(s.Keyword)] = s.Value
		}
	}
	if len(t.Enum) > 0 {
		l[prefix+"enum"] = schema.ListOf(t.EnumValues())
	}
	if t.Nullable {
		l[prefix+"nullable"] = schema.True
	}
	if rules := sets.Map(t.Rules, schema.Validation.String); rules != nil {
		l[prefix+"rules"] = schema.ListOf(sets.Map(rules, schema.Quote))
	}
}

// complete adds what only another surface says of the field.
func (f *Field) complete(other Field) {
	f.Required = f.Required || other.Required
	f.Default = cmp.Or(f.Default, other.Default)
	f.Summary = cmp.Or(f.Summary, other.Summary)
	if f.Gates == nil {
		f.Gates = other.Gates
	}
	if f.ListType == "" {
		f.ListType, f.ListMapKeys = other.ListType, other.ListMapKeys
	}
	for keyword, value := range other.Limits {
		f.Limits[keyword] = cmp.Or(f.Limits[keyword], value)
	}
}
