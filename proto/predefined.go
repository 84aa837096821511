package proto

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// A predefined rule is an extension of protovalidate's rules for some type, with its meaning in CEL.

// definitionOf spells such an extension as Constraint.Definition has it. It is empty for any other field.
func (p *fileParser) definitionOf(f *schema.Field, stated options) string {
	meaning := stated.take(p.extension("buf.validate.predefined"))
	if len(meaning) == 0 {
		return ""
	}
	label, kind := "OPTIONAL", "type:TYPE_"+strings.ToUpper(f.Type.Element().Scalar)
	if f.Type.Items != nil {
		label = "REPEATED"
	}
	if ref := f.Type.Element().Ref; ref != "" {
		kind = fmt.Sprintf("type_name:%q", "."+strings.TrimPrefix(ref, "."))
	}
	return fmt.Sprintf("name:%q number:%d label:LABEL_%s %s options{[buf.validate.predefined]%s}",
		f.ProtoName, f.Number, label, kind, option{fields: meaning}.text())
}

// predefinedRules returns the definitions that some files have, imported ones too, by their full names.
func predefinedRules(units []unit) map[string]string {
	definitions := map[string]string{}
	for _, u := range units {
		for _, e := range u.extensions {
			if e.definition != "" {
				definitions[e.field.ProtoName] = e.definition
			}
		}
	}
	return definitions
}

// linkConstraints gives each use of a predefined rule its full name and its definition.
func (l *linker) linkConstraints(message *schema.Type) []schema.Constraint {
	isPredefined := func(c schema.Constraint) bool { return strings.HasPrefix(c.Name, "(") }
	if !slices.ContainsFunc(message.Wire.Constraints, isPredefined) {
		return message.Wire.Constraints
	}
	linked := slices.Clone(message.Wire.Constraints)
	for i, c := range linked {
		if !isPredefined(c) {
			continue
		}
		for name := range meaningsOf(message.Name, strings.Trim(c.Name, "()")) {
			if definition := l.predefined[name]; definition != "" {
				linked[i].Name, linked[i].Definition = "["+name+"]", definition
				break
			}
		}
	}
	return linked
}
