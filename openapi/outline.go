package openapi

import (
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// Outline returns the CRDs of a YAML file with every schema left empty, at a small part of the cost of reading it.
// It reports false for any other file, and where the schemas could bear on the rest.
func Outline(file files.File) ([]*schema.API, bool) {
	// A template is not what it seems, and a reference adds a type.
	if strings.Contains(file.Text, "{{") || strings.Contains(file.Text, "$ref") {
		return nil, false
	}
	text, ok := withoutSchemas(file.Text)
	if !ok {
		return nil, false
	}
	found, err := new(Reader).parse(files.File{Name: file.Name, Text: text})
	for _, api := range found.apis {
		if api.Family != schema.CRDs {
			return nil, false
		}
	}
	return found.apis, err == nil && len(found.apis) > 0
}

// withoutSchemas empties the lines below each openAPIV3Schema, and reports whether there was one.
func withoutSchemas(text string) (string, bool) {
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
