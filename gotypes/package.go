package gotypes

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strings"
)

// Package is the declarations of the Go files in one folder. A nil Package declares nothing.
type Package struct {
	// Name goes before the names of its types, as in io.k8s.api.core.v1.
	Name string

	tree       *Tree
	dir        string
	isImported bool // it was not asked for, and is read only for the types that others use
	isCustom   bool // one of its files is
	isOptional bool // its fields are, unless they say otherwise
	files      []*file
	header     Comment // of all its files
	dotImports []string
	decls      map[string]*Decl
	methods    map[string]encoding // by the name of their type

	values    map[string]*values // by the name of their type, once asked for
	instances map[string]*Decl   // of its generic types, likewise
}

func newPackage(tree *Tree, parts []*file) *Package {
	p := &Package{
		tree: tree, dir: path.Dir(parts[0].name), files: parts,
		decls: map[string]*Decl{}, methods: map[string]encoding{},
		values: map[string]*values{}, instances: map[string]*Decl{},
	}
	for _, f := range p.files {
		p.isCustom = p.isCustom || f.isCustom
		p.header = append(p.header, f.header...)
		p.dotImports = append(p.dotImports, f.dotImports...)
		for _, decl := range f.decls {
			p.decls[decl.Name] = decl
		}
		for name, methods := range f.methods {
			p.methods[name] |= methods
		}
	}
	p.isCustom = p.isCustom && !p.isBuiltIn()
	p.isOptional = p.isCustom && p.header.has("kubebuilder:validation:Optional")
	return p
}

// isBuiltIn reports whether the package is one of Kubernetes' own, where a stray kubebuilder marker has no effect.
func (p *Package) isBuiltIn() bool {
	hasLifecycle := false
	for _, d := range p.decls {
		if d.HasTypeMeta() && d.allMarkers().has("kubebuilder:object:root") {
			return false
		}
		hasLifecycle = hasLifecycle || d.HasTypeMeta() && d.Introduced() > 0
	}
	return hasLifecycle
}

// decl returns the declaration of a type, or nil.
func (p *Package) decl(name string) *Decl {
	if p == nil {
		return nil
	}
	return p.decls[name]
}

// Struct returns the declaration of a struct, or nil.
func (p *Package) Struct(name string) *Decl {
	if d := p.decl(name); d != nil && d.isStruct() {
		return d
	}
	return nil
}

// HasKinds reports whether any struct of the package embeds TypeMeta.
func (p *Package) HasKinds() bool {
	return p != nil && slices.ContainsFunc(p.files, func(f *file) bool {
		return slices.ContainsFunc(f.decls, (*Decl).HasTypeMeta)
	})
}

// Group returns the API group that the package declares. The core group's name is empty.
func (p *Package) Group() (group string, declared bool) {
	if p == nil {
		return "", false
	}
	group, declared = p.header.lookup("groupName")
	// controller-gen goes by the marker alone.
	if value := p.constant("GroupName"); value != "" && (!declared || !p.isCustom) {
		return value.Text(), true
	}
	return group, declared
}

// Vendored returns the package's import path if it is a copy of another project's.
func (p *Package) Vendored() string {
	if !p.isImported {
		return ""
	}
	_, importPath, _ := strings.Cut("/"+p.dir, "/vendor/")
	return importPath
}

// definition is a declaration and the package in which its names are looked up.
type definition struct {
	*Decl
	in *Package
}

func (d definition) fullName() string { return d.in.Name + "." + d.Name }

// lookup returns what a name stands for. Its Decl is nil for a built-in type, and for one that is not at hand.
func (p *Package) lookup(e *expr) definition {
	p = cmp.Or(e.scope, p)
	in := p
	if e.importPath != "" {
		in = p.tree.imported(p, e.importPath)
	}
	for _, importPath := range p.dotImports {
		if e.importPath == "" && in.decl(e.name) == nil && token.IsExported(e.name) {
			in = p.tree.imported(p, importPath)
		}
	}
	found := definition{in.decl(e.name), in}
	if found.Decl != nil && e.args != nil {
		found.Decl = found.instantiate(e.args, p)
	}
	return found
}

// reference returns the model's name for a type, whether or not it is at hand.
func (p *Package) reference(e *expr) string {
	if found := p.lookup(e); found.Decl != nil {
		return found.fullName()
	}
	p = cmp.Or(e.scope, p)
	name := e.name + p.spellArguments(e.args, p)
	if e.importPath != "" && p.tree.finder != nil {
		return p.tree.finder.nameOfMissing(p, e.importPath) + "." + name
	}
	if e.importPath != "" {
		return PackageName(e.importPath) + "." + name
	}
	return p.Name + "." + name
}

// PackageName spells an import path as Kubernetes' OpenAPI does: k8s.io/api/core/v1 is io.k8s.api.core.v1.
func PackageName(importPath string) string {
	domain, rest, _ := strings.Cut(strings.ToLower(importPath), "/")
	parts := strings.Split(domain, ".")
	slices.Reverse(parts)
	if rest != "" {
		parts = append(parts, strings.Split(rest, "/")...)
	}
	return strings.Join(parts, ".")
}
