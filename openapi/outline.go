package openapi

import (
	"path"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file tells what a unit is, and what it refers to, without parsing all of it.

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

// ReferencesIn returns the files that a document, or a part of one, may refer to. It errs towards too many,
// and reports false where a $ref is written in a way that takes a parser.
func ReferencesIn(file files.File) (names []string, ok bool) {
	for _, after := range strings.Split(file.Text, "$ref")[1:] {
		after = strings.TrimLeft(after, `"': `)
		end := strings.IndexAny(after, "#\"'\r\n")
		if end < 0 || end == 0 && after[0] != '#' || strings.ContainsAny(after[:end], `\ >|*&!{}`) {
			return nil, false
		}
		if end > 0 {
			names = append(names, after[:end])
		}
	}
	// A discriminator can name a file without a $ref.
	for _, extension := range []string{".json", ".yaml", ".yml"} {
		parts := strings.Split(file.Text, extension)
		for _, before := range parts[:len(parts)-1] {
			names = append(names, before[strings.LastIndexAny(before, "\"' \n")+1:]+extension)
		}
	}
	names = sets.Filter(sets.Unique(names), func(name string) bool { return !isURL(name) })
	return sets.Map(names, func(name string) string { return path.Join(path.Dir(file.Name), unescape(name)) }), !strings.Contains(file.Text, `\u0024`)
}
