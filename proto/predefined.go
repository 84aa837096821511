package proto

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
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

// addPredefined adds the uses of such rules under the names that are written, since a package and one around it
// may each have a rule of one name.
func (v *validation) addPredefined(at schema.Constraint, uses options) {
	for _, same := range sets.GroupBy(uses, func(use option) string { return use.written }) {
		at.Name, at.Value = "("+same[0].written+")", options(same).text()
		v.add(at)
	}
}

// linkConstraints gives each use of a predefined rule its full name and its definition.
// It drops the examples that none of those reads.
func (l *linker) linkConstraints(message *schema.Type, pkg string) []schema.Constraint {
	isPredefined := func(c schema.Constraint) bool { return strings.HasPrefix(c.Name, "(") }
	if !slices.ContainsFunc(message.Wire.Constraints, isPredefined) {
		return message.Wire.Constraints
	}
	linked := slices.Clone(message.Wire.Constraints)
	readsExamples := map[int32]bool{}
	for i, c := range linked {
		if !isPredefined(c) {
			continue
		}
		written := strings.Trim(c.Name, "()")
		linked[i].Name = "(" + strings.TrimPrefix(strings.TrimPrefix(written, "."), pkg+".") + ")"
		for name := range meaningsOf(message.Name, written) {
			if definition := l.predefined[name]; definition != "" {
				linked[i].Name, linked[i].Definition = "["+name+"]", definition
				readsExamples[c.Field] = readsExamples[c.Field] || strings.Contains(definition, "example")
				break
			}
		}
	}
	return sortConstraints(slices.DeleteFunc(linked, func(c schema.Constraint) bool {
		return c.Group != "" && c.Name == "example" && !readsExamples[c.Field]
	}))
}
