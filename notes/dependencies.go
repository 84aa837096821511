package notes

import (
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

// Dependencies is the difference between two go.mod files.
type Dependencies struct {
	Added, Changed, Removed []Dependency
}

// Dependency is a module with its versions. One of them is empty where it came or went.
type Dependency struct {
	Module, Old, New string
}

// Requirements returns the version of each module that a go.mod requires. Modules that it
// replaces with a folder are part of the project, and are left out.
func Requirements(fsys fs.FS, name string) (map[string]string, error) {
	file, err := files.In(fsys).Read(name)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(name, file.Bytes(), nil)
	if err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, r := range mod.Require {
		versions[r.Mod.Path] = r.Mod.Version
	}
	for _, r := range mod.Replace {
		switch required := versions[r.Old.Path]; {
		case required == "" || r.Old.Version != "" && r.Old.Version != required:
		case r.New.Version == "":
			delete(versions, r.Old.Path)
		case r.New.Path == r.Old.Path:
			versions[r.Old.Path] = r.New.Version
		default:
			delete(versions, r.Old.Path)
			versions[r.New.Path] = r.New.Version
		}
	}
	return versions, nil
}

// CompareDependencies compares two results of Requirements.
func CompareDependencies(old, new map[string]string) *Dependencies {
	var d Dependencies
	for _, name := range sets.Keys(old, new) {
		switch dependency := (Dependency{name, old[name], new[name]}); {
		case old[name] == "":
			d.Added = append(d.Added, dependency)
		case new[name] == "":
			d.Removed = append(d.Removed, dependency)
		case old[name] != new[name]:
			d.Changed = append(d.Changed, dependency)
		}
	}
	return &d
}

// Markdown returns the dependency's line, with a link for a module on GitHub.
func (d Dependency) Markdown() string {
	bare, _, _ := module.SplitPathVersion(d.Module)
	parts := strings.SplitN(bare, "/", 4)
	var shown, refs []string
	for _, version := range []string{d.Old, d.New} {
		ref := strings.TrimSuffix(version, "+incompatible")
		if commit, err := module.PseudoVersionRev(version); err == nil {
			version = commit[:min(len(commit), 7)]
			ref = version
		} else if len(parts) == 4 {
			ref = parts[3] + "/" + ref // a module in a folder has tags of its own
		}
		if version != "" {
			shown, refs = append(shown, plain.Markdown(version)), append(refs, ref)
		}
	}
	versions := strings.Join(shown, " → ")
	if parts[0] == "github.com" && len(parts) >= 3 && module.CheckPath(d.Module) == nil {
		page := map[int]string{1: "tree", 2: "compare"}[len(refs)]
		versions = fmt.Sprintf("[%s](https://%s/%s/%s)", versions, strings.Join(parts[:3], "/"), page, strings.Join(refs, "..."))
	}
	return plain.Markdown(d.Module) + ": " + versions
}
