package proto

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// addKubernetes completes a generated message from its Go struct, and notes whether it is a kind.
func (l *linker) addKubernetes(u unit, t *schema.Type) {
	kind := schema.ShortName(t.Name)
	var source goStruct
	if u.sources != nil && u.sources.structs[kind] != nil {
		source = *u.sources.structs[kind]
		l.api.Minor = max(l.api.Minor, u.sources.minor)
		t.Wire.GoSources = true
		t.Wire.Tombstones = slices.Concat(t.Wire.Tombstones, source.tombstones)
		for _, f := range t.Fields {
			if declared := source.fieldFor(f, t); declared != nil {
				u.sources.complete(f, declared)
			}
		}
		t.Wire.Stale = source.disagreements(t)
	}
	metadata := ""
	if f := t.Field("metadata"); f != nil {
		metadata = schema.ShortName(f.Type.Ref)
	}
	// A template has ObjectMeta too. Without Go, its name is all that tells it from a kind.
	isKind := metadata == "ObjectMeta" && !strings.HasSuffix(kind, "TemplateSpec")
	if t.Wire.GoSources {
		isList := slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return strings.HasSuffix(f.Type.Ref, ".ListMeta") })
		isKind = !isList && (source.hasKind || isKind && !strings.HasSuffix(kind, "Template"))
	}
	if !isKind {
		return
	}
	resource := &schema.Resource{Kind: kind, Type: t.Name, Served: true, Removal: source.removal, Pos: t.Pos}
	parts := strings.Split(t.Wire.Package, ".")
	if resource.Version = parts[len(parts)-1]; len(parts) > 1 && parts[len(parts)-2] != "core" {
		resource.Group = parts[len(parts)-2]
	}
	if u.sources != nil && u.sources.constant("GroupName") != "" {
		resource.Group = u.sources.constant("GroupName").Text()
		resource.Keywords.Set(schema.Group, schema.Quote(resource.Group))
	}
	if source.scope != "" {
		resource.Keywords.Set(schema.Scope, schema.Quote(source.scope))
	}
	l.api.Resources[t.Name] = resource
}

// fieldFor finds a protobuf field's declaration: by name, or else by a number that no other field explains.
func (s *goStruct) fieldFor(f *schema.Field, message *schema.Type) *goField {
	for i := range s.fields {
		if g := &s.fields[i]; g.declares(f) {
			return g
		}
	}
	for i := range s.fields {
		if g := &s.fields[i]; g.number == f.Number && !slices.ContainsFunc(message.Fields, g.declares) {
			return g
		}
	}
	return nil
}

// disagreements lists what running the generator again would change.
func (s *goStruct) disagreements(message *schema.Type) []string {
	// A struct with no numbers has a marshaller of its own.
	if !slices.ContainsFunc(s.fields, func(g goField) bool { return g.number != 0 }) {
		return nil
	}
	var stale []string
	for _, g := range s.fields {
		i := slices.IndexFunc(message.Fields, func(f *schema.Field) bool { return f.Source == g.source })
		switch {
		case i < 0 && (g.number != 0 || !g.inline && g.jsonName != "" && g.jsonName != "-" && !strings.Contains(g.source, `protobuf:"-"`)):
			stale = append(stale, "lacks the Go field "+g.name)
		case i >= 0 && g.number != 0 && message.Fields[i].Number != g.number:
			stale = append(stale, fmt.Sprintf("gives %s the number %d, and its Go tag says %d", g.name, message.Fields[i].Number, g.number))
		}
	}
	for _, f := range message.Fields {
		if f.Source == "" {
			stale = append(stale, "has the field "+f.ProtoName+", which its Go struct lacks")
		}
	}
	return stale
}

func (g *goField) declares(f *schema.Field) bool {
	return g.protoName == f.ProtoName || g.protoName == "" && strings.EqualFold(g.name, f.ProtoName) ||
		g.number == f.Number && strings.EqualFold(g.name, f.ProtoName)
}

// complete gives a field what only its Go declaration knows.
func (g *goFile) complete(f *schema.Field, declared *goField) {
	f.Inline, f.NameGuessed, f.Source = declared.inline, false, declared.source
	if f.Name = cmp.Or(declared.jsonName, f.Name); f.Name == "-" {
		f.Name, f.Presence = f.ProtoName+" (not in JSON)", schema.Optional
	}
	if f.Presence == schema.Unstated {
		if f.Presence = schema.Required; declared.omitEmpty || declared.inline || declared.jsonName == "" {
			f.Presence = schema.Optional
		}
	}
	if name := f.Type.Keywords.Get(schema.DefaultName); name != "" && g.constant(name.Text()) != "" {
		t := *f.Type
		t.Keywords = slices.Clone(t.Keywords)
		t.Keywords.Set(schema.DefaultName, "")
		t.Keywords.Set(schema.Default, g.constant(name.Text()))
		f.Type = &t
	}
	if g.enums[declared.typeName] {
		f.Type = replaceElement(f.Type, func(element *schema.Type) {
			element.Keywords = schema.Keywords{{Keyword: schema.EnumMarker, Value: schema.True, Marker: true}}.Over(element.Keywords)
			for _, c := range g.constants {
				if c.typeName == declared.typeName {
					element.Enum = append(element.Enum, schema.EnumValue{Value: c.value})
				}
			}
		})
	}
}
