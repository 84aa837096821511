package gotypes

import (
	"cmp"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/prose"
)

// file is the declarations of one Go file. Releases share it, so nothing changes it once it is parsed.
type file struct {
	name       string
	pkg        string  // as its package clause says
	header     Comment // the comments that belong to no declaration, and so speak of the package
	imports    []string
	dotImports []string
	decls      []*Decl
	constants  []constant
	methods    map[string]encoding // by the name of their type
	isCustom   bool                // it has a marker that only controller-gen reads
}

// fileParser walks one syntax tree.
type fileParser struct {
	*file
	text     prose.Text
	code     []byte
	lines    *token.File
	comments []*ast.CommentGroup // those that may be tombstones, and are not yet passed
	packages map[string]string   // import paths, by the name that the file uses
}

// isBuilt reports whether a file's name and build constraints let a generator on Linux see it.
func isBuilt(source files.File) bool {
	if head, _, _ := strings.Cut(source.Text, "\npackage "); !strings.Contains(head, "build") && !strings.Contains(path.Base(source.Name), "_") {
		return true // which spares most files a second reading
	}
	target := build.Context{
		GOOS: "linux", GOARCH: "amd64", Compiler: "gc", ReleaseTags: build.Default.ReleaseTags,
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source.Text)), nil },
	}
	matches, err := target.MatchFile(".", path.Base(source.Name))
	return matches || err != nil // the parser tells of a fault better
}

// parse returns nil for a file that is no part of its package.
func parse(source files.File) (*file, error) {
	if !isBuilt(source) {
		return nil, nil
	}
	set := token.NewFileSet()
	// Tombstones have a backtick, as has the end of a raw string.
	text, code := prose.Split(source, "`", tombstoneMarker)
	tree, err := parser.ParseFile(set, source.Name, code, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, cmp.Or(source.Damage(), source.Pos(list[0].Pos.Line).Errorf("invalid Go: %s", list[0].Msg))
	} else if err != nil {
		return nil, files.Fault(source.Name, err)
	}
	p := fileParser{
		file:     &file{name: source.Name, pkg: tree.Name.Name, methods: map[string]encoding{}},
		text:     text,
		code:     code,
		lines:    set.File(tree.Package),
		comments: tree.Comments,
		packages: map[string]string{},
	}
	p.header = text.Above(p.line(tree.Package), true)
	p.isCustom = strings.Contains(source.Text, "+kubebuilder:") || strings.Contains(source.Text, "+nullable")
	for _, decl := range tree.Decls {
		if line := p.line(decl.Pos()); p.isCustom {
			p.header = append(p.header, text.Above(line-len(text.Above(line, false)), true)...)
		}
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			p.readMethod(decl)
		case *ast.GenDecl:
			p.readGroup(decl)
		}
	}
	return p.file, nil
}

// line returns a position's line, which a //line directive must not move.
func (p *fileParser) line(pos token.Pos) int { return p.lines.PositionFor(pos, false).Line }

func (p *fileParser) source(n ast.Node) string {
	return string(p.code[p.lines.Offset(n.Pos()):p.lines.Offset(n.End())])
}

func (p *fileParser) readGroup(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			p.readImport(spec)
		case *ast.TypeSpec:
			p.readType(spec)
		case *ast.ValueSpec:
			p.readConstants(spec, group.Tok == token.CONST)
		}
	}
}

func (p *fileParser) readImport(spec *ast.ImportSpec) {
	importPath := unquoted(spec.Path.Value)
	name := path.Base(importPath)
	if spec.Name != nil {
		name = spec.Name.Name
	}
	if name == "." {
		p.dotImports = append(p.dotImports, importPath)
	}
	p.packages[name] = importPath
	p.imports = append(p.imports, importPath)
}

func (p *fileParser) readMethod(decl *ast.FuncDecl) {
	if method, ok := encodingMethods[decl.Name.Name]; ok && decl.Recv.NumFields() == 1 {
		p.methods[p.readExpr(decl.Recv.List[0].Type).element().name] |= method
	}
}

func (p *fileParser) readType(spec *ast.TypeSpec) {
	line := p.line(spec.Pos())
	decl := &Decl{
		Name:    spec.Name.Name,
		Comment: p.text.Above(line, false),
		Pos:     p.text.Pos(line),
		isAlias: spec.Assign.IsValid(),
		expr:    p.readExpr(spec.Type),
	}
	decl.detached = p.text.Detached(line - len(decl.Comment))
	if spec.TypeParams != nil {
		for _, group := range spec.TypeParams.List {
			for _, name := range group.Names {
				decl.params = append(decl.params, name.Name)
			}
		}
	}
	p.commentsBefore(spec.Pos())
	for _, group := range p.commentsBefore(spec.End()) {
		decl.Tombstones = append(decl.Tombstones, p.tombstonesIn(group)...)
	}
	p.decls = append(p.decls, decl)
}

// commentsBefore passes the comments up to a position and returns them.
func (p *fileParser) commentsBefore(pos token.Pos) []*ast.CommentGroup {
	n := 0
	for n < len(p.comments) && p.comments[n].Pos() < pos {
		n++
	}
	passed := p.comments[:n]
	p.comments = p.comments[n:]
	return passed
}

func (p *fileParser) readExpr(node ast.Expr) *expr {
	switch n := node.(type) {
	case *ast.Ident:
		return &expr{form: named, name: n.Name}
	case *ast.SelectorExpr:
		qualifier := p.source(n.X)
		return &expr{form: named, name: n.Sel.Name, importPath: cmp.Or(p.packages[qualifier], qualifier)}
	case *ast.ParenExpr:
		return p.readExpr(n.X)
	case *ast.StarExpr:
		return &expr{form: pointer, held: p.readExpr(n.X)}
	case *ast.ArrayType:
		e := &expr{form: list, held: p.readExpr(n.Elt)}
		if n.Len != nil {
			e.length = p.source(n.Len)
		}
		return e
	case *ast.MapType:
		return &expr{form: mapping, key: p.readExpr(n.Key), held: p.readExpr(n.Value)}
	case *ast.StructType:
		return &expr{form: structure, fields: p.readFields(n)}
	case *ast.IndexExpr:
		return p.readInstance(n.X, n.Index)
	case *ast.IndexListExpr:
		return p.readInstance(n.X, n.Indices...)
	}
	return &expr{form: named, name: "any"}
}

func (p *fileParser) readInstance(generic ast.Expr, args ...ast.Expr) *expr {
	e := p.readExpr(generic)
	for _, arg := range args {
		e.args = append(e.args, p.readExpr(arg))
	}
	return e
}

func (p *fileParser) readFields(body *ast.StructType) []*Field {
	fields := make([]*Field, 0, len(body.Fields.List))
	for _, node := range body.Fields.List {
		var f Field
		if node.Tag != nil {
			f = readTag(unquoted(node.Tag.Value))
		}
		f.Pos = p.text.Pos(p.line(node.Pos()))
		f.Comment, f.detached = p.fieldComments(node, body)
		f.source = p.source(node)
		f.expr = p.readExpr(node.Type)
		if len(node.Names) == 0 {
			f.Name, f.embedded = f.expr.element().name, true
			fields = append(fields, &f)
		}
		for _, name := range node.Names {
			if name.IsExported() {
				one := f
				one.Name = name.Name
				fields = append(fields, &one)
			}
		}
	}
	return fields
}

func (p *fileParser) fieldComments(node *ast.Field, body *ast.StructType) (own, detached Comment) {
	line := p.line(node.Pos())
	if line == p.line(body.Pos()) {
		return nil, nil // what stands above is the struct's
	}
	if lines := p.text.Above(line, false); len(lines) > 0 || node.Doc == nil {
		return lines, p.text.Detached(line - len(lines))
	}
	block := node.Doc.List[len(node.Doc.List)-1]
	lines := prose.Lines(block.Text)
	if p.isCustom { // controller-gen takes no marker from a /* comment
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "+") })
	}
	return append(p.text.Above(p.line(block.Pos()), false), lines...), nil
}

// readTag reads a struct tag's names and number. Its wire type is often wrong, and is not read.
func readTag(text string) Field {
	f := Field{tag: reflect.StructTag(text)}
	f.jsonTag = readJSONTag(f.tag.Get("json"))
	for part := range strings.SplitSeq(f.tag.Get("protobuf"), ",") {
		if name, ok := strings.CutPrefix(part, "name="); ok {
			f.ProtoName = name
		} else if part != "" && '0' <= part[0] && part[0] <= '9' {
			number, _ := strconv.ParseInt(part, 10, 32) // what is no number gives none
			f.Number = int32(number)
		}
	}
	return f
}

// unquoted returns the content of a string literal.
func unquoted(literal string) string {
	content, _ := strconv.Unquote(literal) // the parser has checked it
	return content
}
