package schema

import (
	"cmp"
	"slices"
	"strings"
)

// CompareNames orders names as text, except that the number of a version counts as a number:
// v2 comes before v10, and v1beta2 before v1beta10.
func CompareNames(a, b string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	const digits = "0123456789"
	stem := strings.TrimRight(a[:shared], digits)
	if strings.HasSuffix(stem, "v") || strings.HasSuffix(stem, "alpha") || strings.HasSuffix(stem, "beta") {
		length := func(name string) int { return len(name) - len(stem) - len(strings.TrimLeft(name[len(stem):], digits)) }
		if x, y := length(a), length(b); x > 0 && y > 0 && x != y {
			return cmp.Compare(x, y)
		}
	}
	return strings.Compare(a[shared:], b[shared:])
}

// SortedNames returns the names without repeats, in the order of CompareNames.
func SortedNames(names []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(names), CompareNames))
}
