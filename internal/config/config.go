// Package config reads and extends .apidelta.yaml.
package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/git"
	"github.com/apidelta/apidelta/internal/suggest"
)

// Name is the file's name.
const Name = ".apidelta.yaml"

// Config is a project's settings.
type Config struct {
	Severities       map[string]compare.Severity
	Include, Exclude []string
	Accepted         []compare.Acceptance

	file files.File
}

// Find returns the settings of the nearest file from the current folder up to the top of its
// repository. Where there is none, they are empty, and Accept creates the file at that top.
func Find() (*Config, error) {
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
func Empty(name string) *Config { return &Config{file: files.File{Name: name}} }

// Read returns the settings of a file.
func Read(name string) (*Config, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, files.Fault(name, err)
	}
	file, err := files.Decode(name, data)
	if err != nil {
		return nil, files.Fault(name, err)
	}
	return parse(file)
}

// Path returns the file's name.
func (c *Config) Path() string { return c.file.Name }

func parse(file files.File) (*Config, error) {
	c := &Config{file: file, Severities: map[string]compare.Severity{}}
	docs, err := document.Parse(file)
	switch {
	case err != nil:
		return nil, err
	case len(docs) == 0:
		return c, nil
	case len(docs) > 1:
		return nil, c.fault(&docs[1], "expected one YAML document")
	}
	if err := c.checkKeys(&docs[0], "version", "rules", "include", "exclude", "accepted"); err != nil {
		return nil, err
	}
	for section := range docs[0].Each {
		switch section.Key {
		case "version":
			if section.Text != "1" {
				err = c.fault(section, "version "+section.Text+" is not known to this apidelta, which reads version 1")
			}
		case "rules":
			err = c.readSeverities(section)
		case "include":
			c.Include, err = c.readGlobs(section)
		case "exclude":
			c.Exclude, err = c.readGlobs(section)
		case "accepted":
			err = c.readAccepted(section)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Config) fault(n *document.Node, cause string) error {
	return c.file.Pos(int(n.Line)).Errorf("%s", cause)
}

func (c *Config) checkKeys(n *document.Node, known ...string) error {
	if n.Kind != document.Map && n.Kind != document.Null {
		return c.fault(n, "expected the keys "+strings.Join(known, ", "))
	}
	for item := range n.Each {
		if !slices.Contains(known, item.Key) {
			return c.fault(item, suggest.Unknown("key", item.Key, known))
		}
	}
	return nil
}

func (c *Config) readSeverities(section *document.Node) error {
	if section.Kind != document.Map && section.Kind != document.Null {
		return c.fault(section, "rules must map a rule's ID to a severity")
	}
	levels := []string{"breaking", "warning", "info", "ignore"}
	for rule := range section.Each {
		var severity compare.Severity
		switch {
		case !slices.Contains(compare.RuleIDs(), rule.Key):
			return c.fault(rule, suggest.Unknown("rule", rule.Key, compare.RuleIDs()))
		case !slices.Contains(levels, rule.Text) || severity.UnmarshalText([]byte(rule.Text)) != nil:
			return c.fault(rule, suggest.Unknown("severity", rule.Text, levels))
		}
		c.Severities[rule.Key] = severity
	}
	return nil
}

func (c *Config) readGlobs(section *document.Node) ([]string, error) {
	if section.Kind == document.String {
		return []string{section.Text}, nil
	}
	if globs := section.Strings(); section.Kind == document.Null || section.Kind == document.List && !slices.Contains(globs, "") {
		return globs, nil
	}
	return nil, c.fault(section, section.Key+" must be a list of globs")
}

func (c *Config) readAccepted(section *document.Node) error {
	if section.Kind != document.List && section.Kind != document.Null {
		return c.fault(section, "accepted must be a list")
	}
	ids := compare.RuleIDs()
	for entry := range section.Each {
		if err := c.checkKeys(entry, "rule", "type", "field", "reason"); err != nil {
			return err
		}
		a := compare.Acceptance{
			Rule: entry.Get("rule").String(), Type: entry.Get("type").String(),
			Field: entry.Get("field").String(), Reason: strings.TrimSpace(entry.Get("reason").String()),
		}
		switch {
		case a.Rule == "" || a.Type == "" || a.Reason == "":
			return c.fault(entry, "an accepted change needs a rule, a type and a reason")
		case !slices.ContainsFunc(ids, func(id string) bool { return compare.Match(a.Rule, id) }):
			return c.fault(entry.Get("rule"), suggest.Unknown("rule", a.Rule, ids))
		}
		c.Accepted = append(c.Accepted, a)
	}
	return nil
}
