package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
)

// crdsIn returns the CRDs that a manifest is, holds or stands for.
func crdsIn(doc *document.Node) []*document.Node {
	switch kind := doc.Get("kind").String(); {
	case kind == crdKind && !isPatch(doc) && !isGroupless(doc):
		return []*document.Node{doc}
	case kind == xrdKind && !isPatch(doc):
		return crdsOfXRD(doc)
	case kind == crdKind+"List":
		// The API server leaves the kind out of the items of a typed list.
		var crds []*document.Node
		for item := range doc.Get("items").Each {
			crds = append(crds, crdsIn(withKeys(item, text("kind", crdKind)))...)
		}
		return crds
	case strings.HasSuffix(kind, "List"):
		return crdsInEach(doc.Get("items"))
	case kind == "Template": // OpenShift's
		return crdsInEach(doc.Get("objects"))
	case doc.Kind == document.List:
		return crdsInEach(doc)
	}
	return nil
}

// isGroupless recognizes what controller-gen writes for a Go package that is no API group. Nothing can install it.
func isGroupless(crd *document.Node) bool {
	group := crd.Get("spec", "group")
	_, groupInName, _ := strings.Cut(crd.Get("metadata", "name").String(), ".")
	return group.Is(document.String) && group.Text == "" && groupInName == ""
}

func crdsInEach(list *document.Node) []*document.Node {
	var crds []*document.Node
	for item := range list.Each {
		crds = append(crds, crdsIn(item)...)
	}
	return crds
}

// crdsOfXRD returns the CRDs that Crossplane makes of a definition: the composite's, and the claim's if it has one.
// The fields that Crossplane adds to each are its own, and are left out.
func crdsOfXRD(xrd *document.Node) []*document.Node {
	spec := xrd.Get("spec")
	scope := cmp.Or(spec.Get("scope").String(), "Namespaced")
	isFirstVersion := strings.HasSuffix(xrd.Get("apiVersion").String(), "/v1")
	if scope == "LegacyCluster" || isFirstVersion && spec.Get("scope") == nil {
		scope = "Cluster"
	}
	crds := []*document.Node{crdOfXRD(xrd, spec.Get("names"), scope)}
	if claim := spec.Get("claimNames"); claim != nil {
		crds = append(crds, crdOfXRD(xrd, claim, "Namespaced"))
	}
	return crds
}

func crdOfXRD(xrd, names *document.Node, scope string) *document.Node {
	group := xrd.Get("spec", "group").String()
	versions := document.Node{Key: "versions", Kind: document.List}
	for version := range xrd.Get("spec", "versions").Each {
		versions.Items = append(versions.Items, *versionOfXRD(version))
	}
	spec := object("spec", text("group", group), text("scope", scope), versions)
	spec.Line = xrd.Get("spec").Line
	for _, given := range []document.Node{under("names", names), under("conversion", xrd.Get("spec", "conversion"))} {
		if given.Kind == document.Map {
			spec.Items = append(spec.Items, given)
		}
	}
	crd := object("",
		text("apiVersion", "apiextensions.k8s.io/v1"),
		text("kind", crdKind),
		object("metadata", text("name", names.Get("plural").String()+"."+group)),
		spec,
	)
	crd.Line = xrd.Line
	return &crd
}

func versionOfXRD(version *document.Node) *document.Node {
	alwaysRequired := document.Node{Key: "required", Kind: document.List, Items: []document.Node{text("", "spec")}}
	root := withKeys(version.Get("schema", "openAPIV3Schema"), text("type", "object"), alwaysRequired)
	storage := document.Node{Key: "storage", Kind: document.Bool, Text: "false"}
	if version.Get("referenceable").True() {
		storage.Text = "true"
	}
	subresources := withKeys(version.Get("subresources"), object("status"))
	shape := object("schema", under("openAPIV3Schema", root))
	made := withKeys(version, storage, under("subresources", subresources), shape)
	made.Items = slices.DeleteFunc(made.Items, func(n document.Node) bool { return n.Key == "referenceable" })
	return made
}

func text(key, value string) document.Node {
	return document.Node{Key: key, Kind: document.String, Text: value}
}

func object(key string, members ...document.Node) document.Node {
	return document.Node{Key: key, Kind: document.Map, Items: members}
}

// under returns a node under another key. An absent one becomes null.
func under(key string, n *document.Node) document.Node {
	moved := *cmp.Or(n, &document.Node{})
	moved.Key = key
	return moved
}

// withKeys returns a copy of an object, in which the members take the place of any with their keys.
func withKeys(n *document.Node, members ...document.Node) *document.Node {
	made := object("", members...)
	if !n.Is(document.Map) {
		return &made
	}
	made.Line = n.Line
	for _, own := range n.Items {
		if !slices.ContainsFunc(members, func(member document.Node) bool { return member.Key == own.Key }) {
			made.Items = append(made.Items, own)
		}
	}
	return &made
}
