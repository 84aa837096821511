package proto

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/apidelta/apidelta/schema"
)

const (
	supportedEdition                = "2023"
	jsonNameOption   schema.Keyword = schema.OptionPrefix + "json_name"
)

// features are the behaviours that a syntax or edition implies and that inner scopes inherit.
// The zero value is edition 2023.
type features struct {
	implicitPresence, required, closedEnums, uncheckedUTF8, delimited, bestEffortJSON bool
}

func unsupportedEdition(pos schema.Position, edition string) error {
	return pos.Errorf("protobuf edition %s is not supported; proto2, proto3 and edition %s are", edition, supportedEdition)
}

func (p *fileParser) baseFeatures() features {
	syntax := "proto2"
	if n := p.tree.Edition; n != nil {
		if edition := n.Edition.AsString(); edition != supportedEdition {
			p.fail(unsupportedEdition(p.pos(n), edition))
		}
		return features{}
	}
	if n := p.tree.Syntax; n != nil {
		if syntax = n.Syntax.AsString(); syntax != "proto2" && syntax != "proto3" {
			p.fail(p.pos(n).Errorf("syntax must be proto2 or proto3, not %q", syntax))
		}
	}
	if syntax == "proto3" {
		return features{implicitPresence: true}
	}
	return features{closedEnums: true, uncheckedUTF8: true, bestEffortJSON: true}
}

// set applies a feature, and reports whether it is one of the language's own.
func (f *features) set(name, value string) bool {
	switch name {
	case "field_presence":
		f.implicitPresence, f.required = value == "IMPLICIT", value == "LEGACY_REQUIRED"
	case "enum_type":
		f.closedEnums = value == "CLOSED"
	case "utf8_validation":
		f.uncheckedUTF8 = value == "NONE"
	case "message_encoding":
		f.delimited = value == "DELIMITED"
	case "json_format":
		f.bestEffortJSON = value == "LEGACY_BEST_EFFORT"
	case "repeated_field_encoding": // parsers accept both
	default:
		return false
	}
	return true
}

type optionHolder interface {
	RangeOptions(func(*ast.OptionNode) bool)
}

// optionsAmong lets the body of a message or group stand as an optionHolder.
type optionsAmong []ast.MessageElement

func (decls optionsAmong) RangeOptions(yield func(*ast.OptionNode) bool) {
	for _, decl := range decls {
		if option, ok := decl.(*ast.OptionNode); ok && !yield(option) {
			return
		}
	}
}

// compact does the same for the options in brackets, which may be absent.
type compact struct{ *ast.CompactOptionsNode }

func (c compact) RangeOptions(yield func(*ast.OptionNode) bool) {
	slices.Values(c.GetElements())(yield)
}

// readOptions applies the features among a declaration's options, and returns the others.
func (p *fileParser) readOptions(holder optionHolder, f *features) schema.Keywords {
	var ks schema.Keywords
	for option := range holder.RangeOptions {
		parts := make([]string, len(option.Name.Parts))
		for i, part := range option.Name.Parts {
			parts[i] = part.Value()
		}
		if option.Val == nil {
			p.fail(p.pos(option).Errorf("option %s has no value", strings.Join(parts, ".")))
			break
		}
		addOption(&ks, f, strings.Join(parts, "."), option.Val)
	}
	return ks
}

func addOption(ks *schema.Keywords, f *features, name string, n ast.ValueNode) {
	// "(a) = {b: 1}" and "(a).b = 1" say the same.
	if literal, ok := n.(*ast.MessageLiteralNode); ok && len(literal.Elements) > 0 {
		for _, element := range literal.Elements {
			addOption(ks, f, name+"."+element.Name.Value(), element.Val)
		}
		return
	}
	if list, ok := n.(*ast.ArrayLiteralNode); ok {
		for _, element := range list.Elements {
			addOption(ks, f, name, element)
		}
		return
	}
	value := optionValue(n)
	if feature, ok := strings.CutPrefix(name, "features."); ok && f.set(feature, value.Text()) {
		return
	}
	switch keyword := schema.Keyword(name); keyword {
	case schema.Default, schema.Deprecated:
		if !value.IsGoZero() {
			ks.Set(keyword, value)
		}
	case "packed", "allow_alias": // parsers accept both encodings, and aliases show as values
	default:
		if slices.Contains([]schema.Value{`"JS_NORMAL"`, `"IDEMPOTENCY_UNKNOWN"`}, value) || name == "ctype" && value == `"STRING"` {
			return
		}
		addValue(ks, schema.OptionPrefix+keyword, value)
	}
}

// addValue sets a keyword that may be given several times.
func addValue(ks *schema.Keywords, keyword schema.Keyword, value schema.Value) {
	if earlier := ks.Get(keyword); earlier != "" && earlier != value {
		values := append(earlier.Items(), value.Items()...)
		slices.Sort(values)
		value = schema.ListOf(slices.Compact(values))
	}
	ks.Set(keyword, value)
}

func optionValue(n ast.ValueNode) schema.Value {
	switch v := n.Value().(type) {
	case string:
		return schema.Quote(v)
	case []*ast.MessageFieldNode:
		return "{}"
	case ast.Identifier:
		if v == "true" || v == "false" {
			return schema.Value(v)
		}
		return schema.Quote(string(v))
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return schema.Quote(strings.ToLower(strings.TrimPrefix(fmt.Sprint(v), "+")))
		}
	}
	number, _ := schema.NumberOf(fmt.Sprint(n.Value()))
	return number
}
