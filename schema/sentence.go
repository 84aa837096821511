package schema

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/memo"
)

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
