package gotypes

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/apidelta/apidelta/schema"
)

// finder relates folders to import paths, as the go command would without the module cache.
type finder struct {
	tree    *Tree
	top     string
	modules map[string]goModule // by each folder in them that was asked about
	namers  map[string]goModule // likewise, as they name types
	found   map[importFrom]*Package

	modulePath func(dir string) string // see Scope
}

// goModule is the zero value for a folder that is in none.
type goModule struct{ dir, path string }

type importFrom struct{ dir, importPath string }

// elsewhere are the folders in which a source keeps other modules, each under its import path.
var elsewhere = []string{"staging/src", "vendor"}

func (f *finder) moduleOf(dir string) goModule {
	if m, ok := f.modules[dir]; ok {
		return m
	}
	var m goModule
	if file, err := f.tree.files.Read(path.Join(dir, "go.mod")); err == nil {
		m = goModule{dir, modfile.ModulePath(file.Bytes())}
	} else if dir != "." {
		m = f.moduleOf(path.Dir(dir))
	}
	f.modules[dir] = m
	return m
}

// versionOf returns the version at which the modules of some packages take another, the newest if they differ.
// It is empty where their go.mod files do not tell.
func (f *finder) versionOf(dependency string, packages []*Package) string {
	newest, seen := "", map[goModule]bool{{}: true}
	for _, p := range packages {
		if m := f.moduleOf(p.dir); !seen[m] {
			seen[m] = true
			if version := f.versionIn(m, dependency); semver.Compare(version, newest) > 0 {
				newest = version
			}
		}
	}
	return newest
}

func (f *finder) versionIn(m goModule, dependency string) string {
	file, _ := f.tree.files.Read(path.Join(m.dir, "go.mod")) // moduleOf has read it
	parsed, err := modfile.Parse(file.Name, file.Bytes(), nil)
	if err != nil {
		return ""
	}
	for _, replaced := range parsed.Replace {
		if replaced.Old.Path == dependency {
			return replaced.New.Version
		}
	}
	for _, required := range parsed.Require {
		if required.Mod.Path == dependency && required.Mod.Version != "v0.0.0" { // which leaves it to a workspace
			return required.Mod.Version
		}
	}
	return ""
}

// folderOf returns where a package would lie in the module, and reports whether its import path is below the module's.
func (m goModule) folderOf(importPath string) (string, bool) {
	rest, ok := strings.CutPrefix(importPath+"/", m.path+"/")
	return path.Join(m.dir, rest), ok
}

// find returns the package that another imports, or nil.
func (f *finder) find(by *Package, importPath string) *Package {
	key := importFrom{by.dir, importPath}
	p, ok := f.found[key]
	if !ok {
		p = f.search(by.dir, importPath)
		f.found[key] = p
	}
	return p
}

func (f *finder) search(from, importPath string) *Package {
	for _, dir := range f.candidates(from, importPath) {
		f.tree.Import(dir)
		if p := f.tree.byDir[dir]; p != nil {
			p.Name = cmp.Or(p.Name, f.nameOf(p))
			return p
		}
	}
	return nil
}

// candidates returns the folders in which an imported package may lie, likeliest first.
func (f *finder) candidates(from, importPath string) []string {
	var dirs []string
	for dir := from; ; dir = path.Dir(dir) {
		m := f.moduleOf(dir)
		if folder, ok := m.folderOf(importPath); ok && m.dir == dir {
			dirs = append(dirs, folder)
		}
		if m.dir == dir || dir == f.top || dir == "." {
			for _, holder := range elsewhere {
				dirs = append(dirs, path.Join(dir, holder, importPath))
			}
		}
		if dir == "." {
			break
		}
	}
	if f.moduleOf(from).path != "" {
		return dirs
	}
	// With no go.mod, the end of the import path is all there is to go by.
	for _, p := range f.tree.packages {
		if strings.HasSuffix(importPath, "/"+schema.RelativeTo(f.top, p.dir)) && p.dir != from {
			dirs = append(dirs, p.dir)
		}
	}
	return dirs
}
