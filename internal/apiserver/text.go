package apiserver

import (
	"bytes"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Decoding a whole CRD takes longer than all else that is done with it. This file takes one apart as text,
// in which equal schemas are equal bytes.

const (
	rootKey  = "openAPIV3Schema"
	rulesKey = "x-kubernetes-validations"

	listTypeKey = "x-kubernetes-list-type"
	listKeysKey = "x-kubernetes-list-map-keys"
	embeddedKey = "x-kubernetes-embedded-resource"
	preserveKey = "x-kubernetes-preserve-unknown-fields"

	intOrStringKey = "x-kubernetes-int-or-string"
)

// object is a JSON object whose members are still text.
type object map[string]jsontext.Value

// textOf joins members as they are. They were read as JSON, and checking them again would take most of the time.
func textOf(o object) jsontext.Value {
	text := []byte{'{'}
	for i, name := range slices.Sorted(maps.Keys(o)) {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, name) // it was read as JSON too
		text = append(append(text, ':'), o[name]...)
	}
	return append(text, '}')
}

func textOfList(objects []object) jsontext.Value {
	items := sets.Map(objects, func(o object) []byte { return textOf(o) })
	return slices.Concat([]byte{'['}, bytes.Join(items, []byte{','}), []byte{']'})
}

// scanner passes over some text once. The reader wrote that text, so it is sound.
type scanner struct {
	*jsontext.Decoder
	text jsontext.Value
}

func scan(text jsontext.Value) scanner {
	return scanner{jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)), text}
}

// value returns the next value, and does not copy it.
func (s scanner) value() jsontext.Value {
	value, _ := s.ReadValue()
	end := int(s.InputOffset())
	return s.text[end-len(value) : end : end]
}

// object returns the next value, or nil if that is no object. The server is left to refuse it then.
func (s scanner) object() object { return s.objectAround("", 0, nil) }

// objectAround is object without the member of some name and kind, which it lets a function read.
func (s scanner) objectAround(name string, kind jsontext.Kind, read func()) object {
	if s.PeekKind() != '{' {
		s.value()
		return nil
	}
	_, _ = s.ReadToken()
	members := object{}
	for s.PeekKind() == '"' {
		token, _ := s.ReadToken()
		if key := token.String(); key == name && s.PeekKind() == kind {
			read()
		} else {
			members[key] = s.value()
		}
	}
	_, _ = s.ReadToken()
	return members
}

// list lets a function read each item of the next value, which is a list.
func (s scanner) list(read func()) {
	_, _ = s.ReadToken()
	for next := s.PeekKind(); next != ']' && next != 0; next = s.PeekKind() {
		read()
	}
	_, _ = s.ReadToken()
}

// splitSchema returns a schema's keywords and, apart from those, its fields. Either is nil where it is no object.
func splitSchema(text jsontext.Value) (keywords, fields object) {
	if text.Kind() != '{' {
		return nil, nil
	}
	s := scan(text)
	keywords = s.objectAround("properties", '{', func() { fields = s.object() })
	return keywords, fields
}

// splitCRD is a CRD with the schemas taken out of its versions.
type splitCRD struct {
	crd       *schema.CRD
	top, spec object
	versions  []splitVersion
}

type splitVersion struct {
	members object
	root    jsontext.Value // nil if it has none
}

func (v splitVersion) name() string { return schema.Value(v.members["name"]).Text() }

func split(crd *schema.CRD) splitCRD {
	s, parts := scan(jsontext.Value(crd.Manifest)), splitCRD{crd: crd}
	readVersion := func() {
		var v splitVersion
		v.members = s.objectAround("schema", '{', func() { v.root = s.object()[rootKey] })
		parts.versions = append(parts.versions, v)
	}
	parts.top = s.objectAround("spec", '{', func() {
		parts.spec = s.objectAround("versions", '[', func() { s.list(readVersion) })
	})
	return parts
}

// join returns the CRD with the schemas that a function gives its versions.
func (c splitCRD) join(rootOf func(splitVersion) jsontext.Value) *schema.CRD {
	versions := make([]object, len(c.versions))
	for i, version := range c.versions {
		versions[i] = version.members
		if root := rootOf(version); root != nil {
			versions[i] = version.members.with("schema", textOf(object{rootKey: root}))
		}
	}
	joined := *c.crd
	joined.Manifest = schema.Value(textOf(c.top.with("spec", textOf(c.spec.with("versions", textOfList(versions))))))
	return &joined
}

func (o object) with(name string, value jsontext.Value) object {
	more := object{}
	maps.Copy(more, o)
	more[name] = value
	return more
}
