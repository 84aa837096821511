package proto

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// addFile keeps what a file says of itself, and which declarations stand in it.
func (l *linker) addFile(u unit) {
	file := &schema.ProtoFile{
		Package:  u.pkg,
		Syntax:   u.syntax,
		Options:  u.options,
		Declares: slices.Clone(u.services),
		Pos:      schema.Position{File: u.name, Line: 1},
	}
	pkg := u.modelPackage()
	for _, t := range u.types {
		declared := schema.Declaration{Sort: schema.MessageDeclaration, Name: t.Name, Line: t.Pos.Line}
		if t.Kinds != schema.Object {
			declared.Sort = schema.EnumDeclaration
		}
		if pkg != u.pkg {
			declared.Name = l.symbols[t.Name].name
		}
		file.Declares = append(file.Declares, declared)
	}
	for _, e := range u.extensions {
		file.Declares = append(file.Declares, schema.Declaration{
			Sort: schema.ExtensionDeclaration, Name: e.field.ProtoName, Line: e.field.Type.Pos.Line,
		})
	}
	l.api.ProtoFiles[u.name] = file
}
