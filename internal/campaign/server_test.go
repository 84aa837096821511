package campaign

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// A server has one CRD installed. It calls the API server's packages in the order of its handler and its
// strategy for custom resources, which cannot be linked without all of client-go.
//
// Its values are what a client does: {"version": "v1", "create": OBJECT, "update": OBJECT}, where the update is optional.
type server struct {
	versions map[string]*servedVersion
	served   []string
	storage  *servedVersion

	hasTransitions bool
}

type servedVersion struct {
	name       string
	root       object
	structural *structuralschema.Structural
	hasStatus  bool
	scale      *apiextensions.CustomResourceSubresourceScale

	whole, status validation.SchemaValidator
	rules         func() *cel.Validator
}

func install(doc object, text []byte) (validator, error) {
	var external v1.CustomResourceDefinition
	if err := kubejson.Unmarshal(text, &external); err != nil {
		return nil, err
	}
	v1.SetObjectDefaults_CustomResourceDefinition(&external)
	var crd apiextensions.CustomResourceDefinition
	if err := v1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&external, &crd, nil); err != nil {
		return nil, err
	}
	if errs := crdvalidation.ValidateCustomResourceDefinition(context.Background(), &crd); len(errs) > 0 {
		return nil, errs[0]
	}
	if external.Kind != "CustomResourceDefinition" || external.APIVersion == "" {
		return nil, errors.New("not a CRD")
	}
	s := &server{versions: map[string]*servedVersion{}, hasTransitions: bytes.Contains(text, []byte("oldSelf"))}
	for i, version := range crd.Spec.Versions {
		v, err := newVersion(&crd, version.Name)
		if err != nil {
			return nil, err
		}
		v.root = rootOf(versionsOf(doc)[i])
		if version.Served {
			s.versions[v.name], s.served = v, append(s.served, v.name)
		}
		if version.Storage {
			s.storage = v
		}
	}
	return s, nil
}

func newVersion(crd *apiextensions.CustomResourceDefinition, name string) (*servedVersion, error) {
	v := &servedVersion{name: name}
	schema, err := apiextensions.GetSchemaForVersion(crd, name)
	must(err)
	structural, err := structuralschema.NewStructural(schema.OpenAPIV3Schema)
	must(err)
	v.structural = structural.DeepCopy()
	if err := defaulting.PruneDefaults(v.structural); err != nil {
		return nil, err // a server installs such a CRD, and then fails each request
	}
	v.whole, _, err = validation.NewSchemaValidator(schema.OpenAPIV3Schema)
	must(err)
	if status, ok := schema.OpenAPIV3Schema.Properties["status"]; ok {
		v.status, _, err = validation.NewSchemaValidator(&status)
		must(err)
	}
	subresources, err := apiextensions.GetSubresourcesForVersion(crd, name)
	must(err)
	if subresources != nil {
		v.hasStatus, v.scale = subresources.Status != nil, subresources.Scale
	}
	v.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(v.structural, true, celconfig.PerCallLimit) })
	return v, nil
}

func (s *server) isResponse() bool { return false }

func (s *server) sample(p *pool) any {
	name := pick(p.dice, s.served...)
	draw := func() any {
		body := sampler{pool: p, prunes: true}.object([]object{s.versions[name].root}, 5)
		if take(body, "metadata") != nil {
			body["metadata"] = object{"name": strings.Repeat("a", max(1, min(pick(p.dice, p.sizes...), 253)))}
		}
		return body
	}
	writes := object{"version": name, "create": draw()}
	if s.hasTransitions && p.chance(70) {
		writes["update"] = pick(p.dice, writes["create"], draw(), p.cross(writes["create"], draw()), p.cross(writes["create"], draw()))
	}
	return writes
}

// check fails unless every write is accepted, and reads back with all that it set. So a value with a field
// that the old version pruned is not valid there, as proofs assume.
func (s *server) check(value any, sender validator) error {
	writes := asObject(value)
	v := s.versions[asString(writes["version"])]
	if v == nil {
		return errors.New("the version is not served")
	}
	if at(writes, "create") == nil {
		return errors.New("nothing is created")
	}
	var stored object
	for _, verb := range []string{"create", "update"} {
		body := at(writes, verb)
		if body == nil {
			continue
		}
		if passesForString(body, v.structural) {
			return errors.New("something else stands for a string")
		}
		if sender == s && stored != nil && v != s.storage && len(v.validate(stored, nil, false)) > 0 {
			return errors.New("the defaults of the storage version have made the object invalid")
		}
		var err error
		if stored, err = s.write(v, body, stored, false); err == nil && v.hasStatus && has(body, "status") {
			if stored, err = s.write(v, body, stored, true); err != nil {
				return fmt.Errorf("%s, %w: %w", verb, errInStatus, err)
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", verb, err)
		}
		if !holdsAll(stored, body) {
			rest := clone(body)
			if delete(rest, "status"); v.hasStatus && holdsAll(stored, rest) {
				return fmt.Errorf("%w, %w", lossError{verb, stored}, errInStatus)
			}
			return lossError{verb, stored}
		}
	}
	return nil
}

// passesForString finds what the server takes for a string: a list where the string has a format, and the code
// of a letter where an enum has that letter. Proofs assume that no client sends either.
func passesForString(value any, s *structuralschema.Structural) bool {
	if s == nil {
		return false
	}
	if code, isInteger := value.(int64); isInteger && s.ValueValidation != nil {
		return slices.ContainsFunc(s.ValueValidation.Enum, func(listed structuralschema.JSON) bool { return listed.Object == any(string(rune(code))) })
	}
	if items, isList := value.(list); isList {
		return s.Type == "string" || slices.ContainsFunc(items, func(item any) bool { return passesForString(item, s.Items) })
	}
	for name, member := range asObject(value) {
		if field, declared := s.Properties[name]; declared && passesForString(member, &field) ||
			!declared && s.AdditionalProperties != nil && passesForString(member, s.AdditionalProperties.Structural) {
			return true
		}
	}
	return false
}

type lossError struct {
	verb   string
	stored object
}

func (e lossError) Error() string { return e.verb + " reads back as " + compact(e.stored) }

// write creates an object, or replaces the stored one or its status. It returns what a client then reads.
func (s *server) write(v *servedVersion, body, stored object, toStatus bool) (object, error) {
	sent := clone(body)
	sent["kind"] = "Widget"
	if stored != nil {
		sent["metadata"] = clone(stored["metadata"])
	} else if asString(at(sent, "metadata")["name"]) == "" {
		sent["metadata"] = object{"name": "w"}
	}
	if err := v.coerce(sent); err != nil {
		return nil, err
	}
	defaulting.Default(sent, v.structural)
	switch {
	case toStatus:
		sent = withStatusOf(clone(stored), sent)
	case v.hasStatus:
		sent = withStatusOf(sent, clone(stored))
	}
	if errs := v.validate(sent, stored, toStatus); len(errs) > 0 {
		return nil, errs[0]
	}
	// It is stored in the storage version, gets that version's defaults when it is read, and is converted back.
	if err := s.storage.coerce(sent); err != nil {
		return nil, err
	}
	defaulting.Default(sent, s.storage.structural)
	return sent, v.coerce(sent)
}

func withStatusOf(o, from object) object {
	if o["status"] = from["status"]; !has(from, "status") {
		delete(o, "status")
	}
	return o
}

// coerce is what decoding in a version does to an object, and so does converting to it.
func (v *servedVersion) coerce(o object) error {
	kind, metadata := o["kind"], clone(o["metadata"])
	pruning.Prune(o, v.structural, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(o, v.structural)
	if err := objectmeta.Coerce(nil, o, v.structural, false, false); err != nil {
		return err
	}
	o["apiVersion"], o["kind"], o["metadata"] = "example.io/"+v.name, kind, metadata
	return nil
}

func (v *servedVersion) validate(o, stored object, toStatus bool) field.ErrorList {
	ctx := context.Background()
	var (
		errs    field.ErrorList
		oldSelf any
		options []cel.Option
	)
	if stored == nil {
		errs = validation.ValidateCustomResource(nil, o, v.whole)
	} else {
		both := common.NewCorrelatedObject(o, stored, &model.Structural{Structural: v.structural})
		oldSelf, options = stored, []cel.Option{cel.WithRatcheting(both)}
		switch {
		case !toStatus:
			errs = validation.ValidateCustomResourceUpdate(nil, o, stored, v.whole, validation.WithRatcheting(both))
		case has(o, "status") && !has(stored, "status"):
			// A server takes null for the same as no status, and lets it by though the schema refuses it.
			errs = validation.ValidateCustomResource(field.NewPath("status"), o["status"], v.status)
		case has(o, "status"):
			errs = validation.ValidateCustomResourceUpdate(field.NewPath("status"), o["status"], stored["status"], v.status, validation.WithRatcheting(both.Key("status")))
		}
	}
	errs = append(errs, v.validateScale(o, toStatus)...)
	if !toStatus {
		errs = append(errs, objectmeta.Validate(ctx, nil, o, v.structural, false)...)
	}
	if len(listtype.ValidateListSetsAndMaps(nil, v.structural, stored)) == 0 {
		errs = append(errs, listtype.ValidateListSetsAndMaps(nil, v.structural, o)...)
	}
	if len(errs) == 0 {
		errs, _ = v.rules().Validate(ctx, nil, v.structural, o, oldSelf, celconfig.RuntimeCELCostBudget, options...)
	}
	return errs
}

func (v *servedVersion) validateScale(o object, toStatus bool) (errs field.ErrorList) {
	if v.scale == nil {
		return nil
	}
	steps := func(path string) []string { return strings.Split(path, ".")[1:] }
	counts := []string{v.scale.StatusReplicasPath, v.scale.SpecReplicasPath}
	if toStatus {
		counts = counts[:1]
	}
	for _, path := range counts {
		if n, _, err := unstructured.NestedInt64(o, steps(path)...); err != nil || n < 0 || n > math.MaxInt32 {
			errs = append(errs, field.Invalid(field.NewPath(path), field.OmitValueType{}, "scale needs a number of replicas"))
		}
	}
	if path := v.scale.LabelSelectorPath; path != nil {
		if _, _, err := unstructured.NestedString(o, steps(*path)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(*path), field.OmitValueType{}, "scale needs a selector"))
		}
	}
	return errs
}

// holdsAll reports whether what was read has all that was sent. Defaults may have added to it.
func holdsAll(read, sent any) bool {
	switch sent := sent.(type) {
	case object:
		fields := asObject(read)
		return fields != nil && !slices.ContainsFunc(slices.Collect(maps.Keys(sent)), func(key string) bool {
			return !has(fields, key) || !holdsAll(fields[key], sent[key])
		})
	case list:
		items, ok := read.(list)
		return ok && slices.EqualFunc(items, sent, holdsAll)
	}
	return read == sent
}
