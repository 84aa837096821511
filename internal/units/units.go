// Package units decides which parts of some sources a comparison of them has to read.
//
// A pull request touches a few files of thousands. What is equal on all sides is needed only
// if something that differs shares its key, or is linked to it.
package units

import (
	"maps"
	"slices"
)

// Unit is a part of one side, such as a CRD, a REST document, or a protobuf file.
type Unit struct {
	Key        string   // units that share one are read together, as the copies of a CRD are
	Digest     uint64   // equal for units that compare alike
	References []string // the keys of what it uses
}

// Needed returns the keys that differ between the sides, all that use those, and all that any of these use.
func Needed(sides ...[]Unit) map[string]bool {
	digests := map[string][][]uint64{} // by key and side
	uses, users := links{}, links{}
	for i, side := range sides {
		for _, u := range side {
			if digests[u.Key] == nil {
				digests[u.Key] = make([][]uint64, len(sides))
			}
			digests[u.Key][i] = append(digests[u.Key][i], u.Digest)
		}
	}
	for _, u := range slices.Concat(sides...) {
		for _, used := range u.References {
			if digests[used] != nil {
				uses[u.Key], users[used] = append(uses[u.Key], used), append(users[used], u.Key)
			}
		}
	}
	needs := map[string]bool{}
	for key, bySide := range digests {
		if len(slices.CompactFunc(bySide, slices.Equal)) > 1 {
			needs[key] = true
		}
	}
	users.spread(needs)
	uses.spread(needs)
	return needs
}

// links leads from each key to some others.
type links map[string][]string

// spread marks all that the needed keys lead to.
func (l links) spread(needs map[string]bool) {
	queue := slices.Collect(maps.Keys(needs))
	for i := 0; i < len(queue); i++ {
		for _, next := range l[queue[i]] {
			if !needs[next] {
				needs[next], queue = true, append(queue, next)
			}
		}
	}
}
