package proto

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// readMarkers turns the +markers among a comment's lines into the keywords that OpenAPI uses.
func readMarkers(lines []string, ks *schema.Keywords) schema.Presence {
	presence := schema.Unstated
	var keys, validatedKeys, gates []string
	var validatedType schema.Value
	for _, line := range lines {
		marker, ok := strings.CutPrefix(line, "+")
		if !ok {
			continue
		}
		switch name, value := splitMarker(marker); name {
		case "optional":
			presence = min(presence, schema.Optional)
		case "required":
			presence = min(presence, schema.Required)
		case "listType", "mapType", "patchMergeKey":
			ks.Set(schema.Keyword(name), schema.Quote(value))
		case "structType":
			ks.Set(schema.MapType, schema.Quote(value))
		case "patchStrategy":
			ks.Set(schema.PatchStrategy, schema.Strategies(value))
		case "listMapKey":
			keys = append(keys, value)
		case "k8s:listType":
			validatedType = schema.Quote(value)
		case "k8s:listMapKey":
			validatedKeys = append(validatedKeys, value)
		case "featureGate":
			value, _, _ = strings.Cut(value, "+") // a second marker has strayed onto the line
			gates = append(gates, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })...)
		case "default":
			readDefault(value, ks)
		default:
			readValidation(name, value, ks)
		}
	}
	if !ks.Has(schema.ListType) && validatedType != "" {
		ks.Set(schema.ListType, validatedType)
	}
	if keys != nil || validatedKeys != nil || gates != nil {
		ks.Set(schema.ListMapKeys, cmp.Or(schema.SetOf(keys), schema.SetOf(validatedKeys)))
		ks.Set(schema.FeatureGate, schema.SetOf(gates))
	}
	return presence
}

// splitMarker parts a marker from its value. It drops a wrapper that only says since when
// the marker is enforced, as in +k8s:alpha(since: "1.36")=+k8s:minimum=0.
func splitMarker(marker string) (name, value string) {
	if strings.HasPrefix(marker, "k8s:") {
		marker, _, _ = strings.Cut(marker, " #")
		if _, inner, ok := strings.Cut(marker, "=+"); ok && (strings.HasPrefix(marker, "k8s:alpha") || strings.HasPrefix(marker, "k8s:beta")) {
			marker = inner
		}
	}
	// In a chain such as eachKey=+k8s:format=uuid, the last value is the one that is set.
	chain := strings.LastIndex(marker, "=+k8s:") + 1
	name, value, _ = strings.Cut(marker[chain:], "=")
	return marker[:chain] + strings.TrimSpace(name), strings.TrimSpace(value)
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
	if docs, err := document.Parse(files.File{Name: ".json", Text: "[" + text + "]"}); err == nil && docs[0].Len() == 1 {
		return docs[0].Items[0].Value()
	}
	return schema.Quote(text)
}

var boundMarkers = []schema.Keyword{
	schema.Minimum, schema.Maximum, schema.MinLength, schema.MaxLength, schema.MinItems, schema.MaxItems,
	schema.MinProperties, schema.MaxProperties,
}

// readValidation keeps a +k8s: marker that constrains values. The others steer code generators.
func readValidation(name, text string, ks *schema.Keywords) {
	rule, ok := strings.CutPrefix(name, "k8s:")
	if !ok || strings.Contains(rule, "-gen") || slices.Contains([]string{"deprecated", "supportsSubresource", "isSubresource", "declarativeValidationNative"}, rule) {
		return
	}
	keyword, value := schema.Keyword(name), markerValue(text)
	switch {
	case slices.Contains(boundMarkers, schema.Keyword(rule)) && value.Rat() != nil:
		keyword = schema.Keyword(rule)
	case rule == "optional" || rule == "required" || rule == "forbidden":
		keyword, value = schema.PresenceMarker, schema.Quote(rule)
	}
	addValue(ks, keyword, value)
	ks.Put(schema.Setting{Keyword: keyword, Value: ks.Get(keyword), Marker: true})
}
