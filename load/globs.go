package load

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/apidelta/apidelta/internal/plain"
)

// Globs narrow a source that is a folder, and are relative to it. ** crosses folders, a glob
// without a slash matches a name at any depth, and one that matches a folder matches all below it.
type Globs struct {
	Include []string // if there are any, only what they match is read
	Exclude []string
}

func (g Globs) all() []string { return slices.Concat(g.Include, g.Exclude) }

func (g Globs) check() error {
	for _, glob := range g.all() {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob", glob)
		}
	}
	return nil
}

func (g Globs) admits(name string) bool {
	return (len(g.Include) == 0 || matchesAny(g.Include, name)) && !matchesAny(g.Exclude, name)
}

// Admitting returns a test of whether the globs let a file be read.
func (g Globs) Admitting() (func(name string) bool, error) { return g.admits, g.check() }

// spells reports whether an include names a folder in so many words, which makes it part of the API.
func (g Globs) spells(folder string) bool {
	return slices.ContainsFunc(g.Include, func(glob string) bool {
		return slices.Contains(strings.Split(glob, "/"), folder)
	})
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, name) })
}

func matches(glob, name string) bool {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

// globFor returns the glob that matches one file and no other.
func globFor(name string) string {
	glob := regexp.MustCompile(`[*?\[\]{}\\]`).ReplaceAllString(name, `\$0`)
	if !strings.Contains(glob, "/") {
		return "/" + glob
	}
	return glob
}

// noteIdleGlobs tells of each glob that matches nothing on any side, as a misspelt one does.
func noteIdleGlobs(all []*side) {
	for _, s := range all {
		if s.isFile || s.Files != nil {
			continue
		}
		for _, glob := range s.globs.all() {
			if !slices.ContainsFunc(all, func(other *side) bool { return other.sawMatch(glob) }) {
				s.notice("The glob %q matches nothing.", glob)
			}
		}
	}
}

func (s *side) sawMatch(glob string) bool {
	return slices.ContainsFunc(s.seen, func(name string) bool { return matches(glob, s.relative(name)) })
}

// noteNewlyLeftOut names the schemas that the old side read and that the new side's own globs leave out.
// Their removal is reported, and this says why.
func noteNewlyLeftOut(all []*side) {
	if len(all) < 2 {
		return
	}
	old, new := all[0], all[1]
	var names []string
	for _, api := range old.release.APIs {
		for _, name := range api.Files {
			if new.filtered[new.counterpart(old, name)] && old.globs.admits(old.relative(name)) {
				names = append(names, old.relative(name))
			}
		}
	}
	if len(names) > 0 {
		new.notice("This change leaves %s out of what is read, which counts as removal.", plain.Some(names, 3))
	}
}
