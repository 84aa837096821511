package group

import (
	"github.com/apidelta/apidelta/compare/internal/rules"
)

// These two foresee what Fold will do, while only some of the causes are known. Each sorts them,
// and leaves alone those that may yet be singled out.

// FoldEarly folds the causes that Fold is sure to.
func FoldEarly(causes []*Cause, maySingleOut func(*Cause) bool) []*Cause {
	return mergeRepeats(causes, maySingleOut, (*Cause).addRepeat)
}

// Repeats returns the findings of the causes that are sure to be folded into another.
func Repeats(causes []*Cause, maySingleOut func(*Cause) bool) map[*rules.Finding]bool {
	repeats := map[*rules.Finding]bool{}
	mergeRepeats(causes, maySingleOut, func(_, other *Cause) { repeats[other.Finding] = true })
	return repeats
}

func mergeRepeats(causes []*Cause, maySingleOut func(*Cause) bool, merge func(first, other *Cause)) []*Cause {
	// Notices and the order of a report go by these too.
	type key struct {
		foldKey
		apiVersion string
		asBeta     bool
	}
	Sort(causes)
	return mergeBy(causes, func(c *Cause) (key, bool) {
		folded, folds := c.foldKey(false)
		dependsOnAll := c.Group() != "" || c.Rule == rules.ValidationDeclared
		return key{folded, c.APIVersion, c.AsBeta}, folds && !dependsOnAll && !maySingleOut(c)
	}, merge)
}
