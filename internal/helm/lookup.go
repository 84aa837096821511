package helm

import (
	"regexp"
	"slices"

	"github.com/apidelta/apidelta/internal/files"
)

// The release that a chart is rendered as.
const (
	releaseName      = "release-name"
	releaseNamespace = "default"
)

// lookup is the template function. No cluster is asked.
func (r *run) lookup(_, kind, _, name string) map[string]any {
	found := r.cluster(kind, name)
	if found == nil {
		return map[string]any{}
	}
	r.hasFound.Store(true)
	return found
}

// lookUp returns the one thing that a cluster is sure to have during an upgrade: a CRD of the chart's own, which the
// release owns. A template that gives a CRD only if it is missing therefore drops it, and Helm deletes it.
func (c *Chart) lookUp(kind, name string) map[string]any {
	if kind != "CustomResourceDefinition" || name == "" {
		return nil
	}
	named := regexp.MustCompile(`\bname"?: *["']?` + regexp.QuoteMeta(name) + `["'\s,}]`)
	if !slices.ContainsFunc(c.FilesWithCRDs(), func(file files.File) bool { return named.MatchString(file.Text) }) {
		return nil
	}
	return map[string]any{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": kind,
		"metadata": map[string]any{
			"name":        name,
			"labels":      map[string]any{"app.kubernetes.io/managed-by": "Helm"},
			"annotations": map[string]any{"meta.helm.sh/release-name": releaseName, "meta.helm.sh/release-namespace": releaseNamespace},
		},
	}
}
