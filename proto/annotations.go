package proto

import "github.com/apidelta/apidelta/schema"

// fieldAnnotations are the options of a field that say which values a server takes.
type fieldAnnotations struct {
	rules     options // of protovalidate
	legacy    options // of protoc-gen-validate
	behaviors options // google.api.field_behavior
}

func (p *fileParser) takeAnnotations(stated *options) fieldAnnotations {
	if len(*stated) == 0 {
		return fieldAnnotations{}
	}
	return fieldAnnotations{
		rules:     p.takeRules(stated, "buf.validate.field"),
		legacy:    p.takeRules(stated, "validate.rules"),
		behaviors: stated.takeAll(p.extension("google.api.field_behavior")),
	}
}

// apply adds the annotations to the field, and its rules to those of its message.
func (a fieldAnnotations) apply(f *schema.Field, message *validation, implicitPresence bool) {
	message.readFieldRules(f, a.rules, a.legacy, implicitPresence)
	isEnforced := f.Presence == schema.Required
	var others []string
	for _, behavior := range a.behaviors {
		switch name := behavior.value.Text(); name {
		case "OPTIONAL", "FIELD_BEHAVIOR_UNSPECIFIED":
		case "REQUIRED":
			f.Presence = schema.Required
		case "OUTPUT_ONLY":
			f.Type.Keywords.Flag(schema.ReadOnly, true)
		case "INPUT_ONLY":
			f.Type.Keywords.Flag(schema.WriteOnly, true)
		case "IMMUTABLE":
			tellAsRule(f.Type, "self == oldSelf")
		default:
			others = append(others, name)
		}
	}
	// Clients are not asked for what only the server sets.
	if f.Type.Keywords.Has(schema.ReadOnly) && !isEnforced {
		f.Presence = schema.Optional
	}
	f.Type.Keywords.Set(schema.OptionPrefix+"(google.api.field_behavior)", schema.SetOf(others))
}
