package gotypes

import (
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Package is the declarations of the Go files in one folder. A nil Package declares nothing.
type Package struct {
	// Name goes before the names of its types, as in io.k8s.api.core.v1.
	Name string

	tree        *Tree
	dir         string
	isImported  bool // it was not asked for, and is read only for the types that others use
	files       []*file
	decls       map[string]*Decl
	constants   map[string][]constant // by the name of their type
	marshallers map[string]bool
}

func newPackage(tree *Tree, parts []*file) *Package {
	p := &Package{
		tree:        tree,
		dir:         path.Dir(parts[0].name),
		files:       parts,
		decls:       map[string]*Decl{},
		constants:   map[string][]constant{},
		marshallers: map[string]bool{},
	}
	for _, f := range p.files {
		for _, decl := range f.decls {
			p.decls[decl.Name] = decl
		}
		for _, c := range f.constants {
			p.constants[c.typeName] = append(p.constants[c.typeName], c)
		}
		for _, name := range f.marshallers {
			p.marshallers[name] = true
		}
	}
	return p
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
	if value := p.constant("GroupName"); value != "" {
		return value.Text(), true
	}
	for _, f := range p.files {
		if group, ok := f.header.lookup("groupName"); ok {
			return group, true
		}
	}
	return "", false
}

// constant returns the value of a string constant, or the empty Value.
func (p *Package) constant(name string) schema.Value {
	for _, f := range p.files {
		if i := slices.IndexFunc(f.constants, func(c constant) bool { return c.name == name }); i >= 0 {
			return f.constants[i].value
		}
	}
	return ""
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
	in := p
	if e.importPath != "" {
		in = p.tree.imported(p, e.importPath)
	}
	return definition{in.decl(e.name), in}
}

// reference returns the model's name for a type, whether or not it is at hand.
func (p *Package) reference(e *expr) string {
	if found := p.lookup(e); found.Decl != nil {
		return found.fullName()
	}
	if e.importPath != "" && p.tree.finder != nil {
		return p.tree.finder.nameOfMissing(p, e.importPath) + "." + e.name
	}
	if e.importPath != "" {
		return PackageName(e.importPath) + "." + e.name
	}
	return p.Name + "." + e.name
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
