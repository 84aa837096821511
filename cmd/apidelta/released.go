package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/source"
	"github.com/apidelta/apidelta/schema"
)

// The words that --released takes in place of a source.
const (
	autoReleased = "auto" // the releases that the repository's tags show
	noneReleased = "none" // no release, whatever the settings say
)

// lastRelease is what a comparison knows of --released.
type lastRelease struct {
	flag   string
	tags   *git.Releases // with auto
	notice string
}

// releasedName returns what --released says, or else the settings. It is empty for nothing.
func (p *pair) releasedName() string {
	name := p.released.flag
	if name == "" && !p.isPromotion() {
		name = p.settings.Released
		// The settings hold in every folder, so a path is spelled from theirs.
		path := filepath.Join(filepath.Dir(p.settings.Path()), name)
		if _, err := os.Stat(path); err == nil && !slices.Contains([]string{"", autoReleased, noneReleased}, name) {
			name = path
		}
	}
	if name == noneReleased {
		return ""
	}
	return name
}

// openReleased adds the last release to the sides, if one is asked for.
func (p *pair) openReleased() (err error) {
	old := p.sides[0]
	switch name := p.releasedName(); {
	case name == "":
	case name == autoReleased && old.Revision != "":
		err = p.openLastTag()
	case name == autoReleased && p.released.flag != "":
		err = errors.New("auto needs --base, or an old side that is a revision")
	case name == autoReleased:
	case old.Revision != "" && !strings.Contains(name, ":") && p.repo.Has(name):
		// A bare revision means the same part of the repository as the old side.
		released := side{role: "released", name: name}
		released.Source, err = p.opener().Revision(name, name, "/"+old.Path)
		p.sides = append(p.sides, released)
	default:
		p.sides, err = p.open(append(p.sides, side{role: "released", name: name}))
		return err
	}
	if err != nil {
		return fmt.Errorf("--released: %w", err)
	}
	return nil
}

// findTags asks about the tip of --base, and not the merge base: what has shipped since a branch began is released too.
func (p *pair) findTags() (*git.Releases, error) {
	return p.repo.Releases(cmp.Or(p.base, p.sides[0].Revision))
}

func (p *pair) openLastTag() (err error) {
	p.released.tags, err = p.findTags()
	switch {
	case errors.Is(err, git.ErrNoRelease) && p.repo.IsShallow():
		p.released.notice = "Nothing is excused, since this shallow clone does not show the last release. " +
			"Fetch it with: git fetch --unshallow --tags origin"
	case errors.Is(err, git.ErrNoRelease):
		p.released.notice = "Nothing is excused, since " + err.Error() + "."
	case err != nil:
		return err
	default:
		p.released.notice = "The last release is " + p.released.tags.Last + "."
		return p.openTags(p.released.tags.Last)
	}
	return nil
}

// openTags adds some releases to the sides. One that lacks the old side's path stands whole, since the API may have moved.
func (p *pair) openTags(tags ...string) error {
	for _, tag := range tags {
		opened, err := p.opener().Revision(tag, "refs/tags/"+tag, "/"+p.sides[0].Path)
		if _, isMissing := errors.AsType[*source.MissingError](err); isMissing {
			opened, err = p.opener().Revision(tag, "refs/tags/"+tag, "/")
		}
		if err != nil {
			return err
		}
		opened.Revision = tag
		p.sides = append(p.sides, side{role: "released", name: tag, Source: opened, mayBeEmpty: true})
	}
	return nil
}

// compareWithReleases makes sure of what the last tag excuses. Only then does it read the other releases.
func (p *pair) compareWithReleases() (*compare.Report, error) {
	found, err := p.compareUnder(p.settings)
	if p.released.tags != nil && len(p.sides) == 3 && err == nil && found.Excused > 0 {
		found, err = p.compareWithOtherTags(found)
	}
	if p.released.tags != nil && errors.Is(err, compare.ErrUnrelatedRelease) {
		p.released = lastRelease{notice: "Nothing is excused, since " + p.released.tags.Last + " has none of this API."}
		p.sides, p.releases = p.sides[:2], p.releases[:2]
		found, err = p.compareUnder(p.settings)
	}
	if err == nil && p.released.notice != "" {
		found.Notices = slices.Insert(found.Notices, 0, p.released.notice)
	}
	return found, err
}

func (p *pair) compareWithOtherTags(found *compare.Report) (*compare.Report, error) {
	newer := cmp.Or(p.sides[1].Revision, "HEAD")
	if !p.repo.Has(newer) {
		newer = p.sides[0].Revision
	}
	others, err := p.released.tags.Others(newer)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(p.openTags(others...), p.openFormerPlaces()); err != nil || len(p.sides) == 3 {
		return found, err
	}
	if err := p.loadSides(); err != nil {
		return nil, err
	}
	return p.compareUnder(p.settings)
}

// openFormerPlaces adds the whole of the last release, if that shipped one of the old side's files outside the path.
func (p *pair) openFormerPlaces() error {
	old, last := p.sides[0], p.sides[2]
	if last.Path == "." {
		return nil
	}
	tag := "refs/tags/" + last.name
	moved, err := p.repo.MovedInto(old.Path, tag, old.Revision)
	hasMoved := func(api *schema.API) bool { return len(sets.Without(moved, api.Files)) < len(moved) }
	if err != nil || !slices.ContainsFunc(p.releases[0].APIs, hasMoved) {
		return err
	}
	last.Source, err = p.opener().Revision(last.name, tag, "/")
	p.sides = append(p.sides, last)
	return err
}

// suggestReleased tells a team that has not chosen which of its failures the last release did not have.
// It is a courtesy, so it passes over faults, and does not read the dozens of other releases that auto would.
func (p *pair) suggestReleased(found *compare.Report, line compare.Severity) {
	failures := found.Failures(line)
	if len(failures) == 0 || p.released.flag+p.settings.Released != "" || len(p.sides) != 2 || p.sides[0].Revision == "" {
		return
	}
	tags, err := p.findTags()
	if err != nil || !p.mayBeUnreleased(failures, tags) {
		return
	}
	trial := *p
	trial.sides = slices.Clone(p.sides)
	if trial.openTags(tags.Last) != nil || trial.loadSides() != nil {
		return
	}
	unreleased, err := compare.LikelyUnreleased(trial.releases[0], trial.releases[1], trial.optionsUnder(trial.settings))
	if err != nil {
		return
	}
	released := sets.Without(namesOf(failures), namesOf(unreleased))
	if excused := sets.Without(namesOf(failures), released); len(excused) > 0 {
		found.Notices = append(found.Notices, fmt.Sprintf(
			"The setting `released: auto`, or --released auto, excuses what no release has, and %s does not have: %s.",
			tags.Last, plain.Some(excused, 3)))
	}
}

// mayBeUnreleased spares reading a release that has the files of all the failures as the old side does.
func (p *pair) mayBeUnreleased(failures []*compare.Change, tags *git.Releases) bool {
	old := p.sides[0].Revision
	if tags.IsAt(old) {
		return false
	}
	var names []string
	for _, change := range failures {
		for _, location := range change.Locations {
			names = append(names, location.Path)
		}
	}
	return !p.repo.SameFiles(old, "refs/tags/"+tags.Last, names)
}
