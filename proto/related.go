package proto

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
)

// Source is some .proto files of one version.
type Source struct {
	FS    fs.FS
	Names []string
}

// Unrelated returns those outlines, of files that all sources share, whose members no comparison of the sources
// can come to. That leaves out the packages of the files that differ, all that refers to those, and all that any
// of these refer to.
func (r *Reader) Unrelated(outlines Outlines, sources ...Source) Outlines {
	sides, _ := parallel.Map(sources, func(s Source) ([]unit, error) {
		units, _ := r.readUnits(files.In(s.FS), s.Names, outlines) // Scan tells of the faults
		return units, nil
	})
	holders := map[*protoFile]int{} // a file is parsed once, so equal files are one
	for _, units := range sides {
		for _, u := range units {
			holders[u.protoFile]++
		}
	}
	changedPackages := map[string]bool{}
	for file, count := range holders {
		if file.generated {
			return nil // it is joined with Go and OpenAPI, which may differ too
		}
		if count != len(sources) && slices.ContainsFunc(file.extensions, func(e extension) bool { return e.definition != "" }) {
			return nil // any field may use a predefined rule, and an outline does not show which
		}
		if count != len(sources) {
			changedPackages[file.pkg] = true
		}
	}
	uses, users := referencesAmong(holders)
	related := map[*protoFile]bool{}
	for file := range holders {
		if changedPackages[file.pkg] {
			users.reach(file, related)
		}
	}
	needed := map[*protoFile]bool{}
	for file := range related {
		uses.reach(file, needed)
	}
	unrelated := maps.Clone(outlines)
	maps.DeleteFunc(unrelated, func(_ string, o Outline) bool { return needed[o.protoFile] })
	return unrelated
}

// edges leads from each file to some others.
type edges map[*protoFile][]*protoFile

// reach adds a file, and all that it leads to.
func (e edges) reach(file *protoFile, reached map[*protoFile]bool) {
	if reached[file] {
		return
	}
	reached[file] = true
	for _, next := range e[file] {
		e.reach(next, reached)
	}
}

// referencesAmong goes by names and not by imports, as the linker does. It errs towards too many edges.
func referencesAmong(all map[*protoFile]int) (uses, users edges) {
	declarers := map[string][]*protoFile{}
	for file := range all {
		for _, t := range file.types {
			declarers[t.Name] = append(declarers[t.Name], file)
		}
		// An extension declares a part of its message, which need not be at hand.
		for _, e := range file.extensions {
			for name := range meaningsOf(file.pkg, e.extendee) {
				declarers[name] = append(declarers[name], file)
			}
		}
	}
	uses, users = edges{}, edges{}
	for file := range all {
		for _, written := range sets.Unique(file.references()) {
			for name := range meaningsOf(file.pkg, written) {
				for _, declarer := range declarers[name] {
					uses[file] = append(uses[file], declarer)
					users[declarer] = append(users[declarer], file)
				}
			}
		}
	}
	return uses, users
}

// references returns the names of the types that a file uses, as it writes them.
func (f *protoFile) references() []string {
	written := slices.Clone(f.leftOut)
	for _, t := range f.types {
		for _, field := range t.Fields {
			written = append(written, field.Type.Element().Ref)
		}
	}
	for _, e := range f.extensions {
		written = append(written, e.extendee, e.field.Type.Element().Ref)
	}
	for _, op := range f.operations {
		for _, member := range op.Members {
			written = append(written, member.Content[0].Type.Ref)
		}
	}
	return written
}
