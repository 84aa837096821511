package schema

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
)

// EnumPreamble starts the list of values that Kubernetes' generator adds to a description.
const EnumPreamble = "Possible enum values:"

// Wording returns a description without its layout and without what generators add to it.
func Wording(description string) string {
	description, _, _ = strings.Cut(description, EnumPreamble)
	return strings.Join(strings.Fields(description), " ")
}

// Only a statement about the thing itself counts, not "replaces the deprecated foo field".
var deprecation = memo.Regexp(`(?:^|[.!)] |\n) *[*(\[]*(?:Deprecated|DEPRECATED)\b|\bDEPRECATED\b|\bDeprecated:|` +
	`(?i:\b(?:this (?:field|type|api|kind|resource|version|group version of \w+) |^\w+ )` +
	`(?:is|has been|was) (?:now )?deprecated)`)

// valueItem matches an item of a list of values, as in "* FQDN: A domain name. (Deprecated)".
// Kubernetes' OpenAPI joins such items into one line.
var valueItem = memo.Regexp("(?:^|\\s)[*-] +[`\"']?[\\w./-]+[`\"']?(?::| -| \\(| is | means ).*(?:\n[^\n].*)*")

// Deprecation reports whether the type is deprecated, by keyword or in its description, and
// returns the description from that statement on.
func (t *Type) Deprecation() (text string, deprecated bool) {
	if strings.Contains(t.Description, "eprecated") || strings.Contains(t.Description, "EPRECATED") {
		own, _, _ := strings.Cut(t.Description, EnumPreamble)
		own = valueItem().ReplaceAllStringFunc(own, keepNotices)
		if at := deprecation().FindStringIndex(own); at != nil {
			return strings.TrimLeft(Wording(own[at[0]:]), ".!) "), true
		}
	}
	return "", t.Keywords.Has(Deprecated)
}

// keepNotices returns the part of a list of values that is about the field again: a line that starts
// as Go's deprecation notices do, or a sentence about "this field".
func keepNotices(list string) string {
	for _, start := range []string{"\nDeprecated:", "This field "} {
		if i := strings.Index(list, start); i >= 0 {
			return "\n" + list[i:]
		}
	}
	return ""
}

// stage matches a statement about the thing itself, and not the mere word, as in "the alpha channel"
// or "if the alpha feature gate is enabled".
var stage = sync.OnceValue(func() *regexp.Regexp {
	const (
		word    = `((?i:alpha|beta|stable|generally available)|GA)`
		noun    = `(?:field|feature|value|type|API|api|message|option|resource)`
		is      = ` is (?:currently |still |now )?(?:an? |in )?(?:optional,? )?`
		endings = `(?:[.,;)]|$|-level\b| (?:and|but|level|in|as|since)\b| ` + noun + `\b)`
	)
	return regexp.MustCompile(`\b[Tt]his(?: ` + noun + `)?` + is + word + endings +
		`|^\w+` + is + word + `(?:-level| ` + noun + `)\b` +
		`|(?:^|\. )(Alpha|Beta)(?:, gated\b|(?:-level)? ` + noun + `[.,;:])` +
		`|^[(\[](?i:(alpha|beta))[)\]]` +
		`|\((Alpha|Beta)(?: feature\)|\) (?:Using this|This) field\b)`)
})

// Stage returns the most advanced stage that the description states, or the empty string.
func (t *Type) Stage() Stability {
	var found Stability
	for _, match := range stage().FindAllStringSubmatch(Wording(t.Description), -1) {
		stated := Stability(strings.ToLower(strings.Join(match[1:], "")))
		if stated != Alpha && stated != Beta {
			stated = Stable
		}
		if stated.Rank() > found.Rank() {
			found = stated
		}
	}
	return found
}

var gateMention = sync.OnceValue(func() *regexp.Regexp {
	const name = "[`\"']?([A-Z][a-z0-9]*[A-Z][A-Za-z0-9]+)[`\"']?"
	return regexp.MustCompile(`(?:` + name + ` and )?` + name + ` (?:alpha |beta )?feature\b|` +
		`[fF]eature[ -]?(?:[gG]ate|flag):? ` + name)
})

// Gates returns the feature gates that guard a field: those of its marker, or else the last
// that its description names while it calls the field alpha, beta or gated.
func (t *Type) Gates() []string {
	gates := sets.Map(t.Keywords.Get(FeatureGate).Items(), Value.Text)
	if gates != nil || !strings.Contains(t.Description, "eature") {
		return gates
	}
	text := Wording(t.Description)
	matches := gateMention().FindAllStringSubmatch(text, -1)
	if matches != nil && (t.Stage() != "" || strings.Contains(text, "equires")) {
		return strings.Fields(strings.Join(matches[len(matches)-1][1:], " "))
	}
	return nil
}

var preamble = memo.Regexp(`(?i)^(?:[(\[]?(?:optional|required|alpha|beta|experimental|output only)[.:)\]]+ )+`)

// OpeningSentence returns a description's first sentence, without its full stop.
func OpeningSentence(description string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	text := preamble().ReplaceAllString(Wording(paragraph), "")
	for from := 0; ; {
		at := strings.Index(text[from:], ". ")
		if at < 0 {
			return strings.TrimRight(text, ".:;, ")
		}
		from += at + 1
		word := text[strings.LastIndexAny(text[:from], " (")+1 : from]
		if !slices.Contains([]string{"e.g.", "i.e.", "etc.", "vs."}, word) {
			return strings.TrimRight(text[:from], ".:;, ")
		}
	}
}
