// Package series orders paths that differ only in their numbers, such as releases/1.9.0 and releases/1.10.0-rc2.
package series

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/memo"
)

const preRelease = `(?:[-._]?(?i:alpha|beta|rc|pre|dev)(?:[-.]?\d+)*)?`

var (
	number  = memo.Regexp(`v?(\d+(?:[-._]\d+)*)(` + preRelease + `)`)
	release = memo.Regexp(`^.*(?:\d\.\d|\b20\d\d-\d\d)[^/]*`)
	token   = memo.Regexp(`\d+|[A-Za-z]+`)
)

func hasDigit(path string) bool { return strings.ContainsAny(path, "0123456789") }

// Of returns what the paths of one series have in common, or nothing for a path without a number.
func Of(path string) string {
	if !hasDigit(path) {
		return ""
	}
	return number().ReplaceAllString(path, "*")
}

// Release returns a path as far as the last name that has a release's number or date in it, or nothing.
func Release(path string) string {
	if !hasDigit(path) {
		return ""
	}
	return release().FindString(path)
}

// Precedes reports whether a path comes before another in their series. Digits are read as numbers,
// and a pre-release comes before its release.
func Precedes(a, b string) bool {
	return a != b && Of(a) != "" && Of(a) == Of(b) && compare(a, b) < 0
}

// LooselyPrecedes is Precedes for paths that are alike only as far as their first number, as 1.2.0.yaml and 1.2.1-hotfix/ are.
func LooselyPrecedes(a, b string) bool {
	x, y := number().FindStringIndex(a), number().FindStringIndex(b)
	return x != nil && y != nil && a[:x[0]] == b[:y[0]] && compare(a[:x[1]], b[:y[1]]) < 0
}

func compare(a, b string) int {
	return slices.CompareFunc(number().FindAllStringSubmatch(a, -1), number().FindAllStringSubmatch(b, -1), compareNumbers)
}

func compareNumbers(a, b []string) int {
	const digits, pre = 1, 2
	if order := compareTokens(a[digits], b[digits]); order != 0 {
		return order
	}
	if a[pre] == "" || b[pre] == "" {
		return cmp.Compare(len(b[pre]), len(a[pre]))
	}
	return compareTokens(a[pre], b[pre])
}

func compareTokens(a, b string) int {
	return slices.CompareFunc(token().FindAllString(a, -1), token().FindAllString(b, -1), func(x, y string) int {
		if !hasDigit(x) || !hasDigit(y) {
			return strings.Compare(strings.ToLower(x), strings.ToLower(y))
		}
		x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
	})
}

// Next returns, for each of some paths, the one that follows it in its series, if any does.
func Next(paths []string) map[string]string {
	bySeries := map[string][]string{}
	for _, path := range paths {
		bySeries[Of(path)] = append(bySeries[Of(path)], path)
	}
	delete(bySeries, "")
	next := map[string]string{}
	for _, members := range bySeries {
		slices.SortFunc(members, func(a, b string) int { return cmp.Or(compare(a, b), strings.Compare(a, b)) })
		members = slices.Compact(members)
		for i := 1; i < len(members); i++ {
			next[members[i-1]] = members[i]
		}
	}
	return next
}
