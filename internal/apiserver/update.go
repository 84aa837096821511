package apiserver

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/apidelta/apidelta/schema"
)

// ImmutableChanges returns the refusals of a CRD for what it changes in an established one of the same name.
func ImmutableChanges(old, new *schema.CRD) []Refusal {
	was, now := withoutRoots(old), withoutRoots(new)
	if was == nil || now == nil {
		return nil // Refusals tells of that
	}
	apiextensions.SetCRDCondition(was, apiextensions.CustomResourceDefinitionCondition{
		Type: apiextensions.Established, Status: apiextensions.ConditionTrue,
	})
	var found []Refusal
	for _, err := range validation.ValidateCustomResourceDefinitionUpdate(context.Background(), now, was) {
		if err.Detail == metavalidation.FieldImmutableErrorMsg && strings.HasPrefix(err.Field, "spec.") {
			found = append(found, locate(now, err))
		}
	}
	return found
}

// withoutRoots decodes a CRD without its schemas, which take long and play no part. It returns nil for a malformed one.
func withoutRoots(crd *schema.CRD) *apiextensions.CustomResourceDefinition {
	bare := split(crd).join(func(splitVersion) jsontext.Value { return nil })
	definition, err := decodeDefinition(bare)
	if err != nil {
		return nil
	}
	return withoutSchemas(definition)
}
