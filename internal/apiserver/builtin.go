package apiserver

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/apidelta/apidelta/schema"
)

// maxSchemas ends the writing out of types that share parts. A Pod takes about two thousand.
const maxSchemas = 100_000

// Trust says which facts of generated OpenAPI count. Some generators leave them out, which is no change of the API.
type Trust struct {
	Enums, Defaults bool
}

// BuiltIn returns a kind that has no CRD, as far as its OpenAPI describes it. What only the
// server's Go code checks is missing, and so are the checks of a name, which differ between kinds.
func BuiltIn(api *schema.API, resource *schema.Resource, trust Trust) (*Version, error) {
	w := writer{api: api, trust: trust}
	props := w.write(api.Types[resource.Type])
	root, err := newRoot(&props, true)
	return &Version{Root: root, HasStatus: true, anyMetadata: true}, err
}

// writer writes a type out as a CRD would, with no references.
type writer struct {
	api     *schema.API
	trust   Trust
	open    []string // the references that are being followed
	written int
}

var anything = apiextensions.JSONSchemaProps{XPreserveUnknownFields: new(true)}

func (w *writer) write(declared *schema.Type) apiextensions.JSONSchemaProps {
	w.written++
	if w.written > maxSchemas || declared.Ref != "" && slices.Contains(w.open, declared.Ref) {
		return anything
	}
	w.open = append(w.open, declared.Ref)
	defer func() { w.open = w.open[:len(w.open)-1] }()

	t := w.api.Resolve(declared)
	var props apiextensions.JSONSchemaProps
	switch {
	case len(t.Fields) > 0:
		props = w.writeObject(t)
	case t.Items != nil:
		items := w.write(t.Items)
		props.Type = "array"
		props.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: &items}
	case t.Values != nil:
		values := w.write(t.Values)
		props.Type = "object"
		props.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: &values}
	case len(t.Kinds.Each()) != 1, t.Kinds.Overlaps(schema.Object | schema.Array), declared.Ref != "":
		props = anything // a named scalar, such as Quantity, decodes more than its type says
	default:
		props = w.writeScalar(t)
	}
	props.Nullable = t.Nullable
	props.MinItems, props.MaxItems = bound[int64](t, schema.MinItems), bound[int64](t, schema.MaxItems)
	if value, err := Decode(t.Keywords.Get(schema.Default)); err == nil && w.trust.Defaults {
		props.Default = new(apiextensions.JSON(value))
	}
	return props
}

func (w *writer) writeObject(t *schema.Type) apiextensions.JSONSchemaProps {
	props := apiextensions.JSONSchemaProps{Type: "object", Properties: map[string]apiextensions.JSONSchemaProps{}}
	for _, f := range t.Fields {
		props.Properties[f.Name] = w.write(f.Type)
		if f.Presence == schema.Required {
			props.Required = append(props.Required, f.Name)
		}
	}
	if t.Keywords.Has(schema.PreserveUnknown) {
		props.XPreserveUnknownFields = new(true)
	}
	return props
}

func (w *writer) writeScalar(t *schema.Type) apiextensions.JSONSchemaProps {
	props := apiextensions.JSONSchemaProps{
		Type:      t.Kinds.String(),
		Pattern:   t.Keywords.Get(schema.Pattern).Text(),
		Minimum:   bound[float64](t, schema.Minimum),
		Maximum:   bound[float64](t, schema.Maximum),
		MinLength: bound[int64](t, schema.MinLength),
		MaxLength: bound[int64](t, schema.MaxLength),
	}
	if w.trust.Enums && t.Kinds == schema.String && len(t.Enum) > 0 {
		props.Enum = append(props.Enum, "") // to Go, the same as leaving the field out
		for _, value := range t.Enum {
			if text := value.Value.Text(); text != "" {
				props.Enum = append(props.Enum, text)
			}
		}
	}
	return props
}

func bound[T int64 | float64](t *schema.Type, keyword schema.Keyword) *T {
	exact := t.Keywords.Get(keyword).Rat()
	if exact == nil {
		return nil
	}
	number, _ := exact.Float64()
	return new(T(number))
}
