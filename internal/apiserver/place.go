package apiserver

import (
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Step leads from a schema to one directly below it: a field, a list's items or a map's values.
type Step struct {
	Field         string
	Items, Values bool
}

// Place is the way from a version's schema to one below it.
type Place []Step

// String spells the place as it follows a kind's name, as in .spec.ports[].name.
func (p Place) String() string {
	var b strings.Builder
	for _, step := range p {
		switch {
		case step.Items:
			b.WriteString("[]")
		case step.Values:
			b.WriteString(".*")
		default:
			b.WriteString("." + step.Field)
		}
	}
	return b.String()
}

// From returns the model's type that the step leads to, or nil. It may be given nil.
func (s Step) From(t *schema.Type) *schema.Type {
	switch {
	case t == nil:
		return nil
	case s.Items:
		return t.Items
	case s.Values:
		return t.Values
	}
	if f := t.Field(s.Field); f != nil {
		return f.Type
	}
	return nil
}

// In returns the model's type at the place, or the last one on the way there.
func (p Place) In(t *schema.Type) *schema.Type {
	for _, step := range p {
		below := step.From(t)
		if below == nil {
			break
		}
		t = below
	}
	return t
}
