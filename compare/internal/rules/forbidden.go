package rules

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// isGateRestated reports whether a field is forbidden only while its gate is off, when servers dropped it anyway.
func isGateRestated(k pair.Keyword) bool {
	if k.Name != schema.PresenceMarker || k.NewValue != schema.Forbidden || k.Step.Keyword != schema.IfDisabled {
		return false
	}
	field := k.NearestField()
	return field != nil && slices.Contains(field.Old.Gates(), k.Step.Name)
}

var _ = define(Rule[Facts]{
	ID:     "field-forbidden",
	Doc:    "A field is marked `+k8s:forbidden`, always or in some case, so objects that set it are rejected.",
	Effect: narrows,
	Breaks: JSON,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		return Facts{}, isAbout(k, schema.PresenceMarker) && k.NewValue == schema.Forbidden
	}),
	// On a field, the marker's other values show as its presence. Elsewhere, +k8s:optional means the same as no marker.
	Quiet: func(k pair.Keyword) bool {
		return k.Name == schema.PresenceMarker && (k.NewField != nil || k.OldValue == `"optional"`)
	},
	Say: always(Words{Detail: "now forbidden", Note: phrase("Forbade ", ""), Advice: phrase("Stop setting ", "")}),
})

var _ = define(Rule[Facts]{
	ID:     "field-permitted",
	Doc:    "A field that was marked `+k8s:forbidden` may now be set, as when its feature graduates.",
	Effect: harmless,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		return Facts{}, k.Name == schema.PresenceMarker && k.OldValue == schema.Forbidden && k.NewValue != `"required"`
	}),
	Say: always(Words{Detail: "no longer forbidden", Note: phrase("Allowed ", " to be set")}),
})
