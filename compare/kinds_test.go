package compare

import (
	"encoding/json"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/apidelta/apidelta/load"
)

// manyKinds returns CRDs that each embed one type twice, in two versions.
func manyKinds(field string) load.Source {
	fsys := fstest.MapFS{}
	for i := range 7 {
		embedded := fmt.Sprintf(`{type: object, properties: {%s: {type: string, description: Names it.}}}`, field)
		text := fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: k%[1]ds.example.com}
spec:
  group: example.com
  names: {kind: K%[1]d, plural: k%[1]ds}
  scope: Cluster
  versions:
`, i)
		for _, version := range []string{"v1", "v1beta1"} {
			text += fmt.Sprintf("  - {name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {a: %s, b: %[3]s}}}}\n",
				version, version == "v1", embedded)
		}
		fsys[fmt.Sprintf("k%d.yaml", i)] = &fstest.MapFile{Data: []byte(text)}
	}
	return load.Source{FS: fsys}
}

func TestFoldingEarlyChangesNothing(t *testing.T) {
	releases, err := new(load.Loader).Load(manyKinds("name"), manyKinds("title"))
	if err != nil {
		t.Fatal(err)
	}
	defer func(usual int) { kindsAtOnce = usual }(kindsAtOnce)
	first := Acceptance{Rule: "field-removed", Type: "example.com/v1.K0", Field: "a.name", Reason: "unused"}
	for name, c := range map[string]struct {
		options Options
		changes int
	}{
		"plain":    {Options{}, 2},
		"accepted": {Options{Accepted: []Acceptance{first}}, 3},
		"unfolded": {Options{Unfolded: true}, 56},
		"only":     {Options{Only: []string{"K3.b"}}, 2},
	} {
		c.options.Examples = true
		var reports []string
		for _, kindsAtOnce = range []int{100, 2} {
			found, err := Releases(releases[0], releases[1], c.options)
			if err != nil || len(found.Changes) != c.changes {
				t.Fatalf("%s: got %v, %v", name, found, err)
			}
			for _, change := range found.Changes {
				if change.Severity == Breaking && change.Example == "" {
					t.Errorf("%s: %s has no example", name, change.Message)
				}
			}
			text, _ := json.Marshal(found)
			reports = append(reports, string(text))
		}
		if reports[0] != reports[1] {
			t.Errorf("%s:\nat once %s\nby turns %s", name, reports[0], reports[1])
		}
	}
}
