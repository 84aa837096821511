package load

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// joinSurfaces gives generated protobuf what the same release's OpenAPI knows: JSON names,
// which structs are inlined, and which messages are kinds that are served.
func joinSurfaces(protobuf, spec *schema.API) {
	for name, message := range protobuf.Types {
		if definition := spec.Types[name]; definition != nil && len(definition.Fields) > 0 {
			joinFields(protobuf, message, definition)
		}
	}
	groups := map[string]string{} // by package without its version
	served := map[string]*schema.Resource{}
	for _, r := range spec.Resources {
		if first := served[r.Type]; first == nil || r.ID() < first.ID() {
			served[r.Type] = r
		}
		pkg := schema.Unversioned(r.Type)
		if group, ok := groups[pkg]; !ok || r.Group < group {
			groups[pkg] = r.Group
		}
	}
	for name, r := range protobuf.Resources {
		group, known := groups[schema.Unversioned(r.Type)]
		switch {
		case served[name] != nil:
			r.Group, r.Version, r.Served = served[name].Group, served[name].Version, true
		case spec.Types[name] != nil:
			delete(protobuf.Resources, name)
		case known:
			r.Group, r.Served = group, false
		case spec.Family == schema.KubernetesV2: // which has every group, unlike a set of group files
			r.Served = false
		}
	}
}

func joinFields(protobuf *schema.API, message, definition *schema.Type) {
	var unmatched []*schema.Field
	for _, f := range message.Fields {
		if !f.NameGuessed {
			continue
		}
		if property := propertyFor(f, definition); property != nil {
			f.Name, f.NameGuessed = property.Name, false
		} else if isInlined(protobuf, f, definition, 0) {
			f.Inline = true
		} else {
			unmatched = append(unmatched, f)
		}
	}
	if len(unmatched) != 1 || slices.ContainsFunc(message.Fields, func(f *schema.Field) bool { return f.Inline }) {
		return
	}
	// When one of each is left, and their kinds agree, they are one field under two names.
	left := slices.DeleteFunc(slices.Clone(definition.Fields), func(property *schema.Field) bool {
		return property.Name == "kind" || property.Name == "apiVersion" || message.Field(property.Name) != nil
	})
	if f := unmatched[0]; len(left) == 1 && left[0].Type.Kinds == f.Type.Kinds && left[0].Type.Element().Ref == f.Type.Element().Ref {
		f.Name, f.NameGuessed = left[0].Name, false
	}
}

func propertyFor(f *schema.Field, definition *schema.Type) *schema.Field {
	if property := definition.Field(f.ProtoName); property != nil {
		return property
	}
	folded := schema.FoldName(f.ProtoName)
	for _, property := range definition.Fields {
		if schema.FoldName(property.Name) == folded {
			return property
		}
	}
	return nil
}

// isInlined reports whether most fields of a field's message stand in its parent's definition.
func isInlined(protobuf *schema.API, f *schema.Field, definition *schema.Type, depth int) bool {
	embedded := protobuf.Types[f.Type.Ref]
	if embedded == nil || depth == 4 {
		return false
	}
	found := 0
	for _, inner := range embedded.Fields {
		if propertyFor(inner, definition) != nil || isInlined(protobuf, inner, definition, depth+1) {
			found++
		}
	}
	return found > 0 && 2*found >= len(embedded.Fields)
}
