package apiserver

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"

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

// fewRules is as many as are compiled in about the time that the ballast takes, and a rule or two beside it.
const fewRules = 14

func changedSchema(old, new jsontext.Value, above mentions) jsontext.Value {
	whole := &edit{old: old, new: new}
	part := whole.cut(above, false)
	if !hasRules(part) {
		return part
	}
	root := objectOf(part)
	fields := objectOf(root["properties"])
	if fields == nil || bytes.Count(new, []byte(`"rule":`)) <= fewRules {
		return whole.cut(above, true)
	}
	fields["ballast of apidelta"] = ballast()
	root["properties"] = textOf(fields)
	return textOf(root)
}

func hasRules(text jsontext.Value) bool { return bytes.Contains(text, []byte(rulesKey)) }

// ballast stands in for the rules that were cut, since all share one budget of cost. It takes up 90% of that,
// so the whole CRD is validated if the rules that a change affects need more than the rest.
func ballast() jsontext.Value {
	const (
		rule  = `{"rule":"self"}` // costs 1 for each item
		rules = validation.StaticEstimatedCRDCostLimit / validation.StaticEstimatedCostLimit
		items = validation.StaticEstimatedCostLimit / 10 * 9
	)
	return fmt.Appendf(nil, `{"type":"array","maxItems":%d,"items":{"type":"boolean",%q:[%s]}}`,
		items, rulesKey, strings.Repeat(rule+",", rules-1)+rule)
}
