package apiserver

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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
}

// exclusiveKeywords has the flags that belong to a bound.
var exclusiveKeywords = map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}

// CanIsolate reports whether a break is written where it is said to be, and nowhere else.
func (c *Change) CanIsolate(b KnownBreak) bool {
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

// Without returns the rest of the change.
func (c *Change) Without(breaks []KnownBreak) *Change {
	var edits [2][]schemaEdit
	for _, b := range breaks {
		side, e := c.editFor(b)
		edits[side] = append(edits[side], e)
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
	apply func(openSchema)
}

// unsettable is the schema of a field that no valid object has.
const unsettable = `{"not":{},"x-kubernetes-preserve-unknown-fields":true}`

func (c *Change) editFor(b KnownBreak) (side int, e schemaEdit) {
	switch {
	case b.Keyword != "":
		return 1, schemaEdit{b.Path, func(s openSchema) {
			delete(s.keywords, b.Keyword)
			delete(s.keywords, exclusiveKeywords[b.Keyword])
		}}
	case b.Adopted != "":
		return 0, schemaEdit{b.Path, func(s openSchema) {
			delete(s.keywords, b.Adopted)
			if now := c.served[1].at(b.Path); now.hasAny(b.Adopted) {
				s.keywords[b.Adopted] = now.open().keywords[b.Adopted]
			}
		}}
	case b.Rule != "":
		return 1, schemaEdit{b.Path, func(s openSchema) {
			s.keywords.dropItems(rulesKey, func(rule jsontext.Value) bool {
				return schema.Value(scan(rule).object()["rule"]).Text() == b.Rule
			})
		}}
	}
	holder, name := b.Path[:len(b.Path)-1], b.Path[len(b.Path)-1].Name
	if b.Declared {
		return 0, schemaEdit{holder, func(s openSchema) { s.fields[name] = newLazySchema(jsontext.Value(unsettable)) }}
	}
	return 1, schemaEdit{holder, func(s openSchema) {
		s.keywords.dropItems("required", func(field jsontext.Value) bool { return schema.Value(field).Text() == name })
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
			e.apply(s)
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
