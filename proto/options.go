package proto

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

const jsonNameOption = schema.OptionPrefix + "json_name"

// option is one value of an option, or of a field of one. A repeated field has an entry for each value.
type option struct {
	name   string       // in parentheses for an extension
	value  schema.Value // empty for a message
	fields options

	written string // an extension's name in full, as it stands in the file
	literal any    // the value as the parser has it, with the bytes that JSON cannot hold
}

type options []option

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
func (p *fileParser) readOptions(holder optionHolder, f *features) options {
	var all options
	for n := range holder.RangeOptions {
		steps := make(options, len(n.Name.Parts))
		for i, part := range n.Name.Parts {
			steps[i] = p.optionNamed(part)
		}
		if n.Val == nil {
			names := sets.Map(steps, func(step option) string { return step.name })
			p.fail(p.pos(n).Errorf("option %s has no value", strings.Join(names, ".")))
			break
		}
		all = p.addOption(all, steps, n.Val)
	}
	others := slices.DeleteFunc(all.take("features"), func(o option) bool { return f.set(o.name, o.value.Text()) })
	if len(others) > 0 {
		all = append(all, option{name: "features", fields: others})
	}
	return all
}

// optionNamed returns an option that has only its name.
func (p *fileParser) optionNamed(part *ast.FieldReferenceNode) option {
	if !part.IsExtension() {
		return option{name: part.Value()}
	}
	written := string(part.Name.AsIdentifier())
	return option{name: p.extension(strings.TrimPrefix(written, ".")), written: written}
}

// extension spells an extension's name without the packages that the file lies in too, since it may leave those out.
func (p *fileParser) extension(name string) string {
	for part := range strings.SplitSeq(p.pkg, ".") {
		rest, shared := strings.CutPrefix(name, part+".")
		if !shared {
			break
		}
		name = rest
	}
	return "(" + name + ")"
}

// addOption puts a value below a path of fields, so that "(a) = {b: 1}" and "(a).b = 1" say the same.
func (p *fileParser) addOption(to, steps options, n ast.ValueNode) options {
	added := steps[0]
	if len(steps) > 1 {
		i := slices.IndexFunc(to, func(o option) bool { return o.name == added.name })
		if i < 0 {
			i, to = len(to), append(to, added)
		}
		to[i].fields = p.addOption(to[i].fields, steps[1:], n)
		return to
	}
	switch n := n.(type) {
	case *ast.ArrayLiteralNode:
		for _, element := range n.Elements {
			to = p.addOption(to, steps, element)
		}
		return to
	case *ast.MessageLiteralNode:
		for _, field := range n.Elements {
			added.fields = p.addOption(added.fields, options{p.optionNamed(field.Name)}, field.Val)
		}
		return append(to, added)
	}
	added.value, added.literal = optionValue(n), n.Value()
	return append(to, added)
}

// get returns the value of the first option with that name.
func (os options) get(name string) schema.Value {
	if i := slices.IndexFunc(os, func(o option) bool { return o.name == name }); i >= 0 {
		return os[i].value
	}
	return ""
}

// takeAll removes the options with one of the names, and returns them.
func (os *options) takeAll(names ...string) options {
	var taken, left options
	for _, o := range *os {
		if slices.Contains(names, o.name) {
			taken = append(taken, o)
		} else {
			left = append(left, o)
		}
	}
	*os = left
	return taken
}

// take removes an option that is a message, and returns its fields.
func (os *options) take(name string) options {
	var fields options
	for _, o := range os.takeAll(name) {
		fields = append(fields, o.fields...)
	}
	return fields
}

// keywords returns a keyword for each value. The values of a repeated option make a list, in their order.
func (os options) keywords() schema.Keywords {
	var ks schema.Keywords
	os.flatten(&ks, "")
	return ks
}

func (os options) flatten(ks *schema.Keywords, prefix string) {
	for len(os) > 0 {
		same := os.takeAll(os[0].name)
		if first := same[0]; len(same) == 1 && len(first.fields) > 0 {
			first.fields.flatten(ks, prefix+first.name+".")
		} else {
			setOption(ks, prefix+first.name, same.json())
		}
	}
}

func setOption(ks *schema.Keywords, name string, value schema.Value) {
	switch keyword := schema.Keyword(name); {
	case keyword == schema.Default || keyword == schema.Deprecated:
		if !value.IsGoZero() {
			ks.Set(keyword, value)
		}
	case name == "packed" || name == "allow_alias": // parsers accept both encodings, and aliases show as values
	case optionDefaults[name] != value:
		ks.Set(schema.OptionPrefix+keyword, value)
	}
}

// optionDefaults are the values that the language's own options have where they are not stated.
var optionDefaults = map[string]schema.Value{
	"jstype": `"JS_NORMAL"`, "ctype": `"STRING"`, "idempotency_level": `"IDEMPOTENCY_UNKNOWN"`,
	"optimize_for": `"SPEED"`, "cc_enable_arenas": schema.True, "java_multiple_files": schema.False,
	"java_string_check_utf8": schema.False, "no_standard_descriptor_accessor": schema.False,
	"cc_generic_services": schema.False, "java_generic_services": schema.False, "py_generic_services": schema.False,
}

// json returns the value of an option, or the list of a repeated one's.
func (os options) json() schema.Value {
	if len(os) == 1 {
		return os[0].json()
	}
	values := make([]schema.Value, len(os))
	for i, o := range os {
		values[i] = o.json()
	}
	return schema.ListOf(values)
}

func (o option) json() schema.Value {
	if o.value != "" {
		return o.value
	}
	var members []string
	for rest := o.fields; len(rest) > 0; {
		same := rest.takeAll(rest[0].name)
		members = append(members, string(schema.Quote(same[0].name)+":"+same.json()))
	}
	slices.Sort(members)
	return schema.Value("{" + strings.Join(members, ",") + "}")
}

// addValue gathers the values that several files give one keyword.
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
