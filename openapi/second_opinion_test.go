package openapi_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"k8s.io/kube-openapi/pkg/schemaconv"
	"k8s.io/kube-openapi/pkg/validation/spec"
	smd "sigs.k8s.io/structured-merge-diff/v6/schema"

	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/schema"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func swaggerFiles(t *testing.T) []string {
	return must(filepath.Glob(fixture.Shared(t, "kubernetes") + "/v1.*/api/openapi-spec/swagger.json"))(t)
}

func TestKinOpenAPIAgrees(t *testing.T) {
	for _, name := range append(swaggerFiles(t), must(filepath.Glob(fixture.Shared(t, "kubernetes/v3/v1.34")+"/*.json"))(t)...) {
		data := must(os.ReadFile(name))(t)
		var theirs openapi3.Schemas
		if filepath.Base(name) == "swagger.json" {
			var doc struct {
				Definitions map[string]*openapi2.SchemaRef
			}
			must(0, json.Unmarshal(data, &doc))(t)
			theirs = openapi2conv.ToV3Schemas(doc.Definitions)
		} else {
			var doc struct{ Components openapi3.Components }
			must(0, json.Unmarshal(data, &doc))(t)
			theirs = doc.Components.Schemas
		}
		ours := fixture.Load(t, fixture.OnDisk(name))[0].APIs[0].Types
		if !slices.Equal(slices.Sorted(maps.Keys(ours)), slices.Sorted(maps.Keys(theirs))) {
			t.Fatalf("%s: the types differ", name)
		}
		for typeName, def := range theirs {
			if len(ours[typeName].Fields) != len(def.Value.Properties) {
				t.Errorf("%s: %s has other fields", name, typeName)
			}
			for _, f := range ours[typeName].Fields {
				if !agree(f.Type, def.Value.Properties[f.Name]) || f.Presence == schema.Required != slices.Contains(def.Value.Required, f.Name) {
					t.Errorf("%s: %s.%s differs", name, typeName, f.Name)
				}
			}
		}
	}
}

func agree(ours *schema.Type, theirs *openapi3.SchemaRef) bool {
	switch {
	case ours == nil || theirs == nil:
		return ours == nil && theirs == nil
	case theirs.Ref != "":
		return ours.Ref == filepath.Base(theirs.Ref)
	case len(theirs.Value.AllOf) == 1:
		return agree(ours, theirs.Value.AllOf[0])
	}
	return theirs.Value.Type.Is(ours.Kinds.String()) && agree(ours.Items, theirs.Value.Items) && agree(ours.Values, theirs.Value.AdditionalProperties.Schema)
}

func TestListTypesAgreeWithServerSideApply(t *testing.T) {
	lists := 0
	for _, name := range swaggerFiles(t) {
		var doc struct{ Definitions map[string]*spec.Schema }
		must(0, json.Unmarshal(must(os.ReadFile(name))(t), &doc))(t)
		ours := fixture.Load(t, fixture.OnDisk(name))[0].APIs[0].Types
		converted := must(schemaconv.ToSchemaFromOpenAPI(doc.Definitions, false))(t)
		for _, def := range converted.Types {
			if ours[def.Name] == nil || def.Map == nil {
				continue
			}
			for _, f := range def.Fields {
				list := f.Type.Inlined.List
				if list == nil {
					continue
				}
				var listType schema.Value
				if list.ElementRelationship == smd.Associative {
					listType = map[bool]schema.Value{true: `"map"`, false: `"set"`}[len(list.Keys) > 0]
				}
				lists++
				if got := ours[def.Name].Field(f.Name).Type.Keywords; got.Get(schema.ListType) != listType || got.Get(schema.ListMapKeys) != schema.SetOf(list.Keys) {
					t.Errorf("%s: %s.%s is %v here, and %s on %v for server-side apply", name, def.Name, f.Name, got, list.ElementRelationship, list.Keys)
				}
			}
		}
	}
	if lists < 1000 {
		t.Errorf("only %d lists were checked", lists)
	}
}
