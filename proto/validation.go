package proto

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/apidelta/apidelta/schema"
)

// This file reads the rules of protovalidate, and those of protoc-gen-validate as the ones that replaced them.

// validation gathers the rules of one message.
type validation struct {
	constraints []schema.Constraint
	exclusive   []string // the fields of which one at most is set
	inOneof     bool     // the fields that are being read are members of a oneof

	disabled, legacyDisabled bool // protovalidate, or protoc-gen-validate, passes over the message
}

// takeRules removes an option that holds rules, and returns those.
func (p *fileParser) takeRules(stated *options, name string) options {
	rules := stated.take(p.extension(name))
	respellBooleans(rules)
	return rules
}

// respellBooleans replaces the other words that text format has for true and false.
func respellBooleans(rules options) {
	for i, rule := range rules {
		respellBooleans(rule.fields)
		word, _ := rule.literal.(ast.Identifier)
		switch {
		case strings.HasPrefix(rule.name, "("): // it may be an enum's value
		case word == "True" || word == "t":
			rules[i].value = schema.True
		case word == "False" || word == "f":
			rules[i].value = schema.False
		}
	}
}

// readMessageRules takes the rules about a message as a whole from its options.
func (p *fileParser) readMessageRules(t *schema.Type, stated *options) *validation {
	v := &validation{}
	if len(*stated) == 0 {
		return v
	}
	rules := p.takeRules(stated, "buf.validate.message")
	v.legacyDisabled = stated.takeAll(p.extension("validate.disabled"), p.extension("validate.ignored")).anyTrue()
	if v.disabled = rules.takeAll("disabled").anyTrue(); v.disabled {
		return v
	}
	for _, oneof := range rules.takeAll("oneof") {
		text := oneof.text()
		var names []string
		for _, field := range oneof.fields.takeAll("fields") {
			names = append(names, field.value.Text())
		}
		v.exclusive = append(v.exclusive, names...)
		told := tellExclusion(t, names, oneof.fields.get("required") == schema.True)
		v.add(schema.Constraint{Name: oneof.name, Value: text, ToldAs: told})
	}
	for _, rule := range rules {
		v.addCustom(schema.Constraint{}, t, rule)
	}
	return v
}

// readOneofRules notes a oneof of which a member must be set.
func (p *fileParser) readOneofRules(v *validation, t *schema.Type, name string, stated options) {
	rules, legacy := p.takeRules(&stated, "buf.validate.oneof"), stated.takeAll(p.extension("validate.required"))
	if rules.anyTrue() && !v.disabled || legacy.anyTrue() && !v.legacyDisabled {
		told := tellAsRule(t, fmt.Sprintf("oneofIsSet(self, %q)", name))
		v.add(schema.Constraint{Name: schema.RequiredOneof, Value: name, ToldAs: told})
	}
}

func (v *validation) add(c schema.Constraint) { v.constraints = append(v.constraints, c) }

// sortConstraints puts them in an order that does not depend on how they were written.
func sortConstraints(constraints []schema.Constraint) []schema.Constraint {
	slices.SortFunc(constraints, func(a, b schema.Constraint) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.On, b.On),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.Value, b.Value))
	})
	return constraints
}

// switches are the rules that say when a value's other rules apply.
type switches struct {
	required   bool
	ignore     string // as protovalidate spells it; empty if it is not stated
	skipsEmpty bool   // even where the field has presence
}

const (
	ignoreNothing = "IGNORE_UNSPECIFIED" // it says something only for a field in a message's oneof rule
	ignoreAlways  = "IGNORE_ALWAYS"
	ignoreZero    = "IGNORE_IF_ZERO_VALUE"
)

// switchesOf also reads the spellings of protoc-gen-validate, which has them among a type's rules,
// those of protovalidate before 1.0, and the numbers that text format allows for an enum's names.
func switchesOf(rules options) switches {
	all := slices.Clone(rules)
	for _, rule := range rules {
		if isGroup(rule.name) {
			all = append(all, rule.fields...)
		}
	}
	isOn := func(name string) bool { return all.takeAll(name).anyTrue() }
	s := switches{required: isOn("required"), ignore: rules.get("ignore").Text()}
	switch {
	case isIgnoredAlways(rules):
		return switches{ignore: ignoreAlways}
	case isOn("skip"):
		s.ignore = ignoreAlways
	case isOn("ignore_empty") || s.ignore == "IGNORE_IF_DEFAULT_VALUE" || s.ignore == "IGNORE_DEFAULT" || s.ignore == "2":
		s.ignore, s.skipsEmpty = ignoreZero, true
	case s.ignore == "IGNORE_IF_UNPOPULATED" || s.ignore == "IGNORE_EMPTY" || s.ignore == "1":
		s.ignore = ignoreZero
	case s.ignore == "0":
		s.ignore = ignoreNothing
	}
	return s
}

func isIgnoredAlways(rules options) bool {
	ignore := rules.get("ignore").Text()
	return ignore == ignoreAlways || ignore == "3" || rules.get("skipped") == schema.True
}

func isGroup(name string) bool {
	return scalarKinds[name] != schema.Any ||
		slices.Contains([]string{"enum", "repeated", "map", "message", "any", "duration", "timestamp", "field_mask"}, name)
}

// readFieldRules reads a field's rules. With implicit presence, a scalar that is left out is validated as its zero.
func (v *validation) readFieldRules(f *schema.Field, rules, legacy options, implicitPresence bool) {
	if v.disabled {
		rules = nil
	}
	if v.legacyDisabled {
		legacy = nil
	}
	at := schema.Constraint{Field: f.Number}
	if rules = bothRules(rules, legacy); len(rules) == 0 {
		if (v.disabled || v.legacyDisabled) && f.Type.Element().Ref != "" {
			v.addSwitches(at, switches{ignore: ignoreAlways})
		}
		return
	}
	s := switchesOf(rules)
	// protoc-gen-validate looks at a member of a oneof only if it is the one that is set.
	s.required = s.required && (!v.inOneof || rules.get("required") == schema.True)
	if slices.Contains(v.exclusive, f.ProtoName) {
		s.ignore = cmp.Or(s.ignore, ignoreZero)
	} else if s.ignore == ignoreNothing {
		s.ignore = ""
	}
	unsetIsZero := f.Type.Items != nil || f.Type.Values != nil || implicitPresence && f.Type.Ref == ""
	s.skipsEmpty = s.skipsEmpty && !unsetIsZero
	v.readValueRules(at, f.Type, rules, s)
	if unsetIsZero && dropLeastOfOne(&f.Type.Keywords) && s.ignore != ignoreZero || s.required {
		f.Presence = schema.Required
	}
}

func (v *validation) addSwitches(at schema.Constraint, s switches) {
	add := func(name, value string, told ...string) {
		at.Name, at.Value, at.ToldAs = name, value, told
		v.add(at)
	}
	if s.required && at.On == schema.Whole {
		add("required", "true", schema.ToldAsRequired)
	}
	if s.ignore != "" && (s.ignore != ignoreNothing || at.On == schema.Whole) {
		add("ignore", s.ignore)
	}
	if s.skipsEmpty && at.On == schema.Whole {
		add(schema.IgnoreEmpty, "true")
	}
}

// readValueRules reads the rules of a field's value, or of one of its elements.
func (v *validation) readValueRules(at schema.Constraint, t *schema.Type, rules options, s switches) {
	v.addSwitches(at, s)
	if isIgnoredAlways(rules) {
		return
	}
	rules.takeAll("ignore", "skipped", "ignore_empty", "required")
	for len(rules) > 0 {
		if name := rules[0].name; isGroup(name) {
			v.readGroup(at, t, name, rules.take(name))
			continue
		}
		v.addCustom(at, t, rules[0])
		rules = rules[1:]
	}
}

// addCustom adds a CEL rule, or one that is not known.
func (v *validation) addCustom(at schema.Constraint, t *schema.Type, rule option) {
	at.Name, at.Value, at.ToldAs = rule.name, rule.text(), tellCustom(t, rule)
	if rule.name == "cel_expression" {
		at.Name, at.Value = "cel", "{expression:"+at.Value+"}"
	}
	v.add(at)
}

// readGroup reads the rules for one type of value, such as those for a string.
func (v *validation) readGroup(at schema.Constraint, t *schema.Type, group string, rules options) {
	if t.Items != nil {
		v.readElement(at, schema.ListItems, t.Items, rules.take("items"))
	}
	if t.Values != nil {
		v.readElement(at, schema.MapValues, t.Values, rules.take("values"))
		if keyRules := rules.take("keys"); len(keyRules) > 0 {
			keys := &schema.Type{Kinds: scalarKinds[t.Scalar], Pos: t.Pos}
			v.readElement(at, schema.MapKeys, keys, keyRules)
			t.Parts = append(t.Parts, schema.Subschema{Keyword: schema.PropertyNames, Type: keys})
		}
	}
	examples := rules.takeAll("example")
	rules.takeAll("ignore_empty", "required")
	at.Group = group
	if len(examples) > 0 && slices.ContainsFunc(rules, func(rule option) bool { return rule.written != "" }) {
		at.Name, at.Value = "example", examples.text() // a predefined rule may read them
		v.add(at)
	}
	for rest := rules; len(rest) > 0; {
		same := rest[:1]
		if rest[0].name == "not_in" { // each of its values is a finding of its own
			rest = rest[1:]
		} else {
			same = rest.takeAll(rest[0].name)
		}
		at.Name, at.Value, at.ToldAs = same[0].name, same.text(), tell(t, group, same, rules)
		if at.Name == "well_known_regex" {
			at.Value = knownRegex(at.Value, rules.get("strict") != schema.False)
		}
		// A switch has been read, and no_sparse is about Go's nil, which cannot be sent.
		if same[0].written != "" {
			v.addPredefined(at, same)
		} else if at.Name != "skip" && at.Name != "no_sparse" {
			v.add(at)
		}
	}
}

func (v *validation) readElement(at schema.Constraint, on schema.Element, t *schema.Type, rules options) {
	at.On = on
	s := switchesOf(rules)
	v.readValueRules(at, t, rules, s)
	tellIgnored(t, s.ignore == ignoreZero)
}

// knownRegex returns protovalidate's name for a pattern of protoc-gen-validate's. Where that is not strict,
// it holds a header's name to the pattern for a value, which lets it be empty.
func knownRegex(name string, strict bool) string {
	switch {
	case name == "UNKNOWN":
		return "KNOWN_REGEX_UNSPECIFIED"
	case !strings.HasPrefix(name, "HTTP_"):
		return name
	case !strict:
		return "KNOWN_REGEX_HTTP_HEADER_VALUE"
	}
	return "KNOWN_REGEX_" + name
}

// text spells the value of an option, or the list of a repeated one's, in protobuf's text format.
func (os options) text() string {
	texts := make([]string, len(os))
	for i, o := range os {
		texts[i] = o.text()
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "[" + strings.Join(texts, ",") + "]"
}

func (o option) text() string {
	switch literal := o.literal.(type) {
	case nil:
		members := make([]string, len(o.fields))
		for i, field := range o.fields {
			members[i] = field.name + ":" + field.text()
		}
		return "{" + strings.Join(members, " ") + "}"
	case string:
		return strconv.Quote(literal)
	case float64:
		return o.value.Text() // that has inf and nan as the text format does
	}
	return fmt.Sprint(o.literal)
}

func (os options) anyTrue() bool {
	return slices.ContainsFunc(os, func(o option) bool { return o.value == schema.True })
}
