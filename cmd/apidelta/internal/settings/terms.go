package settings

import (
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/schema"
)

// Compats returns the words that the setting compat takes.
func Compats() []string {
	var words []string
	for _, level := range schema.Compats() {
		words = append(words, string(level))
	}
	return words
}

func (s *Settings) readCompat(section *document.Node) error {
	if !slices.Contains(Compats(), section.Text) {
		return s.fault(section, suggest.Unknown("level", section.Text, Compats()))
	}
	s.Compat = schema.Compat(section.Text)
	return nil
}

func (s *Settings) readKubeVersion(section *document.Node) error {
	if s.KubeVersion = schema.ParseMinor(section.Text); s.KubeVersion == 0 {
		return s.fault(section, "kubeVersion must be a release such as 1.30")
	}
	return nil
}

func (s *Settings) readRequireBump(section *document.Node) error {
	if section.Kind != document.Bool {
		return s.fault(section, "requireBump must be true or false")
	}
	s.RequireBump = section.True()
	return nil
}

// readNoticeDays reads one number of days, or one for stable and one for beta.
func (s *Settings) readNoticeDays(section *document.Node) error {
	entries := map[schema.Stability]*document.Node{schema.Stable: section, schema.Beta: section}
	if section.Kind == document.Map {
		if err := s.checkKeys(section, "stable", "beta"); err != nil {
			return err
		}
		entries[schema.Stable], entries[schema.Beta] = section.Get("stable"), section.Get("beta")
	}
	s.NoticeDays = map[schema.Stability]int{}
	for stability, entry := range entries {
		days, err := strconv.Atoi(entry.String())
		if entry != nil && (err != nil || days < 0) {
			return s.fault(section, "noticeDays must be a number of days, or give one each for stable and beta")
		}
		s.NoticeDays[stability] = days
	}
	return nil
}
