package campaign

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

type protoPrinter struct {
	bytes.Buffer
	file object
}

func (p *protoPrinter) line(format string, args ...any) { fmt.Fprintf(&p.Buffer, format+"\n", args...) }

func printProto(file object) []byte {
	p := protoPrinter{file: file}
	if file["syntax"] == "2023" {
		p.line(`edition = "2023";`)
	} else {
		p.line(`syntax = %q;`, file["syntax"])
	}
	p.line("package acme.v1;\n" + `import "buf/validate/validate.proto";`)
	messages := compact(file["messages"])
	for _, known := range [][2]string{{"Any", "any"}, {"Duration", "duration"}, {"FieldMask", "field_mask"}, {"Timestamp", "timestamp"}, {"Value", "wrappers"}} {
		if strings.Contains(messages, known[0]+`"`) {
			p.line(`import "google/protobuf/%s.proto";`, known[1])
		}
	}
	for _, name := range keys(at(file, "predefined")) {
		rule := predefinedRules[name]
		p.line("extend buf.validate.%sRules {", strings.ToUpper(rule[0][:1])+rule[0][1:])
		p.line("  %s%s %s = 1001 [(buf.validate.predefined).cel = {id: %[3]q, expression: %q}];\n}", p.label("optional"), rule[1], name, at(file, "predefined")[name])
	}
	if strings.Contains(messages, `"Color"`) {
		p.line("enum Color {\n  COLOR_UNSPECIFIED = 0;\n  COLOR_RED = 1;\n  COLOR_BLUE = 2;")
		if file["enum"] == true {
			p.line("  COLOR_GREEN = 5;")
		}
		p.line("}")
	}
	for _, name := range keys(at(file, "messages")) {
		p.message(name, at(file, "messages", name))
	}
	p.line("message E {}\nservice S { rpc Do(R) returns (E); }")
	return p.Bytes()
}

func (p *protoPrinter) message(name string, message object) {
	p.line("message %s {", name)
	for _, option := range p.options("(buf.validate.message)", at(message, "rules")) {
		p.line("  option %s;", option)
	}
	var members []string
	for _, name := range keys(at(message, "fields")) {
		if field := at(message, "fields", name); field["label"] == "oneof" {
			members = append(members, p.field(name, field))
		} else {
			p.line("  %s", p.field(name, field))
		}
	}
	if len(members) > 0 {
		p.line("  oneof choice {")
		for _, option := range p.options("(buf.validate.oneof)", at(message, "oneof")) {
			p.line("    option %s;", option)
		}
		p.line("    %s\n  }", strings.Join(members, "\n    "))
	}
	p.line("}")
}

func (p *protoPrinter) label(label string) string {
	if label == "" || label == "oneof" || label == "optional" && p.file["syntax"] == "2023" {
		return ""
	}
	return label + " "
}

func (p *protoPrinter) field(name string, field object) string {
	protoType, label := asString(field["type"]), asString(field["label"])
	options := p.options("(buf.validate.field)", at(field, "rules"))
	isMessage := protoType == "Inner" || strings.Contains(protoType, ".")
	if has(field, "key") {
		protoType = fmt.Sprintf("map<%s, %s>", field["key"], protoType)
	} else if p.file["syntax"] == "2023" && label == "" && !isMessage {
		options = append(options, "features.field_presence = IMPLICIT")
	}
	text := fmt.Sprintf("%s%s %s = %d", p.label(label), protoType, name, slices.Index(protoNames, name)+1)
	if len(options) > 0 {
		text += " [" + strings.Join(options, ", ") + "]"
	}
	return text + ";"
}

// options spells rules as one option for each, or in the file's other spelling as one option for all.
func (p *protoPrinter) options(name string, rules any) []string {
	var options []string
	switch {
	case p.file["spelling"] == true && asObject(rules) != nil:
		if len(asObject(rules)) > 0 {
			options = append(options, name+" = "+protoText(rules))
		}
	case asString(rules) != "":
		options = append(options, name+" = "+asString(rules))
	default:
		for _, item := range asList(rules) {
			options = append(options, name+" = "+protoText(item))
		}
		for _, key := range keys(asObject(rules)) {
			options = append(options, p.options(name+"."+key, asObject(rules)[key])...)
		}
	}
	return options
}

var extensionNames = strings.NewReplacer("(", "[acme.v1.", ")", "]")

func protoText(tree any) string {
	var parts []string
	switch tree := tree.(type) {
	case object:
		for _, key := range keys(tree) {
			parts = append(parts, extensionNames.Replace(key)+": "+protoText(tree[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case list:
		for _, item := range tree {
			parts = append(parts, protoText(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return asString(tree)
}
