package view

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// site is a position in a value, such as "the name of any port", with what each side declares there.
type site struct {
	shapes [2]shape
	fields map[string]*site
	items  *site
	values *site

	// belowDefault is set at and below a field whose default differs between the sides.
	belowDefault bool

	asked  []string // the keys that were asked for here, and that neither side declares
	sealed bool     // some formula speaks of all the other keys
}

// shape is how one side reads the value at a site.
type shape struct {
	declared *schema.Type // as its parent has it; nil where there is no schema
	resolved *schema.Type // never nil
	keeps    bool         // fields that are not declared stay
	isField  bool         // its parent names it
	dropped  bool         // the value is itself pruned
}

func (s shape) keepsNull() bool { return s.declared == nil || s.resolved.Nullable }

var anything = &schema.Type{}

func (s *Schemas) newSite(from, to shape, belowDefault bool) *site {
	created := &site{shapes: [2]shape{from, to}, fields: map[string]*site{}}
	created.belowDefault = belowDefault || s.defaultOf(From, from) != s.defaultOf(To, to)
	return created
}

// keys returns the keys that either side declares at a site, and any others that were asked for.
func (s *Schemas) keys(at *site) []string {
	var names []string
	for side, one := range at.shapes {
		for _, f := range Fields(s.APIs[side], one.resolved) {
			names = append(names, f.Name)
		}
	}
	return sets.Unique(append(names, at.asked...))
}

func (s *Schemas) shapeOf(side Side, declared *schema.Type) shape {
	if declared == nil {
		return shape{resolved: anything, keeps: true}
	}
	resolved := s.APIs[side].Resolve(declared)
	keeps := !s.traits(side).Prunes || resolved.Keywords.Has(schema.PreserveUnknown) || resolved.HasUnknownFields()
	return shape{declared: declared, resolved: resolved, keeps: keeps}
}

// defaultOf returns what a field is where it is left out. The default of an item or of a map's value only replaces a null.
func (s *Schemas) defaultOf(side Side, of shape) schema.Value {
	if !s.traits(side).AppliesDefaults || !of.isField {
		return ""
	}
	return of.resolved.Keywords.Get(schema.Default)
}

// Fields returns an object's own fields, and those of its inlined structs.
func Fields(api *schema.API, t *schema.Type) []*schema.Field {
	if slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.Inline }) {
		return api.Members(t)
	}
	return t.Fields
}

// entryShape returns the shape of the value under a key that an object does not declare.
func (s *Schemas) entryShape(side Side, object shape) shape {
	entry := s.shapeOf(side, object.resolved.Values)
	entry.dropped = object.resolved.Values == nil && !object.keeps
	return entry
}

// typeOfField returns the type that an object declares for a field, or nil.
func (s *Schemas) typeOfField(side Side, object *schema.Type, name string) *schema.Type {
	const few = 16 // which are searched faster than they are indexed
	if len(object.Fields) > few {
		return s.typesOfFields(side, object)[name]
	}
	for _, f := range Fields(s.APIs[side], object) {
		if f.Name == name && !f.Undeclared {
			return f.Type
		}
	}
	return nil
}

// typesOfFields returns the types of the fields that an object declares, by their names.
func (s *Schemas) typesOfFields(side Side, object *schema.Type) map[string]*schema.Type {
	if types, known := s.fieldTypes[sidedType{side, object}]; known {
		return types
	}
	types := map[string]*schema.Type{}
	for _, f := range slices.Backward(Fields(s.APIs[side], object)) {
		if !f.Undeclared {
			types[f.Name] = f.Type
		}
	}
	if s.fieldTypes == nil {
		s.fieldTypes = map[sidedType]map[string]*schema.Type{}
	}
	s.fieldTypes[sidedType{side, object}] = types
	return types
}

func (s *Schemas) fieldShape(side Side, object shape, name string) shape {
	if declared := s.typeOfField(side, object.resolved, name); declared != nil {
		field := s.shapeOf(side, declared)
		field.isField = true
		return field
	}
	return s.entryShape(side, object)
}

func (s *Schemas) itemShape(side Side, list shape) shape {
	item := s.shapeOf(side, list.resolved.Items)
	item.keeps = item.keeps || list.keeps
	return item
}

func (s *Schemas) fieldSite(object *site, name string) *site {
	if object.fields[name] == nil {
		from, to := s.fieldShape(From, object.shapes[From], name), s.fieldShape(To, object.shapes[To], name)
		object.fields[name] = s.newSite(from, to, object.belowDefault)
	}
	return object.fields[name]
}

func (s *Schemas) entrySite(object *site) *site {
	if object.values == nil {
		from, to := s.entryShape(From, object.shapes[From]), s.entryShape(To, object.shapes[To])
		object.values = s.newSite(from, to, object.belowDefault)
	}
	return object.values
}

func (s *Schemas) itemSite(list *site) *site {
	if list.items == nil {
		from, to := s.itemShape(From, list.shapes[From]), s.itemShape(To, list.shapes[To])
		list.items = s.newSite(from, to, list.belowDefault)
	}
	return list.items
}

// isClosed reports whether the values in question have only the keys that are declared.
func (s *site) isClosed() bool {
	from := s.shapes[From]
	return !from.keeps && from.resolved.Values == nil
}

func (s *site) unseal() {
	if s == nil {
		return
	}
	s.sealed = false
	s.items.unseal()
	s.values.unseal()
	for _, field := range s.fields {
		field.unseal()
	}
}
