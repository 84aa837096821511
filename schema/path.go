package schema

import "strings"

// JoinPath puts one dotted path below another. Either may be empty.
func JoinPath(path, next string) string {
	if path == "" || next == "" || strings.HasPrefix(next, "[]") {
		return path + next
	}
	return path + "." + next
}

// FieldNames returns the fields that a dotted path goes through, without its steps into lists and maps.
func FieldNames(path string) []string {
	var names []string
	for name := range strings.SplitSeq(strings.ReplaceAll(path, "[]", ""), ".") {
		if name != "" && name != "*" {
			names = append(names, name)
		}
	}
	return names
}
