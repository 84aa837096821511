package gotypes

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"reflect"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/prose"
	"github.com/apidelta/apidelta/schema"
)

// file is the declarations of one Go file. Releases share it, so nothing changes it once it is parsed.
type file struct {
	name        string
	pkg         string  // as its package clause says
	header      Comment // above the package clause
	imports     []string
	decls       []*Decl
	constants   []constant
	marshallers []string // the types that have a MarshalJSON method
}

// constant is a named string.
type constant struct {
	name, typeName string
	value          schema.Value
	comment        Comment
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

func parse(source files.File) (*file, error) {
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
		file:     &file{name: source.Name, pkg: tree.Name.Name},
		text:     text,
		code:     code,
		lines:    set.File(tree.Package),
		comments: tree.Comments,
		packages: map[string]string{},
	}
	p.header = text.Above(p.line(tree.Package), true)
	for _, decl := range tree.Decls {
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
			p.readConstant(spec)
		}
	}
}

func (p *fileParser) readImport(spec *ast.ImportSpec) {
	importPath := unquoted(spec.Path.Value)
	name := path.Base(importPath)
	if spec.Name != nil {
		name = spec.Name.Name
	}
	p.packages[name] = importPath
	p.imports = append(p.imports, importPath)
}

func (p *fileParser) readMethod(decl *ast.FuncDecl) {
	if decl.Name.Name == "MarshalJSON" && decl.Recv.NumFields() == 1 {
		p.marshallers = append(p.marshallers, p.readExpr(decl.Recv.List[0].Type).element().name)
	}
}

func (p *fileParser) readType(spec *ast.TypeSpec) {
	line := p.line(spec.Pos())
	decl := &Decl{
		Name:     spec.Name.Name,
		Comment:  p.text.Above(line, false),
		Pos:      p.text.Pos(line),
		detached: p.text.Detached(line),
		isAlias:  spec.Assign.IsValid(),
		expr:     p.readExpr(spec.Type),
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
		return &expr{form: list, held: p.readExpr(n.Elt)}
	case *ast.MapType:
		return &expr{form: mapping, key: p.readExpr(n.Key), held: p.readExpr(n.Value)}
	case *ast.StructType:
		return &expr{form: structure, fields: p.readFields(n)}
	case *ast.IndexExpr, *ast.IndexListExpr:
		return &expr{form: named, name: p.source(n)} // a generic type is known by its spelling
	}
	return &expr{form: named, name: "any"}
}

func (p *fileParser) readFields(body *ast.StructType) []*Field {
	fields := make([]*Field, 0, len(body.Fields.List))
	for _, node := range body.Fields.List {
		var f Field
		if node.Tag != nil {
			f = readTag(unquoted(node.Tag.Value))
		}
		f.Pos = p.text.Pos(p.line(node.Pos()))
		f.Comment = p.fieldComment(node, body)
		f.source = p.source(node)
		f.expr = p.readExpr(node.Type)
		if len(node.Names) == 0 {
			f.Name, f.inline = f.expr.element().name, f.jsonName == ""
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

func (p *fileParser) fieldComment(node *ast.Field, body *ast.StructType) Comment {
	line := p.line(node.Pos())
	if line == p.line(body.Pos()) {
		return nil // what stands above is the struct's
	}
	if lines := p.text.Above(line, false); len(lines) > 0 || node.Doc == nil {
		return lines
	}
	return prose.Lines(node.Doc.List[len(node.Doc.List)-1].Text)
}

// readTag reads a struct tag's names and number. Its wire type is often wrong, and is not read.
func readTag(text string) Field {
	f := Field{tag: reflect.StructTag(text)}
	name, options, _ := strings.Cut(f.tag.Get("json"), ",")
	f.jsonName = name
	f.omitEmpty = strings.Contains(options, "omitempty") || strings.Contains(options, "omitzero")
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

func (p *fileParser) readConstant(spec *ast.ValueSpec) {
	if len(spec.Names) != 1 || len(spec.Values) != 1 {
		return
	}
	typ, value := spec.Type, spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		typ, value = conversion.Fun, conversion.Args[0]
	}
	literal, ok := value.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return
	}
	c := constant{name: spec.Names[0].Name, value: schema.Quote(unquoted(literal.Value))}
	if typeName, ok := typ.(*ast.Ident); ok {
		c.typeName = typeName.Name
		c.comment = p.text.Above(p.line(spec.Pos()), false)
	}
	p.constants = append(p.constants, c)
}
