package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/memo"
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
var token = memo.Regexp(`(?s) *(?:[\pL\pN_]+|.)`)

// diffText marks the tokens that one text has and the other lacks. Each side's spans add up to its text.
func diffText(old, new string) (before, after []span) {
	if old == new {
		return unmarked(old), unmarked(new)
	}
	a, b := token().FindAllString(old, -1), token().FindAllString(new, -1)
	keptA, keptB := commonTokens(a, b)
	return spansOf(a, keptA), spansOf(b, keptB)
}

// mostEdits bounds the work on two texts that have little in common.
const mostEdits = 800

// commonTokens says of each token whether it is in a longest common subsequence, by Myers' algorithm, whose cost
// goes by the number of edits. Where those are too many, only the common start and end count.
func commonTokens(a, b []string) (keptA, keptB []bool) {
	keptA, keptB = make([]bool, len(a)), make([]bool, len(b))
	start := 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		keptA[start], keptB[start] = true, true
	}
	endA, endB := len(a), len(b)
	for ; min(endA, endB) > start && a[endA-1] == b[endB-1]; endA, endB = endA-1, endB-1 {
		keptA[endA-1], keptB[endB-1] = true, true
	}
	for run := shortestEdit(a[start:endA], b[start:endB]); run != nil; run = run.before {
		for back := 1; back <= run.length; back++ {
			keptA[start+run.endA-back], keptB[start+run.endB-back] = true, true
		}
	}
	return keptA, keptB
}

// commonRun is some tokens that both texts have, with the runs before it.
type commonRun struct {
	endA, endB, length int
	before             *commonRun
}

// shortestEdit returns the last run of the way from a to b with the fewest edits, or nil if it needs too many.
func shortestEdit(a, b []string) *commonRun {
	extend := func(i, j int, before *commonRun) commonRun {
		if before != nil && before.length == 0 {
			before = before.before
		}
		run := commonRun{i, j, 0, before}
		for run.endA < len(a) && run.endB < len(b) && a[run.endA] == b[run.endB] {
			run.endA, run.endB, run.length = run.endA+1, run.endB+1, run.length+1
		}
		return run
	}
	// furthest[n] is how far one gets with so many edits, of which n are deletions.
	furthest := []commonRun{extend(0, 0, nil)}
	for edits := 1; edits <= mostEdits; edits++ {
		if i := slices.IndexFunc(furthest, func(r commonRun) bool { return r.endA == len(a) && r.endB == len(b) }); i >= 0 {
			return &furthest[i]
		}
		next := make([]commonRun, edits+1)
		for n := range next {
			if n == 0 || n < edits && furthest[n].endA > furthest[n-1].endA {
				next[n] = extend(furthest[n].endA, furthest[n].endB+1, &furthest[n])
			} else {
				next[n] = extend(furthest[n-1].endA+1, furthest[n-1].endB, &furthest[n-1])
			}
		}
		furthest = next
	}
	return nil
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
