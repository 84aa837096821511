package apiserver

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/apidelta/apidelta/schema"
)

// Version is one version of a CRD, which judges whole objects as its endpoints do.
type Version struct {
	// Root is its schema. Unlike the methods of Version, it needs no name, and judges status with the rest.
	Root *Schema

	// HasStatus is set where status is a subresource: Create and Update ignore it, and UpdateStatus writes it.
	HasStatus bool

	// Scale is set where that is a subresource. Every write must then have fitting values at its paths.
	Scale *apiextensions.CustomResourceSubresourceScale

	// Storage is set where objects are stored as they are, under another version's schema.
	Storage *Version

	anyMetadata bool // it is not checked
	namespaced  bool
}

func newVersion(crd *apiextensions.CustomResourceDefinition, name string) (*Version, error) {
	declared, err := apiextensions.GetSchemaForVersion(crd, name)
	if err != nil {
		return nil, err
	}
	subresources, err := apiextensions.GetSubresourcesForVersion(crd, name)
	if err != nil {
		return nil, err
	}
	props := &anything
	if declared != nil && declared.OpenAPIV3Schema != nil {
		props = declared.OpenAPIV3Schema
	}
	keepsUnknown := crd.Spec.PreserveUnknownFields != nil && *crd.Spec.PreserveUnknownFields
	root, err := newRoot(props, !keepsUnknown)
	if err != nil {
		return nil, fmt.Errorf("no server can serve version %s of %s: %w", name, crd.Name, err)
	}
	subresources = cmp.Or(subresources, &apiextensions.CustomResourceSubresources{})
	return &Version{
		Root:       root,
		HasStatus:  subresources.Status != nil,
		namespaced: crd.Spec.Scope != apiextensions.ClusterScoped,
		Scale:      subresources.Scale,
	}, nil
}

// errBadDefault marks a fault that a server may find only once it has installed the CRD.
var errBadDefault = errors.New("a default cannot be read")

func newRoot(props *apiextensions.JSONSchemaProps, prunes bool) (*Schema, error) {
	structure, err := structural.NewStructural(props)
	if err != nil {
		return nil, err
	}
	dropSkippedRules(structure, false)
	if prunes {
		structure = structure.DeepCopy() // it shares its defaults with props
		if err := defaulting.PruneDefaults(structure); err != nil {
			return nil, fmt.Errorf("%w: %w", errBadDefault, err)
		}
	}
	_, openAPI, err := validation.NewSchemaValidator(props)
	if err != nil {
		return nil, err
	}
	return newSchema(structure, openAPI, true, prunes), nil
}

// Create returns what happens to a new object. It may leave out its namespace, as a manifest may.
func (v *Version) Create(object map[string]any) Result {
	return v.write(v.withStatusOf(nil, object), nil, write{})
}

// Update returns what happens to an object that replaces a stored one.
func (v *Version) Update(object, stored map[string]any, ratcheting Ratcheting) Result {
	return v.write(v.withStatusOf(stored, object), stored, write{ratcheting: ratcheting})
}

// UpdateStatus returns what happens when a stored object is given the status of another.
func (v *Version) UpdateStatus(object, stored map[string]any, ratcheting Ratcheting) Result {
	if !v.HasStatus {
		return v.Update(object, stored, ratcheting)
	}
	return v.write(v.withStatusOf(object, stored), stored, write{ratcheting: ratcheting, toStatus: true})
}

// Apply creates an object, or updates a stored one if that is not nil. It then writes the status, if that
// takes a request of its own. The result's value is the object as a client would read it back.
func (v *Version) Apply(object, stored map[string]any) Result {
	var result Result
	if stored == nil {
		result = v.Create(object)
	} else {
		result = v.Update(object, stored, Ratcheted)
	}
	pruned := result.Pruned
	if _, hasStatus := object["status"]; result.Accepted() && v.HasStatus && (hasStatus || stored["status"] != nil) {
		result = v.UpdateStatus(object, v.Load(result.Value).Value.(map[string]any), Ratcheted)
		pruned = append(pruned, result.Pruned...)
	}
	if !result.Accepted() {
		return result
	}
	loaded := v.Load(result.Value)
	return Result{Value: loaded.Value, Pruned: append(pruned, loaded.Pruned...)}
}

// Load returns a stored object as the server reads it. It gets the defaults of the storage version alone.
func (v *Version) Load(stored any) Result {
	if v.Storage == nil {
		return v.Root.Read(stored)
	}
	result := v.Storage.Root.Read(stored)
	v.Root.prune(result.Value)
	return result
}

// withStatusOf returns the object with the status of source, if status is a subresource.
func (v *Version) withStatusOf(source, object map[string]any) map[string]any {
	if !v.HasStatus {
		return object
	}
	object = maps.Clone(object)
	delete(object, "status")
	if status, ok := source["status"]; ok {
		object["status"] = status
	}
	return object
}

// write fills in the values of a request, and validates it.
func (v *Version) write(object, stored map[string]any, w write) Result {
	var found refusals
	result := v.Root.read(object, &found)
	if len(found.errors) > 0 {
		result.Errors = found.errors
		return result
	}
	read := result.Value.(map[string]any)
	w.value = read
	if stored != nil {
		w.stored = v.Load(stored).Value
	} else if v.HasStatus {
		delete(read, "status") // a default may have brought it back
	}
	if !v.anyMetadata {
		found.add(Metadata, v.checkMetadata(read))
	}
	found.add(Scale, v.checkScale(read))
	v.Root.validate(w, &found)
	result.Errors = found.errors
	return result
}

// checkMetadata first fills in what a request would: the namespace, and a name from generateName.
func (v *Version) checkMetadata(object map[string]any) field.ErrorList {
	path := field.NewPath("metadata")
	meta, found, err := objectmeta.GetObjectMeta(object, false)
	if err != nil || !found {
		return field.ErrorList{field.Required(path.Child("name"), "name or generateName is required")}
	}
	if meta.Name == "" && meta.GenerateName != "" {
		// The server adds five random characters, to a prefix of at most 58.
		meta.Name = fmt.Sprintf("%.58sxxxxx", meta.GenerateName)
		(&unstructured.Unstructured{Object: object}).SetName(meta.Name)
	}
	meta.Namespace = cmp.Or(meta.Namespace, "default")
	if !v.namespaced {
		meta.Namespace = ""
	}
	return metavalidation.ValidateObjectMeta(meta, v.namespaced, metavalidation.NameIsDNSSubdomain, path)
}

// checkScale does what the server does in a package that cannot be linked without its storage.
func (v *Version) checkScale(object map[string]any) field.ErrorList {
	if v.Scale == nil {
		return nil
	}
	var errs field.ErrorList
	for _, path := range []string{v.Scale.SpecReplicasPath, v.Scale.StatusReplicasPath} {
		replicas, _, err := unstructured.NestedInt64(object, scaleFields(path)...)
		switch {
		case err != nil:
			errs = append(errs, field.Invalid(field.NewPath(path), replicas, err.Error()))
		case replicas < 0 || replicas > math.MaxInt32:
			errs = append(errs, field.Invalid(field.NewPath(path), replicas, "should be a non-negative 32-bit integer"))
		}
	}
	if path := v.Scale.LabelSelectorPath; path != nil {
		if selector, _, err := unstructured.NestedString(object, scaleFields(*path)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(*path), selector, err.Error()))
		}
	}
	return errs
}

// ScalePaths returns what the scale subresource reads: two counts of replicas, and perhaps a selector.
func (v *Version) ScalePaths() []schema.Path {
	if v.Scale == nil {
		return nil
	}
	paths := []string{v.Scale.SpecReplicasPath, v.Scale.StatusReplicasPath}
	if v.Scale.LabelSelectorPath != nil {
		paths = append(paths, *v.Scale.LabelSelectorPath)
	}
	var parsed []schema.Path
	for _, path := range paths {
		parsed = append(parsed, schema.ParsePath(strings.TrimPrefix(path, ".")))
	}
	return parsed
}

func scaleFields(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }
