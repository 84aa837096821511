// Package bufyaml reads what a buf.yaml says of its modules, and of the changes that they forbid.
package bufyaml

import (
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// Name is the file's name.
const Name = "buf.yaml"

// Config is one buf.yaml. Its paths are those of the tree that holds it.
type Config struct {
	Modules []Module
	Unknown []string // the names under use that mean nothing here, such as a plugin's
}

// Module is a folder from which imports are spelled.
type Module struct {
	Dir                string
	Includes, Excludes []string
	Policy             schema.Policy
}

// Holds reports whether a file belongs to the module.
func (m Module) Holds(name string) bool {
	return schema.LiesIn(name, []string{m.Dir}) && !schema.LiesIn(name, m.Excludes) &&
		(len(m.Includes) == 0 || schema.LiesIn(name, m.Includes))
}

// Parse reads a buf.yaml of version v1 or v2. Its error is a *schema.Error.
func Parse(file files.File) (*Config, error) {
	docs, err := document.Parse(file)
	if err != nil {
		return nil, err
	}
	r := reader{Config: &Config{}, dir: path.Dir(file.Name)}
	var top *document.Node
	if len(docs) > 0 {
		top = &docs[0]
	}
	r.isV2 = top.Get("version").String() == "v2"
	for entry := range top.Get("modules").Each {
		breaking := entry.Get("breaking")
		if breaking == nil {
			breaking = top.Get("breaking")
		}
		r.addModule(entry, breaking)
	}
	if len(r.Modules) == 0 {
		r.addModule(top.Get("build"), top.Get("breaking"))
	}
	return r.Config, nil
}

type reader struct {
	*Config
	dir  string
	isV2 bool
}

func (r reader) addModule(n, breaking *document.Node) {
	dir := path.Join(r.dir, n.Get("path").String())
	r.Modules = append(r.Modules, Module{
		Dir:      dir,
		Includes: r.paths(n.Get("includes")),
		Excludes: r.paths(n.Get("excludes")),
		Policy:   r.readPolicy(breaking, dir),
	})
}

func (r reader) paths(list *document.Node) []string {
	var paths []string
	for item := range list.Each {
		paths = append(paths, path.Join(r.dir, item.Text))
	}
	return paths
}

// pathsIn spells from a module's folder those of the paths that concern it.
func (r reader) pathsIn(list *document.Node, module string) []string {
	var inside []string
	for _, name := range r.paths(list) {
		if schema.LiesIn(module, []string{name}) {
			inside = append(inside, ".")
		} else if schema.LiesIn(name, []string{module}) {
			inside = append(inside, schema.RelativeTo(module, name))
		}
	}
	return inside
}

func (r reader) readPolicy(breaking *document.Node, module string) schema.Policy {
	policy := schema.Policy{
		Ignore:         r.pathsIn(breaking.Get("ignore"), module),
		IgnoreOnly:     map[schema.Check][]string{},
		IgnoreUnstable: breaking.Get("ignore_unstable_packages").True(),
	}
	use, except := breaking.Get("use").Strings(), breaking.Get("except").Strings()
	if len(use) == 0 && len(except)+breaking.Get("ignore_only").Len() > 0 {
		use = []string{"FILE"} // these are exceptions from buf's default
	}
	for _, name := range use {
		checks := r.checksNamed(name)
		if len(checks) == 0 && !slices.Contains(r.Unknown, name) {
			r.Unknown = append(r.Unknown, name)
		}
		policy.Checks = append(policy.Checks, checks...)
	}
	slices.Sort(policy.Checks)
	policy.Checks = slices.Compact(policy.Checks)
	for _, name := range except {
		for _, check := range r.checksNamed(name) {
			policy.IgnoreOnly[check] = []string{"."}
		}
	}
	for entry := range breaking.Get("ignore_only").Each {
		for _, check := range r.checksNamed(entry.Key) {
			policy.IgnoreOnly[check] = append(policy.IgnoreOnly[check], r.pathsIn(entry, module)...)
		}
	}
	return policy
}

// replaced has the checks that buf still takes under a former name.
var replaced = map[string][]schema.Check{
	"FIELD_SAME_CTYPE":                 {"FIELD_SAME_CPP_STRING_TYPE"},
	"FILE_SAME_JAVA_STRING_CHECK_UTF8": {"FIELD_SAME_JAVA_UTF8_VALIDATION"},
	"FIELD_SAME_LABEL": {
		"FIELD_SAME_CARDINALITY", "FIELD_WIRE_COMPATIBLE_CARDINALITY", "FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY",
	},
}

// sinceV2 are the checks that the categories of version v1 lack.
var sinceV2 = []schema.Check{"EXTENSION_NO_DELETE", "PACKAGE_EXTENSION_NO_DELETE", "FIELD_SAME_DEFAULT"}

// checksNamed returns the checks of a category, or the one with that name.
func (r reader) checksNamed(name string) []schema.Check {
	for _, level := range schema.Compats() {
		checks := level.Checks()
		switch {
		case name == strings.ToUpper(strings.ReplaceAll(string(level), "-", "_")):
			return slices.DeleteFunc(checks, func(c schema.Check) bool { return !r.isV2 && slices.Contains(sinceV2, c) })
		case slices.Contains(checks, schema.Check(name)):
			return []schema.Check{schema.Check(name)}
		}
	}
	return replaced[name]
}
