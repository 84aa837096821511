// Package settings reads and extends .apidelta.yaml.
package settings

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/schema"
)

// Name is the file's name.
const Name = ".apidelta.yaml"

// Settings are what a project has set.
type Settings struct {
	Severities         map[string]compare.Severity
	DirectedSeverities map[compare.Directed]compare.Severity
	Stability          compare.Stabilities
	Released           string
	Compat             schema.Compat
	NoticeDays         map[schema.Stability]int
	RequireBump        bool
	IgnoreExtensions   []string
	Include, Exclude   []string
	Accepted           []compare.Acceptance

	KubeVersion int // NN of 1.NN

	file      files.File
	isNearest bool // it was looked for, and not named
}

// Find returns the settings of the nearest file from the current folder up to the top of its
// repository. Where there is none, they are empty, and Accept creates the file at that top.
func Find() (*Settings, error) {
	s, err := findNearest()
	if err != nil {
		return nil, err
	}
	s.isNearest = true
	return s, nil
}

func findNearest() (*Settings, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	top := git.TopOf(dir)
	for name := Name; ; name, dir = filepath.Join("..", name), filepath.Dir(dir) {
		if _, err := os.Lstat(name); err == nil {
			return Read(name)
		}
		if top == "" || dir == top {
			return Empty(name), nil
		}
	}
}

// Empty returns the settings of a file that does not exist yet.
func Empty(name string) *Settings { return &Settings{file: files.File{Name: name}} }

// Read returns the settings of a file.
func Read(name string) (*Settings, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, files.Fault(name, err)
	}
	return decode(name, data)
}

func decode(name string, data []byte) (*Settings, error) {
	file, err := files.Decode(name, data)
	if err != nil {
		return nil, files.Fault(name, err)
	}
	return parse(file)
}

// Path returns the file's name.
func (s *Settings) Path() string { return s.file.Name }

var sections = []string{
	"version", "rules", "stability", "released", "compat", "noticeDays", "requireBump", "kubeVersion",
	"ignoreExtensions", "include", "exclude", "accepted",
}

func parse(file files.File) (*Settings, error) {
	s := &Settings{file: file}
	docs, err := document.Parse(file)
	switch {
	case err != nil:
		return nil, err
	case len(docs) == 0:
		return s, nil
	case len(docs) > 1:
		return nil, s.fault(&docs[1], "expected one YAML document")
	}
	if err := cmp.Or(s.refuseOasdiffKeys(&docs[0]), s.checkKeys(&docs[0], sections...)); err != nil {
		return nil, err
	}
	for section := range docs[0].Each {
		switch section.Key {
		case "version":
			if section.Text != "1" {
				err = s.fault(section, "version "+section.Text+" is not known to this apidelta, which reads version 1")
			}
		case "rules":
			err = s.readSeverities(section)
		case "stability":
			err = s.readStability(section)
		case "released":
			err = s.readReleased(section)
		case "ignoreExtensions":
			s.IgnoreExtensions, err = s.readGlobs(section)
		case "compat":
			err = s.readCompat(section)
		case "kubeVersion":
			err = s.readKubeVersion(section)
		case "noticeDays":
			err = s.readNoticeDays(section)
		case "requireBump":
			err = s.readRequireBump(section)
		case "include":
			s.Include, err = s.readGlobs(section)
		case "exclude":
			s.Exclude, err = s.readGlobs(section)
		case "accepted":
			err = s.readAccepted(section)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Settings) fault(n *document.Node, cause string) error {
	return s.file.Pos(int(n.Line)).Errorf("%s", cause)
}

func (s *Settings) checkKeys(n *document.Node, known ...string) error {
	if n.Kind != document.Map && n.Kind != document.Null {
		return s.fault(n, "expected the keys "+strings.Join(known, ", "))
	}
	for item := range n.Each {
		if !slices.Contains(known, item.Key) {
			return s.fault(item, suggest.Unknown("key", item.Key, known))
		}
	}
	return nil
}

// retiredRules told of patches and templates that are now rendered. A file may still name them, to no effect.
var retiredRules = []string{"patch-changed", "template-changed"}

func (s *Settings) readSeverities(section *document.Node) (err error) {
	if section.Kind != document.Map && section.Kind != document.Null {
		return s.fault(section, "rules must map a rule's ID to a severity")
	}
	s.Severities, s.DirectedSeverities = map[string]compare.Severity{}, map[compare.Directed]compare.Severity{}
	for rule := range section.Each {
		switch {
		case slices.Contains(retiredRules, rule.Key):
		case !slices.Contains(compare.RuleIDs(), rule.Key):
			err = s.fault(rule, UnknownRule(rule.Key))
		case rule.Kind == document.Map:
			err = s.readDirections(rule)
		default:
			s.Severities[rule.Key], err = s.readSeverity(rule)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Settings) readDirections(rule *document.Node) error {
	if err := s.checkKeys(rule, string(compare.Request), string(compare.Response), string(compare.Object)); err != nil {
		return err
	}
	for entry := range rule.Each {
		severity, err := s.readSeverity(entry)
		if err != nil {
			return err
		}
		s.DirectedSeverities[compare.Directed{Rule: rule.Key, Direction: compare.Direction(entry.Key)}] = severity
	}
	return nil
}

func (s *Settings) readSeverity(n *document.Node) (severity compare.Severity, err error) {
	levels := []string{"breaking", "warning", "info", "ignore"}
	if !slices.Contains(levels, n.Text) || severity.UnmarshalText([]byte(n.Text)) != nil {
		return severity, s.fault(n, suggest.Unknown("severity", n.Text, levels))
	}
	return severity, nil
}

func (s *Settings) readReleased(section *document.Node) error {
	if section.Kind != document.String && section.Kind != document.Number {
		return s.fault(section, "released must be auto, none, a revision or a path")
	}
	s.Released = section.Text
	return nil
}

func (s *Settings) readStability(section *document.Node) error {
	if section.Kind != document.Map && section.Kind != document.Null {
		return s.fault(section, "stability must map a group, a version, a path or a file to alpha, beta or stable")
	}
	levels := []string{"alpha", "beta", "stable"}
	s.Stability = compare.Stabilities{}
	for entry := range section.Each {
		if !slices.Contains(levels, entry.Text) {
			return s.fault(entry, suggest.Unknown("stability", entry.Text, levels))
		}
		s.Stability[entry.Key] = schema.Stability(entry.Text)
	}
	return nil
}

func (s *Settings) readGlobs(section *document.Node) ([]string, error) {
	if section.Kind == document.String {
		return []string{section.Text}, nil
	}
	if globs := section.Strings(); section.Kind == document.Null || section.Kind == document.List && !slices.Contains(globs, "") {
		return globs, nil
	}
	return nil, s.fault(section, section.Key+" must be a list of globs")
}
