package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// The keywords of findings about the markers +required and +optional.
const (
	requiredKeyword schema.Keyword = "required"
	optionalKeyword schema.Keyword = "optional"
)

// isFirstMarker reports whether a comment marker states a keyword for the first time, and nothing on
// the old side says otherwise. It then restates what the server did.
func isFirstMarker(k pair.Keyword) bool {
	if !k.Marker || k.Name == schema.Deprecated || k.Name == schema.EnumMarker {
		return false
	}
	if k.Name == schema.NotEqual && k.NearestField() != nil && len(k.NearestField().Old.Element().Enum) > 0 {
		return excludesOnlyNewValues(factsOf(k), k.NearestField().Old.Element())
	}
	return isGateRestated(k) || k.OldValue == "" && !isRespelled(k) && !contradictsOldSide(k)
}

// excludesOnlyNewValues reports whether all that an enum now excludes are values that it never had.
func excludesOnlyNewValues(f Facts, enum *schema.Type) bool {
	return !f.lost() && !sets.Overlap(f.gains(), enum.EnumValues())
}

// isRespelled reports whether a limit was there under another keyword.
func isRespelled(k pair.Keyword) bool {
	return slices.ContainsFunc(Spellings(k.Name), k.Was.Keywords.Has)
}

func contradictsOldSide(k pair.Keyword) bool {
	if k.Name == schema.Update {
		return k.Was.SaysMutable()
	}
	// The members of a union have always excluded each other.
	return k.Name == schema.PresenceMarker && k.NewValue == schema.Forbidden && k.Step.Keyword != schema.IfMode
}

// ValidationDeclared is folded into one change, which SayMarkers words.
var ValidationDeclared = define(Rule[Facts]{
	ID: "validation-declared",
	Doc: "A marker such as `+k8s:minimum`, `+enum` or `+required` appears where none was. " +
		"Kubernetes adds these by the hundred to restate what the server already enforced, so they make one change.",
	Effect: harmless,
	Topic:  Declaring,
	Find: each(
		on(func(k pair.Keyword) (Facts, bool) { return factsOf(k), isFirstMarker(k) && saidLimit(k) == "" }),
		on(func(e pair.Enum) (Facts, bool) {
			f, compared := enumFacts(e)
			return f, compared && f.added() && isMarked(e) && !dropsOldConstant(e)
		}),
		on(func(f pair.Field) (Facts, bool) {
			was, now, ok := markedPresence(f)
			if now == schema.Required {
				return Facts{Keyword: requiredKeyword}, ok && was == schema.Unstated
			}
			return Facts{Keyword: optionalKeyword}, ok && was == schema.Unstated
		}),
	),
	Say: func(f Facts) Words { return Words{Detail: "first declares " + markerName(f.Keyword)} },
})

// Restates returns the edit that OpenAPI shows for a first marker, under another rule.
func (f *Finding) Restates() (Edit, bool) {
	if f.Rule != ValidationDeclared {
		return Edit{}, false
	}
	keyword := f.Facts().Keyword
	switch keyword {
	case requiredKeyword:
		return fieldRequired.edit(""), true
	case optionalKeyword:
		return fieldOptional.edit(""), true
	case schema.EnumKeyword:
		return enumImposed.edit(keyword), true
	case schema.Format:
		return formatChanged.edit(keyword), true
	}
	return boundTightened.edit(keyword), slices.Contains(boundKeywords, keyword)
}

// SayMarkers says which markers some places declare for the first time.
func SayMarkers(keywords []schema.Keyword, places int) string {
	names := sets.Map(keywords, func(keyword schema.Keyword) schema.Value { return schema.Quote(markerName(keyword)) })
	list := showAll(sets.Sorted(names))
	if places == 1 {
		return "gains its first marker for " + list
	}
	return fmt.Sprintf("%s gain their first markers for %s", plain.Count(places, "field"), list)
}

// markerName returns a keyword without the prefix of markers.
func markerName(keyword schema.Keyword) string { return strings.TrimPrefix(string(keyword), "k8s:") }

var _ = define(Rule[Facts]{
	ID:     "feature-gate-changed",
	Doc:    "A field's `+featureGate` marker is new, different or gone. It goes when the feature graduates.",
	Effect: harmless,
	Topic:  Gating,
	Find:   onKeyword(anyDifference, schema.FeatureGate),
	Say: func(f Facts) Words {
		if f.removed() {
			return Words{
				Detail: "no longer behind gate " + showAll(f.Old.Items()),
				Note:   phrase("Dropped the marker of the feature gate "+codeAll(f.Old.Items())+" from ", ""),
			}
		}
		return Words{
			Detail: "now behind gate " + showAll(f.New.Items()),
			Note:   phrase("Marked ", " as behind the feature gate "+codeAll(f.New.Items())),
		}
	},
})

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

// restrictionKeywords are the validation markers that OpenAPI has no keyword for. Each item of one forbids something.
var restrictionKeywords = []schema.Keyword{
	schema.Update, schema.NotEqual, schema.NeedsSibling, schema.BarsSibling, schema.UnionRequires,
}

var _ = define(Rule[Facts]{
	ID: "restriction-added",
	Doc: "A validation marker forbids more than it did: `+k8s:immutable`, `update`, `neq`, " +
		"`dependentRequired`, `dependentForbidden`, or one of a union.",
	Effect: narrows,
	Breaks: JSON,
	Find:   onKeyword(Facts.gained, restrictionKeywords...),
	Say: func(f Facts) Words {
		return sayKeyword(f).withAdvice(phrase("Check your use of ", " against its new `"+keywordName(f.Keyword)+"`"))
	},
})

var _ = define(Rule[Facts]{
	ID:     "restriction-removed",
	Doc:    "One of the markers that `restriction-added` lists forbids less than it did.",
	Effect: widens,
	Breaks: JSON,
	Find:   onKeyword(func(f Facts) bool { return !f.gained() }, restrictionKeywords...),
	Say:    sayKeyword,
})
