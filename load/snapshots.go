package load

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// A snapshot is a manifest with a release's number in its path, such as releases/operator-1.29.0.yaml.
// Snapshots whose paths differ only in that number are a series. They keep what was true at the time,
// so they must neither stand in for a CRD that is gone, nor be compared with each other.

var releaseNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+\.\d+(?:\.\d+)?(?:-(?:alpha|beta|rc)(?:\.?\d+)?)?`)
})

// seriesOf returns the series and the version of a file, which are empty if it has no release number.
func (s *side) seriesOf(name string) (series, version string) {
	name = s.relative(name)
	if s.isFile || !strings.ContainsAny(name, "0123456789") {
		return "", ""
	}
	number := releaseNumber().FindString(name)
	if number == "" {
		return "", ""
	}
	return releaseNumber().ReplaceAllString(name, "*"), "v" + number
}

// homeOf returns the numbered folder that a snapshot lies in, or else the file itself. It is empty for any other file.
func (s *side) homeOf(name string) string {
	if !s.isSnapshot(name) {
		return ""
	}
	name = s.relative(name)
	end := releaseNumber().FindStringIndex(name)[1]
	rest, _, _ := strings.Cut(name[end:], "/")
	return name[:end] + rest
}

// shelf is what a side has of snapshots, whether they are read or not.
type shelf struct {
	homes      map[string]bool
	newest     map[string]string // the version, by series
	superseded map[string]bool   // the homes with a CRD whose file has a later one in its series
}

func (s *side) takeStock() {
	s.shelf = shelf{map[string]bool{}, map[string]string{}, map[string]bool{}}
	snapshots := slices.DeleteFunc(slices.Clone(s.Own.Candidates), func(name string) bool { return !s.isSnapshot(name) })
	for _, name := range snapshots {
		s.homes[s.homeOf(name)] = true
		if series, version := s.seriesOf(name); semver.Compare(version, s.newest[series]) > 0 {
			s.newest[series] = version
		}
	}
	for _, name := range snapshots {
		if home := s.homeOf(name); !s.superseded[home] && s.hasSuccessor(name) && s.holdsCRD(name) {
			s.superseded[home] = true
		}
	}
}

func (s *side) hasSuccessor(name string) bool {
	series, version := s.seriesOf(name)
	return semver.IsValid(version) && version != s.newest[series]
}

// isTouched reports whether another side has a snapshot with other content, or has its folder without it.
func (s *side) isTouched(name string, all []*side) bool {
	file, err := s.tree.Read(name)
	return err != nil || slices.ContainsFunc(all, func(other *side) bool {
		if other == s || other.Consulted {
			return false
		}
		theirs, err := other.tree.Read(other.counterpart(s, name))
		if err != nil {
			return other.homes[s.homeOf(name)]
		}
		return theirs.Text != file.Text
	})
}

// isLeftBehind reports whether a file's folder has been followed by a release that has no such file.
func (s *side) isLeftBehind(name string, all []*side) bool {
	home := s.homeOf(name)
	wasCurrent := func(earlier *side) bool {
		return !earlier.Consulted && earlier.homes[home] && !earlier.superseded[home]
	}
	return s.superseded[home] && slices.ContainsFunc(all[:slices.Index(all, s)], wasCurrent)
}

// skipSuperseded spares reading the snapshots of CRDs that a later one of their series replaces.
func skipSuperseded(all []*side) {
	forEach(all, (*side).takeStock)
	forEach(all, func(s *side) {
		if len(s.superseded) == 0 {
			return
		}
		s.pruned = map[string]bool{}
		s.Own.Candidates = slices.DeleteFunc(s.Own.Candidates, func(name string) bool {
			if !s.hasSuccessor(name) && !s.isLeftBehind(name, all) || !s.holdsCRD(name) || s.isTouched(name, all) {
				return false
			}
			if s.isPruned(name, all) {
				s.pruned[name] = true
			}
			return !s.pruned[name]
		})
	})
}

func (s *side) holdsCRD(name string) bool {
	file, err := s.tree.Read(name)
	return err == nil && openapi.MentionsCRD(file.Text)
}

// archive is a series of snapshots, in its role as the past of one CRD.
type archive struct{ series, crd string }

// dropArchived takes a CRD out of a series of snapshots, on all sides, if some side has it in a plain file too.
func dropArchived(all []*side) {
	archives := map[archive]bool{}
	for _, s := range all {
		current := map[string]bool{}
		for _, part := range s.own.parts {
			if a := s.archiveOf(part); a.series == "" {
				current[a.crd] = true
			}
		}
		for _, part := range s.own.parts {
			if a := s.archiveOf(part); a.series != "" && current[a.crd] {
				archives[a] = true
			}
		}
	}
	for _, s := range all {
		s.own.parts = slices.DeleteFunc(s.own.parts, func(part *schema.API) bool {
			return archives[s.archiveOf(part)] && !s.isTouched(part.Files[0], all)
		})
	}
}

// archiveOf returns the zero archive for what is not a CRD.
func (s *side) archiveOf(part *schema.API) archive {
	if part.Family != schema.CRDs {
		return archive{}
	}
	series, _ := s.seriesOf(part.Files[0])
	return archive{series: series, crd: part.GroupKind()}
}
