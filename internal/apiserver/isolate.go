package apiserver

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// One break can reject every object that would show another. This file takes known breaks out of a change.
// It loosens the new side, or makes a known edit on the old side too.

// KnownBreak is a part of a change that can be taken out. Only one of the fields after Path is set.
type KnownBreak struct {
	Path     schema.Path
	Keyword  string // a limit of the schema there, which is lifted
	Adopted  string // a keyword that the old side takes over from the new
	Rule     string // the text of one of its CEL rules, which is dropped
	Required bool   // the field becomes optional
	Declared bool   // the old side kept the field without a schema, and now no object sets it
	Restored bool   // the value is retyped or gone, and the new side gets its old schema back
}

// exclusiveKeywords has the flags that belong to a bound.
var exclusiveKeywords = map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}

// CanIsolate reports whether a break is written where it is said to be, and nowhere else.
func (c *Change) CanIsolate(b KnownBreak) bool {
	if b.Restored {
		return c.canRestore(b.Path)
	}
	for depth := range len(b.Path) + 1 {
		if l := c.served[1].at(b.Path[:depth]); l == nil || l.hasAny("allOf") {
			return false
		}
	}
	now := c.served[1].at(b.Path)
	switch {
	case b.Rule != "":
		return slices.Contains(now.rules(), b.Rule)
	case b.Keyword != "":
		return now.hasAny(b.Keyword) && (b.Keyword == "format" || slices.Contains(limitKeywords, b.Keyword))
	case b.Adopted != "":
		return c.served[0].at(b.Path) != nil
	case b.Declared:
		return c.served[0].at(b.Path[:len(b.Path)-1]) != nil && c.served[0].at(b.Path) == nil
	}
	return b.Required
}

// canRestore reports whether the schemas above a place would take its old values, but for their rules.
func (c *Change) canRestore(path schema.Path) bool {
	if len(path) == 0 || c.served[0].at(path) == nil {
		return false
	}
	for depth, step := range path {
		l := c.served[1].at(path[:depth])
		if l == nil || l.hasAny("allOf", "enum") || l.hasAny("default") && mentions(l.open().keywords["default"]).include(step.Name) {
			return false
		}
	}
	// A field that is gone no longer counts, and a map has no room for one.
	holder := c.served[1].at(path[:len(path)-1])
	return c.served[1].at(path) != nil ||
		path[len(path)-1].Kind == schema.FieldStep && !holder.hasAny("maxProperties") && !holder.open().takesAnyKey()
}

// restore also drops the new rules above the place that work on its value, since they may need its new type.
func (c *Change) restore(path schema.Path) []schemaEdit {
	was, last := c.served[0].at(path), path[len(path)-1]
	edits := []schemaEdit{{path[:len(path)-1], func(s *openSchema) {
		switch last.Kind {
		case schema.ItemStep:
			s.items = was
		case schema.ValueStep:
			s.values = was
		default:
			s.fields[last.Name] = was
		}
	}}}
	for depth := range path {
		added := sets.Without(c.served[1].at(path[:depth]).rules(), c.served[0].at(path[:depth]).rules())
		worksOnIt := func(rule string) bool { return celtree.AccessOf(rule, path[depth:]) >= celtree.ByItself }
		if rules := sets.Filter(added, worksOnIt); len(rules) > 0 {
			edits = append(edits, listEdit{path[:depth], rulesKey, rules}.edit())
		}
	}
	return edits
}

// Without returns the rest of the change.
func (c *Change) Without(breaks []KnownBreak) *Change {
	var edits [2][]schemaEdit
	var fromLists []listEdit
	restored := map[string]bool{}
	for _, b := range breaks {
		restored[b.Path.String()] = restored[b.Path.String()] || b.Restored
	}
	for _, b := range breaks {
		// What has its old schema back needs no other edit.
		liesInRestored := !b.Restored && !b.Required && restored[b.Path.String()]
		for depth := range b.Path {
			liesInRestored = liesInRestored || restored[b.Path[:depth].String()]
		}
		switch {
		case liesInRestored:
		case b.Restored:
			edits[1] = append(edits[1], c.restore(b.Path)...)
		case b.Rule != "":
			fromLists = append(fromLists, listEdit{b.Path, rulesKey, []string{b.Rule}})
		case b.Required:
			last := len(b.Path) - 1
			fromLists = append(fromLists, listEdit{b.Path[:last], "required", []string{b.Path[last].Name}})
		default:
			side, e := c.editFor(b)
			edits[side] = append(edits[side], e)
		}
	}
	// A list is written anew only once, however many items it loses.
	for _, group := range sets.GroupBy(fromLists, func(e listEdit) string { return fmt.Sprintf("%q %s", e.path, e.keyword) }) {
		all := group[0]
		all.dropped = sets.FlatMap(group, func(e listEdit) []string { return e.dropped })
		edits[1] = append(edits[1], all.edit())
	}
	rest := *c
	for side := range edits {
		rest.served[side] = c.served[side].edited(edits[side])
		if !c.isStoredApart(side) {
			rest.stored[side] = rest.served[side]
		}
	}
	return &rest
}

// schemaEdit changes a copy of the schema at a path.
type schemaEdit struct {
	path  schema.Path
	apply func(*openSchema)
}

// unsettable is the schema of a field that no valid object has.
const unsettable = `{"not":{},"x-kubernetes-preserve-unknown-fields":true}`

// editFor takes out a break that has a Keyword, is Adopted or is Declared.
func (c *Change) editFor(b KnownBreak) (side int, e schemaEdit) {
	switch {
	case b.Keyword != "":
		return 1, schemaEdit{b.Path, func(s *openSchema) {
			delete(s.keywords, b.Keyword)
			delete(s.keywords, exclusiveKeywords[b.Keyword])
		}}
	case b.Adopted != "":
		return 0, schemaEdit{b.Path, func(s *openSchema) {
			delete(s.keywords, b.Adopted)
			if now := c.served[1].at(b.Path); now.hasAny(b.Adopted) {
				s.keywords[b.Adopted] = now.open().keywords[b.Adopted]
			}
		}}
	}
	holder, name := b.Path[:len(b.Path)-1], b.Path[len(b.Path)-1].Name
	return 0, schemaEdit{holder, func(s *openSchema) { s.fields[name] = newLazySchema(jsontext.Value(unsettable)) }}
}

// listEdit takes some CEL rules or required fields out of the schema at a path.
type listEdit struct {
	path    schema.Path
	keyword string
	dropped []string
}

func (e listEdit) edit() schemaEdit {
	dropped := sets.Sorted(e.dropped)
	return schemaEdit{e.path, func(s *openSchema) {
		s.keywords.dropItems(e.keyword, func(item jsontext.Value) bool {
			if e.keyword == rulesKey {
				item = scan(item).object()["rule"]
			}
			_, isDropped := slices.BinarySearch(dropped, schema.Value(item).Text())
			return isDropped
		})
	}}
}

// dropItems takes some items out of a member that is a list, and the member too if none is left.
func (o object) dropItems(name string, drops func(jsontext.Value) bool) {
	var items []jsontext.Value
	if json.Unmarshal(o[name], &items) != nil {
		return
	}
	delete(o, name)
	if items = slices.DeleteFunc(items, drops); len(items) > 0 {
		o[name], _ = json.Marshal(items) // they were read as JSON
	}
}

// edited returns a schema with some edits. It shares the parts that have none.
func (l *lazySchema) edited(edits []schemaEdit) *lazySchema {
	if len(edits) == 0 {
		return l
	}
	s := l.open()
	s.keywords, s.fields = maps.Clone(s.keywords), maps.Clone(s.fields)
	below := map[schema.Step][]schemaEdit{}
	for _, e := range edits {
		if len(e.path) == 0 {
			e.apply(&s)
		} else {
			below[e.path[0]] = append(below[e.path[0]], schemaEdit{e.path[1:], e.apply})
		}
	}
	s.items, s.values = s.items.edited(below[schema.ToItems]), s.values.edited(below[schema.ToValues])
	for name, field := range s.fields {
		s.fields[name] = field.edited(below[schema.ToField(name)])
	}
	return lazily(s.text(), func() openSchema { return s })
}

// text is the reverse of openText.
func (s openSchema) text() jsontext.Value {
	all, fields := maps.Clone(s.keywords), object{}
	for step, part := range s.parts() {
		switch step.Kind {
		case schema.ItemStep:
			all["items"] = part.text
		case schema.ValueStep:
			all["additionalProperties"] = part.text
		default:
			fields[step.Name] = part.text
		}
	}
	if len(fields) > 0 {
		all["properties"] = textOf(fields)
	}
	return textOf(all)
}
