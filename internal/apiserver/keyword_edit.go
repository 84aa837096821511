package apiserver

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// keywordEdit is a keyword that differs. Either value is nil where its side lacks it.
type keywordEdit struct {
	name     string
	old, new jsontext.Value
}

// affectsRules reports whether a rule that reads the value could now fail to compile, or cost more.
// A server estimates the cost from the greatest size that a value can have.
func (k keywordEdit) affectsRules() bool {
	switch k.name {
	case rulesKey, "description", "pattern", "minimum", "maximum", "minLength", "minItems":
		return false
	case "maxLength", "maxItems", "maxProperties":
		old, new, ok := decodeBoth[int64](k)
		return !ok || new > old
	case "enum":
		old, new, ok := decodeBoth[[]string](k)
		return !ok || len(new) == 0 || longest(new) > longest(old)
	case "required":
		// The least size of an item bounds the length of its list, and required fields make up that size.
		old, new, ok := decodeBoth[[]string](k)
		return k.old != nil && (!ok || slices.ContainsFunc(old, func(name string) bool { return !slices.Contains(new, name) }))
	}
	return true
}

// affectsRulesBelow reports whether the rules of the value's parts could run more often, or must accept something else.
func (k keywordEdit) affectsRulesBelow() bool { return k.name != "required" && k.affectsRules() }

// decodeBoth reports false if a side lacks the keyword, or has another type there.
func decodeBoth[T any](k keywordEdit) (old, new T, ok bool) {
	ok = k.new.Kind() != 'n' && json.Unmarshal(k.old, &old) == nil && json.Unmarshal(k.new, &new) == nil
	return old, new, ok
}

func longest(texts []string) int {
	length := 0
	for _, text := range texts {
		length = max(length, len(text))
	}
	return length
}
