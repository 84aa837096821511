package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// span is a stretch of a text, or an item of a list.
type span struct {
	Text    string
	Changed bool // the other side lacks it
	IsCount bool // it stands for items that are left out
}

func unmarked(text string) []span { return []span{{Text: text}} }

// diffItems marks the items that another list lacks. Of the others, which can be thousands, it keeps a few.
func diffItems(items, other []string, mostShared int) []span {
	inOther := map[string]bool{}
	for _, item := range other {
		inOther[item] = true
	}
	var spans []span
	shared := 0
	for _, item := range items {
		if inOther[item] {
			shared++
		}
		if !inOther[item] || shared <= mostShared {
			spans = append(spans, span{Text: item, Changed: !inOther[item]})
		}
	}
	if shared > mostShared {
		spans = append(spans, span{Text: fmt.Sprintf("(%d more, unchanged)", shared-mostShared), IsCount: true})
	}
	return spans
}

// A token is a word or a sign, with the spaces before it.
var token = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s) *(?:[\pL\pN_]+|.)`) })

// diffText marks the tokens that one text has and the other lacks. Each side's spans add up to its text.
func diffText(old, new string) (before, after []span) {
	if old == new {
		return unmarked(old), unmarked(new)
	}
	a, b := token().FindAllString(old, -1), token().FindAllString(new, -1)
	keptA, keptB := commonTokens(a, b)
	return spansOf(a, keptA), spansOf(b, keptB)
}

// commonTokens says of each token whether it is in a longest common subsequence.
// Where finding that would cost too much, only the common start and end count.
func commonTokens(a, b []string) (keptA, keptB []bool) {
	const mostCells = 1 << 18
	keptA, keptB = make([]bool, len(a)), make([]bool, len(b))
	start := 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		keptA[start], keptB[start] = true, true
	}
	endA, endB := len(a), len(b)
	for ; min(endA, endB) > start && a[endA-1] == b[endB-1]; endA, endB = endA-1, endB-1 {
		keptA[endA-1], keptB[endB-1] = true, true
	}
	if (endA-start)*(endB-start) <= mostCells {
		markSubsequence(a[start:endA], b[start:endB], keptA[start:], keptB[start:])
	}
	return keptA, keptB
}

func markSubsequence(a, b []string, keptA, keptB []bool) {
	// longest[i][j] is the length of the longest common subsequence of a[i:] and b[j:].
	longest := make([][]int32, len(a)+1)
	for i := range longest {
		longest[i] = make([]int32, len(b)+1)
	}
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			if a[i] == b[j] {
				longest[i][j] = longest[i+1][j+1] + 1
			} else {
				longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			keptA[i], keptB[j] = true, true
			i++
			j++
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
}

// spansOf joins each run of tokens that are all kept, or all not.
func spansOf(tokens []string, kept []bool) []span {
	var spans []span
	start := 0
	for end := 1; end <= len(tokens); end++ {
		if end == len(tokens) || kept[end] != kept[start] {
			spans = append(spans, span{Text: strings.Join(tokens[start:end], ""), Changed: !kept[start]})
			start = end
		}
	}
	return spans
}
