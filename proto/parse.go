package proto

import (
	"bytes"
	"errors"
	"math"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"

	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/prose"
	"github.com/apidelta/apidelta/schema"
)

const (
	maxFieldNumber     = 1<<29 - 1
	maxExtensionNumber = math.MaxInt32 - 1
	maxNesting         = 1000
)

// protoFile is one file's declarations, with references as they were written.
// Releases share it, so linking copies what it changes.
type protoFile struct {
	name       string
	digest     uint64 // of its text
	pkg        string
	syntax     string
	generated  bool
	imports    []string
	types      []*schema.Type
	services   []schema.Declaration
	extensions []extension
	operations []*schema.Operation
	options    schema.Keywords
	leftOut    []string                         // in an outline, what may be the types of the fields that it lacks
	comments   map[*schema.Type]gotypes.Comment // of a generated file's messages and fields
}

type extension struct {
	scope, extendee string
	field           *schema.Field
	definition      string // set if it is a predefined validation rule
}

// fileParser walks one syntax tree.
type fileParser struct {
	*protoFile
	tree  *ast.FileNode
	prose prose.Text
	err   error // the first fault
}

// scope is the package or message that a declaration stands in.
type scope struct {
	name       string
	features   features
	validation *validation
	extends    bool // it is an extend block
}

func (s scope) qualify(name string) string {
	if s.name == "" {
		return name
	}
	return s.name + "." + name
}

func parseProto(file files.File) (*protoFile, error) {
	comments, code := prose.Split(file)
	if line := tooDeep(code); line > 0 {
		return nil, file.Pos(line).Errorf("nested deeper than the limit of %d levels", maxNesting)
	}
	// The parser panics on a bad escape that holds a byte which is not UTF-8.
	if !utf8.Valid(code) {
		code = bytes.ToValidUTF8(code, []byte("\uFFFD"))
	}
	tree, err := parser.Parse(file.Name, bytes.NewReader(code), reporter.NewHandler(nil))
	if err != nil || len(tree.Decls) == 0 {
		if damage := file.Damage(); damage != nil {
			return nil, damage
		}
	}
	if err != nil {
		return nil, syntaxError(file, err)
	}
	p := fileParser{tree: tree, prose: comments, protoFile: &protoFile{
		name:      file.Name,
		digest:    files.Hash(file.Text),
		comments:  map[*schema.Type]gotypes.Comment{},
		generated: isGenerated(file),
	}}
	p.readFile()
	return p.protoFile, p.err
}

func isGenerated(file files.File) bool {
	head := file.Text[:min(len(file.Text), 1024)]
	return strings.EqualFold(path.Base(file.Name), GeneratedName) || strings.Contains(head, "go-to-protobuf")
}

// tooDeep returns the line at which brackets nest past the limit, or 0. The parser has no limit of its own.
func tooDeep(code []byte) int {
	depth := 0
	for i, c := range code {
		switch c {
		case '{', '[', '<':
			if depth++; depth > maxNesting {
				return 1 + bytes.Count(code[:i], []byte("\n"))
			}
		case '}', ']', '>':
			depth = max(depth-1, 0)
		}
	}
	return 0
}

func syntaxError(file files.File, err error) error {
	located, ok := errors.AsType[reporter.ErrorWithPos](err)
	if !ok {
		return file.Pos(0).Errorf("%v", err)
	}
	pos, cause := file.Pos(located.GetPosition().Line), located.Unwrap().Error()
	if _, rest, ok := strings.Cut(file.Text, "\nedition"); ok || strings.HasPrefix(file.Text, "edition") {
		if !ok {
			rest = file.Text
		}
		if edition := strings.SplitN(rest, `"`, 3); len(edition) == 3 && !slices.Contains(editions, edition[1]) {
			return unsupportedEdition(pos, edition[1])
		}
	}
	if strings.Contains(cause, "unexpected $end") {
		cause = "the file ends unexpectedly; was it cut short?"
	}
	return pos.Errorf("%s", cause)
}

func (p *fileParser) pos(n ast.Node) schema.Position {
	return schema.Position{File: p.name, Line: p.tree.NodeInfo(n).Start().Line}
}

func (p *fileParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *fileParser) readFile() {
	top := scope{features: p.baseFeatures()}
	for _, decl := range p.tree.Decls {
		switch n := decl.(type) {
		case *ast.PackageNode:
			p.pkg = string(n.Name.AsIdentifier())
		case *ast.ImportNode:
			p.imports = append(p.imports, n.Name.AsString())
		}
	}
	top.name = p.pkg
	p.options = p.readOptions(p.tree, &top.features).keywords()
	for _, decl := range p.tree.Decls {
		p.readDeclaration(decl, top)
	}
}

// hide notes a type that edition 2024 keeps other files from naming.
func hide(t *schema.Type, visibility *ast.KeywordNode) {
	t.Keywords.Flag(schema.OptionPrefix+"local", visibility != nil && visibility.Val == "local")
}

func (p *fileParser) readDeclaration(decl ast.Node, in scope) {
	next := len(p.types) // where the type that it declares will stand
	switch n := decl.(type) {
	case *ast.MessageNode:
		p.readMessage(n, n.Name.Val, &n.MessageBody, in)
		hide(p.types[next], n.Visibility)
	case *ast.EnumNode:
		p.readEnum(n, in)
		hide(p.types[next], n.Visibility)
	case *ast.ServiceNode:
		p.readService(n, in)
	case *ast.ExtendNode:
		in.extends, in.validation = true, &validation{} // protovalidate passes over extensions
		for _, decl := range n.Decls {
			if f := p.readField(decl, in); f != nil {
				definition := p.definitionOf(f, p.readOptions(compact{decl.(ast.FieldDeclNode).GetOptions()}, &features{}))
				f.ProtoName = in.qualify(f.ProtoName)
				f.Name = "[" + f.ProtoName + "]"
				f.Extension = true
				p.extensions = append(p.extensions, extension{in.name, string(n.Extendee.AsIdentifier()), f, definition})
			}
		}
	}
}

func (p *fileParser) declare(n ast.Node, name string, kinds schema.Kinds) *schema.Type {
	t := &schema.Type{Name: name, Kinds: kinds, Pos: p.pos(n), Wire: &schema.Wire{Package: p.pkg, Generated: p.generated}}
	p.types = append(p.types, t)
	return t
}

func (p *fileParser) readMessage(n ast.Node, name string, body *ast.MessageBody, in scope) {
	own := scope{name: in.qualify(name), features: in.features}
	t := p.declare(n, own.name, schema.Object)
	stated := p.readOptions(optionsAmong(body.Decls), &own.features)
	own.validation = p.readMessageRules(t, &stated)
	t.Keywords = stated.keywords()
	// The extensions of a MessageSet are not written as tags, so their numbers go further.
	limit := int32(maxFieldNumber)
	if stated.get("message_set_wire_format") == schema.True {
		limit = maxExtensionNumber
	}
	t.Keywords.Flag(schema.BestEffortJSON, own.features.bestEffortJSON && !p.generated)
	p.describe(n, t)
	var ranges []string
	for _, decl := range body.Decls {
		switch n := decl.(type) {
		case *ast.OneofNode:
			p.readOneof(n, t, own)
		case *ast.ReservedNode:
			p.readReserved(n, t, limit)
		case *ast.ExtensionRangeNode:
			for _, r := range n.Ranges {
				numbers := numbersOf(r, limit)
				t.Wire.Extensions = append(t.Wire.Extensions, numbers)
				ranges = append(ranges, numbers.Numbers())
			}
		default:
			if f := p.readField(decl, own); f != nil {
				t.Fields = append(t.Fields, f)
			} else {
				p.readDeclaration(decl, own)
			}
		}
	}
	t.Keywords.Set(schema.ExtensionRanges, schema.SetOf(ranges))
	t.Wire.Constraints = sortConstraints(own.validation.constraints)
}

func (p *fileParser) readOneof(n *ast.OneofNode, t *schema.Type, in scope) {
	in.features.implicitPresence = false
	p.readOneofRules(in.validation, t, n.Name.Val, p.readOptions(n, &in.features))
	in.validation.inOneof = true
	defer func() { in.validation.inOneof = false }()
	for _, decl := range n.Decls {
		if f := p.readField(decl, in); f != nil {
			f.Oneof = n.Name.Val
			f.Type.Keywords.Flag(schema.ExplicitPresence, false)
			t.Fields = append(t.Fields, f)
		}
	}
}

func numbersOf(r *ast.RangeNode, limit int32) schema.Tombstone {
	first, _ := r.StartValueAsInt32(math.MinInt32, limit)
	last, _ := r.EndValueAsInt32(math.MinInt32, limit)
	return schema.Tombstone{First: first, Last: last}
}

func (p *fileParser) readReserved(n *ast.ReservedNode, t *schema.Type, limit int32) {
	var stones []schema.Tombstone
	for _, r := range n.Ranges {
		stones = append(stones, numbersOf(r, limit))
	}
	for _, name := range n.Names {
		stones = append(stones, schema.Tombstone{Name: name.AsString(), Last: -1})
	}
	for _, name := range n.Identifiers {
		stones = append(stones, schema.Tombstone{Name: name.Val, Last: -1})
	}
	for _, stone := range stones {
		stone.Reserved, stone.Pos, stone.Comment = true, p.pos(n), schema.Wording(strings.Join(p.comment(n), " "))
		t.Wire.Tombstones = append(t.Wire.Tombstones, stone)
	}
}

func (p *fileParser) readEnum(n *ast.EnumNode, in scope) {
	t := p.declare(n, in.qualify(n.Name.Val), schema.String)
	t.Keywords = p.readOptions(n, &in.features).keywords()
	t.Keywords.Flag(schema.ClosedEnum, in.features.closedEnums)
	t.Keywords.Flag(schema.BestEffortJSON, in.features.bestEffortJSON)
	p.describe(n, t)
	for _, decl := range n.Decls {
		switch n := decl.(type) {
		case *ast.EnumValueNode:
			number, _ := ast.AsInt32(n.Number, math.MinInt32, math.MaxInt32)
			t.Enum = append(t.Enum, schema.EnumValue{
				Value:      schema.Quote(n.Name.Val),
				Number:     number,
				Deprecated: p.readOptions(compact{n.Options}, &in.features).get("deprecated") == schema.True,
				Line:       p.pos(n).Line,
			})
		case *ast.ReservedNode:
			p.readReserved(n, t, math.MaxInt32)
		}
	}
	// A field that is not set reads as the first value.
	if len(t.Enum) > 0 && t.Enum[0].Number != 0 {
		t.Keywords.Set(schema.Default, t.Enum[0].Value)
	}
}
