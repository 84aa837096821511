package rules

import (
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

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
