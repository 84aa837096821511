package gotypes

import (
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// readKubebuilder applies controller-gen's markers. They are read only where no generated file
// says the same, and unlike Kubernetes' own they never restate an older rule.
func (c Comment) readKubebuilder(t *schema.Type) {
	for marker := range c.markers() {
		marker, ok := strings.CutPrefix(marker, "kubebuilder:")
		if !ok {
			continue
		}
		name, value := splitMarker(marker)
		name = strings.TrimSuffix(name, ":") // as in default:=1
		if name == "default" {
			readDefault(value, &t.Keywords)
		} else if rule, ok := strings.CutPrefix(name, "validation:items:"); ok && t.Items != nil {
			readKubebuilderRule(rule, value, t.Items)
		} else if rule, ok := strings.CutPrefix(name, "validation:"); ok {
			readKubebuilderRule(rule, value, t)
		}
	}
}

func readKubebuilderRule(name, value string, t *schema.Type) {
	if strings.HasPrefix(name, "XValidation:") {
		arguments := name + "=" + value
		rule := schema.Validation{Rule: argument(arguments, "rule"), Message: argument(arguments, "message")}
		t.Rules = append(t.Rules, rule)
		return
	}
	if name == "" || name == "Optional" || name == "Required" {
		return
	}
	switch keyword := schema.Keyword(strings.ToLower(name[:1]) + name[1:]); {
	case keyword == "enum":
		t.Enum = nil
		for item := range strings.SplitSeq(value, ";") {
			t.Enum = append(t.Enum, schema.EnumValue{Value: markerValue(item)})
		}
		t.Keywords.Set(schema.EnumMarker, "")
	case keyword == schema.Pattern || keyword == schema.Format:
		t.Keywords.Set(keyword, schema.Quote(unquoted(value)))
	case keyword.IsBound():
		bound, _ := schema.NumberOf(value) // what is no number sets no bound
		t.Keywords.Set(keyword, bound)
	default:
		t.Keywords.Set(schema.Keyword("kubebuilder:validation:"+name), markerValue(value))
	}
}

// argument returns one of a marker's quoted arguments, as in rule="self > 0",message="too low".
func argument(arguments, name string) string {
	_, rest, _ := strings.Cut(arguments, name+"=")
	return unquoted(rest)
}

// unquoted returns the Go string at the start of a text, or else the whole text.
func unquoted(text string) string {
	quoted, err := strconv.QuotedPrefix(text)
	if err != nil {
		return text
	}
	content, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
	return content
}

// kubebuilderPresence is Presence with controller-gen's spellings too.
func (c Comment) kubebuilderPresence() schema.Presence {
	switch {
	case c.has("kubebuilder:validation:Optional"):
		return schema.Optional
	case c.has("kubebuilder:validation:Required"):
		return schema.Required
	}
	return c.Presence()
}
