package proto

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// addExtensions gives each message the extensions that some files declare. A file that declares one
// a second time gives a rival of the message, so that its copy is compared too.
func (l *linker) addExtensions(units []unit) {
	repeats := make([]map[string][]*schema.Field, len(units)) // for each file, by message
	for i, u := range units {
		if !u.imported && len(u.extensions) > 0 {
			repeats[i] = l.extend(u)
		}
	}
	for i, byMessage := range repeats {
		for _, name := range sets.Keys(byMessage, nil) {
			l.api.Rivals = append(l.api.Rivals, rivalOf(l.api.Types[name], byMessage[name], units[i].name))
		}
	}
}

// extend adds a file's extensions, and returns by message those that were there already.
func (l *linker) extend(u unit) map[string][]*schema.Field {
	repeats := map[string][]*schema.Field{}
	for _, e := range u.extensions {
		name := l.resolve(u, e.scope, e.extendee).name
		t := l.api.Types[name]
		if t == nil {
			t = &schema.Type{Name: name, Kinds: schema.Object, Role: schema.Extended, Wire: &schema.Wire{}}
			t.Pos = e.field.Type.Pos
			l.api.Types[name] = t
		} else if t.Role == schema.Fragment {
			t.Role = schema.Extended
		}
		field := l.linkField(u, e.scope, e.field)
		if t.Field(field.Name) == nil {
			t.Fields = append(t.Fields, field)
		} else {
			repeats[name] = append(repeats[name], field)
		}
	}
	return repeats
}

// rivalOf returns a message as it is with one file's copies of some extensions.
func rivalOf(t *schema.Type, copies []*schema.Field, file string) *schema.Type {
	rival := *t
	rival.Pos = schema.Position{File: file, Line: copies[0].Type.Pos.Line}
	rival.Fields = slices.Clone(t.Fields)
	for _, field := range copies {
		rival.Fields[slices.Index(t.Fields, t.Field(field.Name))] = field
	}
	return &rival
}
