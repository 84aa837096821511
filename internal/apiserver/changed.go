package apiserver

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apidelta/apidelta/schema"
)

// Validating a whole CRD takes several times as long as reading it. This file cuts a CRD down to a part that is
// refused whenever the whole has a new reason to be. Cutting may add reasons, so the whole has the last word.
// It works on the text of the manifests, in which equal schemas are equal bytes.

const (
	rootKey  = "openAPIV3Schema"
	rulesKey = "x-kubernetes-validations"
)

// object is a JSON object whose members are still text.
type object map[string]jsontext.Value

// objectOf returns nil for any other value, which is then left for the server to refuse.
func objectOf(text jsontext.Value) object {
	var members object
	if json.Unmarshal(text, &members) != nil {
		return nil
	}
	return members
}

func textOf[T object | []object](value T) jsontext.Value {
	text, _ := json.Marshal(value, json.Deterministic(true)) // its members were read as JSON
	return text
}

func versionsOf(spec object) []object {
	var versions []object
	if json.Unmarshal(spec["versions"], &versions) != nil {
		return nil
	}
	return versions
}

// changedPart returns a CRD without what cannot have become invalid since its earlier form.
func changedPart(old, new *schema.CRD) *schema.CRD {
	earlier := map[string]jsontext.Value{}
	for _, version := range versionsOf(objectOf(objectOf(jsontext.Value(old.Manifest))["spec"])) {
		earlier[string(version["name"])] = objectOf(version["schema"])[rootKey]
	}
	manifest := objectOf(jsontext.Value(new.Manifest))
	spec := objectOf(manifest["spec"])
	versions := versionsOf(spec)
	for _, version := range versions {
		before, after := earlier[string(version["name"])], objectOf(version["schema"])[rootKey]
		if before == nil || after == nil {
			continue
		}
		// All rules share one budget of cost, so either all of them count or none does.
		c := cutter{keepRules: affectsRules(before, after, nil)}
		version["schema"] = textOf(object{rootKey: c.cut(before, after, mentions(version["selectableFields"]))})
	}
	spec["versions"] = textOf(versions)
	manifest["spec"] = textOf(spec)
	part := *new
	part.Manifest = schema.Value(textOf(manifest))
	return &part
}

// node is a schema, taken apart one level deep.
type node struct {
	keywords object // all that holds no schema of a field, an item or a value
	fields   object
	below    object // items and additionalProperties
}

func nodeOf(text jsontext.Value) node {
	n := node{keywords: objectOf(text), below: object{}}
	if n.fields = objectOf(n.keywords["properties"]); n.fields != nil {
		delete(n.keywords, "properties")
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if n.keywords[key].Kind() == '{' {
			n.below[key] = n.keywords[key]
			delete(n.keywords, key)
		}
	}
	return n
}

func (n node) saysTheSame(other node) bool {
	return len(n.below) == len(other.below) &&
		maps.EqualFunc(n.keywords, other.keywords, func(a, b jsontext.Value) bool { return bytes.Equal(a, b) })
}

func hasRules(text jsontext.Value) bool { return bytes.Contains(text, []byte(rulesKey)) }

// mentions is the text of keywords that may name the fields below them, as rules, defaults and list keys do.
type mentions []byte

func (m mentions) with(text []byte) mentions { return slices.Concat(m, text) }

// include errs towards yes. A rule spells some characters of a name in other ways.
func (m mentions) include(name string) bool {
	return len(m) > 0 && (strings.ContainsAny(name, "-_./") || bytes.Contains(m, []byte(name)))
}

// affectsRules reports whether a change could alter how a rule compiles, or what it costs.
// Above holds the rules that can read this schema.
func affectsRules(old, new jsontext.Value, above mentions) bool {
	switch {
	case bytes.Equal(old, new), len(above) == 0 && !hasRules(new):
		return false
	case old == nil:
		return hasRules(new)
	}
	before, after := nodeOf(old), nodeOf(new)
	if !after.saysTheSame(before) {
		return true
	}
	above = above.with(after.keywords[rulesKey])
	for name := range before.fields {
		if after.fields[name] == nil && above.include(name) {
			return true
		}
	}
	// The least size of an item bounds the length of its list, and required fields make up that size.
	required := mentions(after.keywords["required"])
	for name, field := range after.fields {
		readers := above
		if !above.include(name) && !required.include(name) {
			readers = nil
		}
		if affectsRules(before.fields[name], field, readers) {
			return true
		}
	}
	for key, below := range after.below {
		if affectsRules(before.below[key], below, above) {
			return true
		}
	}
	return false
}

type cutter struct{ keepRules bool }

// cut drops each field that has not changed, and that nothing above it names.
func (c cutter) cut(old, new jsontext.Value, above mentions) jsontext.Value {
	before, after := nodeOf(old), nodeOf(new)
	if before.keywords == nil || after.keywords == nil {
		return new
	}
	// Some keywords need a schema to have fields, and some forbid it.
	keepFields := !after.saysTheSame(before) || len(after.below) > 0 ||
		after.keywords["x-kubernetes-embedded-resource"] != nil
	part := after.keywords
	if !c.keepRules {
		delete(part, rulesKey)
	}
	for _, text := range part {
		if text.Kind() == '{' || text.Kind() == '[' {
			above = above.with(text)
		}
	}
	for key, below := range after.below {
		part[key] = c.cut(before.below[key], below, above)
	}
	fields := object{}
	for name, field := range after.fields {
		changed := !bytes.Equal(before.fields[name], field)
		if keepFields || changed || above.include(name) || c.keepRules && hasRules(field) {
			fields[name] = c.cut(before.fields[name], field, above)
		}
	}
	if len(fields) > 0 {
		part["properties"] = textOf(fields)
	}
	return textOf(part)
}
