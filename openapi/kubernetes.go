package openapi

import (
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

const gvkKey = "x-kubernetes-group-version-kind"

// isKubernetes reports whether an API server, or its generator, wrote the document.
func isKubernetes(doc *document.Node) bool {
	if doc.Get("info", "title").String() == "Kubernetes" {
		return true
	}
	// A REST API may well carry a Kubernetes object, so its own paths decide.
	paths := doc.Get("paths")
	if paths.Len() > 0 && !slices.ContainsFunc(paths.Items, isServersPath) {
		return false
	}
	for _, definitions := range []*document.Node{doc.Get("definitions"), doc.Get("components", "schemas")} {
		for def := range definitions.Each {
			if def.Get(gvkKey) != nil || paths.Len() == 0 && strings.HasPrefix(def.Key, "io.k8s.") {
				return true
			}
		}
	}
	return false
}

func isServersPath(item document.Node) bool {
	for operation := range item.Each {
		if operation.Get(gvkKey) != nil {
			return true
		}
	}
	return strings.HasPrefix(item.Key, "/apis/")
}

func kubernetesFamily(doc *document.Node) schema.Family {
	if doc.Get("swagger") != nil {
		return schema.KubernetesV2
	}
	return schema.KubernetesV3
}

func resourceOf(gvk *document.Node) schema.Resource {
	return schema.Resource{Group: gvk.Get("group").String(), Version: gvk.Get("version").String(), Kind: gvk.Get("kind").String()}
}

// readResources finds the kinds among the definitions. Lists are not counted, nor are the
// options and events that are registered in every group.
func (b *builder) readResources(definitions *document.Node) {
	b.api.Minor = schema.ParseMinor(b.root.doc.Get("info", "version").String())
	for def := range definitions.Each {
		gvks := def.Get(gvkKey)
		if !gvks.Is(document.List) {
			continue
		}
		t, metadata := b.api.Types[b.names[def]], ""
		if f := t.Field("metadata"); f != nil {
			metadata = schema.ShortName(f.Type.Ref)
		}
		if metadata == "ListMeta" || metadata == "" && gvks.Len() > 1 {
			continue
		}
		for gvk := range gvks.Each {
			resource := resourceOf(gvk)
			resource.Type, resource.Pos, resource.Served = t.Name, t.Pos, true
			b.api.Resources[resource.ID()] = &resource
		}
	}
}

// dropReplies takes back the kinds that only discovery answers with: they have no metadata, and no path of their own.
func (b *builder) dropReplies() {
	maps.DeleteFunc(b.api.Resources, func(_ string, r *schema.Resource) bool {
		return len(b.api.Operations) > 0 && !r.Keywords.Has(schema.Scope) && r.Group == "" && b.api.Types[r.Type].Field("metadata") == nil
	})
}

// attach ties an operation to its kind. The paths are also the only place that gives a kind's scope.
func (b *builder) attach(op *schema.Operation, path string, n *document.Node) {
	if below, ok := strings.CutPrefix(path, "/apis/"); ok {
		group, rest, _ := strings.Cut(below, "/")
		op.Group = group
		op.Version, _, _ = strings.Cut(rest, "/")
	}
	gvk := resourceOf(n.Get(gvkKey))
	resource := b.api.Resources[gvk.ID()]
	if resource == nil {
		return
	}
	op.Resource = gvk.ID()
	if strings.Contains(path, "/namespaces/{namespace}/") {
		resource.Keywords.Set(schema.Scope, `"Namespaced"`)
	} else if !resource.Keywords.Has(schema.Scope) {
		resource.Keywords.Set(schema.Scope, `"Cluster"`)
	}
}
