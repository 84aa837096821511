package proto

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// lifecycleStep is the number of releases from introduced to deprecated, and from there to
// removed, where the markers do not say.
const lifecycleStep = 3

// goFile is what Go sources know and the generated protobuf does not.
type goFile struct {
	structs   map[string]*goStruct
	enums     map[string]bool // the types marked +enum
	constants []goConstant
	minor     int // the newest release that a marker says has introduced something
}

type goStruct struct {
	fields     []goField
	tombstones []schema.Tombstone
	hasKind    bool // it embeds TypeMeta
	removal    int
	scope      string // as its +genclient markers say, if it has any
}

type goField struct {
	name, jsonName, protoName string
	typeName                  string // below pointers, slices and maps; empty for a type of another package
	source                    string
	number                    int32
	inline, omitEmpty         bool
}

type goConstant struct {
	name, typeName string
	value          schema.Value
}

type goParser struct {
	*goFile
	file     prose
	code     []byte
	lines    *token.File
	comments []*ast.CommentGroup // those not yet passed
}

func parseGo(file files.File) (*goFile, error) {
	set := token.NewFileSet()
	// Markers have a plus. Tombstones have a backtick, as has the end of a raw string.
	comments, code := splitProse(file, '+', '`')
	tree, err := parser.ParseFile(set, file.Name, code, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, cmp.Or(file.Damage(), file.Pos(list[0].Pos.Line).Errorf("invalid Go: %s", list[0].Msg))
	} else if err != nil {
		return nil, files.Fault(file.Name, err)
	}
	p := goParser{newGoFile(), comments, code, set.File(tree.Package), tree.Comments}
	for _, decl := range tree.Decls {
		if group, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					p.readType(spec)
				case *ast.ValueSpec:
					p.readConstant(spec)
				}
			}
		}
		p.commentsBefore(decl.End())
	}
	return p.goFile, nil
}

func newGoFile() *goFile {
	return &goFile{structs: map[string]*goStruct{}, enums: map[string]bool{}}
}

// joinGo returns what the files of one package say together, or nil when there are none.
func joinGo(parts []*goFile) *goFile {
	if len(parts) == 0 {
		return nil
	}
	all := newGoFile()
	for _, part := range parts {
		maps.Copy(all.structs, part.structs)
		maps.Copy(all.enums, part.enums)
		all.constants = append(all.constants, part.constants...)
		all.minor = max(all.minor, part.minor)
	}
	return all
}

// commentsBefore passes the comments up to a position and returns them.
func (p *goParser) commentsBefore(pos token.Pos) []*ast.CommentGroup {
	n := 0
	for n < len(p.comments) && p.comments[n].Pos() < pos {
		n++
	}
	passed := p.comments[:n]
	p.comments = p.comments[n:]
	return passed
}

func (p *goParser) readType(spec *ast.TypeSpec) {
	releases, scope := map[string]int{}, ""
	for _, group := range p.commentsBefore(spec.Pos()) {
		for _, comment := range group.List {
			marker, ok := strings.CutPrefix(strings.TrimLeft(comment.Text, "/ \t"), "+")
			if !ok {
				continue
			}
			name, value := splitMarker(marker)
			if step, ok := strings.CutPrefix(name, "k8s:prerelease-lifecycle-gen:"); ok {
				releases[step] = schema.ParseMinor(value)
			} else if name == "enum" || name == "k8s:enum" {
				p.enums[spec.Name.Name] = true
			} else if name == "genclient:nonNamespaced" {
				scope = "Cluster"
			} else if name == "genclient" {
				scope = cmp.Or(scope, "Namespaced")
			}
		}
	}
	body, ok := spec.Type.(*ast.StructType)
	if !ok {
		return
	}
	s := &goStruct{removal: releases["removed"], scope: scope}
	if deprecated := releases["deprecated"]; s.removal == 0 && deprecated > 0 {
		s.removal = deprecated + lifecycleStep
	} else if introduced := releases["introduced"]; s.removal == 0 && introduced > 0 {
		s.removal = introduced + 2*lifecycleStep
	}
	p.minor = max(p.minor, releases["introduced"])
	for _, field := range body.Fields.List {
		s.addField(field, string(p.code[p.lines.Offset(field.Pos()):p.lines.Offset(field.End())]))
	}
	for _, group := range p.commentsBefore(body.End()) {
		s.tombstones = append(s.tombstones, p.tombstonesIn(group)...)
	}
	p.structs[spec.Name.Name] = s
}

func (s *goStruct) addField(field *ast.Field, source string) {
	var tag string
	if field.Tag != nil {
		tag, _ = strconv.Unquote(field.Tag.Value) // the parser has checked it
	}
	f := readTag(tag)
	f.source = source
	var foreign string
	f.typeName, foreign = elementName(field.Type)
	if len(field.Names) > 0 {
		f.name = field.Names[0].Name
	} else {
		f.name, f.inline = cmp.Or(f.typeName, foreign), f.jsonName == ""
		s.hasKind = s.hasKind || f.name == "TypeMeta"
	}
	s.fields = append(s.fields, f)
}

// readTag reads a struct tag's names and number. Its wire type is often wrong, and is not read.
func readTag(tag string) goField {
	var f goField
	jsonName, options, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
	f.jsonName, f.omitEmpty = jsonName, strings.Contains(options, "omitempty")
	for part := range strings.SplitSeq(reflect.StructTag(tag).Get("protobuf"), ",") {
		if name, ok := strings.CutPrefix(part, "name="); ok {
			f.protoName = name
		} else if part != "" && '0' <= part[0] && part[0] <= '9' {
			number, _ := strconv.ParseInt(part, 10, 32)
			f.number = int32(number)
		}
	}
	return f
}

// elementName returns the name of the type below pointers, slices and maps, as local or foreign.
func elementName(expr ast.Expr) (local, foreign string) {
	switch t := expr.(type) {
	case *ast.Ident:
		return t.Name, ""
	case *ast.SelectorExpr:
		return "", t.Sel.Name
	case *ast.StarExpr:
		return elementName(t.X)
	case *ast.ArrayType:
		return elementName(t.Elt)
	case *ast.MapType:
		return elementName(t.Value)
	}
	return "", ""
}

func (p *goParser) readConstant(spec *ast.ValueSpec) {
	if len(spec.Names) != 1 || len(spec.Values) != 1 {
		return
	}
	typ, value := spec.Type, spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		typ, value = conversion.Fun, conversion.Args[0]
	}
	if literal, ok := value.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value) // the parser has checked it
		typeName, _ := elementName(typ)
		p.constants = append(p.constants, goConstant{name: spec.Names[0].Name, typeName: typeName, value: schema.Quote(text)})
	}
}

// constant returns the value of a string constant, or the empty Value.
func (g *goFile) constant(name string) schema.Value {
	if i := slices.IndexFunc(g.constants, func(c goConstant) bool { return c.name == name }); i >= 0 {
		return g.constants[i].value
	}
	return ""
}
