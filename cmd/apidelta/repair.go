package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/schema"
)

// mostReverts bounds how many of its commits a file is taken back, each of which costs a load.
const mostReverts = 20

// loadRepairing loads the sides. Where only earlier revisions have a file that cannot be read, it takes the file
// from the last commit in which it could be, so that the change that repairs it can pass.
func (p *pair) loadRepairing() ([]*schema.Release, error) {
	releases, firstErr := p.load(p.sides)
	sides := slices.Clone(p.sides)
	type place struct {
		side int
		file string
	}
	takenFrom := map[place]string{}
	wasRenamed := map[place]bool{}
	err := firstErr
	for range mostReverts {
		unread, ok := errors.AsType[*load.UnreadError](err)
		if !ok {
			break
		}
		reverted := map[place]bool{}
		for _, file := range unread.Files {
			s, at := &sides[file.Source], place{file.Source, file.Name}
			if s.role != "old" && s.role != "released" || s.Revision == "" {
				return nil, firstErr
			}
			if reverted[at] {
				continue
			}
			commit, err := p.repo.BeforeLastChange(cmp.Or(takenFrom[at], s.Revision), file.Needs)
			if former := p.repo.FormerName(commit, s.Revision, file.Name); former != "" {
				file.Needs, wasRenamed[at] = append(file.Needs, former), true
			}
			if err == nil {
				s.FS, err = p.repo.Reverted(s.FS, commit, file.Needs)
			}
			if err != nil {
				return nil, firstErr
			}
			takenFrom[at], reverted[at] = commit, true
			s.mayBeEmpty = true
		}
		releases, err = p.load(sides)
	}
	if err != nil {
		return nil, firstErr
	}
	byFile := func(a, b place) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.side, b.side)) }
	for _, at := range slices.SortedFunc(maps.Keys(takenFrom), byFile) {
		how := "counts as new, since no earlier commit has it"
		if commit := takenFrom[at]; wasRenamed[at] || commit != "" && p.repo.HasFile(commit, at.file) {
			how = fmt.Sprintf("is compared as it was in %.12s, the last commit in which it can be", commit)
		}
		notice := fmt.Sprintf("%s cannot be read on the %s side. It %s.", releases[0].Relative(at.file), sides[at.side].role, how)
		releases[0].Notices = append(releases[0].Notices, notice)
	}
	return releases, nil
}
