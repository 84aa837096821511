package schema

import (
	"slices"
	"strings"
)

// StepKind is a way in which one schema lies below another.
type StepKind uint8

// The kinds of step.
const (
	NoStep      StepKind = iota // from the use of a type to its definition
	FieldStep                   // to a field, or to a protobuf enum's value
	ItemStep                    // to a list's items
	ValueStep                   // to a map's values
	VariantStep                 // to an alternative of a union
	PartStep                    // to a subschema such as not or contains
	MemberStep                  // to an operation's parameter, body or response
)

// Step leads from a schema to one directly below it.
type Step struct {
	Kind    StepKind
	Name    string  // of a field, a member, or a part whose keyword holds several
	Keyword Keyword // of a part
}

// The steps into a list and into a map.
var (
	ToItems  = Step{Kind: ItemStep}
	ToValues = Step{Kind: ValueStep}
)

// ToField returns the step to a field.
func ToField(name string) Step { return Step{Kind: FieldStep, Name: name} }

// String spells the step as part of a path.
func (s Step) String() string {
	switch {
	case s.Kind == ItemStep:
		return "[]"
	case s.Kind == ValueStep:
		return "*"
	case s.Kind != PartStep:
		return s.Name
	case s.Name == "" || s.Keyword == Also:
		return string(s.Keyword)
	}
	return string(s.Keyword) + "(" + s.Name + ")"
}

// IsInPlace reports whether the schema that the step leads to applies to the same value, as JSON Schema's
// in-place applicators do: an alternative, or a part such as not.
func (s Step) IsInPlace() bool {
	return s.Kind == VariantStep || slices.Contains([]Keyword{Also, Not, If, Then, Else, DependentSchemas}, s.Keyword)
}

// From returns the field, items or values that the step leads to, or nil. It may be given nil.
func (s Step) From(t *Type) *Type {
	switch {
	case t == nil:
		return nil
	case s.Kind == ItemStep:
		return t.Items
	case s.Kind == ValueStep:
		return t.Values
	}
	if f := t.Field(s.Name); f != nil {
		return f.Type
	}
	return nil
}

// Path is the way from a schema to one below it.
type Path []Step

// String spells the path as reports do, as in spec.ports[].name.
func (p Path) String() string {
	var b strings.Builder
	for _, step := range p {
		if b.Len() > 0 && step.Kind != ItemStep {
			b.WriteByte('.')
		}
		b.WriteString(step.String())
	}
	return b.String()
}

// ParsePath reads a path as reports spell it. Text cannot show that a name holds a dot, or that a step is a member or a part,
// so each piece between dots comes back as a field.
func ParsePath(text string) Path {
	if text == "" {
		return nil
	}
	var path Path
	for piece := range strings.SplitSeq(text, ".") {
		name, lists := piece, 0
		for ; strings.HasSuffix(name, "[]"); lists++ {
			name = strings.TrimSuffix(name, "[]")
		}
		if name == "*" {
			path = append(path, ToValues)
		} else if name != "" || lists == 0 {
			path = append(path, ToField(name))
		}
		path = append(path, slices.Repeat(Path{ToItems}, lists)...)
	}
	return path
}

// StartsWith reports whether the path is another, or lies below it.
func (p Path) StartsWith(outer Path) bool {
	return len(outer) <= len(p) && slices.Equal(p[:len(outer)], outer)
}

// Fields returns the path without its steps into lists and maps.
func (p Path) Fields() Path {
	return slices.DeleteFunc(slices.Clone(p), func(s Step) bool { return s.Name == "" })
}

// Holder returns the path to the field that holds the last one. It is empty for a field at the top.
func (p Path) Holder() Path { return p.withoutItems()[:max(len(p.withoutItems())-1, 0)].withoutItems() }

// Last returns the name of the last field, or nothing.
func (p Path) Last() string {
	if p = p.withoutItems(); len(p) == 0 {
		return ""
	}
	return p[len(p)-1].String()
}

// Renamed returns the path with another name for its last step.
func (p Path) Renamed(name string) Path { return append(slices.Clone(p[:len(p)-1]), ToField(name)) }

func (p Path) withoutItems() Path {
	for len(p) > 0 && p[len(p)-1].Kind == ItemStep {
		p = p[:len(p)-1]
	}
	return p
}

// In returns the type at the end of the path, or the last one on the way there.
func (p Path) In(t *Type) *Type {
	for _, step := range p {
		below := step.From(t)
		if below == nil {
			break
		}
		t = below
	}
	return t
}

// JoinPath puts one spelled path below another, or below the name of a type. Either may be empty.
func JoinPath(path, next string) string {
	if path == "" || next == "" || strings.HasPrefix(next, "[]") {
		return path + next
	}
	return path + "." + next
}

// Depth counts the dots of a spelled path, by which the shallowest is listed first.
func Depth(path string) int { return strings.Count(path, ".") }
