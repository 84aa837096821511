package main

import (
	"errors"
	"fmt"

	"github.com/apidelta/apidelta/cmd/apidelta/internal/settings"
	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/load"
)

// useOwnSettings gives the base, and the last release, the settings that they had.
// A change that moves the API and its `include` together is then read rightly on both sides.
func (p *pair) useOwnSettings() {
	workTree := p.sides[1]
	for i, s := range p.sides {
		if s.Revision == "" || s.globs != nil {
			continue
		}
		own, err := p.settings.At(s.FS, workTree.FS, workTree.Folder)
		if err != nil {
			p.say("The %s side is read with today's settings, since its own are faulty: %v", s.role, err)
			continue
		}
		if s.role == "old" {
			p.baseSettings = own
		} else if own.IsEmpty() {
			continue // the release is older than the settings
		}
		p.sides[i].globs = p.globsWith(own)
	}
}

// noteHidden tells which failures the change's own edit of the settings has taken away.
func (r review) noteHidden(found *compare.Report, line compare.Severity) error {
	if r.releases == nil || r.baseSettings == nil || r.baseSettings.Equal(r.settings) {
		return nil
	}
	// What is newly accepted is in the report already, with its reason.
	base := *r.baseSettings
	base.Accepted = r.settings.Accepted
	strict, err := r.compareUnder(&base)
	if err != nil {
		return err
	}
	hidden := failuresOnlyIn(strict, found, line)
	if len(hidden) > 0 {
		found.Notices = append(found.Notices, fmt.Sprintf("This change weakens %s, which hides %s: %s.",
			settings.Name, plain.Count(len(hidden), "failure"), plain.Some(hidden, 10)))
	}
	return nil
}

// failuresOnlyIn names the failures of one report that another does not have.
func failuresOnlyIn(strict, lenient *compare.Report, line compare.Severity) []string {
	return sets.Without(namesOf(strict.Failures(line)), namesOf(lenient.Failures(line)))
}

func namesOf(changes []*compare.Change) []string {
	var names []string
	for _, change := range changes {
		names = append(names, change.Rule+" "+change.Name())
	}
	return names
}

// whyNothingCanBreak tells the faults of reading that only mean that the API is new. A hook meets
// them at a repository's first commit, and at its first schema.
func (p *pair) whyNothingCanBreak(err error) string {
	switch {
	case err == nil || p.base == "" && !p.isOnePathInTwoRevisions():
	case p.base == "HEAD" && p.repo.IsUnborn():
		return "This is the first commit, so nothing can break."
	case errors.Is(err, load.ErrNoSchema):
		if _, err := p.load(p.sides[1:2]); err == nil && (len(p.sides) == 2 || p.released.tags != nil) {
			return "The base has no schema yet, so nothing can break."
		}
	}
	return ""
}

func (p *pair) isOnePathInTwoRevisions() bool {
	return len(p.sides) > 1 && p.sides[0].Revision != "" && p.sides[1].Revision != "" && p.sides[0].Path == p.sides[1].Path
}
