// Package suggest finds the word that someone probably meant.
package suggest

import (
	"fmt"
	"strings"
)

// Hint returns `; did you mean "word"?` for the known word closest to a wrong one, or nothing
// if none is close.
func Hint(wrong string, known []string) string {
	best, least := "", len(wrong)/3+2
	for _, word := range known {
		if d := distance(strings.ToLower(wrong), strings.ToLower(word)); d < least || d == least && word < best {
			best, least = word, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts the insertions, deletions and replacements that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Unknown words the error for a word that is not among the known ones. Where none is close and
// they are few, it lists them.
func Unknown(what, wrong string, known []string) string {
	hint := Hint(wrong, known)
	if hint == "" && len(known) <= 10 {
		hint = "; expected one of " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("unknown %s %q%s", what, wrong, hint)
}
