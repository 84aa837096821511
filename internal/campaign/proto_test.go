package campaign

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A protobuf file is held as this tree, in which the leaves of rules are protobuf text:
//
//	syntax:     proto2, proto3 or 2023
//	predefined: the expression of each predefined rule
//	messages:   R, which an RPC takes, and Inner; each has its rules, the rules of its oneof, and fields
//	a field:    type, label (optional, required, repeated, oneof or none), key (of a map) and rules
//
// protoc-gen-validate is left out: its validator is generated code, so no real judge can run here.
var protoFormat = format{name: "proto", file: "a.proto", draw: drawProto, edit: editProto, print: printProto, open: compileProto}

var (
	protoNames = []string{"a", "b", "c", "d"} // a field's number is its place here

	scalarTypes = []string{
		"string", "string", "string", "string", "string", "string", "bytes", "bytes", "bool", "int32", "int32", "int64", "uint32", "uint64",
		"sint32", "sint64", "fixed32", "fixed64", "sfixed32", "sfixed64", "float", "double", "Color", "Color",
	}
	// ruleSets names the rules for each type that is not called as they are.
	ruleSets = map[string]string{
		"Color": "enum", "Inner": "",
		"google.protobuf.Duration": "duration", "google.protobuf.Timestamp": "timestamp", "google.protobuf.Any": "any", "google.protobuf.FieldMask": "field_mask",
		"google.protobuf.StringValue": "string", "google.protobuf.Int32Value": "int32", "google.protobuf.BoolValue": "bool", "google.protobuf.BytesValue": "bytes",
	}
	// predefinedRules gives the rule set and the type of each.
	predefinedRules = map[string][2]string{"slug": {"string", "bool"}, "limit": {"int32", "int32"}}

	fieldRules = (&validate.FieldRules{}).ProtoReflect().Descriptor()
)

// A protoGrammar draws the parts of one file.
type protoGrammar struct {
	dice
	file object
}

func drawProto(d dice) object {
	g := protoGrammar{d, object{"syntax": pick(d, "proto3", "proto3", "proto3", "proto2", "2023")}}
	if g.file["syntax"] != "proto3" { // proto3 cannot extend the rules
		g.file["predefined"] = object{"slug": g.predefined("slug"), "limit": g.predefined("limit")}
	}
	messages := ensure(g.file, "messages")
	if d.chance(25) {
		messages["Inner"] = g.message(1)
	}
	messages["R"] = g.message(pick(d, 1, 1, 2, 2, 3))
	if !strings.Contains(compact(messages["R"]), `"Inner"`) {
		delete(messages, "Inner")
	}
	for _, name := range keys(at(g.file, "predefined")) {
		if !strings.Contains(compact(messages), "("+name+")") {
			delete(at(g.file, "predefined"), name)
		}
	}
	return g.file
}

func (g protoGrammar) predefined(name string) string {
	if name == "limit" {
		return g.fill("this", "this CMP rule", "this CMP rule + NUM", "this CMP NUM")
	}
	return pick(g.dice, "", "!rule || ") + g.fill("this", conditions["string"]...)
}

func (g protoGrammar) message(size int) object {
	message := object{}
	for _, name := range protoNames[:size] {
		ensure(message, "fields")[name] = g.field()
	}
	if g.chance(25) {
		g.setMessageRule(message)
	}
	return message
}

func (g protoGrammar) field() object {
	field := object{"type": pick(g.dice, scalarTypes...), "label": g.label()}
	switch {
	case at(g.file, "messages", "Inner") != nil && g.chance(60):
		field["type"] = "Inner"
	case g.chance(18):
		field["type"] = pick(g.dice, slices.Sorted(maps.Keys(ruleSets))[2:]...)
	}
	if g.chance(15) {
		field["label"] = "repeated"
	} else if g.chance(12) {
		field["label"], field["key"] = "", pick(g.dice, "string", "string", "int32", "uint64", "bool")
	}
	for range pick(g.dice, 0, 1, 1, 2, 2, 3) {
		g.setRule(pick(g.dice, targetsOf(field)...))
	}
	return field
}

func (g protoGrammar) label() string {
	if g.file["syntax"] == "proto2" {
		return pick(g.dice, "optional", "optional", "optional", "oneof", "required")
	}
	return pick(g.dice, "", "", "", "optional", "oneof")
}

// A target is what some rules judge: a field, or its items, keys or values.
type target struct {
	field object
	path  []string // of the rules in the field
	set   string   // such as string or repeated; empty for a message
	item  string   // the set of a list's items or a map's values
}

func ruleSetOf(protoType any) string {
	if set, ok := ruleSets[asString(protoType)]; ok {
		return set
	}
	return asString(protoType)
}

func targetsOf(field object) []target {
	set := ruleSetOf(field["type"])
	switch {
	case has(field, "key"):
		return []target{
			{field, []string{"rules"}, "map", set},
			{field, []string{"rules", "map", "keys"}, asString(field["key"]), ""},
			{field, []string{"rules", "map", "values"}, set, ""},
		}
	case field["label"] == "repeated":
		return []target{{field, []string{"rules"}, "repeated", set}, {field, []string{"rules", "repeated", "items"}, set, ""}}
	}
	return []target{{field, []string{"rules"}, set, ""}}
}

func (t target) rules() object {
	rules := t.field
	for _, key := range t.path {
		rules = ensure(rules, key)
	}
	return rules
}

// setRule adds a rule or draws it anew, and returns its name.
func (g protoGrammar) setRule(t target) string {
	rules, roll := t.rules(), g.IntN(100)
	switch {
	case roll < 10 && len(t.path) == 1:
		rules["required"] = strconv.FormatBool(g.chance(90))
		return "required"
	case roll < 24:
		rules["ignore"] = pick(g.dice, "IGNORE_IF_ZERO_VALUE", "IGNORE_IF_ZERO_VALUE", "IGNORE_ALWAYS", "IGNORE_UNSPECIFIED")
		return "ignore"
	case roll < 40 || t.set == "":
		g.addCEL(rules, g.combine(func() string { return g.condition(t.set, t.item, "this") }))
		return "cel"
	}
	for _, name := range keys(at(g.file, "predefined")) {
		if rule := predefinedRules[name]; rule[0] == t.set && g.chance(70) {
			ensure(rules, t.set)["("+name+")"] = map[string]string{"bool": strconv.FormatBool(g.chance(70)), "int32": g.integer("int32")}[rule[1]]
			return "a predefined rule"
		}
	}
	return g.setStandardRule(ensure(rules, t.set), t)
}

// setStandardRule draws from protovalidate's own descriptors, so that no rule is missed.
func (g protoGrammar) setStandardRule(rules object, t target) string {
	all := fieldRules.Fields().ByName(protoreflect.Name(t.set)).Message().Fields()
	for {
		rule := all.Get(g.IntN(all.Len()))
		name, oneof := string(rule.Name()), rule.ContainingOneof()
		isRare := name == "example" || name == "const" || oneof != nil && oneof.Name() == "well_known"
		isForScalars := name == "unique" && (t.item == "" || slices.Contains([]string{"duration", "timestamp", "any", "field_mask"}, t.item))
		if rule.Message() == fieldRules || isForScalars || isRare && g.chance(60) {
			continue
		}
		for i := 0; oneof != nil && i < oneof.Fields().Len(); i++ {
			delete(rules, string(oneof.Fields().Get(i).Name()))
		}
		if rules[name] = g.ruleValue(rule); rule.IsList() {
			rules[name] = some(g.dice, 3, func() string { return g.ruleValue(rule) })
		}
		return t.set + "." + name
	}
}

func (g protoGrammar) ruleValue(rule protoreflect.FieldDescriptor) string {
	set, name := rule.Parent().Name(), string(rule.Name())
	switch kind := rule.Kind(); {
	case name == "pattern":
		return strconv.Quote(pick(g.dice, patterns...))
	case set == "AnyRules":
		return strconv.Quote(pick(g.dice, anyTypes...))
	case kind == protoreflect.BoolKind:
		return strconv.FormatBool(g.chance(80) && name != "strict")
	case kind == protoreflect.EnumKind:
		return pick(g.dice, "KNOWN_REGEX_HTTP_HEADER_NAME", "KNOWN_REGEX_HTTP_HEADER_VALUE")
	case kind == protoreflect.StringKind:
		return strconv.Quote(pick(g.dice, "", "a", "a", "b", "ab", "é", "a b"))
	case kind == protoreflect.BytesKind:
		return pick(g.dice, `""`, `"a"`, `"ab"`, `"é"`, `"\x89"`, `"\x8a"`, `"\x00"`)
	case kind == protoreflect.FloatKind || kind == protoreflect.DoubleKind:
		return pick(g.dice, "0", "1", "-1", "0.1", "1.5", "10", "inf")
	case kind != protoreflect.MessageKind && set != "UInt64Rules" && kind == protoreflect.Uint64Kind: // a size
		return pick(g.dice, "0", "1", "1", "2", "3", "4", "16", "36")
	case kind != protoreflect.MessageKind:
		return g.integer(kind.String())
	case rule.Message().Name() == "FieldMask":
		return `{paths: "a"}`
	case rule.Message().Name() == "Timestamp" && g.chance(30):
		return fmt.Sprintf("{seconds: %d}", later+g.IntN(3))
	}
	return pick(g.dice, "{seconds: 0}", "{seconds: 1}", "{seconds: 1 nanos: 5}", "{seconds: 5}", "{seconds: 60}")
}

func (g protoGrammar) integer(protoType string) string {
	switch {
	case strings.HasSuffix(protoType, "64") && g.chance(10):
		return pick(g.dice, "9007199254740993", "9223372036854775807")
	case !isUnsigned(protoType) && g.chance(12):
		return "-1"
	}
	return pick(g.dice, "0", "0", "1", "2", "5", "10")
}

func isUnsigned(protoType string) bool {
	return strings.HasPrefix(protoType, "uint") || strings.HasPrefix(protoType, "fixed")
}

// addCEL writes a rule in either of its two forms.
func (g protoGrammar) addCEL(rules object, expression string) {
	if g.chance(15) {
		expression = "(" + expression + ") ? '' : 'no'"
	}
	if g.chance(25) {
		push(rules, "cel_expression", strconv.Quote(expression))
	} else {
		push(rules, "cel", object{"id": strconv.Quote("r" + strconv.Itoa(len(asList(rules["cel"])))), "expression": strconv.Quote(expression)})
	}
}

func (g protoGrammar) condition(set, item, subject string) string {
	switch {
	case set == "string" && g.chance(20):
		return g.fill(subject, "self.isEmail()", "self.isHostname()", "self.isIp()", "self.isIp(4)", "self.isUri()", "self.isUriRef()", "self == '' || self.isIpPrefix()",
			"self.isIp(6)", "self.isIpPrefix(4, true)", "self.isHostAndPort(false)", "(self + STR).startsWith(STR)")
	case set == "string" || set == "duration":
		return g.fill(subject, conditions[set]...)
	case set == "timestamp":
		return g.fill(subject, "self CMP timestamp('1970-01-01T00:00:05Z')", "self CMP now", "self - now CMP duration('NUMs')", "self + duration('NUMs') CMP now")
	case set == "bool":
		return g.fill(subject, conditions["boolean"]...)
	case set == "float" || set == "double":
		return g.fill(subject, append([]string{"!self.isNan()", "!self.isInf()", "!(self CMP NUM.0)", "self CMP NUM"}, conditions["number"]...)...)
	case set == "bytes":
		return g.fill(subject, "size(self) CMP NUM", "self != b'a'", "string(self) != STR", "self.startsWith(b'a')", "self CMP b'ab'", "string(self).size() CMP NUM")
	case set == "enum" && g.chance(30):
		return g.fill(subject, "self CMP acme.v1.Color.COLOR_RED", "self in [acme.v1.Color.COLOR_RED, NUM]")
	case set == "repeated" && g.chance(30):
		each, first := g.condition(item, "", "x"), g.condition(item, "", subject+pick(g.dice, "[0]", "[0]", "[1]"))
		return pick(g.dice, first, g.fill(subject, "size(self) < NUM || ")+first, subject+".exists_one(x, "+each+")",
			subject+".filter(x, "+each+")"+g.fill("", ".size() CMP NUM"), subject+".map(x, "+each+").unique()")
	case set == "map" && g.chance(25):
		key := pick(g.dice, "'a'", "'a'", "'b'", "1", "1u", "true") // those of the wrong type do not compile
		found, entry := key+" in "+subject, g.condition(item, "", subject+"["+key+"]")
		return pick(g.dice, found, "!("+found+")", entry, "!("+found+") || "+entry)
	case set == "repeated" && g.chance(60):
		return subject + pick(g.dice, ".all", ".all", ".exists") + "(x, " + g.condition(item, "", "x") + ")"
	case set == "map" && g.chance(50):
		return subject + ".all(k, " + g.condition(item, "", subject+"[k]") + ")"
	case set == "repeated" || set == "map":
		return g.fill(subject, conditions["sized"]...)
	case set == "any":
		return subject + " != null"
	case set == "field_mask":
		return g.fill(subject+".paths", conditions["sized"]...)
	case set == "" && g.chance(50):
		inner := targetsOf(at(g.file, "messages", "Inner", "fields", "a"))[0]
		return g.condition(inner.set, inner.item, subject+".a")
	case set == "":
		return pick(g.dice, "has(", "!has(") + subject + ".a)"
	case isUnsigned(set):
		return g.fill(subject, "self CMP NUMu", "self % 2u == 0u", "self - 1u CMP NUMu")
	}
	return g.fill(subject, conditions["integer"]...)
}

func (g protoGrammar) messageCondition(message object) string {
	fields := at(message, "fields")
	name := pick(g.dice, keys(fields)...)
	t := targetsOf(at(fields, name))[0]
	switch g.IntN(6) {
	case 5: // fields of types that cannot be compared do not compile
		return g.fill("this."+name, "self CMP ", "self CMP ", "self == null || self CMP ") + "this." + pick(g.dice, keys(fields)...)
	case 0:
		return fmt.Sprintf(pick(g.dice, "has(this.%s) || has(this.%s)", "!has(this.%s) || has(this.%s)", "!has(this.%s) || !has(this.%s)"), name, pick(g.dice, keys(fields)...))
	case 1, 2:
		return "!has(this." + name + ") || " + g.condition(t.set, t.item, "this."+name)
	}
	return g.condition(t.set, t.item, "this."+name)
}

func (g protoGrammar) setMessageRule(message object) string {
	switch g.IntN(5) {
	case 0:
		message["oneof"] = object{"required": strconv.FormatBool(g.chance(70))}
		return "oneof.required"
	case 1, 2:
		names := some(g.dice, 3, func() string { return strconv.Quote(pick(g.dice, keys(at(message, "fields"))...)) })
		ensure(message, "rules")["oneof"] = list{object{"fields": names, "required": strconv.FormatBool(g.chance(50))}}
		return "message.oneof"
	}
	g.addCEL(ensure(message, "rules"), g.combine(func() string { return g.messageCondition(message) }))
	return "message.cel"
}
