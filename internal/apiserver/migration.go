package apiserver

import (
	"fmt"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// MigrationCommands returns the indented commands that rewrite a CRD's objects in its storage version,
// and then say so in its status.
func MigrationCommands(crd, storage string) []string {
	status := fmt.Sprintf(`{"status":{"storedVersions":[%s]}}`, schema.Quote(storage))
	return []string{
		"  kubectl get " + plain.Shell(crd) + " --all-namespaces -o json | kubectl replace -f -",
		"  kubectl patch crd " + plain.Shell(crd) + " --subresource=status --type=merge -p " + plain.Shell(status),
	}
}
