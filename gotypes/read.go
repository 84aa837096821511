// Package gotypes reads the Go types of a Kubernetes-style API into the model: structs, their JSON
// and protobuf tags, named types, constants and comment markers.
//
// It parses and does not compile, so it needs neither a build nor a module's dependencies.
// A type whose package is not at hand is known by its name.
package gotypes

import (
	"io/fs"
	"path"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/schema"
)

// Reader reads files, and parses only once a file that several calls share.
// The zero value is ready for use, also from several goroutines.
type Reader struct {
	files files.Cache[*file]
}

// IsSource reports whether a file of this name may declare an API's types.
func IsSource(base string) bool {
	return strings.HasSuffix(base, ".go") && !strings.HasPrefix(base, "zz_") && !strings.HasPrefix(base, ".") &&
		!strings.HasSuffix(base, "_test.go") && !strings.HasSuffix(base, ".pb.go") &&
		!strings.HasSuffix(base, "_generated.go")
}

// IsTypesFile reports whether a file has one of the names that an API's types conventionally go in.
func IsTypesFile(base string) bool {
	isNamed := base == "types.go" || strings.HasPrefix(base, "types_") || strings.HasSuffix(base, "_types.go")
	return isNamed && IsSource(base)
}

// Read returns the API that the named files declare. A fault in a file is a *schema.Error.
func (r *Reader) Read(fsys fs.FS, names ...string) (*schema.API, error) {
	tree := r.Open(fsys, names...)
	api := tree.API(Scope{Top: ".", Plain: true})
	if faults := tree.Faults(); len(faults) > 0 {
		return nil, faults[0]
	}
	return api, nil
}

// Tree is the Go packages of one source. It is not for use from several goroutines.
type Tree struct {
	// Excludes, if set, picks the files that no import may bring in.
	Excludes func(name string) bool

	reader *Reader
	files  *files.Tree
	faults []error

	packages []*Package          // those that were asked for
	byDir    map[string]*Package // nil for a folder that was found to hold none
	byName   map[string]*Package
	names    map[string]string // by import path

	finder *finder // nil while imports are not followed
}

// Open parses the named files, and goes on without those that cannot be read.
func (r *Reader) Open(fsys fs.FS, names ...string) *Tree {
	t := &Tree{
		reader: r, files: files.In(fsys),
		byDir: map[string]*Package{}, byName: map[string]*Package{}, names: map[string]string{},
	}
	t.packages = t.read(names)
	return t
}

// Faults returns why files could not be read. Each is a *schema.Error.
func (t *Tree) Faults() []error { return t.faults }

// Package returns the package in a folder, or nil, and gives it the name that its protobuf file states.
func (t *Tree) Package(dir, name string) *Package {
	p := t.byDir[dir]
	if p != nil {
		p.Name = name
		t.byName[name] = p
	}
	return p
}

// Import reads the package in a folder that was not asked for, if there is one.
func (t *Tree) Import(dir string) {
	if _, tried := t.byDir[dir]; tried {
		return
	}
	t.byDir[dir] = nil
	entries, _ := t.files.List(dir) // a package that is not at hand is no fault
	var names []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if !entry.IsDir() && IsSource(entry.Name()) && (t.Excludes == nil || !t.Excludes(name)) {
			names = append(names, name)
		}
	}
	for _, p := range t.read(names) {
		p.isImported = true
	}
}

// imported returns the package that another imports, or nil.
func (t *Tree) imported(by *Package, importPath string) *Package {
	if t.finder != nil {
		return t.finder.find(by, importPath)
	}
	name, known := t.names[importPath]
	if !known {
		name = PackageName(importPath)
		t.names[importPath] = name
	}
	return t.byName[name]
}

// read parses files, and returns a package for each of their folders.
func (t *Tree) read(names []string) []*Package {
	type result struct {
		*file
		fault error
	}
	results, _ := parallel.Map(names, func(name string) (result, error) {
		parsed, err := t.reader.parse(t.files, name)
		return result{parsed, err}, nil
	})
	var dirs []string
	parts := map[string][]*file{}
	for _, r := range results {
		if r.fault != nil {
			t.faults = append(t.faults, r.fault)
			continue
		}
		if r.file == nil || r.pkg == "main" { // a generator that lies beside the types
			continue
		}
		dir := path.Dir(r.name)
		if parts[dir] == nil {
			dirs = append(dirs, dir)
		}
		parts[dir] = append(parts[dir], r.file)
	}
	packages := make([]*Package, len(dirs))
	for i, dir := range dirs {
		packages[i] = newPackage(t, parts[dir])
		t.byDir[dir] = packages[i]
	}
	return packages
}

func (r *Reader) parse(from *files.Tree, name string) (*file, error) {
	source, err := from.Read(name)
	if err != nil {
		return nil, err
	}
	return r.files.Do(source, func() (*file, error) { return parse(source) })
}
