package pair

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// This file has what protobuf's language guide and its ProtoJSON guide say of changes of type.

// Scalars in one group decode as each other.
var (
	wireGroups = [][]string{
		{"int32", "uint32", "int64", "uint64", "bool", "enum"},
		{"sint32", "sint64"},
		{"fixed32", "sfixed32"},
		{"fixed64", "sfixed64"},
	}
	jsonGroups = [][]string{
		{"int32", "uint32", "sint32", "fixed32", "sfixed32"},
		{"int64", "uint64", "sint64", "fixed64", "sfixed64"},
		{"float", "double"},
	}
)

// wellKnown has the scalar fields of the messages that have a JSON form of their own, from number 1.
// A wrapper is written in JSON as its one field is.
var wellKnown = map[string][]string{
	"Timestamp": {"int64", "int32"}, "Duration": {"int64", "int32"}, "Any": {"string", "bytes"},
	"DoubleValue": {"double"}, "FloatValue": {"float"}, "Int64Value": {"int64"}, "UInt64Value": {"uint64"},
	"Int32Value": {"int32"}, "UInt32Value": {"uint32"}, "BoolValue": {"bool"},
	"StringValue": {"string"}, "BytesValue": {"bytes"},
}

const wellKnownPackage = "google.protobuf."

func wellKnownFields(t *schema.Type) []string {
	if name, ok := strings.CutPrefix(t.Ref, wellKnownPackage); ok {
		return wellKnown[name]
	}
	return nil
}

func (w *walker) comparableOnWire(p *Place, was, now *schema.Type) bool {
	r := WireRetype{Place: p, Was: was, Now: now}
	if (was.Items == nil) != (now.Items == nil) || (was.Values == nil) != (now.Values == nil) {
		r.Recounted, r.SameOnWire = true, w.recountedAlike(was, now)
		w.note(r)
		return false
	}
	if was.Scalar == now.Scalar && was.Kinds == now.Kinds && was.Ref == now.Ref {
		return true
	}
	r.SameOnWire = scalarsAlike(wireName(was), wireName(now)) || messagesAlike(layoutOf(was), layoutOf(now))
	from, to := jsonName(was), jsonName(now)
	r.SameInJSON = from != "" && from == to || inOneGroup(jsonGroups, from, to) || from == "enum" && to == "string"
	w.note(r)
	return r.SameOnWire && r.SameInJSON
}

// ScalarsAgree reports whether a new scalar type decodes what an old one wrote, on the wire and in JSON.
func ScalarsAgree(old, new string) (onWire, inJSON bool) {
	return scalarsAlike(old, new), inOneGroup(jsonGroups, old, new)
}

func inOneGroup(groups [][]string, a, b string) bool {
	return slices.ContainsFunc(groups, func(group []string) bool {
		return slices.Contains(group, a) && slices.Contains(group, b)
	})
}

// scalarsAlike reports whether a new type decodes all that an old one wrote. Not all bytes are a string or a message.
func scalarsAlike(from, to string) bool {
	return inOneGroup(wireGroups, from, to) || (from == "string" || from == "message") && to == "bytes"
}

// wireName is empty for a type that is not at hand.
func wireName(t *schema.Type) string {
	switch {
	case t.Wire != nil && len(t.Enum) > 0:
		return "enum"
	case t.Wire != nil || wellKnownFields(t) != nil:
		return "message"
	}
	return t.Scalar
}

// jsonName names the scalar that a type is written as. It is empty for any other.
func jsonName(t *schema.Type) string {
	if fields := wellKnownFields(t); len(fields) == 1 {
		return fields[0]
	}
	if name := wireName(t); name != "message" {
		return name
	}
	return ""
}

// layoutOf spells the fields of a message, or of a map's entries, by their numbers. It is nil for anything else.
func layoutOf(t *schema.Type) map[int32]string {
	layout := map[int32]string{}
	for i, scalar := range wellKnownFields(t) {
		layout[int32(i+1)] = scalar
	}
	for _, f := range t.Fields {
		layout[f.Number] = f.Type.String()
	}
	if len(layout) == 0 {
		return nil
	}
	return layout
}

// messagesAlike reports whether a new message keeps every field of an old one.
func messagesAlike(olds, news map[int32]string) bool {
	for number, old := range olds {
		if old != news[number] && !scalarsAlike(old, news[number]) {
			return false
		}
	}
	return olds != nil
}

// recountedAlike reports whether a single value, a list or a map decodes as another of the three. A map
// is a list of entries. Numbers in a list are packed, which no reader of a single one expects.
func (w *walker) recountedAlike(was, now *schema.Type) bool {
	if was.Values != nil || now.Values != nil {
		return messagesAlike(entriesOf(w.OldAPI, was), entriesOf(w.NewAPI, now))
	}
	old, new := w.OldAPI.Resolve(was.Element()), w.NewAPI.Resolve(now.Element())
	hasLength := slices.Contains([]string{"string", "bytes", "message"}, wireName(old))
	return hasLength && old.Scalar == new.Scalar && old.Name == new.Name && old.Ref == new.Ref
}

func entriesOf(api *schema.API, t *schema.Type) map[int32]string {
	switch {
	case t.Values != nil:
		return map[int32]string{1: t.Scalar, 2: t.Values.String()}
	case t.Items != nil:
		return layoutOf(api.Resolve(t.Items))
	}
	return nil
}

// Alias is a number of a protobuf enum that JSON now writes under another of its names.
type Alias struct {
	*Place
	OldName, NewName string
	WasKnown         bool // the old side has the new name too
}

// aliases notes the numbers whose first name, which is the one that is written, gave way to another.
func (w *walker) aliases(p *Place, olds, news *schema.Type) {
	for _, old := range olds.Fields {
		kept, first := w.Named(news, old.Name), w.WithNumber(news, old.Number)
		if kept == nil || kept.Number != old.Number || first == kept || w.WithNumber(olds, old.Number) != old {
			continue
		}
		w.note(Alias{w.field(p, old, kept).Place, old.Name, first.Name, w.Named(olds, first.Name) != nil})
	}
}
