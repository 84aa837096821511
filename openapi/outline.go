package openapi

import (
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// This file tells what a unit is without parsing all of it.

// WithoutSchemas empties the lines below each openAPIV3Schema of some YAML, and reports whether it did.
func WithoutSchemas(text string) (string, bool) {
	if !strings.Contains(text, "openAPIV3Schema:") || strings.Contains(text, "$ref") { // a reference adds a type
		return text, false
	}
	var kept strings.Builder
	found := false
	within := "" // the least indentation of the schema that is being left out
	for line := range strings.Lines(text) {
		if within != "" && (strings.HasPrefix(line, within) || strings.TrimSpace(line) == "") {
			kept.WriteByte('\n')
			continue
		}
		within = ""
		indent, rest, ok := strings.Cut(line, "openAPIV3Schema:")
		if ok && strings.Trim(indent, " ") == "" && strings.TrimSpace(rest) == "" {
			line = indent + "openAPIV3Schema: {}\n"
			within, found = indent+" ", true
		}
		kept.WriteString(line)
	}
	return kept.String(), found
}

// OutlineOf returns a CRD that has been read without its schemas.
func OutlineOf(whole *schema.API) *schema.API {
	outline, crd := *whole, *whole.CRD()
	outline.Types, outline.Resources, crd.Manifest = map[string]*schema.Type{}, map[string]*schema.Resource{}, ""
	for id, r := range whole.Resources {
		version := *r
		version.CRD, outline.Resources[id] = &crd, &version
		outline.Types[r.Type] = &schema.Type{Name: r.Type, Kinds: schema.Object, Pos: r.Pos}
	}
	return &outline
}

// isPlainlyREST reports whether a file looks like a sound document that no Kubernetes server or generator wrote.
func isPlainlyREST(file files.File) bool {
	head := file.Text[:min(len(file.Text), 1<<10)]
	has := func(text string) bool { return strings.Contains(file.Text, text) }
	return claimsSchema(head) && has("paths") && (has("openapi") || has("swagger")) &&
		!has(gvkKey) && !has("io.k8s.") && !strings.Contains(head, "Kubernetes") && file.Damage() == nil
}
