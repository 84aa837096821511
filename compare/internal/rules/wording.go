package rules

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// anyText is the Alike of rules whose texts do not show in a report's line.
func anyText(Facts) Facts { return Facts{} }

var _ = define(Rule[Facts]{
	ID:     "deprecated",
	Doc:    "Something is newly deprecated, by keyword or in its description. It still works.",
	Effect: harmless,
	Topic:  Deprecation,
	Find: on(func(w pair.Wording) (Facts, bool) {
		var f Facts
		if reason := cmp.Or(w.Deprecation, w.New.Keywords.Get(schema.DeprecationWarning).Text()); reason != "" {
			f.New = schema.Quote(reason)
		}
		return f, w.IsDeprecated && !w.WasDeprecated
	}),
	Quiet: quietAbout(schema.Deprecated),
	Alike: anyText,
	Say:   always(Words{Detail: "deprecated", Note: phrase("Deprecated ", "")}),
})

var _ = define(Rule[Facts]{
	ID:     "undeprecated",
	Doc:    "Something is no longer deprecated.",
	Effect: harmless,
	Topic:  Housekeeping,
	Find: on(func(w pair.Wording) (Facts, bool) {
		// A description that is gone altogether says nothing.
		isStated := w.New.Description != "" || w.Old.Keywords.Has(schema.Deprecated)
		return Facts{}, w.WasDeprecated && !w.IsDeprecated && isStated
	}),
	Say: always(Words{Detail: "no longer deprecated"}),
})

// DescriptionChanged runs only when descriptions are asked for.
var DescriptionChanged = define(Rule[Facts]{
	ID:     "description-changed",
	Doc:    "The wording of a description changed. It is reported only with `--descriptions`.",
	Effect: harmless,
	Topic:  Housekeeping,
	Find: each(
		on(func(w pair.Wording) (Facts, bool) {
			f := fromTo(schema.Wording(w.Old.Description), schema.Wording(w.New.Description))
			return f, f.Old != f.New
		}),
		on(func(k pair.Keyword) (Facts, bool) { return factsOf(k), isOptionWording(k) }),
	),
	Quiet: isOptionWording,
	Alike: anyText,
	Say:   always(Words{Detail: "description changed", Rewrite: "description changed", OwnLine: true}),
})

var _ = define(Rule[Facts]{
	ID:     "deprecation-warning-changed",
	Doc:    "The warning that a deprecated version returns has another text.",
	Effect: harmless,
	Topic:  Housekeeping,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		return factsOf(k), k.Name == schema.DeprecationWarning && k.Same(schema.Deprecated)
	}),
	Quiet: quietAbout(schema.DeprecationWarning),
	Say:   sayKeyword,
})

// wordingFields are the fields in which protobuf options, such as grpc-gateway's and gnostic's, keep documentation.
var wordingFields = []string{
	"description", "summary", "title", "example", "examples", "external_docs", "doc", "docs", "documentation", "comment",
}

// isOptionWording reports whether a custom option differs in nothing but documentation.
func isOptionWording(k pair.Keyword) bool {
	name, isCustom := strings.CutPrefix(string(k.Name), string(schema.OptionPrefix)+"(")
	if !isCustom || k.Name == schema.Routes {
		return false
	}
	option, fields, _ := strings.Cut(name, ")")
	steps := append(strings.Split(fields, "."), option[strings.LastIndexByte(option, '.')+1:])
	if slices.ContainsFunc(steps, func(step string) bool { return slices.Contains(wordingFields, step) }) {
		return true
	}
	// The values of a repeated field come as one list.
	var old, new any
	_, _ = json.Unmarshal([]byte(k.OldValue), &old), json.Unmarshal([]byte(k.NewValue), &new) // either may be empty
	isComposite := (k.OldValue + k.NewValue).Kinds().Overlaps(schema.Array | schema.Object)
	return isComposite && reflect.DeepEqual(withoutWording(old), withoutWording(new))
}

// withoutWording takes the documentation out of a decoded value. It returns nil for a message that has no more.
func withoutWording(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = withoutWording(item)
		}
	case map[string]any:
		for key, field := range value {
			if value[key] = withoutWording(field); value[key] == nil || slices.Contains(wordingFields, key) {
				delete(value, key)
			}
		}
		if len(value) == 0 {
			return nil
		}
	}
	return value
}
