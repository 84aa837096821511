package schema

import "strings"

// JoinPath puts one dotted path below another. Either may be empty.
func JoinPath(path, next string) string {
	if path == "" || next == "" || strings.HasPrefix(next, "[]") {
		return path + next
	}
	return path + "." + next
}
