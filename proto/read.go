// Package proto reads .proto files, and the Go sources beside a generated.proto, into the model.
//
// It parses and does not compile: imports may be missing, as they are in kubernetes/api alone.
package proto

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/schema"
)

// GeneratedName is the name that Kubernetes gives every protobuf file made from Go types.
const GeneratedName = "generated.proto"

// Reader reads files, and parses only once a file that several calls share.
// The zero value is ready for use, also from several goroutines.
type Reader struct {
	// Includes are searched for the imports that the tree does not have.
	Includes []fs.FS
	// SkipImports leaves the types of files that were not named known by name alone.
	SkipImports bool
	// Go reads the sources beside a generated.proto.
	Go gotypes.Reader

	protos files.Cache[*protoFile]
}

// Read returns the API that the named files declare. Go files among them complete the
// generated.proto in their folder. A fault in a file is a *schema.Error.
func (r *Reader) Read(fsys fs.FS, names ...string) (*schema.API, error) {
	api, faults := r.Scan(fsys, names...)
	if len(faults) > 0 {
		return nil, faults[0]
	}
	return api, nil
}

// Scan is Read that goes on without the files that cannot be read, and returns the fault of each.
func (r *Reader) Scan(fsys fs.FS, names ...string) (*schema.API, []error) {
	return r.ScanWith(nil, fsys, names...)
}

// ScanWith is Scan that takes some outlines in place of their files.
func (r *Reader) ScanWith(outlines Outlines, fsys fs.FS, names ...string) (*schema.API, []error) {
	var protos, gos []string
	for _, name := range names {
		if path.Ext(name) == ".go" {
			gos = append(gos, name)
		} else {
			protos = append(protos, name)
		}
	}
	sources := r.Go.Open(fsys, gos...)
	units, faults := r.readUnits(files.In(fsys), protos, outlines)
	addSources(units, sources)
	api, linkFaults := linkSound(units)
	return api, slices.Concat(sources.Faults(), faults, linkFaults)
}

// readUnits reads the named files, and those that they import.
func (r *Reader) readUnits(tree *files.Tree, names []string, outlines Outlines) ([]unit, []error) {
	parsed, _ := parallel.Map(names, func(name string) (unit, error) {
		if outline, ok := outlines[name]; ok {
			return unit{protoFile: outline.protoFile}, nil
		}
		file, err := r.readProto(tree, name)
		return unit{protoFile: file, fault: err}, nil
	})
	var units []unit
	var faults []error
	for _, u := range parsed {
		if u.fault != nil {
			faults = append(faults, u.fault)
		} else {
			units = append(units, u)
		}
	}
	units, importFaults := r.withImports(tree, names, units)
	return units, append(faults, importFaults...)
}

// addSources gives each generated file the Go package beside it, a vendored one too.
func addSources(units []unit, sources *gotypes.Tree) {
	for i, u := range units {
		if !u.generated {
			continue
		}
		if u.imported {
			sources.Import(path.Dir(u.name))
		}
		units[i].sources = sources.Package(path.Dir(u.name), u.modelPackage())
	}
}

// linkSound links the units, leaving out each one in which the linker finds a fault.
func linkSound(units []unit) (*schema.API, []error) {
	var faults []error
	for {
		api, err := link(units)
		if err == nil {
			return api, faults
		}
		faults = append(faults, err)
		culprit := -1
		if fault, ok := errors.AsType[*schema.Error](err); ok {
			culprit = slices.IndexFunc(units, func(u unit) bool { return u.name == fault.Pos.File })
		}
		if culprit < 0 {
			return schema.NewAPI(schema.Protobuf), faults
		}
		units = slices.Delete(units, culprit, culprit+1)
	}
}

// unit is a parsed file and what one release adds to it.
type unit struct {
	*protoFile
	sources  *gotypes.Package // the Go files beside it; nil when there is none
	imported bool
	fault    error // why it could not be read
}

func (r *Reader) readProto(tree *files.Tree, name string) (*protoFile, error) {
	file, err := tree.Read(name)
	if err != nil {
		return nil, err
	}
	return r.protos.Do(file, func() (*protoFile, error) { return parseProto(file) })
}

// withImports adds the imported files that were not named, where they can be found.
func (r *Reader) withImports(tree *files.Tree, names []string, units []unit) (all []unit, faults []error) {
	// An import names a file from some folder above it.
	have := map[string]bool{}
	note := func(name string) {
		for more := true; more; _, name, more = strings.Cut(name, "/") {
			have[name] = true
		}
	}
	for _, name := range names {
		note(name)
	}
	for i := 0; i < len(units) && !r.SkipImports; i++ {
		for _, name := range units[i].imports {
			// The well-known types have JSON forms of their own, so their shapes prove nothing.
			if have[name] || strings.HasPrefix(name, "google/protobuf/") {
				continue
			}
			have[name] = true
			in, found := tree.FindImport(units[i].name, name, r.Includes)
			if in == nil || have[found] && found != name {
				continue
			}
			note(found)
			file, err := r.readProto(in, found)
			if err != nil {
				faults = append(faults, err)
				continue
			}
			units = append(units, unit{protoFile: file, imported: true})
		}
	}
	return units, faults
}
