package gotypes

import (
	"cmp"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// Constrain gives t, and what it holds, the keywords that the comment's markers stand for.
func (c Comment) Constrain(t *schema.Type) {
	var keys, gates []string
	for marker := range c.markers() {
		switch name, value := splitMarker(marker); name {
		case "listType", "mapType", "patchMergeKey":
			t.Keywords.Set(schema.Keyword(name), schema.Quote(firstWord(value)))
		case "structType":
			t.Keywords.Set(schema.MapType, schema.Quote(firstWord(value)))
		case "patchStrategy":
			t.Keywords.Set(schema.PatchStrategy, schema.Strategies(value))
		case "listMapKey":
			keys = append(keys, firstWord(value))
		case "featureGate":
			gates = append(gates, gateNames(value)...)
		case "default":
			readDefault(value, &t.Keywords)
		default:
			readValidation(marker, t)
		}
	}
	if t.Items != nil {
		c.readListKeys(keys, &t.Keywords)
	}
	if gates != nil {
		t.Keywords.Set(schema.FeatureGate, schema.SetOf(gates))
	}
}

// readListKeys lets the markers of validation stand in for those of server-side apply.
func (c Comment) readListKeys(keys []string, ks *schema.Keywords) {
	var validatedKeys []string
	for marker := range c.markers() {
		switch name, value := splitMarker(withoutStage(marker)); {
		case name == "k8s:listMapKey":
			validatedKeys = append(validatedKeys, firstWord(value))
		case name == "k8s:listType" && !c.has("listType"):
			ks.Set(schema.ListType, schema.Quote(firstWord(value)))
		}
	}
	if set := cmp.Or(schema.SetOf(keys), schema.SetOf(validatedKeys)); set != "" {
		ks.Set(schema.ListMapKeys, set)
	}
}

// firstWord drops the quotes around a marker's value, and a remark after it.
func firstWord(value string) string {
	word, _, _ := strings.Cut(value, " ")
	return strings.Trim(word, `"`)
}

func gateNames(value string) []string {
	value, _, _ = strings.Cut(value, "+") // a second marker has strayed onto the line
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
}

func readDefault(text string, ks *schema.Keywords) {
	if constant, ok := strings.CutPrefix(text, "ref("); ok {
		constant = strings.TrimSuffix(constant, ")")
		ks.Set(schema.DefaultName, schema.Quote(constant[strings.LastIndexByte(constant, '.')+1:]))
		return
	}
	if value := markerValue(text); !value.IsGoZero() {
		ks.Set(schema.Default, value)
	}
}

// markerValue reads JSON, or else a bare word.
func markerValue(text string) schema.Value {
	if text == "" {
		return schema.True
	}
	docs, err := document.Parse(files.File{Name: ".json", Text: "[" + text + "]"})
	if err != nil || docs[0].Len() != 1 {
		return schema.Quote(text)
	}
	return docs[0].Items[0].Value()
}
