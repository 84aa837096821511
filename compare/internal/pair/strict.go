package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Most clients ignore a response's new field. This file knows where one that checks its responses does not.

// OpensClosedObject reports whether a new field lies in an object that allowed no other.
func (f Field) OpensClosedObject() bool {
	closes := func(part schema.Subschema) bool {
		return part.Keyword == schema.UnevaluatedProperties && part.Type.Kinds == schema.Nothing
	}
	return f.OldParent.Keywords.Has(schema.Closed) || slices.ContainsFunc(f.OldParent.Parts, closes)
}

// BlursOneOf reports whether a new field gives its object all that another alternative of a oneOf required,
// so that a value can match both.
func (f Field) BlursOneOf() bool {
	isLacking := func(needed *schema.Field) bool {
		return needed.Presence == schema.Required && f.NewParent.Field(needed.Name) == nil
	}
	alsoMatches := func(alternative *schema.Type) bool {
		other := f.Graph.OldAPI.Resolve(alternative)
		same := other.Field(f.NewField.Name)
		return same != nil && same.Presence == schema.Required && !other.Keywords.Has(schema.Closed) &&
			f.Graph.OldAPI.Resolve(same.Type).Kinds.Overlaps(f.Graph.NewAPI.Resolve(f.New).Kinds) &&
			!slices.ContainsFunc(other.Fields, isLacking) && !tagsDiffer(f.NewParent, other)
	}
	users := slices.Concat(f.Parent.Users, cmp.Or(f.Parent.Parent, f.Parent).Users) // of the object's body, and of its name
	return slices.ContainsFunc(users, func(user *Place) bool {
		if user.Step.Kind != schema.VariantStep {
			return false
		}
		union := user.Parent.Old
		return IsOneOf(union) && slices.ContainsFunc(union.Variants, alsoMatches)
	})
}
