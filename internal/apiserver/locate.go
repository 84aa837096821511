package apiserver

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/apidelta/apidelta/schema"
)

// locate finds the place of an error in a CRD. The server gives it only as text, in terms of its internal
// form, where a schema that all versions share stands at spec.validation.
func locate(crd *apiextensions.CustomResourceDefinition, err *field.Error) Refusal {
	firstLine, _, _ := strings.Cut(briefly(err), "\n") // the others draw an arrow to a column of a rule
	refusal := Refusal{Key: err.Field, Message: steady(firstLine)}
	root, inSchema := crd.Spec.Validation, "spec.validation.openAPIV3Schema"
	for i, version := range crd.Spec.Versions {
		if key, ok := strings.CutPrefix(err.Field, fmt.Sprintf("spec.versions[%d].", i)); ok {
			refusal.Version, refusal.Key = version.Name, key
			root, inSchema = version.Schema, "schema.openAPIV3Schema"
		}
	}
	refusal.reason = reason{path: refusal.Key, kind: err.Type}
	if err.Type != field.ErrorTypeForbidden {
		refusal.reason.detail = err.Detail // that of a cost says by how much, which any edit may change
	}
	path, ok := strings.CutPrefix(refusal.Key, inSchema)
	if !ok || root == nil {
		return refusal
	}
	if refusal.Version == "" {
		refusal.Version = crd.Spec.Versions[0].Name
	}
	at, rest := root.OpenAPIV3Schema, path
	for {
		step, below, after := descend(at, rest)
		if below == nil {
			break
		}
		refusal.Path = append(refusal.Path, step)
		at, rest = below, after
	}
	refusal.Key, refusal.reason.path = strings.TrimPrefix(rest, "."), path
	for i, rule := range at.XValidations {
		if part, ok := strings.CutPrefix(rest, fmt.Sprintf(".x-kubernetes-validations[%d]", i)); ok {
			refusal.reason.path, refusal.reason.detail = strings.TrimSuffix(path, rest)+part, rule.Rule
			refusal.Key = fmt.Sprintf("%s of CEL rule %.80q", strings.TrimPrefix(part, "."), rule.Rule)
			refusal.Key = strings.TrimPrefix(refusal.Key, "rule of ")
		}
	}
	return refusal
}

// descend follows the first step of a path. It returns a nil schema if that leads to none.
func descend(from *apiextensions.JSONSchemaProps, path string) (schema.Step, *apiextensions.JSONSchemaProps, string) {
	if rest, ok := strings.CutPrefix(path, ".items"); ok && from.Items != nil {
		return schema.ToItems, from.Items.Schema, rest
	}
	if rest, ok := strings.CutPrefix(path, ".additionalProperties."); ok && from.AdditionalProperties != nil {
		return schema.ToValues, from.AdditionalProperties.Schema, "." + rest
	}
	if rest, ok := strings.CutPrefix(path, ".properties["); ok {
		name, rest, _ := strings.Cut(rest, "]")
		if property, declared := from.Properties[name]; declared {
			return schema.ToField(name), &property, rest
		}
	}
	return schema.Step{}, nil, path
}

// briefly words an error without a value that is a whole schema or rule.
func briefly(err *field.Error) string {
	switch err.BadValue.(type) {
	case string, bool, int64, float64:
		return err.ErrorBody()
	}
	if err.Detail == "" {
		return err.ErrorBody()
	}
	return err.Detail
}

// typeOfSelf is the name that the server's compiler gives an object's type. It takes the digits from the clock.
var typeOfSelf = regexp.MustCompile(`selfType\d+`)

// steady returns a compiler's message as it reads in any run.
func steady(message string) string { return typeOfSelf.ReplaceAllString(message, "selfType") }
