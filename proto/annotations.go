package proto

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// fieldAnnotations are the options of a field that say which values a server takes.
type fieldAnnotations struct {
	rules     options // of protovalidate, or of protoc-gen-validate before it
	behaviors options // google.api.field_behavior
}

func (p *fileParser) takeAnnotations(stated *options) fieldAnnotations {
	if len(*stated) == 0 {
		return fieldAnnotations{}
	}
	return fieldAnnotations{
		rules:     stated.take(p.extension("buf.validate.field"), p.extension("validate.rules")),
		behaviors: stated.takeAll(p.extension("google.api.field_behavior")),
	}
}

// apply turns the annotations into the field's keywords. With implicit presence, a scalar that is
// left out is validated as its zero.
func (a fieldAnnotations) apply(f *schema.Field, message messageValidation, implicitPresence bool) {
	if len(a.rules) > 0 && !message.disabled {
		found := readConstraints(f.Type, a.rules)
		isMessage := f.Type.Ref != "" && !found.isEnum
		unsetIsZero := f.Type.Items != nil || f.Type.Values != nil || implicitPresence && !isMessage
		skipsZero := found.skipsZero || slices.Contains(message.exclusive, f.ProtoName)
		if found.required || unsetIsZero && found.refusesZero && !skipsZero {
			f.Presence = schema.Required
		}
		if unsetIsZero {
			dropLeastOfOne(&f.Type.Keywords)
			f.ValidatesZero = !skipsZero && len(f.Type.Rules) > 0
		}
	}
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
			addRule(f.Type, "self == oldSelf")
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

// dropLeastOfOne takes away the limits that only say that a field is set, as its presence then does.
func dropLeastOfOne(ks *schema.Keywords) {
	for _, least := range []schema.Keyword{schema.MinLength, schema.MinItems, schema.MinProperties} {
		if ks.Get(least) == "1" {
			ks.Set(least, "")
		}
	}
}

// messageValidation is what a message's annotations say of the validation of its fields.
type messageValidation struct {
	disabled  bool
	exclusive []string // the fields of which one at most is set, so that the others' zeros are not validated
}

// annotateMessage takes the rules about a message as a whole from its options.
func (p *fileParser) annotateMessage(t *schema.Type, stated *options) messageValidation {
	if len(*stated) == 0 {
		return messageValidation{}
	}
	rules := stated.take(p.extension("buf.validate.message"))
	switches := stated.takeAll(p.extension("validate.disabled"), p.extension("validate.ignored"))
	switches = append(switches, rules.takeAll("disabled")...)
	if slices.ContainsFunc(switches, func(o option) bool { return o.value == schema.True }) {
		return messageValidation{disabled: true}
	}
	var found messageValidation
	for _, oneof := range rules.takeAll("oneof") {
		var names []string
		for _, field := range oneof.fields.takeAll("fields") {
			names = append(names, field.value.Text())
		}
		found.exclusive = append(found.exclusive, names...)
		addExclusion(t, names, oneof.fields.get("required") == schema.True)
	}
	for _, rule := range rules {
		addCustomRule(t, rule)
	}
	return found
}

// addExclusion says that one of the fields at most is set or, if required, exactly one.
func addExclusion(t *schema.Type, fields []string, required bool) {
	var tests []string
	for _, name := range slices.Sorted(slices.Values(fields)) {
		tests = append(tests, fmt.Sprintf("(has(self.%s) ? 1 : 0)", jsonName(name)))
	}
	count := strings.Join(tests, " + ")
	addRule(t, count+" <= 1")
	if required {
		addRule(t, count+" >= 1")
	}
}

// annotateOneof notes a oneof of which a member must be set.
func (p *fileParser) annotateOneof(t *schema.Type, name string, stated options) {
	rules := stated.take(p.extension("buf.validate.oneof"))
	rules = append(rules, stated.takeAll(p.extension("validate.required"))...)
	if slices.ContainsFunc(rules, func(o option) bool { return o.value == schema.True }) {
		t.Rules = append(t.Rules, schema.Validation{Rule: fmt.Sprintf("oneofIsSet(self, %q)", name)})
	}
}
