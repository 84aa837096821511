package apiserver

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/apidelta/apidelta/schema"
)

// Refusal is one reason for which a server would not install a CRD.
type Refusal struct {
	Version string      // the version at fault; empty if that is the CRD as a whole
	Path    schema.Path // the way to the schema at fault, from that version's
	Key     string      // what is at fault there, as in default, or else in the CRD
	Message string      // as the server words it

	reason reason
}

// String gives the key and the message, as the server would.
func (r Refusal) String() string {
	if r.Key == "" {
		return r.Message
	}
	return r.Key + ": " + r.Message
}

// reason is what stays the same about a refusal while the CRD around it is edited.
type reason struct {
	path   string // without the version, and for a rule without its number
	kind   field.ErrorType
	detail string // for a rule, its text
}

// Refusals returns the reasons for which a server would not create the CRD.
func Refusals(crd *schema.CRD) []Refusal {
	definition, err := decodeDefinition(crd)
	if err != nil {
		return []Refusal{{Message: err.Error(), reason: reason{detail: err.Error()}}}
	}
	return refuse(definition, crd.Legacy)
}

// NewRefusals returns the refusals of a CRD that its earlier form did not have.
func NewRefusals(old, new *schema.CRD) []Refusal {
	if old.Manifest == new.Manifest || !old.Legacy && gainsNoRefusal(old, new) {
		return nil
	}
	return RefusalsBeyond(new, slices.Values([]*schema.CRD{old}))
}

// RefusalsBeyond returns the refusals of a CRD that none of some others has.
func RefusalsBeyond(crd *schema.CRD, others iter.Seq[*schema.CRD]) []Refusal {
	found := Refusals(crd)
	if len(found) == 0 {
		return nil
	}
	for other := range others {
		for _, known := range Refusals(other) {
			found = slices.DeleteFunc(found, func(r Refusal) bool { return r.reason == known.reason })
		}
		if len(found) == 0 {
			break
		}
	}
	return found
}

func refuse(definition *apiextensions.CustomResourceDefinition, legacy bool) []Refusal {
	crd := installable(definition)
	if legacy {
		crd = withoutSchemas(crd)
	}
	var found []Refusal
	for _, err := range withoutEchoes(validateDefinition(crd)) {
		found = append(found, locate(crd, err))
	}
	slices.SortFunc(found, func(a, b Refusal) int {
		return cmp.Or(cmp.Compare(a.Version, b.Version), cmp.Compare(a.reason.path, b.reason.path),
			cmp.Compare(a.Key, b.Key), cmp.Compare(a.Message, b.Message))
	})
	return found
}

// validateDefinition turns a panic into an error, as the server does. Some faulty schemas cause one.
func validateDefinition(crd *apiextensions.CustomResourceDefinition) (errs field.ErrorList) {
	defer func() {
		if failure := recover(); failure != nil {
			errs = field.ErrorList{field.InternalError(field.NewPath("spec"), fmt.Errorf("%v", failure))}
		}
	}()
	return validation.ValidateCustomResourceDefinition(context.Background(), crd)
}

// withoutEchoes keeps one error for a rule that costs too much. The server gives three,
// which only their words tell apart.
func withoutEchoes(errs field.ErrorList) field.ErrorList {
	starts := func(prefix string) func(*field.Error) bool {
		return func(err *field.Error) bool { return strings.HasPrefix(err.Detail, prefix) }
	}
	if slices.ContainsFunc(errs, starts("estimated rule cost exceeds")) {
		errs = slices.DeleteFunc(errs, starts("x-kubernetes-validations estimated rule cost total"))
	}
	return slices.DeleteFunc(errs, starts("contributed to estimated rule cost total"))
}

// installable fills in what belongs to an installation and not to the API: a webhook's address, and the status.
func installable(definition *apiextensions.CustomResourceDefinition) *apiextensions.CustomResourceDefinition {
	crd := *definition
	if conversion := crd.Spec.Conversion; conversion != nil && conversion.Strategy == apiextensions.WebhookConverter {
		installed := *conversion
		installed.WebhookClientConfig = &apiextensions.WebhookClientConfig{URL: new("https://example.com")}
		crd.Spec.Conversion = &installed
	}
	crd.Status.StoredVersions = nil
	for _, version := range crd.Spec.Versions {
		crd.Status.StoredVersions = append(crd.Status.StoredVersions, version.Name)
	}
	return &crd
}

// withoutSchemas spares a v1beta1 CRD the demands on schemas, which came with v1.
func withoutSchemas(definition *apiextensions.CustomResourceDefinition) *apiextensions.CustomResourceDefinition {
	crd := definition.DeepCopy()
	crd.Spec.PreserveUnknownFields = new(false)
	crd.Spec.Validation = &apiextensions.CustomResourceValidation{
		OpenAPIV3Schema: &apiextensions.JSONSchemaProps{Type: "object"},
	}
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Schema = nil
	}
	return crd
}
