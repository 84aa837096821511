package schema

import (
	"regexp"
	"strings"
	"sync"
)

// EnumPreamble starts the list of values that Kubernetes' generator adds to a description.
const EnumPreamble = "Possible enum values:"

// Wording returns a description without its layout and without what generators add to it.
func Wording(description string) string {
	description, _, _ = strings.Cut(description, EnumPreamble)
	return strings.Join(strings.Fields(description), " ")
}

// Only a statement about the thing itself counts, not "replaces the deprecated foo field".
var deprecation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[.!)] |\n) *[*(\[]*(?:Deprecated|DEPRECATED)\b|\bDEPRECATED\b|\bDeprecated:|` +
		`(?i:\b(?:this (?:field|type|api|kind|resource|version|group version of \w+) |^\w+ )(?:is|has been|was) (?:now )?deprecated)`)
})

// Deprecation reports whether the type is deprecated, by keyword or in its description, and
// returns the description from that statement on.
func (t *Type) Deprecation() (text string, deprecated bool) {
	if strings.Contains(t.Description, "eprecated") || strings.Contains(t.Description, "EPRECATED") {
		own, _, _ := strings.Cut(t.Description, EnumPreamble)
		if at := deprecation().FindStringIndex(own); at != nil {
			return strings.TrimLeft(Wording(own[at[0]:]), ".!) "), true
		}
	}
	return "", t.Keywords.Has(Deprecated)
}

var stage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:(?:is|are) (?:currently |still |now )?(?:an? |in )?(alpha|beta)(?:[.,;)]|$| (?:and|level|api|type|in|as|since)\b)|` +
		`(alpha|beta)(?:[ -]field|[ -]feature|-level)\b|[(\[](alpha|beta)[)\]])`)
})

// Stage returns Alpha or Beta where the description says so, and otherwise the empty string.
func (t *Type) Stage() Stability {
	var found Stability
	for _, match := range stage().FindAllStringSubmatch(Wording(t.Description), -1) {
		if s := Stability(strings.ToLower(match[1] + match[2] + match[3])); s.Rank() > found.Rank() {
			found = s
		}
	}
	return found
}

var gateMention = sync.OnceValue(func() *regexp.Regexp {
	const name = "[`\"']?([A-Z][a-z0-9]*[A-Z][A-Za-z0-9]+)[`\"']?"
	return regexp.MustCompile(`(?:` + name + ` and )?` + name + ` (?:alpha |beta )?feature\b|[fF]eature[ -]?(?:[gG]ate|flag):? ` + name)
})

// Gates returns the feature gates that guard a field: those of its marker, or else the last
// that its description names while it calls the field alpha, beta or gated.
func (t *Type) Gates() []string {
	var gates []string
	for _, gate := range t.Keywords.Get(FeatureGate).Items() {
		gates = append(gates, gate.Text())
	}
	if gates != nil || !strings.Contains(t.Description, "eature") {
		return gates
	}
	text := Wording(t.Description)
	if matches := gateMention().FindAllStringSubmatch(text, -1); matches != nil && (t.Stage() != "" || strings.Contains(text, "equires")) {
		return strings.Fields(strings.Join(matches[len(matches)-1][1:], " "))
	}
	return nil
}
