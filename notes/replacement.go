package notes

import (
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// deprecationReason returns what a deprecation says beyond the word itself, without a full stop.
func deprecationReason(f *fact) string {
	text := f.New.Text()
	word, rest, _ := strings.Cut(text, " ")
	if strings.HasPrefix(strings.ToLower(strings.Trim(word, "*([")), "deprecated") {
		if !strings.ContainsAny(word, ":.") && !strings.HasPrefix(rest, "- ") {
			return ""
		}
		text = strings.TrimPrefix(rest, "- ")
	}
	reason := schema.OpeningSentence(text)
	if len(reason) > longestPurpose || strings.HasSuffix(reason, " is deprecated") {
		return ""
	}
	if first, _, _ := strings.Cut(reason, " "); isIdentifier(first) {
		return markdown(reason)
	}
	return markdown(mapFirst(reason, unicode.ToUpper))
}

var replacement = memo.Regexp("(?i)\\b(?:(?:replaced|superseded) (?:by|with)|in favou?r of|use|renamed to|moved to)" +
	"(?: the)?(?: new)?(?: field)? [`\"']?([\\w.]+)")

// replacementOf names the field that takes over from one that is gone or deprecated, given evidence:
// its tombstone or deprecation names a sibling, or one pull request swapped it for exactly one other.
func replacementOf(f *fact, swaps swaps) string {
	var said []string
	if f.Context.Tombstone != nil {
		said = append(said, f.Context.Tombstone.Comment)
	}
	for _, t := range []*schema.Type{f.Context.After, f.Context.Before} {
		if t != nil {
			text, _ := t.Deprecation()
			said = append(said, text)
		}
	}
	for _, match := range replacement().FindAllStringSubmatch(strings.Join(said, " "), -1) {
		if name := siblingCalled(f, strings.TrimSuffix(match[1], ".")); name != "" {
			return name
		}
	}
	siblings := swaps[holderOf(f.Change)]
	added := sets.Filter(siblings, func(c *compare.Change) bool { return c.Kind == compare.Added })
	if len(siblings) == 2 && len(added) == 1 {
		return added[0].Context.Path.Last()
	}
	return ""
}

// siblingCalled finds the field that a comment means. Comments get its case or its plural wrong.
func siblingCalled(f *fact, written string) string {
	if f.Context.Parent == nil {
		return ""
	}
	want := schema.FoldName(schema.ParsePath(written).Last())
	for _, suffix := range []string{"", "s", "es"} {
		for _, sibling := range f.Context.Parent.Fields {
			if schema.FoldName(sibling.Name) == want+suffix && sibling.Name != f.Context.Path.Last() {
				return sibling.Name
			}
		}
	}
	return ""
}

// swaps is the fields that one pull request added to each object, and took from it.
type swaps map[compare.Site][]*compare.Change

func holderOf(c *compare.Change) compare.Site {
	return compare.Site{Type: c.Type, Field: c.Context.Path.Holder().String()}
}

func swapsIn(s *story) swaps {
	if s.pull.Number == 0 {
		return nil
	}
	comesOrGoes := func(c *compare.Change) bool { return c.Field != "" && (c.Kind == compare.Added || c.Kind.IsGone()) }
	return sets.ByKey(sets.Filter(s.changes, comesOrGoes), holderOf)
}
