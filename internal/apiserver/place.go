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

// In returns the model's type at the place, or the last one on the way there.
func (p Place) In(t *schema.Type) *schema.Type {
	for _, step := range p {
		switch f := t.Field(step.Field); {
		case step.Items && t.Items != nil:
			t = t.Items
		case step.Values && t.Values != nil:
			t = t.Values
		case f != nil:
			t = f.Type
		default:
			return t
		}
	}
	return t
}
