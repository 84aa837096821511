package gotypes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/apidelta/apidelta/schema"
)

// An import path is no part of an API's JSON, so a module's new name or major version renames none of its types.

// namerOf is moduleOf, with each module under the path that names its types.
func (f *finder) namerOf(dir string) goModule {
	if m, ok := f.namers[dir]; ok {
		return m
	}
	m := goModule{dir: dir}
	if f.modulePath != nil {
		m.path = f.modulePath(dir)
	}
	switch own := f.moduleOf(dir); {
	case m.path != "":
	case own.dir == dir || dir == ".":
		m = own
	default:
		m = f.namerOf(path.Dir(dir))
	}
	f.namers[dir] = m
	return m
}

// importPath returns that of a folder in the module, without a major version at the end of the module's own.
func (m goModule) importPath(dir string) string {
	prefix, _, _ := module.SplitPathVersion(m.path)
	return path.Join(prefix, schema.RelativeTo(m.dir, dir+"/"))
}

// nameOf names a package by its import path, or else by its place below the top.
func (f *finder) nameOf(p *Package) string {
	for _, holder := range elsewhere {
		if _, importPath, ok := strings.Cut("/"+p.dir, "/"+holder+"/"); ok {
			return PackageName(importPath)
		}
	}
	m := f.namerOf(p.dir)
	if m.path == "" || strings.HasPrefix(schema.RelativeTo(f.top, m.dir+"/"), "../") {
		below := strings.Trim(schema.RelativeTo(f.top, p.dir+"/"), "./")
		return strings.ToLower(strings.ReplaceAll(cmp.Or(below, p.files[0].pkg), "/", "."))
	}
	if f.hasEarlierMajor(m, p.dir) {
		return PackageName(path.Join(m.path, schema.RelativeTo(m.dir, p.dir+"/")))
	}
	return PackageName(m.importPath(p.dir))
}

// hasEarlierMajor reports whether the source also has a folder's package in an earlier major version of its module.
func (f *finder) hasEarlierMajor(m goModule, dir string) bool {
	if _, major, _ := module.SplitPathVersion(m.path); major == "" {
		return false
	}
	return slices.ContainsFunc(f.tree.packages, func(p *Package) bool {
		other := f.namerOf(p.dir)
		return other.path != "" && other.path < m.path && other.importPath(p.dir) == m.importPath(dir)
	})
}

// nameOfMissing names an imported package that is not at hand.
func (f *finder) nameOfMissing(by *Package, importPath string) string {
	for dir := by.dir; ; dir = path.Dir(dir) {
		m := f.moduleOf(dir)
		if folder, ok := m.folderOf(importPath); ok && m.dir == dir {
			return PackageName(f.namerOf(dir).importPath(folder))
		}
		if dir == "." {
			return PackageName(importPath)
		}
	}
}
