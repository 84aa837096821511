package notes

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// firstSentence returns a description's first sentence, as Markdown that is only text and code spans.
func firstSentence(description string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	text := schema.Wording(paragraph)
	for from := 0; ; {
		at := strings.Index(text[from:], ". ")
		if at < 0 {
			break
		}
		from += at + 1
		if word := text[strings.LastIndexAny(text[:from], " (")+1 : from]; word != "e.g." && word != "i.e." && word != "etc." && word != "vs." {
			text = text[:from]
			break
		}
	}
	const longest = 300
	if len(text) > longest {
		text = text[:max(strings.LastIndexByte(text[:longest], ' '), 0)] + " …"
	}
	if text == "" {
		return ""
	}
	parts := strings.Split(strings.TrimRight(text, ".:;, ")+".", "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			parts[i] = plain.Code(part)
		} else {
			parts[i] = plain.Markdown(part)
		}
	}
	return strings.Join(parts, "")
}

// quoted ends a sentence about something new with what it says of itself.
func quoted(t *schema.Type) string {
	if t != nil {
		if sentence := firstSentence(t.Description); sentence != "" {
			return ": " + sentence
		}
	}
	return "."
}

// deprecationReason returns what a deprecation says beyond the word itself.
func deprecationReason(f *fact) string {
	text := f.New.Text()
	if word, rest, _ := strings.Cut(text, " "); strings.HasPrefix(strings.ToLower(strings.Trim(word, "*([")), "deprecated") {
		if !strings.ContainsAny(word, ":.") && !strings.HasPrefix(rest, "- ") {
			return ""
		}
		text = strings.TrimPrefix(rest, "- ")
	}
	if letters := []rune(firstSentence(text)); len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
		return string(letters)
	}
	return ""
}

var replacement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\b(?:(?:replaced|superseded) (?:by|with)|in favou?r of|use|renamed to|moved to)(?: the)?(?: new)?(?: field)? [`\"']?([\\w.]+)")
})

// replacementOf names the field that takes over from one that is gone or deprecated, given evidence:
// its tombstone or deprecation names a sibling, or one pull request swapped it for exactly one other.
func replacementOf(f *fact, together []*fact, onePull bool) string {
	name := ""
	var said []string
	if f.Tombstone != nil {
		said = append(said, f.Tombstone.Comment)
	}
	for _, t := range []*schema.Type{f.After, f.Before} {
		if t != nil {
			text, _ := t.Deprecation()
			said = append(said, text)
		}
	}
	for _, match := range replacement().FindAllStringSubmatch(strings.Join(said, " "), -1) {
		if name == "" && f.Parent != nil {
			name = siblingCalled(f, strings.TrimSuffix(match[1], "."))
		}
	}
	if name == "" && onePull {
		name = onlySwap(f, together)
	}
	return name
}

func leafOf(field string) string { return field[strings.LastIndexByte(field, '.')+1:] }

// siblingCalled finds the field that a comment means. Comments get its case or its plural wrong.
func siblingCalled(f *fact, written string) string {
	want := schema.FoldName(leafOf(written))
	for _, suffix := range []string{"", "s", "es"} {
		for _, sibling := range f.Parent.Fields {
			if schema.FoldName(sibling.Name) == want+suffix && sibling.Name != leafOf(f.Field) {
				return sibling.Name
			}
		}
	}
	return ""
}

func onlySwap(f *fact, together []*fact) string {
	var added []string
	gone := 0
	for _, other := range together {
		if other.Type == f.Type && other.Field != "" && strings.TrimSuffix(other.Field, leafOf(other.Field)) == strings.TrimSuffix(f.Field, leafOf(f.Field)) {
			switch other.Kind {
			case compare.Added:
				added = append(added, leafOf(other.Field))
			case compare.Removed, compare.Tombstoned:
				gone++
			}
		}
	}
	if gone == 1 && len(added) == 1 {
		return added[0]
	}
	return ""
}
