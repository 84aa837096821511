// Package load finds the schema files of a source and reads them into a release.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

// ErrNoSchema is the error for a folder in which nothing was found.
var ErrNoSchema = errors.New("no schema found: expected OpenAPI documents, CRDs or .proto files")

// Source is a file or folder to load.
type Source struct {
	FS    fs.FS    // all that references, imports and symbolic links may reach
	Path  string   // the file or folder in FS; empty for all of it
	Label string   // names the source in reports and errors
	Side  string   // such as "old", for errors
	Root  string   // see schema.Release
	Files []string // if set, only those of these files that exist are read, and none need hold a schema
	Minor int      // NN of Kubernetes 1.NN, where the caller knows it
}

// Loader loads sources, and parses only once a file that they share.
// The zero value is ready for use, also from several goroutines.
type Loader struct {
	// Include and Exclude are globs, relative to a source that is a folder. ** crosses
	// folders, and a glob without a slash matches a name at any depth.
	Include, Exclude []string

	// Progress, if set, is called after each source, perhaps from several goroutines.
	Progress func()

	OpenAPI openapi.Reader
	Proto   proto.Reader
}

// loaded is a release and what else was seen in its source.
type loaded struct {
	Source
	*Inventory
	release *schema.Release
	others  []string // candidates that held no schema
}

// Load returns a release for each source. A file that holds a schema in one source and is
// damaged in the next is an error, not a removed API.
func (l *Loader) Load(sources ...Source) ([]*schema.Release, error) {
	all, err := parallel.Map(sources, func(s Source) (*loaded, error) {
		if l.Progress != nil {
			defer l.Progress()
		}
		side := &loaded{Source: s}
		return side, side.explain(l.load(side))
	})
	if err != nil {
		return nil, err
	}
	releases := make([]*schema.Release, len(all))
	for i, side := range all {
		if releases[i] = side.release; side.Files != nil {
			continue
		}
		for _, neighbour := range all[max(i-1, 0):min(i+2, len(all))] {
			if err := side.checkAgainst(neighbour.release); err != nil {
				return nil, side.explain(err)
			}
		}
		if !slices.ContainsFunc(side.release.APIs, declaresSomething) {
			return nil, side.explain(ErrNoSchema)
		}
	}
	return releases, nil
}

// declaresSomething lets a REST document be empty, since an API can start with no paths.
func declaresSomething(api *schema.API) bool {
	for _, t := range api.Types {
		if t.Role != schema.Settings {
			return true
		}
	}
	return len(api.Operations) > 0 || api.Family == schema.REST
}

func (l *Loader) load(side *loaded) (err error) {
	if side.Inventory, err = l.Find(side.Source); err != nil {
		return err
	}
	release := &schema.Release{Label: side.Label, Dir: side.Dir, Root: side.Root, Minor: side.Minor}
	side.release = release
	var protobuf *schema.API
	var protoErr, gatesErr error
	var readers sync.WaitGroup
	if len(side.Protos) > 0 {
		readers.Go(func() { protobuf, protoErr = l.Proto.Read(side.FS, slices.Concat(side.Protos, side.GoSources)...) })
	}
	if !side.isFile && side.Files == nil {
		readers.Go(func() { release.Gates, gatesErr = readGates(side.FS, side.Dir) })
	}
	release.APIs, side.others, err = l.OpenAPI.Scan(side.FS, side.Schemas, side.Candidates)
	readers.Wait()
	if err := cmp.Or(err, protoErr, gatesErr); err != nil {
		return err
	}
	if protobuf != nil {
		// An import must not bring back what the globs leave out.
		maps.DeleteFunc(protobuf.Types, func(_ string, t *schema.Type) bool { return t.Role == schema.Fragment && side.filtered[t.Pos.File] })
		for _, api := range release.APIs {
			if api.Family.Generated() {
				joinSurfaces(protobuf, api)
			}
		}
		release.APIs = append(release.APIs, protobuf)
	}
	for _, link := range slices.Sorted(maps.Keys(side.broken)) {
		release.Notices = append(release.Notices, fmt.Sprintf("Not read: %v.", side.explain(side.broken[link])))
	}
	return nil
}

// checkAgainst returns the fault of a file that was passed over here and is a schema in the other release.
func (s *loaded) checkAgainst(other *schema.Release) error {
	if other == s.release || len(s.others)+len(s.broken) == 0 {
		return nil
	}
	passedOver := make(map[string]bool, len(s.others))
	for _, name := range s.others {
		passedOver[name] = true
	}
	for _, api := range s.release.APIs {
		for _, name := range api.Files {
			delete(passedOver, name)
		}
	}
	for _, api := range other.APIs {
		names := api.Files
		if api.Family == schema.REST {
			names = names[:1] // the files that it refers to need not be used here
		}
		for _, name := range names {
			name = path.Join(s.Dir, other.Relative(name))
			if passedOver[name] {
				if err := openapi.Diagnose(s.FS, name); err != nil {
					return err
				}
			}
			for link, err := range s.broken {
				if name == link || strings.HasPrefix(name, link+"/") {
					return err
				}
			}
		}
	}
	return nil
}

// explain puts the side and the source before an error, and spells its files as the user would.
func (s *loaded) explain(err error) error {
	if err == nil {
		return nil
	}
	side := ""
	if s.Side != "" {
		side = s.Side + " side: "
	}
	fault, ok := errors.AsType[*schema.Error](err)
	if !ok {
		return fmt.Errorf("%s%s: %w", side, cmp.Or(s.Label, s.Path, "."), err)
	}
	spelled := *fault
	if spelled.Pos.File = s.spell(fault.Pos.File); fault.Other.File != "" {
		spelled.Other.File = s.spell(fault.Other.File)
	}
	return fmt.Errorf("%s%w", side, &spelled)
}

func (s *loaded) spell(name string) string {
	if s.Label == "" {
		return name
	}
	if name == s.Path {
		return s.Label
	}
	if _, onDisk := s.FS.(files.Disk); !onDisk {
		label, _, _ := strings.Cut(s.Label, ":")
		return label + ":" + name
	}
	if s.Inventory != nil && s.isFile {
		return path.Join(path.Dir(s.Label), schema.RelativeTo(s.Dir, name))
	}
	return path.Join(s.Label, schema.RelativeTo(s.Path, name))
}
