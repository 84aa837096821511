package apiserver

import (
	"bytes"
	"iter"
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
	parts, err := s.outline(crd)
	if err != nil || crd.Legacy || parts.roots[name] == nil {
		return s.Version(crd, name)
	}
	reached, err := parts.roots[name].reachedBy(objects, nil)
	if err != nil {
		return nil, err
	}
	return parts.version(name, reached)
}

func (s *Server) outline(crd *schema.CRD) (*outline, error) {
	return s.outlines.Do(crd, func() (*outline, error) { return newOutline(crd) })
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

// version returns one of the CRD's versions with a schema.
func (o *outline) version(name string, root *apiextensions.JSONSchemaProps) (*Version, error) {
	definition := *o.definition
	definition.Spec.Validation = &apiextensions.CustomResourceValidation{OpenAPIV3Schema: root}
	return newVersion(&definition, name)
}

// lazySchema is a schema that is decoded a level at a time.
type lazySchema struct {
	text   jsontext.Value
	open   func() openSchema
	decode func() (*apiextensions.JSONSchemaProps, error) // without the schemas below it

	hasDefault func() bool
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
	return lazily(text, func() openSchema { return openText(text) })
}

func lazily(text jsontext.Value, open func() openSchema) *lazySchema {
	l := &lazySchema{text: text, open: sync.OnceValue(open)}
	l.decode = sync.OnceValues(func() (*apiextensions.JSONSchemaProps, error) {
		return decodeSchema(textOf(l.open().keywords))
	})
	l.hasDefault = sync.OnceValue(func() bool { return hasDefault(text) })
	return l
}

func (l *lazySchema) hasAny(keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return l.open().keywords[keyword] != nil })
}

// rules returns the text of a schema's own CEL rules.
func (l *lazySchema) rules() (rules []string) {
	if !l.hasAny(rulesKey) {
		return nil
	}
	if own, err := l.decode(); err == nil {
		for _, rule := range own.XValidations {
			rules = append(rules, rule.Rule)
		}
	}
	return rules
}

// below returns the schema that a step leads to, or nil. It may be called on nil.
func (l *lazySchema) below(step schema.Step) *lazySchema {
	switch {
	case l == nil:
		return nil
	case step == schema.ToItems:
		return l.open().items
	case step == schema.ToValues:
		return l.open().values
	}
	return l.open().fields[step.Name]
}

func (l *lazySchema) at(path schema.Path) *lazySchema {
	for _, step := range path {
		l = l.below(step)
	}
	return l
}

func (s openSchema) is(flag string) bool { return s.keywords[flag].Kind() == 't' }

func (s openSchema) takesAnyKey() bool {
	return s.is(preserveKey) || s.values != nil || s.keywords["additionalProperties"] != nil
}

func (s openSchema) isSet() bool { return string(s.keywords[listTypeKey]) == `"set"` }

// parts yields the schemas directly below one.
func (s openSchema) parts() iter.Seq2[schema.Step, *lazySchema] {
	return func(yield func(schema.Step, *lazySchema) bool) {
		for name, field := range s.fields {
			if field != nil && !yield(schema.ToField(name), field) {
				return
			}
		}
		if s.items != nil && !yield(schema.ToItems, s.items) {
			return
		}
		if s.values != nil {
			yield(schema.ToValues, s.values)
		}
	}
}

func setPart(s *apiextensions.JSONSchemaProps, step schema.Step, part *apiextensions.JSONSchemaProps) {
	switch step.Kind {
	case schema.ItemStep:
		s.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: part}
	case schema.ValueStep:
		s.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: part}
	default:
		s.Properties[step.Name] = *part
	}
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
	reached.Properties = map[string]apiextensions.JSONSchemaProps{}
	for step, part := range s.parts() {
		held := fields[step.Name]
		switch {
		case step.Kind == schema.ItemStep:
			held = items
		case step.Kind == schema.ValueStep:
			held = members
		case len(values) > 0 && part.hasDefault():
			held = append(held, nil)
		case held == nil && !above.include(step.Name):
			continue
		}
		below, err := part.reachedBy(held, above)
		if err != nil {
			return nil, err
		}
		setPart(&reached, step, below)
	}
	return &reached, nil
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

// hasDefault opens few of the schemas that have none.
func hasDefault(text jsontext.Value) bool {
	if !bytes.Contains(text, []byte(`"default":`)) {
		return false
	}
	keywords, _ := splitSchema(text)
	return keywords["default"] != nil
}
