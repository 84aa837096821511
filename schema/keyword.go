package schema

import (
	"iter"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
)

// Keyword names one fact about a type, resource or operation. Readers keep keywords that
// have no constant here under their own spelling, so that no difference goes unreported.
type Keyword string

// Keywords of types. One at its default value is left out.
const (
	Minimum           Keyword = "minimum"
	Maximum           Keyword = "maximum"
	ExclusiveMinimum  Keyword = "exclusiveMinimum" // a number, as in OpenAPI 3.1
	ExclusiveMaximum  Keyword = "exclusiveMaximum"
	MinLength         Keyword = "minLength"
	MaxLength         Keyword = "maxLength"
	MinItems          Keyword = "minItems"
	MaxItems          Keyword = "maxItems"
	MinProperties     Keyword = "minProperties"
	MaxProperties     Keyword = "maxProperties"
	MinContains       Keyword = "minContains"
	MaxContains       Keyword = "maxContains"
	MultipleOf        Keyword = "multipleOf"
	UniqueItems       Keyword = "uniqueItems"
	Pattern           Keyword = "pattern"
	Format            Keyword = "format"
	Default           Keyword = "default"
	DefaultName       Keyword = "defaultName" // a Go constant whose value is not at hand
	Deprecated        Keyword = "deprecated"
	ReadOnly          Keyword = "readOnly"
	WriteOnly         Keyword = "writeOnly"
	Closed            Keyword = "additionalProperties" // present when it is false
	DependentRequired Keyword = "dependentRequired"    // a list of "a needs b"
	ContentEncoding   Keyword = "contentEncoding"
	ContentMediaType  Keyword = "contentMediaType"
	ExtensibleEnum    Keyword = "x-extensible-enum"
	Choices           Keyword = "in"                  // the only values allowed, spelled as a protobuf validation rule does
	Unlisted          Keyword = "unlisted values"     // an empty oneOf, with which generators keep an enum to themselves
	NullUnenforced    Keyword = "unenforced nullable" // present when nullable stands beside a $ref before OpenAPI 3.1
	FormatUntyped     Keyword = "untyped format"      // present when a CRD's format validates, but gives rules no type
	NullListed        Keyword = "null in enum"        // present when nullable stands beside an enum
	Exclusive         Keyword = "oneOf"               // present when exactly one variant must match
	Discriminator     Keyword = "discriminator"
	FeatureGate       Keyword = "featureGate"
	EnumMarker        Keyword = "enum"         // the values come from a +enum marker
	PresenceMarker    Keyword = "k8s:presence" // optional, required or forbidden

	ListType        Keyword = "listType"
	ListMapKeys     Keyword = "listMapKeys"
	MapType         Keyword = "mapType"
	PatchStrategy   Keyword = "patchStrategy"
	PatchMergeKey   Keyword = "patchMergeKey"
	PreserveUnknown Keyword = "x-kubernetes-preserve-unknown-fields"
	Embedded        Keyword = "x-kubernetes-embedded-resource"

	ExplicitPresence Keyword = "field_presence"
	Delimited        Keyword = "message_encoding"
	UncheckedUTF8    Keyword = "utf8_validation"
	BestEffortJSON   Keyword = "json_format"
	ClosedEnum       Keyword = "enum_type"
	ExtensionRanges  Keyword = "extensions"
)

// Keywords of subschemas.
const (
	Not                   Keyword = "not"
	If                    Keyword = "if"
	Then                  Keyword = "then"
	Else                  Keyword = "else"
	Contains              Keyword = "contains"
	PrefixItems           Keyword = "prefixItems"
	PatternProperties     Keyword = "patternProperties"
	PropertyNames         Keyword = "propertyNames"
	DependentSchemas      Keyword = "dependentSchemas"
	UnevaluatedItems      Keyword = "unevaluatedItems"
	UnevaluatedProperties Keyword = "unevaluatedProperties"
	ContentSchema         Keyword = "contentSchema"
	Also                  Keyword = "allOf"          // a further schema that could not be merged in
	Mapping               Keyword = "mapping"        // the type that a discriminator's value selects
	DynamicAnchor         Keyword = "$dynamicAnchor" // what stands in for a $dynamicRef in the schemas referred to
)

// InfoType is the entry of API.Types that holds a document's InfoVersion.
const InfoType = "#info"

// OtherTags names the Mapping that holds for every tag without one of its own, and for none.
const OtherTags = "(any other)"

// Keywords of resources, operations and settings.
const (
	Scope              Keyword = "scope"
	Group              Keyword = "group" // only in protobuf, where it is no part of a kind's name
	Storage            Keyword = "storage"
	Plural             Keyword = "plural"
	Singular           Keyword = "singular"
	ListKind           Keyword = "listKind"
	ShortNames         Keyword = "shortNames"
	Categories         Keyword = "categories"
	DeprecationWarning Keyword = "deprecationWarning"
	StatusSubresource  Keyword = "subresources.status"
	ScaleSubresource   Keyword = "subresources.scale"
	SelectableFields   Keyword = "selectableFields"
	PrinterColumns     Keyword = "additionalPrinterColumns"
	Conversion         Keyword = "conversion"

	OperationID     Keyword = "operationId"
	Streaming       Keyword = "streaming"
	Style           Keyword = "style"
	PartTypes       Keyword = "contentType"  // the media types that a part of a form may have
	PartHeaders     Keyword = "part headers" // those that a part of a form must have
	MatrixName      Keyword = "matrix name"  // of a path parameter whose style sends it
	XML             Keyword = "xml"          // OpenAPI's XML Object, as it is written
	Tags            Keyword = "tags"         // of an operation, in their order
	LinkPrefix      Keyword = "link "        // starts the keyword of each link of a response
	Sunset          Keyword = "x-sunset"     // the day from which it may be removed
	StatedStability Keyword = "stability"    // of an operation, parameter or field, where that is less than stable
	Internal        Keyword = "x-internal"   // present on an operation, parameter or field that is not for customers
	InfoVersion     Keyword = "info.version"
	BasePaths       Keyword = "basePath"
	Hosts           Keyword = "host"
	Schemes         Keyword = "schemes"
	Servers         Keyword = "servers"      // whole URLs, of a document or of one operation
	OpenServers     Keyword = "open servers" // hosts and base paths, with * for a variable that may be anything
	ListedHosts     Keyword = "listed hosts" // those that are values of a server variable
	Flows           Keyword = "flows"        // of an OAuth 2 scheme
	Credential      Keyword = "credential"   // how a security scheme's secret is sent
)

// Setting is a keyword with its value.
type Setting struct {
	Keyword Keyword
	Value   Value
	Marker  bool // from a comment marker, which may only restate what the server always enforced
}

// Keywords is a set of settings, sorted by keyword.
type Keywords []Setting

// Lookup returns the setting of a keyword; its Value is empty when there is none.
func (ks Keywords) Lookup(keyword Keyword) Setting {
	for _, s := range ks {
		if s.Keyword == keyword {
			return s
		}
	}
	return Setting{Keyword: keyword}
}

// Get returns a keyword's value, or the empty Value.
func (ks Keywords) Get(keyword Keyword) Value { return ks.Lookup(keyword).Value }

// Has reports whether the keyword is set.
func (ks Keywords) Has(keyword Keyword) bool { return ks.Get(keyword) != "" }

// Set gives a keyword its value. The empty Value removes it.
func (ks *Keywords) Set(keyword Keyword, value Value) {
	ks.Put(Setting{Keyword: keyword, Value: value})
}

// Flag sets a keyword to true when on, and removes it otherwise.
func (ks *Keywords) Flag(keyword Keyword, on bool) {
	if on {
		ks.Set(keyword, True)
	} else {
		ks.Set(keyword, "")
	}
}

// Put is Set for a whole setting.
func (ks *Keywords) Put(s Setting) {
	i, found := slices.BinarySearchFunc(*ks, s.Keyword, func(a Setting, k Keyword) int {
		return strings.Compare(string(a.Keyword), string(k))
	})
	switch {
	case found && s.Value == "":
		*ks = slices.Delete(*ks, i, i+1)
	case found:
		(*ks)[i] = s
	case s.Value != "":
		*ks = slices.Insert(*ks, i, s)
	}
}

// Over returns a new set with the settings of ks, and those of base that ks lacks.
func (ks Keywords) Over(base Keywords) Keywords {
	merged := slices.Clone(base)
	for _, s := range ks {
		merged.Put(s)
	}
	return merged
}

// NormalizeMerging replaces what a type of these kinds declares about merging by how it behaves.
// A list that declares no type is atomic, unless its patch strategy is merge: then it is a map
// on its merge key, or a set. On anything else, what is said of lists has no effect.
func (ks *Keywords) NormalizeMerging(kinds Kinds) {
	if kinds&Array == 0 {
		for _, keyword := range []Keyword{ListType, ListMapKeys, PatchMergeKey} {
			ks.Set(keyword, "")
		}
		if ks.Get(PatchStrategy) == `"merge"` || !kinds.Overlaps(Object) {
			ks.Set(PatchStrategy, "")
		}
		return
	}
	strategy, mergeKey := ks.Get(PatchStrategy), ks.Get(PatchMergeKey)
	if !ks.Has(ListType) && strings.Contains(string(strategy), "merge") {
		if mergeKey == "" {
			ks.Set(ListType, Quote("set"))
		} else {
			ks.Set(ListType, Quote("map"))
			ks.Set(ListMapKeys, SetOf([]string{mergeKey.Text()}))
		}
	}
	if ks.Get(ListType) != `"map"` {
		ks.Set(ListMapKeys, "")
	}
	if ks.Get(ListType) == `"atomic"` {
		ks.Set(ListType, "")
	}
	if strategy == `"replace"` {
		ks.Set(PatchStrategy, "")
	}
}

// Strategies spells a patch strategy such as "retainKeys,merge" in one order.
func Strategies(declared string) Value {
	names := strings.FieldsFunc(declared, func(r rune) bool { return r == ',' || r == '|' || r == ' ' })
	if len(names) == 0 {
		return ""
	}
	return Quote(strings.Join(sets.Sorted(names), ","))
}

// OptionPrefix starts the keyword of a protobuf option that has no meaning of its own here.
const OptionPrefix Keyword = "option "

// IsOption reports whether the keyword starts with OptionPrefix.
func (k Keyword) IsOption() bool { return strings.HasPrefix(string(k), string(OptionPrefix)) }

// IsExtension reports whether the keyword is a vendor extension, and not one of Kubernetes' own.
func (k Keyword) IsExtension() bool {
	return strings.HasPrefix(string(k), "x-") && !strings.HasPrefix(string(k), "x-kubernetes-")
}

const needs = " needs "

// Dependent spells one item of DependentRequired: an object that has a field must have another too.
func Dependent(field, needed string) string { return field + needs + needed }

// Dependents yields each field of a DependentRequired value, with one that it needs.
func Dependents(v Value) iter.Seq2[string, string] {
	return func(yield func(field, needed string) bool) {
		for _, item := range v.Items() {
			field, needed, _ := strings.Cut(item.Text(), needs)
			if !yield(field, needed) {
				return
			}
		}
	}
}
