package proto

import (
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/apidelta/apidelta/schema"
)

var scalarKinds = map[string]schema.Kinds{
	"bool": schema.Boolean, "string": schema.String, "bytes": schema.String,
	"float": schema.Number, "double": schema.Number,
	"int32": schema.Integer, "uint32": schema.Integer, "sint32": schema.Integer, "fixed32": schema.Integer, "sfixed32": schema.Integer,
	"int64": schema.Integer, "uint64": schema.Integer, "sint64": schema.Integer, "fixed64": schema.Integer, "sfixed64": schema.Integer,
}

func typeNamed(name string, pos schema.Position) *schema.Type {
	if kinds, ok := scalarKinds[name]; ok {
		return &schema.Type{Scalar: name, Kinds: kinds, Pos: pos}
	}
	return &schema.Type{Ref: name, Pos: pos}
}

// readField reads a field, map or group, and returns nil for any other declaration.
func (p *fileParser) readField(decl ast.Node, in scope) *schema.Field {
	declared, ok := decl.(ast.FieldDeclNode)
	if !ok {
		return nil
	}
	pos := p.pos(decl)
	f := &schema.Field{}
	var label ast.FieldLabel
	var tag *ast.UintLiteralNode
	features := in.features
	switch n := decl.(type) {
	case *ast.FieldNode:
		f.ProtoName, label, tag = n.Name.Val, n.Label, n.Tag
		f.Type = typeNamed(string(n.FldType.AsIdentifier()), pos)
	case *ast.MapFieldNode:
		f.ProtoName, tag = n.Name.Val, n.Tag
		values := typeNamed(string(n.MapType.ValueType.AsIdentifier()), pos)
		f.Type = &schema.Type{Kinds: schema.Object, Scalar: n.MapType.KeyType.Val, Values: values, Pos: pos}
	case *ast.GroupNode:
		f.ProtoName, label, tag = strings.ToLower(n.Name.Val), n.Label, n.Tag
		f.Type, features.delimited = typeNamed(n.Name.Val, pos), true
		p.readMessage(n, n.Name.Val, &n.MessageBody, in)
	}
	limit := uint64(maxFieldNumber)
	if in.extends {
		limit = maxExtensionNumber // it may extend a MessageSet
	}
	if tag == nil || tag.Val < 1 || tag.Val > limit {
		p.fail(pos.Errorf("field %s needs a number from 1 to %d", f.ProtoName, limit))
		return f
	}
	f.Number = int32(tag.Val)
	element := f.Type.Element()
	if label.Repeated {
		f.Type = &schema.Type{Kinds: schema.Array, Items: element, Pos: pos}
	}
	ks := &f.Type.Keywords
	stated := p.readOptions(compact{declared.GetOptions()}, &features)
	annotations := p.takeAnnotations(&stated)
	*ks = stated.keywords()
	f.WireRequired = label.Required || features.required
	p.nameField(f)
	if f.Presence = p.describe(decl, f.Type); f.WireRequired {
		f.Presence = schema.Required
	}
	annotations.apply(f, in.validation, features.implicitPresence && !label.IsPresent())
	if len(*ks) > 0 {
		ks.NormalizeMerging(f.Type.Kinds)
	}
	// Linking takes the first two away again where the named type is not of the right sort.
	ks.Flag(schema.Delimited, features.delimited && element.Ref != "" && f.Type.Values == nil)
	if !p.generated {
		ks.Flag(schema.ExplicitPresence, element == f.Type && (!features.implicitPresence || label.IsPresent()))
		ks.Flag(schema.UncheckedUTF8, features.uncheckedUTF8 && (element.Scalar == "string" || f.Type.Scalar == "string"))
	}
	return f
}

// nameField sets the JSON name. In a generated file, only Go or OpenAPI can tell it.
func (p *fileParser) nameField(f *schema.Field) {
	stated := f.Type.Keywords.Get(jsonNameOption)
	f.Type.Keywords.Set(jsonNameOption, "")
	switch {
	case stated != "":
		f.Name = stated.Text()
	case p.generated:
		f.Name, f.NameGuessed = f.ProtoName, true
	default:
		f.Name = jsonName(f.ProtoName)
	}
}

// jsonName returns the name that a field has in JSON unless it states another.
func jsonName(protoName string) string {
	words := strings.Split(protoName, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
