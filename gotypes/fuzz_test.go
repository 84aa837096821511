package gotypes_test

import (
	"errors"
	"testing"
	"testing/fstest"

	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/schema"
)

// FuzzRead holds that any text gives a model or a fault with a position, and never a panic or a hang.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"type A []A\ntype T struct{ X A `json:\"x\"` }",
		"type T struct{ *T; U }\ntype U struct{ T }",
		"type A B\ntype B A\ntype T struct{ A; X B }",
		"type A = struct{ X A }\ntype T struct{ X A }",
		"type T struct{ X struct{ T } `json:\"x\"` }",
		"type T[K any] struct{ X T[K]; Y, z func(); W chan int; V map[T[K]]*[3]byte }",
		"type T struct {\n// +k8s:eachVal=+k8s:ifMode(\"a\")=+k8s:eachKey=+k8s:neq=\"\"\nX map[string]E `json:\",\"`\n}\n" +
			"// +enum\n// +kubebuilder:validation:\ntype E string\n// +k8s:ifEnabled(G)=+k8s:enumExclude\nconst C E = \"\"",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		fsys := fstest.MapFS{"types.go": {Data: []byte("package v1\n" + body + "\n")}}
		api, err := new(gotypes.Reader).Read(fsys, "types.go")
		if _, located := errors.AsType[*schema.Error](err); api == nil && !located {
			t.Errorf("neither a model nor a fault with a position: %v", err)
		}
	})
}
