package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
)

// This file spells what a Go type and its CRD have in common in one way, so that a stale CRD shows.

// CELKeyword stands for a type's Rules, where a keyword is needed for them.
const CELKeyword Keyword = "x-kubernetes-validations"

var generatedKeywords = []Keyword{
	Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf, MinLength, MaxLength, Pattern, Format,
	MinItems, MaxItems, UniqueItems, MinProperties, MaxProperties, Default,
	ListType, ListMapKeys, MapType, PreserveUnknown, Embedded,

	Scope, Plural, Singular, ShortNames, Categories, Storage, Deprecated,
	StatusSubresource, ScaleSubresource, SelectableFields, PrinterColumns,
}

// generatedFormats has the formats of Go's numbers that controller-gen spells otherwise, or leaves out.
var generatedFormats = map[string]Value{
	"uint32": `"int32"`, "uint64": `"int64"`, "int8": "", "int16": "", "uint8": "", "uint16": "", "float": "", "double": "",
}

// AsGenerated returns what a type of Go or of a CRD says of a value itself, as far as controller-gen
// carries that from one to the other.
func (a *API) AsGenerated(t *Type) Keywords {
	own := t
	t = a.Resolve(t)
	ks := slices.DeleteFunc(slices.Clone(t.Keywords), func(s Setting) bool {
		return s.Marker || !slices.Contains(generatedKeywords, s.Keyword) || s.Keyword == MapType && s.Value == `"granular"`
	})
	if t.Go != nil && t.Kinds == String { // a Duration's pattern is in its decoder, and in no CRD
		ks.Set(Pattern, own.Keywords.Get(Pattern))
	}
	if format, ok := generatedFormats[ks.Get(Format).Text()]; ok {
		ks.Set(Format, format)
	}
	if t.Kinds != Any {
		ks.Set(TypeKeyword, Quote(t.Kinds.String()))
	}
	if values := t.EnumValues(); len(values) > 0 && !t.Keywords.Has(EnumMarker) {
		ks.Set(EnumKeyword, ListOf(sets.Sorted(values)))
	}
	ks.Flag(Nullable, t.Nullable)
	rules := sets.Map(t.Rules, func(rule Validation) string {
		// Releases of controller-gen differ in the CEL that they write for ExactlyOneOf and its like.
		if strings.Contains(rule.Message, " one of the fields in [") {
			return rule.Message
		}
		return rule.String()
	})
	ks.Set(CELKeyword, SetOf(rules))
	return ks
}

// CRDOf returns the CRD for a kind that Go declares, with the versions of all its current copies, or nil.
func (r *Release) CRDOf(kind *Resource) *API {
	for _, api := range r.APIs {
		copies, _ := WithSchemas(Current(api.Copies[kind.GroupKind()])...) // a faulty one is no CRD to hold Go against
		if api.Family != CRDs || len(copies) == 0 {
			continue
		}
		crd := NewAPI(CRDs)
		for _, c := range slices.Backward(copies) {
			maps.Copy(crd.Types, c.Types)
			maps.Copy(crd.Resources, c.Resources)
		}
		return crd
	}
	return nil
}
