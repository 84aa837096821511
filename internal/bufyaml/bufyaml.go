// Package bufyaml reads what a buf.yaml says of its modules, and of the changes that they forbid.
package bufyaml

import (
	"path"
	"slices"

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

// Parse reads a buf.yaml of any version. Its error is a *schema.Error.
func Parse(file files.File) (*Config, error) {
	docs, err := document.Parse(file)
	if err != nil {
		return nil, err
	}
	var top *document.Node
	if len(docs) > 0 {
		top = &docs[0]
	}
	r := reader{Config: &Config{}, dir: path.Dir(file.Name), version: version(top.Get("version").String())}
	for entry := range top.Get("modules").Each {
		breaking := entry.Get("breaking")
		if breaking.Len() == 0 {
			breaking = top.Get("breaking")
		}
		r.addModule(entry.Get("path").String(), entry, breaking)
	}
	for root := range top.Get("build", "roots").Each {
		r.addModule(root.Text, top.Get("build"), top.Get("breaking"))
	}
	if len(r.Modules) == 0 {
		r.addModule(".", top.Get("build"), top.Get("breaking"))
	}
	return r.Config, nil
}

type reader struct {
	*Config
	version
	dir string
}

func (r reader) addModule(name string, n, breaking *document.Node) {
	dir := path.Join(r.dir, name)
	r.Modules = append(r.Modules, Module{
		Dir:      dir,
		Includes: pathsBelow(r.dir, n.Get("includes")),
		Excludes: pathsBelow(r.dir, n.Get("excludes")),
		Policy:   r.readPolicy(breaking, dir),
	})
}

func pathsBelow(dir string, list *document.Node) []string {
	var paths []string
	for item := range list.Each {
		paths = append(paths, path.Join(dir, item.Text))
	}
	return paths
}

// ignoredIn spells from a module's folder those of the paths that concern it.
func (r reader) ignoredIn(module string, list *document.Node) []string {
	if r.version != v2 {
		return pathsBelow(".", list) // they are spelled so already
	}
	var inside []string
	for _, name := range pathsBelow(r.dir, list) {
		if name == module {
			inside = append(inside, ".")
		} else if schema.LiesIn(name, []string{module}) {
			inside = append(inside, schema.RelativeTo(module, name))
		}
	}
	return inside
}

func (r reader) readPolicy(breaking *document.Node, module string) schema.Policy {
	policy := schema.Policy{
		Ignore:         r.ignoredIn(module, breaking.Get("ignore")),
		IgnoreOnly:     map[schema.Check][]string{},
		IgnoreUnstable: breaking.Get("ignore_unstable_packages").True(),
	}
	use := breaking.Get("use").Strings()
	if len(use) == 0 && !breaking.Get("disable_builtin").True() {
		use = []string{"FILE"}
	}
	for _, name := range use {
		named, isKnown := r.checksNamed(name)
		if !isKnown && !slices.Contains(r.Unknown, name) {
			r.Unknown = append(r.Unknown, name)
		}
		policy.Checks = append(policy.Checks, named...)
	}
	slices.Sort(policy.Checks)
	policy.Checks = slices.Compact(policy.Checks)
	exempt := func(name string, paths []string) {
		named, _ := r.checksNamed(name)
		for _, check := range named {
			policy.IgnoreOnly[check] = append(policy.IgnoreOnly[check], paths...)
		}
	}
	for _, name := range breaking.Get("except").Strings() {
		exempt(name, []string{"."})
	}
	for entry := range breaking.Get("ignore_only").Each {
		exempt(entry.Key, r.ignoredIn(module, entry))
	}
	return policy
}
