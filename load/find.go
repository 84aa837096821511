package load

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/kustomize"
	"github.com/apidelta/apidelta/proto"
)

// Where a Kubernetes checkout keeps its OpenAPI, and the folder that shows it to be one.
const (
	specDir    = "api/openapi-spec"
	stagingDir = "staging/src/k8s.io"
)

// Inventory is the files of a source that are worth reading.
type Inventory struct {
	Dir      string // the source, or the folder of a source that is a file
	Own      Listed
	Fixtures Listed // in folders of tests and examples

	tree       *files.Tree
	isFile     bool
	globs      Globs
	seen       []string         // all that a glob could have been meant for; empty without globs
	filtered   map[string]bool  // left out by the globs
	broken     map[string]error // symbolic links that lead nowhere, or out of the source
	submodules []string
	modules    *modules
}

// Listed is files by what they may hold.
type Listed struct {
	Schemas    []string // JSON and YAML that must hold a schema
	Candidates []string // JSON and YAML that may
	Protos     []string
	GoSources  []string // beside a generated.proto
	GoTypes    []string // of the packages that may be an API, and have no .proto file
}

func (l Listed) with(more Listed) Listed {
	return Listed{
		Schemas:    slices.Concat(l.Schemas, more.Schemas),
		Candidates: slices.Concat(l.Candidates, more.Candidates),
		Protos:     slices.Concat(l.Protos, more.Protos),
		GoSources:  slices.Concat(l.GoSources, more.GoSources),
	}
}

func (l *Listed) add(name string) {
	if hasExtension(name, ".proto") {
		l.Protos = append(l.Protos, name)
	} else if hasExtension(name, documentExtensions...) || hasExtension(name, helperExtension) || kustomize.IsFile(name) {
		l.Candidates = append(l.Candidates, name)
	} else if hasExtension(name, ".go") {
		l.GoTypes = append(l.GoTypes, name)
	}
}

var documentExtensions = []string{".json", ".yaml", ".yml"}

func hasExtension(name string, extensions ...string) bool {
	ext := path.Ext(name)
	return slices.ContainsFunc(extensions, func(want string) bool { return strings.EqualFold(ext, want) })
}

// Find lists the files that Load would read.
func (l *Loader) Find(s Source) (*Inventory, error) {
	tree := files.In(s.FS)
	found := &Inventory{
		Dir:      cmp.Or(s.Path, "."),
		globs:    *cmp.Or(s.Globs, &Globs{Include: l.Include, Exclude: l.Exclude}),
		tree:     tree,
		modules:  modulesOf(tree),
		filtered: map[string]bool{},
		broken:   map[string]error{},
	}
	if err := found.globs.check(); err != nil {
		return nil, err
	}
	if err := found.list(tree, s.Files); err != nil {
		return nil, err
	}
	found.sortIntoModules()
	return found, cmp.Or(found.addGoSources(&found.Own), found.addGoSources(&found.Fixtures), found.addGoPackages())
}

func (found *Inventory) list(tree *files.Tree, chosen []string) error {
	if chosen != nil {
		for _, name := range chosen {
			if tree.Exists(name) {
				found.Own.add(name)
			}
		}
		return nil
	}
	name := found.Dir
	_, info, err := tree.Resolve(name)
	switch {
	case err != nil:
		return files.Fault(name, err)
	case info.IsDir():
		return found.search(tree)
	}
	found.Dir, found.isFile = path.Dir(name), true
	return found.addFile(tree, name)
}

// below spells a file as globs see it.
func (found *Inventory) below(name string) string { return strings.TrimPrefix(name, found.Dir+"/") }

var protoStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:(?:syntax|edition)\s*=\s*["']|package [\w.]+;|message \w+ *\{)`)
})

// addFile adds a file that the user named, which may be called anything.
func (found *Inventory) addFile(tree *files.Tree, name string) error {
	if hasExtension(name, ".go") {
		found.Own.add(name)
		return nil
	}
	isProto := hasExtension(name, ".proto")
	if !isProto && !hasExtension(name, documentExtensions...) {
		file, err := tree.Read(name)
		if err != nil {
			return err
		}
		head := strings.TrimSpace(file.Text[:min(len(file.Text), 16<<10)])
		isProto = !strings.HasPrefix(head, "{") && protoStatement().MatchString(head)
	}
	if isProto {
		found.Own.Protos = []string{name}
	} else {
		found.Own.Schemas = []string{name}
	}
	return nil
}

func (found *Inventory) search(tree *files.Tree) error {
	specs := path.Join(found.Dir, specDir)
	hasGlobs := len(found.globs.all()) > 0
	// A Kubernetes checkout also holds CRDs and .proto files, of tests and of internal protocols.
	onlyGenerated := tree.Exists(path.Join(found.Dir, stagingDir)) && len(found.globs.Include) == 0
	listing, err := tree.Walk(found.Dir, func(dir, name string, isDir bool) bool {
		if hasGlobs {
			found.seen = append(found.seen, path.Join(dir, name))
		}
		switch {
		case isDir:
			return found.entersFolder(tree, path.Join(dir, name))
		case found.marksGoPackage(dir, name, onlyGenerated):
			return true
		case hasExtension(name, helperExtension):
			return found.chartOf(path.Join(dir, name)) != ""
		case onlyGenerated:
			isSpec := (dir == specs || dir == specs+"/v3") && hasExtension(name, ".json")
			return isSpec || strings.EqualFold(name, proto.GeneratedName)
		}
		mayBeSchema := hasExtension(name, ".proto") || hasExtension(name, documentExtensions...) || kustomize.IsFile(name)
		return mayBeSchema && !strings.HasPrefix(name, ".")
	})
	if err != nil {
		return err
	}
	for _, name := range listing.Files {
		switch {
		case !found.globs.admits(found.below(name)):
			found.filtered[name] = true
		case found.isVendored(tree, name):
		case found.isFixture(tree, name):
			found.Fixtures.add(name)
		case name == specs+"/swagger.json":
			found.Own.Schemas = append(found.Own.Schemas, name)
		default:
			found.Own.add(name)
		}
	}
	for link, err := range listing.Broken {
		if found.globs.admits(found.below(link)) {
			found.broken[link] = err
		}
	}
	found.submodules = slices.DeleteFunc(listing.Submodules, func(name string) bool {
		return matchesAny(found.globs.Exclude, found.below(name))
	})
	return nil
}
