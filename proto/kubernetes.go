package proto

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/schema"
)

// origin is a generated message and the Go struct that it was made from.
type origin struct {
	unit
	declared *schema.Type // as it was parsed
	message  *schema.Type // as it was linked
	source   *gotypes.Decl
	fields   []*gotypes.Field // for each field of the message; nil for one that the struct lacks
}

// addKubernetes completes a generated message from its Go struct, and notes whether it is a kind.
func (l *linker) addKubernetes(u unit, declared, t *schema.Type) {
	source := u.sources.Struct(schema.ShortName(t.Name))
	if source != nil {
		o := origin{unit: u, declared: declared, message: t, source: source}
		o.complete()
		l.origins = append(l.origins, o)
	}
	if u.imported || !isKind(t, source) {
		return
	}
	resource := &schema.Resource{Kind: schema.ShortName(t.Name), Type: t.Name, Served: true, Pos: t.Pos}
	parts := strings.Split(t.Wire.Package, ".")
	resource.Version = parts[len(parts)-1]
	if len(parts) > 1 && parts[len(parts)-2] != "core" {
		resource.Group = parts[len(parts)-2]
	}
	if group, declared := u.sources.Group(); declared {
		resource.Group = group
		resource.Keywords.Set(schema.Group, schema.Quote(group))
	}
	if source != nil {
		source.DescribeKind(resource)
		l.api.Minor = max(l.api.Minor, source.Introduced())
	} else if u.sources.HasKinds() {
		l.ungenerated().DeletedKinds = append(l.ungenerated().DeletedKinds, t.Name)
	}
	l.api.Resources[t.Name] = resource
}

// isKind tells a kind by its metadata. The source is nil without Go.
func isKind(t *schema.Type, source *gotypes.Decl) bool {
	metadata := t.Field("metadata")
	// A template has ObjectMeta too. Without Go, its name is all that tells it from a kind.
	looksLikeOne := metadata != nil && schema.ShortName(metadata.Type.Ref) == "ObjectMeta" &&
		!strings.HasSuffix(t.Name, "TemplateSpec")
	if source == nil {
		return looksLikeOne
	}
	isList := slices.ContainsFunc(t.Fields, func(f *schema.Field) bool {
		return strings.HasSuffix(f.Type.Ref, ".ListMeta")
	})
	return !isList && (source.HasTypeMeta() || looksLikeOne && !strings.HasSuffix(t.Name, "Template"))
}

// complete gives the message what only its Go struct knows.
func (o *origin) complete() {
	t := o.message
	t.Wire.GoSources = true
	t.Wire.Tombstones = slices.Concat(t.Wire.Tombstones, o.source.Tombstones)
	t.Go = &schema.GoStruct{Vendored: o.sources.Vendored()}
	o.fields = make([]*gotypes.Field, len(t.Fields))
	for i, f := range t.Fields {
		o.fields[i] = o.sourceOf(f)
		if o.fields[i] != nil {
			o.sources.Complete(f, o.fields[i], o.comment(i))
		}
	}
}

// comment returns what the generated file has above one of the message's fields.
func (o *origin) comment(field int) gotypes.Comment { return o.comments[o.declared.Fields[field].Type] }

// sourceOf finds a field's declaration: by name, or else by a number that no other field explains.
func (o *origin) sourceOf(f *schema.Field) *gotypes.Field {
	for _, g := range o.source.Fields() {
		if declares(g, f) {
			return g
		}
	}
	for _, g := range o.source.Fields() {
		isExplained := func(other *schema.Field) bool { return declares(g, other) }
		if g.Number == f.Number && !slices.ContainsFunc(o.message.Fields, isExplained) {
			return g
		}
	}
	return nil
}

func declares(g *gotypes.Field, f *schema.Field) bool {
	return g.ProtoName == f.ProtoName ||
		(g.ProtoName == "" || g.Number == f.Number) && strings.EqualFold(g.Name, f.ProtoName)
}
