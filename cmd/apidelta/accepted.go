package main

import (
	"errors"
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/sets"
)

// keepUntilRelease takes out of a report's unmatched entries those that the check of the next release still needs.
func (p *pair) keepUntilRelease(found *compare.Report) error {
	if len(found.Unmatched) == 0 || p.isPromotion() {
		return nil
	}
	since := *p
	since.sides = slices.Clone(p.sides)
	if len(since.sides) == 2 && since.sides[0].Revision != "" {
		tags, err := p.findTags()
		if err == nil && !tags.IsAt(p.sides[0].Revision) {
			err = since.openTags(tags.Last)
		}
		if err != nil && !errors.Is(err, git.ErrNoRelease) {
			return err
		}
	}
	if len(since.sides) == 2 {
		return nil
	}
	old, new, release := since.sides[0], since.sides[1], since.sides[2]

	// Mostly the settings' own history tells, which spares reading the release.
	if new.WorkTree && release.Revision != "" {
		merged, mergedErr := p.settings.At(old.FS, new.FS, new.Folder)
		shipped, shippedErr := p.settings.At(release.FS, new.FS, new.Folder)
		if mergedErr == nil && shippedErr == nil {
			found.Keep(sets.Without(merged.Accepted, shipped.Accepted))
			if !shipped.IsEmpty() {
				release.globs = p.globsWith(shipped)
			}
		}
	}
	if len(found.Unmatched) == 0 {
		return nil
	}
	release.role, release.mayBeEmpty = "old", false
	since.sides, since.options.Examples = []side{release, new}, false
	// A release that cannot be compared has no check that needs the entries.
	var err error
	if since.releases, err = p.load(since.sides); err == nil {
		if whole, err := since.compareUnder(p.settings); err == nil {
			found.Keep(sets.Without(found.Unmatched, whole.Unmatched))
		}
	}
	return nil
}
