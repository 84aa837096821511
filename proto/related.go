package proto

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/units"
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
	parsed, _ := parallel.Map(sources, func(s Source) ([]unit, error) {
		parsed, _ := r.readUnits(files.In(s.FS), s.Names, outlines) // Scan tells of the faults
		return parsed, nil
	})
	sides := make([][]units.Unit, len(sources))
	known := map[*protoFile][]units.Unit{} // a file is parsed once, so equal files are one
	for i := range sources {
		for _, file := range parsed[i] {
			if file.generated {
				return nil // it is joined with Go and OpenAPI, which may differ too
			}
			if known[file.protoFile] == nil {
				known[file.protoFile] = file.units()
			}
			sides[i] = append(sides[i], known[file.protoFile]...)
		}
	}
	needs := units.Needed(sides...)
	unrelated := maps.Clone(outlines)
	maps.DeleteFunc(unrelated, func(_ string, o Outline) bool { return needs[o.key()] })
	return unrelated
}

// predefinedKey stands for all predefined validation rules. Any field may use one, and an outline does not show which.
const predefinedKey = "predefined rules"

func (f *protoFile) key() string { return "file " + f.name }

// units returns the file, its share of its package, and the names that lead to it.
// References go by names and not by imports, as the linker does. They err towards too many.
func (f *protoFile) units() []units.Unit {
	digest, packageKey := files.Hash(f.name)^f.digest, "package "+f.pkg
	used := []string{packageKey, predefinedKey}
	for _, written := range sets.Unique(f.references()) {
		used = slices.AppendSeq(used, meaningsOf(f.pkg, written))
	}
	all := []units.Unit{{Key: f.key(), Digest: digest, References: used}, {Key: packageKey, Digest: digest}}
	declarer := []string{f.key()}
	for _, t := range f.types {
		all = append(all, units.Unit{Key: t.Name, References: declarer})
	}
	for _, e := range f.extensions {
		// An extension declares a part of its message, which need not be at hand.
		for name := range meaningsOf(f.pkg, e.extendee) {
			all = append(all, units.Unit{Key: name, References: declarer})
		}
		if e.definition != "" {
			all = append(all, units.Unit{Key: predefinedKey, Digest: digest})
		}
	}
	return all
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
