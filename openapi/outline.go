package openapi

import "strings"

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
