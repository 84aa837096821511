package load

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// This file finds the kinds that are gone, where the snapshots of other releases would hide that.

// laterSides returns the sides that a side is compared with as the old one.
func (s *side) laterSides(all []*side) []*side {
	if !s.Consulted {
		all = all[slices.Index(all, s)+1:]
	}
	return slices.DeleteFunc(slices.Clone(all), func(other *side) bool { return other.Consulted })
}

// isPruned reports whether a later side keeps a snapshot's series, but nothing of its release.
func (s *side) isPruned(name string, all []*side) bool {
	series, _ := s.seriesOf(name)
	return slices.ContainsFunc(s.laterSides(all), func(later *side) bool {
		return later.newest[series] != "" && !later.homes[s.homeOf(name)]
	})
}

// filesByKind returns the files that were read for each CRD, but for the pruned ones.
func (s *side) filesByKind() map[string][]string {
	files := map[string][]string{}
	for _, part := range s.own.parts {
		if part.Family == schema.CRDs && !s.pruned[part.Files[0]] {
			files[part.GroupKind()] = append(files[part.GroupKind()], part.Files[0])
		}
	}
	return files
}

// dropPruned keeps of a pruned release only the kinds that no other has. It keeps none where plain
// files show that its series is only a record of the past.
func dropPruned(all []*side) {
	for _, s := range all {
		if len(s.pruned) == 0 {
			continue
		}
		// A file that is superseded is no reason to stop, as it was none while it stayed.
		s.own.faults = slices.DeleteFunc(s.own.faults, func(f fault) bool { return s.pruned[f.file] })
		files, isRecord := s.filesByKind(), map[string]bool{}
		isPlain := func(name string) bool { return !s.isSnapshot(name) }
		for _, part := range s.own.parts {
			if a := s.archiveOf(part); slices.ContainsFunc(files[a.crd], isPlain) {
				isRecord[a.series] = true
			}
		}
		s.own.parts = slices.DeleteFunc(s.own.parts, func(part *schema.API) bool {
			a := s.archiveOf(part)
			return s.pruned[part.Files[0]] && (part.Family != schema.CRDs || files[a.crd] != nil || isRecord[a.series])
		})
	}
}

// noteWithdrawn fills in each release's Withdrawn.
func noteWithdrawn(all []*side) {
	for _, s := range all {
		for _, later := range s.laterSides(all) {
			if len(later.homes) > 0 {
				later.noteWithdrawnSince(s)
			}
		}
	}
}

func (s *side) noteWithdrawnSince(earlier *side) {
	before, now := earlier.filesByKind(), s.filesByKind()
	for kind, files := range before {
		isNew := func(name string) bool { return !slices.Contains(files, earlier.counterpart(s, name)) }
		for _, old := range files {
			_, version := earlier.seriesOf(old)
			// A plain file has no version. Any other copy may be where the kind has moved, if it is new
			// and one of the two is plain.
			standsIn := func(name string) bool {
				_, own := s.seriesOf(name)
				return own == version || isNew(name) && (own == "" || version == "")
			}
			lostIt := version == "" || s.homes[earlier.homeOf(old)] && earlier.isTouched(old, []*side{s})
			if lostIt && now[kind] != nil && !slices.ContainsFunc(now[kind], standsIn) {
				if s.release.Withdrawn == nil {
					s.release.Withdrawn = map[schema.FiledKind]bool{}
				}
				s.release.Withdrawn[schema.FiledKind{File: earlier.relative(old), Kind: kind}] = true
			}
		}
	}
}
