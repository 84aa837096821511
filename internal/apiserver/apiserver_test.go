package apiserver_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

const widgets = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: "self.metadata.name != 'taken'", message: the name is taken}]
        properties:
          status: {type: object, properties: {ready: {type: integer, minimum: 0}}}
          spec:
            type: object
            properties:
              description: {type: object, default: {description: kept}, properties: {description: {type: string}}}
              size: {type: integer, maximum: 5}
              class: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              pod: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              ports:
                type: array
                items:
                  type: object
                  additionalProperties:
                    type: integer
                    x-kubernetes-validations: [{rule: self != 22, message: is reserved}]
`

func readCRD(t *testing.T, text string) *schema.CRD {
	t.Helper()
	apis, err := new(openapi.Reader).Read(fstest.MapFS{"crd.yaml": {Data: []byte(text)}}, "crd.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return apis[0].Resources["example.com/v1.Widget"].CRD
}

func widgetVersion(t *testing.T) *apiserver.Version {
	t.Helper()
	version, err := new(apiserver.Server).Version(readCRD(t, widgets), "v1")
	if err != nil {
		t.Fatal(err)
	}
	return version
}

func value(t *testing.T, text string) any {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := apiserver.Decode(schema.Value(data))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func widget(t *testing.T, name, rest string) map[string]any {
	t.Helper()
	text := fmt.Sprintf("{apiVersion: example.com/v1, kind: Widget, metadata: {name: %s}, %s}", name, rest)
	return value(t, text).(map[string]any)
}

func TestWrites(t *testing.T) {
	v := widgetVersion(t)
	create := func(name, rest string) apiserver.Result { return v.Create(widget(t, name, rest)) }
	update := func(rest, stored string, ratcheting apiserver.Ratcheting) apiserver.Result {
		return v.Update(widget(t, "a", rest), widget(t, "a", stored), ratcheting)
	}
	spec := v.Root.Field("spec")
	for name, c := range map[string]struct {
		result    apiserver.Result
		refusedAt []string
	}{
		"valid":            {create("a", "spec: {size: 5}"), nil},
		"bound":            {create("a", "spec: {size: 6}"), []string{"spec.size"}},
		"name":             {create("A_", "spec: {}"), []string{"metadata.name"}},
		"rule at the root": {create("taken", "spec: {}"), []string{""}},
		"rule far below":   {create("a", "spec: {ports: [{}, {ssh: 22}]}"), []string{"spec.ports[1][ssh]"}},
		"rules blocked":    {create("taken", "spec: {size: big}"), []string{"spec.size"}},
		"set":              {create("a", "spec: {tags: [x, x]}"), []string{"spec.tags[1]"}},
		"embedded":         {create("a", "spec: {pod: {kind: Pod}}"), []string{"spec.pod.apiVersion"}},
		"status ignored":   {create("a", "status: {ready: -1}"), nil},
		"status written": {
			v.UpdateStatus(widget(t, "a", "status: {ready: -1}"), widget(t, "a", "spec: {}"), apiserver.Ratcheted),
			[]string{"status.ready"},
		},
		"transition":    {update("spec: {class: b}", "spec: {class: a}", apiserver.Ratcheted), []string{"spec.class"}},
		"ratcheted":     {update("spec: {size: 6, tags: [x]}", "spec: {size: 6}", apiserver.Ratcheted), nil},
		"not ratcheted": {update("spec: {size: 6}", "spec: {size: 6}", apiserver.Strict), []string{"spec.size"}},
		"a list alone":  {spec.Field("tags").Create(value(t, "[x, x]")), []string{"[1]"}},
		"a value alone": {spec.Field("ports").Items().Values().Create(int64(22)), []string{""}},
		"updated alone": {spec.Field("class").Update("b", "a", apiserver.Ratcheted), []string{""}},
	} {
		var paths []string
		for _, err := range c.result.Errors {
			paths = append(paths, err.Path)
		}
		if !slices.Equal(paths, c.refusedAt) {
			t.Errorf("%s: got %+v, want errors at %q", name, c.result.Errors, c.refusedAt)
		}
	}
}

func TestPrunesAndDefaultsACopy(t *testing.T) {
	object := widget(t, "a", "spec: {colour: red, size: null}")
	result := widgetVersion(t).Create(object)
	stored, _ := json.Marshal(result.Value.(map[string]any)["spec"])
	if want := `{"description":{"description":"kept"}}`; string(stored) != want {
		t.Errorf("stored %s, want %s", stored, want)
	}
	if !slices.Equal(result.Pruned, []string{"spec.colour"}) {
		t.Errorf("pruned %q", result.Pruned)
	}
	if len(object["spec"].(map[string]any)) != 2 {
		t.Errorf("the input became %v", object)
	}
}
