package plain

import "strings"

// Shell returns a name as one word of a command that a user may paste into a shell.
func Shell(name string) string {
	needsQuotes := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-_./:@=+,", r)
	}
	if name != "" && !strings.ContainsFunc(name, needsQuotes) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
