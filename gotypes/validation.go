package gotypes

import (
	"slices"
	"strings"

	"k8s.io/gengo/v2/codetags"

	"github.com/apidelta/apidelta/schema"
)

// This file reads the +k8s: markers from which validation-gen, in k8s.io/code-generator, writes
// the server's validation. Each becomes the keyword that says the same in OpenAPI, where there is one.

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
	if tag.ValueTag != nil {
		applyWrapper(name, tag, t)
		return
	}
	keyword := schema.Keyword(name)
	switch {
	case slices.Contains(unconstraining, name):
	case keyword.IsBound() && markerValue(tag.Value).Rat() != nil:
		declare(t, keyword, markerValue(tag.Value))
	case name == "optional" || name == "required" || name == "forbidden":
		declare(t, schema.PresenceMarker, schema.Quote(name))
	case name == "format":
		declare(t, schema.Format, schema.Quote(tag.Value))
	case name == "unique" && tag.Value == "set":
		declare(t, schema.UniqueItems, schema.True)
	case name == "discriminator": // the earlier name of modeDiscriminator
		restrict(t, "k8s:modeDiscriminator", arguments(tag))
	default:
		applyRestriction(name, tag, t)
	}
}

// applyRestriction adds to the sets in which each item forbids something.
func applyRestriction(name string, tag codetags.Tag, t *schema.Type) {
	switch name {
	case "immutable":
		restrict(t, schema.Update, "NoModify", "NoSet", "NoUnset")
		if t.Items != nil || t.Values != nil {
			restrict(t, schema.Update, "NoAddItem", "NoRemoveItem")
		}
	case "monotonic":
		restrict(t, schema.Update, "NoDecrease")
	case "zeroOrOneOfMember":
		restrict(t, schema.UnionRequires, "at most one member"+ofUnion(tag))
	case "unionMember":
		restrict(t, schema.UnionRequires, "at most one member"+ofUnion(tag), "at least one member"+ofUnion(tag))
	default:
		restrict(t, schema.Keyword(tag.Name), strings.TrimSpace(arguments(tag)+" "+tag.Value))
	}
}

func ofUnion(tag codetags.Tag) string {
	if union, named := tag.NamedArg("union"); named {
		return " of " + union.Value
	}
	return ""
}

// applyWrapper applies the marker inside another to the values, or under the condition, that the outer one selects.
func applyWrapper(name string, tag codetags.Tag, t *schema.Type) {
	inner := *tag.ValueTag
	switch name {
	case "alpha", "beta":
		applyTag(inner, t)
	case "eachVal":
		applyTag(inner, heldBy(t))
	case "eachKey":
		applyTag(inner, caseOf(t, schema.EachKey, ""))
	case "member": // the earlier name of ifMode
		applyTag(inner, caseOf(t, schema.IfMode, arguments(tag)))
	case "ifEnabled", "ifDisabled", "ifMode":
		if inner.Name == "k8s:eachVal" && inner.ValueTag != nil {
			// The condition goes where the value is, whichever wrapper was written first.
			tag.ValueTag = inner.ValueTag
			applyWrapper(name, tag, heldBy(t))
			return
		}
		applyTag(inner, caseOf(t, schema.Keyword(name), arguments(tag)))
	default:
		applyTag(inner, caseOf(t, schema.Keyword(name), arguments(tag)))
	}
}

// heldBy returns a list's items or a map's values. Where t only refers to the list, a case stands for them.
func heldBy(t *schema.Type) *schema.Type {
	switch {
	case t.Items != nil:
		return t.Items
	case t.Values != nil:
		return t.Values
	}
	return caseOf(t, schema.EachVal, "")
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

// caseOf returns one of the cases of t, which it adds if there is none.
func caseOf(t *schema.Type, keyword schema.Keyword, name string) *schema.Type {
	for _, sub := range t.Cases {
		if sub.Keyword == keyword && sub.Name == name {
			return sub.Type
		}
	}
	sub := schema.Subschema{Keyword: keyword, Name: name, Type: &schema.Type{Pos: t.Pos}}
	t.Cases = append(t.Cases, sub)
	return sub.Type
}

func declare(t *schema.Type, keyword schema.Keyword, value schema.Value) {
	t.Keywords.Restrict(schema.Setting{Keyword: keyword, Value: value, Marker: true})
}

// restrict adds items to a set. A marker that has no value is only present.
func restrict(t *schema.Type, keyword schema.Keyword, items ...string) {
	if items[0] == "" && keyword != schema.NotEqual {
		declare(t, keyword, schema.True)
		return
	}
	declare(t, keyword, schema.SetOf(items))
}
