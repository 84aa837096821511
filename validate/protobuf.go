package validate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/parser/fastscan"
	"github.com/bufbuild/protocompile/reporter"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// imports knows each file by the name that others import it under, as the compiler must.
type imports struct {
	*checker
	own     map[string][]string // the API's files, by their base names
	byName  map[string]files.File
	names   map[string]string // by the file's path
	missing map[string]string // for each path, an import that it lacks, directly or not
	tooNew  map[string]bool   // the paths that are in edition 2024, or import one that is
}

// compile runs protocompile's full compiler. A file that lacks an import cannot be linked, and is checked by itself.
func (c *checker) compile(api *schema.API) {
	graph := imports{c, map[string][]string{}, map[string]files.File{}, map[string]string{}, map[string]string{}, map[string]bool{}}
	for _, name := range api.Files {
		graph.own[path.Base(name)] = append(graph.own[path.Base(name)], name)
	}
	var own []files.File
	for _, name := range api.Files {
		if file, err := c.tree.Read(name); err == nil {
			own = append(own, file)
			graph.visit(file)
		}
	}
	var mu sync.Mutex
	collect := reporter.NewReporter(func(err reporter.ErrorWithPos) error {
		mu.Lock()
		defer mu.Unlock()
		at := err.GetPosition()
		c.report(InvalidProtobuf, graph.byName[at.Filename].Pos(at.Line), "%v", err.Unwrap())
		return nil
	}, nil)
	var linkable, lacking []string
	for _, file := range own {
		if graph.tooNew[file.Name] {
			c.notices = append(c.notices, fmt.Sprintf("%s was parsed and not compiled: protocompile's compiler lacks edition 2024.",
				c.release.Relative(file.Name)))
			continue
		}
		name := graph.nameOf(file)
		if graph.missing[file.Name] == "" {
			linkable = append(linkable, name)
			continue
		}
		lacking = append(lacking, graph.missing[file.Name])
		handler := reporter.NewHandler(collect)
		if tree, err := parser.Parse(name, strings.NewReader(file.Text), handler); err == nil {
			_, _ = parser.ResultFromAST(tree, true, handler) // collect has its errors
		}
	}
	if lacking != nil {
		c.notices = append(c.notices, fmt.Sprintf("%s could not be linked, for want of %s; -I names a folder of imports.",
			plain.Count(len(lacking), "protobuf file"), plain.Some(slices.Compact(slices.Sorted(slices.Values(lacking))), 2)))
	}
	compiler := protocompile.Compiler{Reporter: collect, Resolver: protocompile.WithStandardImports(graph), MaxParallelism: 1}
	if _, err := compiler.Compile(context.Background(), linkable...); err != nil && !errors.Is(err, reporter.ErrInvalidSource) {
		c.report(InvalidProtobuf, schema.Position{File: api.Files[0]}, "%v", err)
	}
}

func (g imports) nameOf(file files.File) string {
	if g.names[file.Name] == "" {
		g.names[file.Name], g.byName[file.Name] = file.Name, file
	}
	return g.names[file.Name]
}

// FindFileByPath implements protocompile.Resolver.
func (g imports) FindFileByPath(name string) (protocompile.SearchResult, error) {
	if file, ok := g.byName[name]; ok {
		return protocompile.SearchResult{Source: strings.NewReader(file.Text)}, nil
	}
	return protocompile.SearchResult{}, fs.ErrNotExist
}

var edition2024 = memo.Regexp(`(?m)^\s*edition\s*=\s*["']2024`)

func (g imports) visit(file files.File) {
	if _, visited := g.missing[file.Name]; visited {
		return
	}
	g.missing[file.Name] = ""
	g.tooNew[file.Name] = edition2024().MatchString(file.Text)
	scanned, _ := fastscan.Scan(file.Name, strings.NewReader(file.Text)) // the compiler tells of syntax errors
	for _, imported := range scanned.Imports {
		found, ok := g.find(file.Name, imported.Path)
		switch {
		case ok:
			g.byName[imported.Path], g.names[found.Name] = found, imported.Path
			g.visit(found)
			g.tooNew[file.Name] = g.tooNew[file.Name] || g.tooNew[found.Name]
			if g.missing[found.Name] != "" {
				g.missing[file.Name] = g.missing[found.Name]
			}
		case !strings.HasPrefix(imported.Path, "google/protobuf/"):
			g.missing[file.Name] = imported.Path
		}
	}
}

func (g imports) find(importer, name string) (files.File, bool) {
	if file, ok := g.byName[name]; ok {
		return file, true
	}
	tree, found := g.tree.FindImport(importer, name, g.includes)
	for _, own := range g.own[path.Base(name)] {
		if tree == nil && strings.HasSuffix("/"+own, "/"+name) {
			tree, found = g.tree, own
		}
	}
	if tree == nil {
		return files.File{}, false
	}
	file, err := tree.Read(found)
	return file, err == nil
}
