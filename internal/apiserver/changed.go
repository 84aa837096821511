package apiserver

import (
	"bytes"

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
	if text.Kind() != '{' {
		return nil
	}
	// The reader wrote this text, so it is sound. Its members are not copied.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	_, _ = decoder.ReadToken()
	members := object{}
	for decoder.PeekKind() == '"' {
		token, _ := decoder.ReadToken()
		name := token.String()
		value, _ := decoder.ReadValue()
		end := int(decoder.InputOffset())
		members[name] = text[end-len(value) : end : end]
	}
	return members
}

func textOf[T object | []object](value T) jsontext.Value {
	text, _ := json.Marshal(value, json.Deterministic(true)) // its members were read as JSON
	return text
}

func objectsOf(text jsontext.Value) []object {
	var objects []object
	if json.Unmarshal(text, &objects) != nil {
		return nil
	}
	return objects
}

// changedPart returns a CRD without what cannot have become invalid since its earlier form.
func changedPart(old, new *schema.CRD) *schema.CRD {
	earlier := map[string]jsontext.Value{}
	for _, version := range objectsOf(objectOf(objectOf(jsontext.Value(old.Manifest))["spec"])["versions"]) {
		earlier[string(version["name"])] = objectOf(version["schema"])[rootKey]
	}
	manifest := objectOf(jsontext.Value(new.Manifest))
	spec := objectOf(manifest["spec"])
	versions := objectsOf(spec["versions"])
	parts := map[[3]string]jsontext.Value{}
	for _, version := range versions {
		before, after := earlier[string(version["name"])], objectOf(version["schema"])[rootKey]
		if before == nil || after == nil {
			continue
		}
		// Versions often share a schema. They must go on doing so, or the server validates it twice.
		key := [3]string{string(before), string(after), string(version["selectableFields"])}
		if parts[key] == nil {
			parts[key] = changedSchema(before, after, mentions(version["selectableFields"]))
		}
		version["schema"] = textOf(object{rootKey: parts[key]})
	}
	spec["versions"] = textOf(versions)
	manifest["spec"] = textOf(spec)
	part := *new
	part.Manifest = schema.Value(textOf(manifest))
	return &part
}

// changedSchema keeps every CEL rule if the change affects any, since they all share one budget of cost.
func changedSchema(old, new jsontext.Value, above mentions) jsontext.Value {
	whole := &edit{old: old, new: new}
	if part := whole.cut(above, false); !hasRules(part) {
		return part
	}
	return whole.cut(above, true)
}

func hasRules(text jsontext.Value) bool { return bytes.Contains(text, []byte(rulesKey)) }
