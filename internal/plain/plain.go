// Package plain keeps text from a schema from being taken for anything but text.
package plain

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apidelta/apidelta/internal/sets"
)

// isHidden reports whether a terminal would act on a character, or reorder text around it.
func isHidden(r rune) bool {
	return unicode.IsControl(r) || r == utf8.RuneError || r >= 0x61c && (unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029')
}

func escapeHidden(text string, escape func(rune) string) string {
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isHidden(r) {
			b.WriteString(escape(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Line makes text one line, with its control characters spelled out.
func Line(text string) string {
	return escapeHidden(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// Lines is Line for text whose line breaks are meant.
func Lines(text string) string { return strings.Join(sets.Map(strings.Split(text, "\n"), Line), "\n") }

// JSON returns a value as indented JSON in which no control character stands raw.
func JSON[T any](value T) (string, error) {
	data, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return escapeHidden(string(data), func(r rune) string {
		if r == '\n' {
			return "\n"
		}
		return fmt.Sprintf(`\u%04x`, r)
	}) + "\n", err
}

// Markdown escapes text for one line of GitHub's Markdown, mentions and bare links included.
func Markdown(text string) string {
	const breaker = "&#8203;"
	text = Line(text)
	var b strings.Builder
	for i, r := range text {
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):])
		inWord := isWordly(before) && isWordly(after)
		switch {
		case r == '<':
			b.WriteString("&lt;")
		case r == '>':
			b.WriteString("&gt;")
		case r == '&':
			b.WriteString("&amp;")
		case strings.ContainsRune("\\`*[]|~$", r), r == '_' && !inWord, i == 0 && strings.ContainsRune("#+-=", r):
			b.WriteString(`\` + string(r))
		case r == '@', r == '#' && unicode.IsDigit(after), r == ':' && after == '/', r == '.' && strings.HasSuffix(text[:i], "www"):
			b.WriteString(string(r) + breaker)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Code sets a name in backticks. One that could end the span, or be taken for markup by a
// less careful renderer than GitHub's, is escaped instead.
func Code(text string) string {
	if text == "" || strings.ContainsAny(text, "`<|") || strings.Contains(text, "](") {
		return Markdown(text)
	}
	return "`" + Line(text) + "`"
}

// Fence returns a fenced block that the text cannot end.
func Fence(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + Lines(strings.TrimSuffix(text, "\n")) + "\n" + fence
}

// Clip cuts text short after so many bytes, and shows that it did.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Count spells a number of things, as in "1 file" and "2 files".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Plural(n, noun) }

// Plural returns a noun as it goes with a number of things.
func Plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Join joins the texts that are not empty.
func Join(separator string, texts ...string) string {
	return strings.Join(sets.Filter(texts, func(text string) bool { return text != "" }), separator)
}

// List joins words as "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Some is List with at most so many of the words, and a count of the rest.
func Some(words []string, most int) string {
	if len(words) > most+1 {
		return List(append(words[:most:most], fmt.Sprintf("%d more", len(words)-most)))
	}
	return List(words)
}

// CodeList sets each name in backticks, and lists at most ten of them.
func CodeList(names []string) string { return Some(sets.Map(names, Code), 10) }
