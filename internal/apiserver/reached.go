package apiserver

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/apidelta/apidelta/schema"
)

// Preparing a whole schema takes far longer than judging a small object by it. A server looks only at
// the schemas that an object's values reach, so this file prepares only those.

// VersionFor is Version for a few objects. It judges those, and any made of their parts, as the whole would.
func (s *Server) VersionFor(crd *schema.CRD, name string, objects ...any) (*Version, error) {
	parts, err := s.outlines.Do(crd, func() (*outline, error) { return newOutline(crd) })
	if err != nil || crd.Legacy || parts.roots[name] == nil {
		return s.Version(crd, name)
	}
	reached, err := parts.roots[name].reachedBy(objects, nil)
	if err != nil {
		return nil, err
	}
	definition := *parts.definition
	definition.Spec.Validation = &apiextensions.CustomResourceValidation{OpenAPIV3Schema: reached}
	return newVersion(&definition, name)
}

// outline is a CRD without its schemas, and those as text.
type outline struct {
	definition *apiextensions.CustomResourceDefinition
	roots      map[string]*lazySchema
}

func newOutline(crd *schema.CRD) (*outline, error) {
	parts, roots := split(crd), map[string]*lazySchema{}
	bare := parts.join(func(version splitVersion) jsontext.Value {
		roots[version.name()] = newLazySchema(version.root)
		return nil
	})
	definition, err := decodeDefinition(bare)
	return &outline{definition, roots}, err
}

// lazySchema is a schema that is decoded a level at a time.
type lazySchema struct {
	text   jsontext.Value
	open   func() openSchema
	decode func() (*apiextensions.JSONSchemaProps, error) // without the schemas below it
}

type openSchema struct {
	keywords      object
	fields        map[string]*lazySchema
	items, values *lazySchema
}

// newLazySchema returns nil for what is no schema, such as the true of additionalProperties.
func newLazySchema(text jsontext.Value) *lazySchema {
	if text.Kind() != '{' {
		return nil
	}
	l := &lazySchema{text: text, open: sync.OnceValue(func() openSchema { return openText(text) })}
	l.decode = sync.OnceValues(func() (*apiextensions.JSONSchemaProps, error) {
		return decodeSchema(textOf(l.open().keywords))
	})
	return l
}

// hasDefault opens few of the schemas that have none.
func (l *lazySchema) hasDefault() bool {
	return bytes.Contains(l.text, []byte(`"default":`)) && l.open().keywords["default"] != nil
}

func openText(text jsontext.Value) openSchema {
	keywords, fields := splitSchema(text)
	s := openSchema{keywords: keywords, fields: map[string]*lazySchema{}}
	for name, field := range fields {
		s.fields[name] = newLazySchema(field)
	}
	s.items, s.values = newLazySchema(keywords["items"]), newLazySchema(keywords["additionalProperties"])
	maps.DeleteFunc(keywords, func(keyword string, value jsontext.Value) bool {
		return value.Kind() == '{' && (keyword == "items" || keyword == "additionalProperties")
	})
	return s
}

// reachedBy returns the schema with only the fields that some values have or get by default, and those
// whose types the rules here and above need in order to compile.
func (l *lazySchema) reachedBy(values []any, above mentions) (*apiextensions.JSONSchemaProps, error) {
	own, err := l.decode()
	if err != nil {
		return nil, err
	}
	s, reached := l.open(), *own
	if len(values) == 0 {
		reached.XValidations = nil
	} else {
		above = slices.Concat(above, mentions(s.keywords[rulesKey]))
	}
	if own.Default != nil && len(values) > 0 {
		values = append(slices.Clone(values), *own.Default)
	}
	items, fields, members := partsOf(values)
	if s.items != nil {
		reached.Items = &apiextensions.JSONSchemaPropsOrArray{}
		reached.Items.Schema, err = s.items.reachedBy(items, above)
	}
	if s.values != nil && err == nil {
		reached.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true}
		reached.AdditionalProperties.Schema, err = s.values.reachedBy(members, above)
	}
	reached.Properties = map[string]apiextensions.JSONSchemaProps{}
	for name, field := range s.fields {
		if field == nil || err != nil {
			continue
		}
		if len(values) > 0 && field.hasDefault() {
			fields[name] = append(fields[name], nil)
		}
		if fields[name] == nil && !above.include(name) {
			continue
		}
		var below *apiextensions.JSONSchemaProps
		if below, err = field.reachedBy(fields[name], above); err == nil {
			reached.Properties[name] = *below
		}
	}
	return &reached, err
}

// partsOf returns the items of the lists among some values, and what the objects hold, by name and all together.
func partsOf(values []any) (items []any, fields map[string][]any, members []any) {
	fields = map[string][]any{}
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			items = append(items, value...)
		case map[string]any:
			for name, member := range value {
				fields[name] = append(fields[name], member)
				members = append(members, member)
			}
		}
	}
	return items, fields, members
}
