package proto

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/schema"
)

// linker makes one API of parsed files: it resolves their references and adds what Go knows.
type linker struct {
	api     *schema.API
	symbols map[string]symbol // by protobuf's full name
	origins []origin          // of the generated messages whose Go was read

	predefined map[string]string // the definitions of validation rules, by their full names
}

type symbol struct {
	name     string // in the model
	declared *schema.Type
}

func link(units []unit) (*schema.API, error) {
	l := linker{api: schema.NewAPI(schema.Protobuf), symbols: map[string]symbol{}, predefined: predefinedRules(units)}
	for _, u := range units {
		pkg := u.modelPackage()
		for _, t := range u.types {
			if _, taken := l.symbols[t.Name]; !taken {
				l.symbols[t.Name] = symbol{pkg + strings.TrimPrefix(t.Name, u.pkg), t}
			}
		}
	}
	l.api.Types = make(map[string]*schema.Type, len(l.symbols))
	// A default in protobuf is only what an unset field reads as. Kubernetes fills its own in.
	l.api.AppliesDefaults = slices.ContainsFunc(units, func(u unit) bool { return u.generated })
	l.api.ProtoFiles = make(map[string]*schema.ProtoFile, len(units))
	l.api.Copies = map[string][]*schema.API{}
	for _, u := range units {
		l.addTypes(u)
	}
	l.addUngenerated()
	l.addExtensions(units)
	for _, u := range units {
		if !u.imported {
			l.api.Files = append(l.api.Files, u.name)
			l.addOperations(u)
			l.addOptions(u)
			l.addFile(u)
		}
	}
	for _, u := range units {
		for _, t := range u.types {
			if err := checkDistinct(l.api.Types[l.symbols[t.Name].name]); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.api.Copies)) {
		if err := checkCopies(name, l.api.Copies[name]); err != nil {
			return nil, err
		}
	}
	return l.api, nil
}

func (u unit) modelPackage() string {
	if u.generated {
		return openAPISpelling(u.pkg)
	}
	return u.pkg
}

var topLevelDomains = []string{"io", "com", "org", "net", "dev", "sh", "ai", "co", "cloud", "tech", "app"}

// openAPISpelling respells a name that starts with a Go import path as Kubernetes' OpenAPI
// does: the domain is reversed, and the dashes that protobuf cannot spell come back.
func openAPISpelling(name string) string {
	end := strings.IndexFunc(name+"A", unicode.IsUpper)
	parts := strings.Split(strings.ReplaceAll(name[:end], "_", "-"), ".")
	for i := 1; i < min(len(parts), 3); i++ {
		if slices.Contains(topLevelDomains, parts[i]) {
			slices.Reverse(parts[:i+1])
			return strings.Join(parts, ".") + name[end:]
		}
	}
	return name
}

func (l *linker) addTypes(u unit) {
	for _, declared := range u.types {
		switch s := l.symbols[declared.Name]; {
		case s.declared == declared:
			l.addType(u, s.name, declared)
		case !u.imported:
			l.anotherCopy(u, s.name).addType(u, s.name, declared)
		}
	}
}

// anotherCopy returns the linker for a further definition of a name.
func (l *linker) anotherCopy(u unit, name string) *linker {
	another := *l
	another.api = schema.NewAPI(schema.Protobuf, u.name)
	l.api.Copies[name] = append(l.api.CopiesOf(name), another.api)
	return &another
}

func (l *linker) addType(u unit, name string, declared *schema.Type) {
	t, wire := *declared, *declared.Wire
	t.Name, t.Wire, wire.Package = name, &wire, u.modelPackage()
	wire.Constraints = l.linkConstraints(declared, u.pkg)
	if u.imported {
		t.Role = schema.Fragment
	}
	t.Fields = make([]*schema.Field, len(declared.Fields))
	for i, f := range declared.Fields {
		t.Fields[i] = l.linkField(u, declared.Name, f)
	}
	l.api.Types[name] = &t
	if u.generated {
		l.addKubernetes(u, declared, &t)
	}
}

func (l *linker) linkField(u unit, scope string, declared *schema.Field) *schema.Field {
	f := *declared
	f.Type = l.linkType(u, scope, f.Type)
	return &f
}

// linkType returns t with its reference resolved. A type that has none is shared, not copied.
func (l *linker) linkType(u unit, scope string, declared *schema.Type) *schema.Type {
	written := declared.Element().Ref
	if written == "" {
		return declared
	}
	s := l.resolve(u, scope, written)
	t := replaceElement(declared, func(element *schema.Type) { element.Ref = s.name })
	if !u.generated {
		t.Keywords = slices.Clone(t.Keywords)
		if s.declared == nil || s.declared.Kinds == schema.Object {
			t.Keywords.Flag(schema.ExplicitPresence, false)
		} else {
			t.Keywords.Flag(schema.Delimited, false)
			if values := s.declared.Enum; len(values) > 0 && t.Keywords.Get(schema.Default) == values[0].Value {
				t.Keywords.Set(schema.Default, "")
			}
		}
	}
	return t
}

// replaceElement returns a copy of a field's type, with what its list or map holds edited.
func replaceElement(declared *schema.Type, edit func(*schema.Type)) *schema.Type {
	t := *declared
	switch {
	case t.Items != nil:
		t.Items = replaceElement(t.Items, edit)
	case t.Values != nil:
		t.Values = replaceElement(t.Values, edit)
	default:
		edit(&t)
	}
	return &t
}

// resolve finds a name from the innermost scope outwards. For a type of a missing import it
// returns the full name that those rules suggest, so that respelling it is no change.
func (l *linker) resolve(u unit, scope, written string) symbol {
	for name := range meaningsOf(scope, written) {
		if s, ok := l.symbols[name]; ok {
			return s
		}
	}
	name, absolute := strings.CutPrefix(written, ".")
	if pkg, _ := schema.SplitName(name); !absolute && pkg == "" {
		name = strings.TrimPrefix(u.pkg+"."+name, ".")
	} else if first, _, _ := strings.Cut(name, "."); !absolute && !strings.HasPrefix(name, "google.protobuf.") && !u.generated {
		name = u.pkg[:max(strings.LastIndex("."+u.pkg+".", "."+first+"."), 0)] + name
	}
	if u.generated {
		name = openAPISpelling(name)
	}
	if name == emptyMessage && l.api.Types[name] == nil {
		l.api.Types[name] = &schema.Type{Name: name, Kinds: schema.Object, Role: schema.Fragment, Wire: &schema.Wire{}}
	}
	return symbol{name: name}
}

// meaningsOf yields the full names that a name could stand for in a scope, from the innermost outwards.
func meaningsOf(scope, written string) iter.Seq[string] {
	return func(yield func(string) bool) {
		name, absolute := strings.CutPrefix(written, ".")
		for !absolute && scope != "" {
			if !yield(scope + "." + name) {
				return
			}
			scope = scope[:max(strings.LastIndexByte(scope, '.'), 0)]
		}
		yield(name)
	}
}

// emptyMessage is the one well-known type that is written in JSON as any other message is.
const emptyMessage = "google.protobuf.Empty"

func (l *linker) addOperations(u unit) {
	for _, declared := range u.operations {
		op := *declared
		op.Members = nil
		for _, member := range declared.Members {
			m := *member
			m.Content = []schema.Content{{Type: l.linkType(u, u.pkg, m.Content[0].Type)}}
			op.Members = append(op.Members, &m)
		}
		holder := l
		if l.api.Operations[op.Name] != nil {
			holder = l.anotherCopy(u, op.Name)
		}
		holder.api.Operations[op.Name] = &op
	}
}

// addOptions gathers file options by package, since moving a type to another file is no change.
func (l *linker) addOptions(u unit) {
	if u.generated {
		return
	}
	name := strings.TrimSpace("package " + u.pkg)
	settings := cmp.Or(l.api.Types[name], &schema.Type{Name: name, Role: schema.Settings, Package: u.pkg, Pos: schema.Position{File: u.name, Line: 1}})
	for _, option := range u.options {
		if option.Keyword != schema.OptionPrefix+"java_outer_classname" {
			addValue(&settings.Keywords, option.Keyword, option.Value)
		}
	}
	l.api.Types[name] = settings
}

// checkCopies refuses a type that one file declares twice, and a copy that is unsound in itself.
func checkCopies(name string, copies []*schema.API) error {
	for i := 1; i < len(copies); i++ {
		before, t := copies[i-1].Types[name], copies[i].Types[name]
		if before == nil || t == nil {
			continue
		}
		if before.Pos.File == t.Pos.File {
			return &schema.Error{Pos: t.Pos, Other: before.Pos, Invalid: true, Cause: name + " is declared twice"}
		}
		if err := checkDistinct(t); err != nil {
			return err
		}
	}
	return nil
}

// checkDistinct refuses a message in which two fields have one name or number.
func checkDistinct(t *schema.Type) error {
	fields := slices.Clone(t.Fields)
	for _, order := range []struct {
		what    string
		compare func(a, b *schema.Field) int
	}{
		{"number", func(a, b *schema.Field) int { return cmp.Compare(a.Number, b.Number) }},
		{"name", func(a, b *schema.Field) int { return cmp.Compare(a.ProtoName, b.ProtoName) }},
	} {
		slices.SortStableFunc(fields, order.compare)
		for i := 1; i < len(fields); i++ {
			if a, b := fields[i-1], fields[i]; order.compare(a, b) == 0 {
				return &schema.Error{Pos: b.Type.Pos, Invalid: true, Cause: fmt.Sprintf("%s = %d has the same %s as %s = %d in %s",
					b.ProtoName, b.Number, order.what, a.ProtoName, a.Number, schema.ShortName(t.Name))}
			}
		}
	}
	return nil
}
