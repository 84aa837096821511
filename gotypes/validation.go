package gotypes

import (
	"slices"
	"strings"

	"k8s.io/gengo/v2/codetags"

	"github.com/apidelta/apidelta/schema"
)

// This file reads the +k8s: markers from which validation-gen, in k8s.io/code-generator, writes
// the server's validation. Each becomes the keyword that says the same in OpenAPI, where there is one.

var (
	lowerBounds = []schema.Keyword{schema.Minimum, schema.MinLength, schema.MinItems, schema.MinProperties}
	upperBounds = []schema.Keyword{
		schema.Maximum, schema.MaxLength, schema.MaxBytes, schema.MaxItems, schema.MaxProperties,
	}
)

// unconstraining are the markers that steer a generator, or that are read with more in view.
var unconstraining = []string{
	"customUnique", "customValidation", "declarativeValidationNative", "deprecated", "enum", "enumExclude",
	"isSubresource", "listMapKey", "listType", "opaqueType", "openapi-model-package", "supportsSubresource",
}

// readValidation applies a marker to t, if it is one that constrains values.
func readValidation(marker string, t *schema.Type) {
	if !strings.HasPrefix(marker, "k8s:") {
		return
	}
	name, value := splitMarker(marker)
	if strings.Contains(name, "-gen") {
		return
	}
	tag, err := codetags.Parse(marker)
	if err != nil {
		// It is kept as it was written, so that an edit to it is still reported.
		tag = codetags.Tag{Name: name, Value: value}
	}
	applyTag(tag, t)
}

func applyTag(tag codetags.Tag, t *schema.Type) {
	name := strings.TrimPrefix(tag.Name, "k8s:")
	keyword := schema.Keyword(name)
	isBound := slices.Contains(lowerBounds, keyword) || slices.Contains(upperBounds, keyword)
	switch {
	case slices.Contains(unconstraining, name):
	case tag.ValueTag != nil && (name == "alpha" || name == "beta"):
		applyTag(*tag.ValueTag, t)
	case tag.ValueTag != nil:
		restrict(t, schema.Keyword(tag.Name), arguments(tag)+tag.ValueTag.String())
	case isBound && keyword != schema.MaxBytes && markerValue(tag.Value).Rat() != nil:
		declare(t, keyword, stricter(keyword, t.Keywords.Get(keyword), markerValue(tag.Value)))
	case name == "optional" || name == "required" || name == "forbidden":
		declare(t, schema.PresenceMarker, schema.Quote(name))
	default:
		restrict(t, schema.Keyword(tag.Name), strings.TrimSpace(arguments(tag)+" "+tag.Value))
	}
}

// arguments spells a marker's arguments in one way, however they were quoted.
func arguments(tag codetags.Tag) string {
	spelled := make([]string, len(tag.Args))
	for i, arg := range tag.Args {
		spelled[i] = arg.Value
		if arg.Name != "" && arg.Name != "mode" {
			spelled[i] = arg.Name + ": " + arg.Value
		}
	}
	slices.Sort(spelled)
	return strings.Join(spelled, ", ")
}

// stricter picks between the bound of a named type, if any, and that of its field. Both are enforced.
func stricter(keyword schema.Keyword, earlier, later schema.Value) schema.Value {
	if earlier == "" {
		return later
	}
	isHigher := later.Rat().Cmp(earlier.Rat()) > 0
	if isHigher == slices.Contains(lowerBounds, keyword) {
		return later
	}
	return earlier
}

func declare(t *schema.Type, keyword schema.Keyword, value schema.Value) {
	t.Keywords.Put(schema.Setting{Keyword: keyword, Value: value, Marker: true})
}

// restrict adds items to a set. A marker that has no value is only present.
func restrict(t *schema.Type, keyword schema.Keyword, items ...string) {
	if items[0] == "" && keyword != schema.NotEqual {
		declare(t, keyword, schema.True)
		return
	}
	for _, earlier := range t.Keywords.Get(keyword).Items() {
		items = append(items, earlier.Text())
	}
	declare(t, keyword, schema.SetOf(items))
}
