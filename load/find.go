package load

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/proto"
)

// specDir is where a Kubernetes checkout keeps its OpenAPI.
const specDir = "api/openapi-spec"

// foreignDirs hold schemas that are not the tree's own API.
var foreignDirs = []string{"vendor", "third_party", "_output", "testdata", "node_modules"}

// Inventory is the files of a source that are worth reading.
type Inventory struct {
	Dir        string   // the source, or the folder of a source that is a file
	Schemas    []string // JSON and YAML that must hold a schema
	Candidates []string // JSON and YAML that may
	Protos     []string
	GoSources  []string

	isFile   bool
	filtered map[string]bool // left out by the globs
	broken   map[string]error
}

// Find lists the files that Load would read.
func (l *Loader) Find(s Source) (*Inventory, error) {
	for _, glob := range slices.Concat(l.Include, l.Exclude) {
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%q is not a valid glob", glob)
		}
	}
	tree, name := files.In(s.FS), cmp.Or(s.Path, ".")
	if s.Files != nil {
		found := &Inventory{Dir: name}
		for _, name := range s.Files {
			if tree.Exists(name) {
				found.add(name)
			}
		}
		return found, l.addGoSources(tree, found)
	}
	_, info, err := tree.Resolve(name)
	if err != nil {
		return nil, files.Fault(name, err)
	}
	found := &Inventory{Dir: name, isFile: !info.IsDir(), filtered: map[string]bool{}}
	if found.isFile {
		found.Dir = path.Dir(name)
		err = found.addFile(tree, name)
	} else {
		err = l.search(tree, found)
	}
	if err != nil {
		return nil, err
	}
	return found, l.addGoSources(tree, found)
}

var protoStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:(?:syntax|edition)\s*=\s*["']|package [\w.]+;|message \w+ *\{)`)
})

// addFile adds a file that the user named, which may be called anything.
func (found *Inventory) addFile(tree *files.Tree, name string) error {
	isProto := hasExtension(name, ".proto")
	if !isProto && !hasExtension(name, ".json", ".yaml", ".yml") {
		file, err := tree.Read(name)
		if err != nil {
			return err
		}
		head := strings.TrimSpace(file.Text[:min(len(file.Text), 16<<10)])
		isProto = !strings.HasPrefix(head, "{") && protoStatement().MatchString(head)
	}
	if isProto {
		found.Protos = []string{name}
	} else {
		found.Schemas = []string{name}
	}
	return nil
}

func (found *Inventory) add(name string) {
	if hasExtension(name, ".proto") {
		found.Protos = append(found.Protos, name)
	} else if hasExtension(name, ".json", ".yaml", ".yml") {
		found.Candidates = append(found.Candidates, name)
	}
}

func hasExtension(name string, extensions ...string) bool {
	ext := path.Ext(name)
	return slices.ContainsFunc(extensions, func(want string) bool { return strings.EqualFold(ext, want) })
}

func (l *Loader) search(tree *files.Tree, found *Inventory) error {
	specs := path.Join(found.Dir, specDir)
	// A Kubernetes checkout also holds CRDs and .proto files, of tests and of internal protocols.
	layout := tree.Exists(specs+"/swagger.json") || tree.Exists(specs+"/v3") || tree.Exists(path.Join(found.Dir, "staging/src/k8s.io"))
	inLayout := func(dir, name string) bool {
		return strings.EqualFold(name, proto.GeneratedName) || (dir == specs || dir == specs+"/v3") && hasExtension(name, ".json")
	}
	listing, err := tree.Walk(found.Dir, func(dir, name string, isDir bool) bool {
		switch {
		case isDir && (slices.Contains(foreignDirs, name) || strings.HasPrefix(name, ".")):
			return slices.ContainsFunc(l.Include, func(glob string) bool { return slices.Contains(strings.Split(glob, "/"), name) })
		case isDir:
			return true
		case layout && len(l.Include) == 0:
			return inLayout(dir, name)
		}
		return !strings.HasPrefix(name, ".") && hasExtension(name, ".json", ".yaml", ".yml", ".proto")
	})
	if err != nil {
		return err
	}
	for _, name := range listing.Files {
		switch {
		case !l.wants(found.Dir, name):
			found.filtered[name] = true
		case name == specs+"/swagger.json":
			found.Schemas = append(found.Schemas, name)
		default:
			found.add(name)
		}
	}
	found.broken = listing.Broken
	for _, link := range slices.Sorted(maps.Keys(found.broken)) {
		switch {
		case !l.wants(found.Dir, link):
			delete(found.broken, link)
		case hasExtension(link, ".proto") || strings.HasPrefix(link, specs) || len(listing.Files) == 0:
			return found.broken[link]
		}
	}
	return nil
}

func (l *Loader) wants(dir, name string) bool {
	return (len(l.Include) == 0 || matchesAny(l.Include, dir, name)) && !matchesAny(l.Exclude, dir, name)
}

// matchesAny reports whether a glob matches a file, or a folder above it.
func matchesAny(globs []string, dir, name string) bool {
	name = strings.TrimPrefix(name, dir+"/")
	return slices.ContainsFunc(globs, func(glob string) bool {
		if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	})
}

func (l *Loader) addGoSources(tree *files.Tree, found *Inventory) error {
	for _, name := range found.Protos {
		if !strings.EqualFold(path.Base(name), proto.GeneratedName) {
			continue
		}
		entries, err := tree.List(path.Dir(name))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if !entry.IsDir() && proto.IsGoSource(entry.Name()) {
				if source := path.Join(path.Dir(name), entry.Name()); !matchesAny(l.Exclude, found.Dir, source) {
					found.GoSources = append(found.GoSources, source)
				}
			}
		}
	}
	return nil
}
