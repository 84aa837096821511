package pair

import (
	"cmp"

	"github.com/apidelta/apidelta/schema"
)

// Match is two things that stand for each other and differ, or one that has no counterpart.
// The types in this file are all its sorts, and all that a rule sees.
//
// Was and Now are always types with their references followed.
type Match interface{ At() *Place }

// Resource is a kind in one API version. Either side may be nil.
type Resource struct {
	*Place
	OldResource, NewResource *schema.Resource
}

// Definition is a named type that only one side has, and that is no kind.
type Definition struct {
	*Place
	StillNeeded bool // it is gone, and the new side refers to it
	StoodAlone  bool // it is gone, and no other change explains that
}

// Field is a field that either side may lack. Its type is matched apart.
type Field struct {
	*Place
	OldParent, NewParent *schema.Type
}

// IsNew reports whether the old side did not have the field at all.
func (f Field) IsNew() bool { return f.OldField == nil }

// IsGone reports whether only the old side describes the field. The new one may still list it as required.
func (f Field) IsGone() bool {
	return f.OldField != nil && !f.OldField.Undeclared && (f.NewField == nil || f.NewField.Undeclared)
}

// IsKept reports whether both sides have the field.
func (f Field) IsKept() bool { return f.OldField != nil && f.NewField != nil && !f.IsGone() }

// EnumValue is a value of a protobuf enum. It comes as a field, since names, numbers and tombstones work alike.
type EnumValue struct{ Field }

// Tombstone is one of the old side that the new side does not repeat as it was.
type Tombstone struct {
	*Place
	Stone                schema.Tombstone
	OldParent, NewParent *schema.Type
}

// Retype is a value whose JSON types differ.
type Retype struct {
	*Place
	Was, Now           *schema.Type
	WasKinds, NowKinds schema.Kinds // as stated, or as their structure implies
}

// WireRetype is a protobuf value of another type or cardinality.
type WireRetype struct {
	*Place
	Was, Now               *schema.Type
	Recounted              bool // a single value, a list or a map became another of the three
	SameOnWire, SameInJSON bool // each side decodes what the other sends
}

// Listed is a parameter or header that became a list. Its old value is matched with the new items.
type Listed struct {
	*Place
	Now *schema.Type
}

// Opaque is a field that moved from or to a named scalar with an encoding of its own.
type Opaque struct{ *Place }

// Swap is a field that moved to another named type. The two shapes are matched below it.
type Swap struct {
	*Place
	Now *schema.Type
}

// Null is a value that only one side lets be null.
type Null struct {
	*Place
	Was, Now *schema.Type
}

// Enum is a value whose lists of allowed values differ. Either may have none.
type Enum struct {
	*Place
	Was, Now *schema.Type
}

// CELRule is a validation rule that is new, gone or rewritten.
type CELRule struct {
	*Place
	Was, Now         *schema.Type
	OldRule, NewRule *schema.Validation
}

// Keyword is one keyword whose values differ. An empty value is none.
type Keyword struct {
	*Place
	Was, Now           *schema.Type // all that each side says
	Name               schema.Keyword
	OldValue, NewValue schema.Value
	Marker             bool // it comes from a comment marker
}

// Same reports whether the two sides agree on another keyword.
func (k Keyword) Same(other schema.Keyword) bool {
	return k.Was.Keywords.Get(other) == k.Now.Keywords.Get(other)
}

// Wording is a thing whose descriptions differ, or that only one side marks as deprecated.
type Wording struct {
	*Place
	WasDeprecated, IsDeprecated bool
	Deprecation                 string // the new description, from where it deprecates the thing
}

// MapValues is an object in a pruned schema that only one side lets hold undeclared keys.
type MapValues struct{ *Place }

// Bases is an allOf whose named parts differ.
type Bases struct{ *Place }

// Union is a oneOf or anyOf whose alternatives differ, or that only one side has.
type Union struct {
	*Place
	Gone, Fresh []*schema.Type // the alternatives without a counterpart, where both sides are unions
}

// Part is a subschema that only one side has, or a discriminator's value that selects another type.
type Part struct {
	*Place
	OldPart, NewPart *schema.Subschema
	UnionChanged     bool // alternatives came or went at the same place
}

// Subschema returns the new part, or else the old.
func (p Part) Subschema() *schema.Subschema { return cmp.Or(p.NewPart, p.OldPart) }

// Operation is one that only one side has, and whose absence nothing else explains.
type Operation struct{ *Place }

// Security is the credentials of an operation, with the schemes under their new names.
type Security struct {
	*Place
	OldNeeds, NewNeeds []schema.Requirement
}

// Member is a parameter, body, response or header of an operation. Either side may be nil.
type Member struct {
	*Place
	OldMember, NewMember *schema.Member
}

// Media is the media types of a member that have no counterpart. An empty one stands for plain values.
type Media struct {
	*Place
	Lost, Gained []string
}

// MediaRange is a response that had one media type, and now has a range that takes it in.
type MediaRange struct {
	*Place
	OldMedia, NewMedia string
}

// Payload is a Kubernetes operation's body or response that is another type of object.
type Payload struct {
	*Place
	OldType, NewType *schema.Type
}

// Rejection is a place where the validator refuses a value on one side only, which no other match accounts for.
type Rejection struct {
	*Place
	InResponse bool   // the old side refuses it, and the new one may send it
	Complaint  string // in the validator's words; empty where there is no example
}
