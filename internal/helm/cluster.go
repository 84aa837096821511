package helm

import (
	"strings"
	"sync/atomic"

	"helm.sh/helm/v4/pkg/chart/common"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// A template that gives a CRD only where the cluster lacks it drops the CRD on an upgrade, and Helm deletes it.
// So a chart that asks is rendered once more, for a cluster that has what the first rendering gave.

const crdKind = "CustomResourceDefinition"

// cluster stands in for a real one. It has at most the chart's own CRDs.
type cluster struct {
	crds     map[string]map[string]any // by name
	wasAsked atomic.Bool               // for a CRD
}

// lookup is the template function.
func (c *cluster) lookup(_, kind, _, name string) map[string]any {
	if kind != crdKind {
		return map[string]any{}
	}
	c.wasAsked.Store(true)
	if crd := c.crds[name]; crd != nil {
		return crd
	}
	return map[string]any{}
}

func asksForAPIs(templates map[string]*template) bool {
	for _, t := range templates {
		if t.mayGiveCRDs && strings.Contains(t.text, ".APIVersions") {
			return true
		}
	}
	return false
}

// install adds the CRDs among some manifests as Helm does, and their kinds to the capabilities among the values.
func (c *cluster) install(rendered map[string]string, values common.Values) {
	c.crds = map[string]map[string]any{}
	capabilities, _ := values["Capabilities"].(*common.Capabilities) // prepare has put them there
	for _, text := range rendered {
		for _, manifest := range strings.Split(text, "\n---") {
			var crd unstructured.Unstructured
			if !mentionsCRD(manifest) || yaml.Unmarshal([]byte(manifest), &crd) != nil || crd.GetKind() != crdKind {
				continue
			}
			crd.SetLabels(with(crd.GetLabels(), "app.kubernetes.io/managed-by", "Helm"))
			owned := with(crd.GetAnnotations(), "meta.helm.sh/release-name", releaseName)
			crd.SetAnnotations(with(owned, "meta.helm.sh/release-namespace", releaseNamespace))
			c.crds[crd.GetName()] = crd.Object
			capabilities.APIVersions = append(capabilities.APIVersions, apisOf(crd.Object)...)
		}
	}
}

func with(pairs map[string]string, key, value string) map[string]string {
	if pairs == nil {
		pairs = map[string]string{}
	}
	pairs[key] = value
	return pairs
}

// apisOf names each version of a CRD, with and without its kind.
func apisOf(crd map[string]any) (apis []string) {
	// A CRD that lacks any of these is refused when it is read.
	group, _, _ := unstructured.NestedString(crd, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd, "spec", "names", "kind")
	versions, _, _ := unstructured.NestedSlice(crd, "spec", "versions")
	for _, version := range versions {
		fields, _ := version.(map[string]any)
		if name, ok := fields["name"].(string); ok {
			apis = append(apis, group+"/"+name, group+"/"+name+"/"+kind)
		}
	}
	return apis
}
