package regular

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// Counted repetitions can give a pattern more states than any budget allows, as in [^ ]{1,256}/[^ ]{1,256}.
// This file goes by the syntax of patterns instead.

// isPlainlyEmpty reports whether a string must be in one language, and not in another that takes in the first.
func (q Query) isPlainlyEmpty() bool {
	return slices.ContainsFunc(q.Conditions, func(in Condition) bool {
		return in.Inside && slices.ContainsFunc(q.Conditions, func(out Condition) bool {
			return !out.Inside && isWithin(in.Language.parsed, out.Language.parsed)
		})
	})
}

// isWithin reports whether b is a with larger classes of characters and wider counts, so that it matches all that a does.
func isWithin(a, b *syntax.Regexp) bool {
	leastA, mostA, repeatsA := counts(a)
	leastB, mostB, repeatsB := counts(b)
	switch {
	case a.Op == syntax.OpCapture:
		return isWithin(a.Sub[0], b)
	case b.Op == syntax.OpCapture:
		return isWithin(a, b.Sub[0])
	case repeatsA && repeatsB:
		return leastB <= leastA && (mostB < 0 || 0 <= mostA && mostA <= mostB) && isWithin(a.Sub[0], b.Sub[0])
	case a.Op != b.Op:
		return false
	case a.Op == syntax.OpConcat || a.Op == syntax.OpAlternate:
		return slices.EqualFunc(a.Sub, b.Sub, isWithin)
	case a.Op == syntax.OpCharClass:
		return coversRanges(b.Rune, a.Rune)
	}
	return a.Equal(b)
}

// counts returns how often an expression repeats its operand. Most is negative where there is no limit.
func counts(re *syntax.Regexp) (least, most int, repeats bool) {
	switch re.Op {
	case syntax.OpStar:
		return 0, -1, true
	case syntax.OpPlus:
		return 1, -1, true
	case syntax.OpQuest:
		return 0, 1, true
	}
	return re.Min, re.Max, re.Op == syntax.OpRepeat
}

func coversRanges(outer, inner []rune) bool {
	for one := range slices.Chunk(inner, 2) {
		if !hasRange(outer, one[0], one[1]) {
			return false
		}
	}
	return true
}

func hasRange(ranges []rune, first, last rune) bool {
	for one := range slices.Chunk(ranges, 2) {
		if one[0] <= first && last <= one[1] {
			return true
		}
	}
	return false
}

// extremes returns the strings of the set among those that take one repetition of a pattern to its limit.
func (q Query) extremes(count int) []string {
	var found []string
	for _, condition := range q.Conditions {
		if !condition.Inside {
			continue
		}
		for _, s := range spellings(condition.Language.parsed) {
			length := len([]rune(s))
			fails := func(c Condition) bool { return c.Language.Contains(s) != c.Inside }
			if q.Shortest <= length && length <= q.Longest && !slices.ContainsFunc(q.Conditions, fails) {
				found = append(found, s)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return len(a) - len(b) })
	found = slices.Compact(found)
	return found[:min(count, len(found))]
}

// spellings returns a short string that an expression is likely to match, and then longer ones.
func spellings(re *syntax.Regexp) []string {
	const mostSpellings, manyRepeats = 64, 1001 // which is more than a count can be
	var all []string
	least, most, repeats := counts(re)
	switch {
	case repeats:
		inner := spellings(re.Sub[0])
		all = append(all, strings.Repeat(inner[0], least))
		for _, one := range inner {
			all = append(all, strings.Repeat(one, max(least, 1)))
		}
		if most < 0 {
			most = manyRepeats
		}
		all = append(all, strings.Repeat(inner[0], most))
	case re.Op == syntax.OpAlternate:
		for _, sub := range re.Sub {
			all = append(all, spellings(sub)...)
		}
	case re.Op == syntax.OpConcat || re.Op == syntax.OpCapture:
		all = []string{""}
		for _, sub := range re.Sub {
			before, inner := all[0], spellings(sub)
			for i := range all {
				all[i] += inner[0]
			}
			for _, one := range inner[1:] {
				all = append(all, before+one)
			}
		}
	case re.Op == syntax.OpLiteral:
		all = []string{string(re.Rune)}
	case re.Op == syntax.OpCharClass && len(re.Rune) > 0:
		first := slices.IndexFunc([]rune(readable), func(r rune) bool { return hasRange(re.Rune, r, r) })
		all = []string{string(re.Rune[0])}
		if first >= 0 {
			all[0] = readable[first : first+1]
		}
	case re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL:
		all = []string{"a"}
	default:
		all = []string{""}
	}
	return all[:min(len(all), mostSpellings)]
}
