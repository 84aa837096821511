package schema

import (
	"fmt"
	"strings"
)

// MigrationCommands returns the indented commands that rewrite a CRD's objects in its storage version, and then say so in its status.
func MigrationCommands(crd, storage string) []string {
	status := fmt.Sprintf(`{"status":{"storedVersions":[%s]}}`, Quote(storage))
	return []string{
		"  kubectl get " + ShellWord(crd) + " --all-namespaces -o json | kubectl replace -f -",
		"  kubectl patch crd " + ShellWord(crd) + " --subresource=status --type=merge -p " + ShellWord(status),
	}
}

// ShellWord quotes a text where a shell would read more into it.
func ShellWord(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789.-") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
