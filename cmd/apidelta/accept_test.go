package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// Whatever values a change has, its entry must read back as matching it.
func TestEveryBreakCanBeAccepted(t *testing.T) {
	for _, c := range verdictCases(t) {
		if c.header["verdict"] != "breaking" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			c.unpack(t)
			c.check("--examples=false", "--accept", "agreed")
			if code, report := c.check("--examples=false"); code != exitOK || strings.Contains(report, "--prune") {
				t.Errorf("after --accept:\n%s", report)
			}
		})
	}
}

// An entry for one break must not cover another of the same rule at the same place.
func TestAcceptedBreakCoversNoOther(t *testing.T) {
	const document = `{"openapi": "3.1.0", "info": {"title": "t", "version": "1"}, "paths": {"/carts": {"post": {
		"requestBody": {"content": {"application/json": {"schema": {"type": "object", %s}}}}}}}}`
	const crd = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"metadata": {"name": "ships.x.io"}, "spec": {"group": "x.io", "scope": "Cluster",
		"names": {"kind": "Ship", "plural": "ships"}, "versions": [{"name": "v1alpha1", "served": true, "storage": true,
		"schema": {"openAPIV3Schema": {"type": "object", "properties": {%s}}}}]}}`
	for name, c := range map[string]struct{ frame, old, accepted, later string }{
		"not": {document, `"title": "t"`, `"not": {"required": ["a"]}`, `"not": {"required": ["b"]}`},
		"anyOf": {
			document, `"title": "t"`,
			`"anyOf": [{"required": ["a"]}, {"required": ["b"]}]`, `"anyOf": [{"required": ["a"]}, {"required": ["c"]}]`,
		},
		"pattern": {
			document, `"title": "t"`,
			`"patternProperties": {"^a": {"type": "string"}}`, `"patternProperties": {"^b": {"type": "string"}}`,
		},
		"items": {
			crd, `"a": {"type": "array", "nullable": true, "items": {"type": "string", "nullable": true}}`,
			`"a": {"type": "array", "items": {"type": "string", "nullable": true}}`,
			`"a": {"type": "array", "items": {"type": "string"}}`,
		},
		"refusal": {
			crd, `"a": {"type": "string"}`,
			`"a": {"type": "string"}, "b": {"type": "integer", "default": 4, "maximum": 3}`,
			`"a": {"type": "string"}, "b": {"type": "integer", "default": "four"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write := func(name, part string) {
				if err := os.WriteFile(name, fmt.Appendf(nil, c.frame, part), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var plain verdictCase
			write("old", c.old)
			write("new", c.accepted)
			if code, report := plain.check("--accept", "agreed"); code != exitOK {
				t.Fatalf("with --accept:\n%s", report)
			}
			write("new", c.later)
			if code, report := plain.check(); code == exitOK {
				t.Errorf("the later break passes:\n%s", report)
			}
		})
	}
}
