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

// isEdited reports whether another side has the file too, with other content.
func (s *side) isEdited(name string, all []*side) bool {
	file, err := s.tree.Read(name)
	return err != nil || slices.ContainsFunc(all, func(other *side) bool {
		if other == s || other.Consulted {
			return false
		}
		theirs, err := other.tree.Read(other.counterpart(s, name))
		return err == nil && theirs.Text != file.Text
	})
}

// skipSuperseded spares reading the snapshots of CRDs that a later one of their series replaces.
func skipSuperseded(all []*side) {
	forEach(all, func(s *side) {
		newest := map[string]string{}
		for _, name := range s.Own.Candidates {
			if series, version := s.seriesOf(name); semver.Compare(version, newest[series]) > 0 {
				newest[series] = version
			}
		}
		s.Own.Candidates = slices.DeleteFunc(s.Own.Candidates, func(name string) bool {
			series, version := s.seriesOf(name)
			return semver.IsValid(version) && version != newest[series] && s.holdsCRD(name) && !s.isEdited(name, all)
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
			return archives[s.archiveOf(part)] && !s.isEdited(part.Files[0], all)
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
