package apiserver

import (
	"fmt"
	"testing"

	"github.com/apidelta/apidelta/schema"
)

func TestBallastLeavesATenthOfTheBudget(t *testing.T) {
	for cost, refused := range map[int]bool{5_000_000: false, 5_000_001: true} {
		manifest := fmt.Sprintf(`{"metadata":{"name":"ws.ex.io"},"spec":{"group":"ex.io","scope":"Cluster",
			"names":{"kind":"W","plural":"ws"},"versions":[{"name":"v1","storage":true,"schema":{"openAPIV3Schema":
			{"type":"object","properties":{"ballast":%s,"list":{"type":"array","maxItems":%d,
			"items":{"type":"boolean","x-kubernetes-validations":[{"rule":"self"},{"rule":"self"}]}}}}}}]}}`, ballast(), cost)
		if found := Refusals(&schema.CRD{Manifest: schema.Value(manifest)}); len(found) > 0 != refused {
			t.Errorf("beside twice %d, got %v", cost, found)
		}
	}
}
