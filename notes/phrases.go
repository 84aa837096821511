package notes

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// phrase returns the words before and after the subject of a change.
func phrase(c *compare.Change) (before, after string) {
	old, new := plain.Code(c.Old.Text()), plain.Code(c.New.Text())
	keyword := plain.Code(string(c.Keyword))
	switch c.Rule {
	case "field-renamed":
		if c.Kind == compare.Renamed {
			return "Renamed ", " to " + new
		}
	case "type-changed", "cardinality-changed", "type-swapped", "payload-changed":
		return "Changed the type of ", " from " + plain.Code(schema.ShortName(c.Old.Text())) + " to " + plain.Code(schema.ShortName(c.New.Text()))
	case "field-required", "parameter-required":
		return "Made ", " required"
	case "field-optional", "parameter-optional":
		return "Made ", " optional"
	case "enum-value-added":
		return sayValues("Added", "to", c.New, c.Old)
	case "enum-value-removed":
		return sayValues("Removed", "from", c.Old, c.New)
	case "enum-imposed":
		return "Limited ", " to " + valueList(c.New.Items())
	case "enum-lifted":
		return "Stopped limiting ", " to a fixed set of values"
	case "default-declared":
		return "Declared the default of ", " as " + new
	case "default-changed":
		if c.New == "" {
			return "Stopped defaulting ", " to " + old
		}
		if c.Old == "" {
			return "Changed the default of ", " to " + new
		}
		return "Changed the default of ", " from " + old + " to " + new
	case "bound-tightened", "bound-loosened":
		return sayBound(c, keyword, old, new)
	case "pattern-added":
		return "Required ", " to match " + new
	case "pattern-removed":
		return "Stopped requiring ", " to match " + old
	case "pattern-changed":
		return "Changed the pattern for ", " to " + new
	case "cel-rule-added":
		if strings.Contains(c.Detail, "made immutable") {
			return "Made ", " immutable"
		}
		return "Added validation rules to ", ""
	case "cel-rule-changed":
		return "Rewrote validation rules of ", ""
	case "cel-rule-removed":
		return "Dropped validation rules from ", ""
	case "list-type-changed", "list-keys-changed", "list-patch-changed", "list-map-type-changed":
		what, was, is := splitArrow(c.Detail)
		return "Changed the " + what + " of ", " from " + was + " to " + is
	case "feature-gate-changed":
		if c.New == "" {
			return "Dropped " + sayGates(texts(c.Old.Items())) + " from ", ""
		}
		return "Put ", " behind " + sayGates(texts(c.New.Items()))
	case "number-changed":
		return "Changed the protobuf number of ", " from " + old + " to " + new
	case "scope-changed":
		return "Made ", map[bool]string{true: " cluster-scoped", false: " namespaced"}[c.New.Text() == "Cluster"]
	case "media-type-added":
		return "Added " + valueList(c.New.Items()) + " as a media type for ", ""
	case "variant-added":
		return "Allowed ", " to be " + valueList(c.New.Items())
	case "variant-removed":
		return "Stopped allowing ", " to be " + valueList(c.Old.Items())
	}
	if words, ok := fixedPhrases[c.Rule]; ok {
		return words[0], words[1]
	}
	return "Changed ", " (" + plain.Markdown(c.Detail) + ")"
}

var fixedPhrases = map[string][2]string{
	"operation-added":         {"Added the " + either("operation ", "operations "), ""},
	"operation-removed":       {"Removed the " + either("operation ", "operations "), ""},
	"parameter-added":         {"Added ", ""},
	"parameter-removed":       {"Removed ", ""},
	"response-added":          {"Documented ", ""},
	"response-removed":        {"Removed ", ""},
	"type-removed":            {"Removed the " + either("type ", "types "), ""},
	"null-allowed":            {"Allowed ", " to be null"},
	"null-forbidden":          {"Stopped allowing ", " to be null"},
	"unknown-fields-pruned":   {"Stopped keeping unknown fields in ", ""},
	"unknown-fields-kept":     {"Started keeping unknown fields in ", ""},
	"storage-version-new":     {"Started storing ", ""},
	"storage-version-changed": {"Started storing ", ""},
	"printer-columns-changed": {"Changed the `kubectl get` columns of ", ""},
}

func texts(values []schema.Value) []string {
	all := make([]string, len(values))
	for i, v := range values {
		if all[i] = v.Text(); all[i] == "" {
			all[i] = `""`
		}
	}
	return all
}

func valueList(values []schema.Value) string { return codeList(texts(values)) }

// sayValues tells of the values that one list has and the other lacks.
func sayValues(verb, preposition string, in, notIn schema.Value) (before, after string) {
	if in.Kinds() != schema.Array { // a protobuf enum's value is itself the subject
		return verb + " the enum " + either("value ", "values "), ""
	}
	others := notIn.Items()
	values := slices.DeleteFunc(in.Items(), func(v schema.Value) bool { return slices.Contains(others, v) })
	return verb + " the value" + strings.Repeat("s", min(len(values)-1, 1)) + " " + valueList(values) + " " + preposition + " ", ""
}

func sayBound(c *compare.Change, keyword, old, new string) (before, after string) {
	switch {
	case c.Old == "":
		return "Gave ", " a " + keyword + " of " + new
	case c.New == "":
		return "Removed the " + keyword + " of " + old + " from ", ""
	case c.Old.Rat() != nil && c.New.Rat() != nil && c.Old.Rat().Cmp(c.New.Rat()) < 0:
		return "Raised the " + keyword + " of ", " from " + old + " to " + new
	}
	return "Lowered the " + keyword + " of ", " from " + old + " to " + new
}

// splitArrow takes apart a detail such as "list type atomic → map on name".
func splitArrow(detail string) (what, old, new string) {
	left, right, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(detail, "items: "), "values: "), " → ")
	words := strings.SplitN(left, " ", 3)
	behaviour := func(text string) string {
		if name, keys, ok := strings.Cut(text, " on "); ok {
			return plain.Code(name) + " (keyed by " + codeList(strings.Split(keys, ", ")) + ")"
		}
		return plain.Code(text)
	}
	return words[0] + " " + words[1], behaviour(words[2]), behaviour(right)
}
