package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// variantOf reads from a CRD's annotations, or else from its folder, which installations it is meant for.
func variantOf(file string, crd *document.Node) schema.Variant {
	variant := schema.Variant{}
	add := func(axis schema.Axis, list string) {
		for value := range strings.SplitSeq(list, ",") {
			if value = strings.TrimSpace(value); value != "" {
				variant[axis] = append(variant[axis], value)
			}
		}
	}
	for annotation := range crd.Get("metadata", "annotations").Each {
		switch domain, name, _ := strings.Cut(annotation.Key, "/"); {
		case name == "channel" && slices.Contains([]string{"standard", "experimental"}, annotation.Text):
			add(schema.ByChannel, annotation.Text)
		case annotation.Key == "release.openshift.io/feature-set":
			add(schema.ByFeatureSet, annotation.Text)
		case annotation.Key == "release.openshift.io/major-version":
			add(schema.ByMajorVersion, annotation.Text)
		case domain == "feature-gate.release.openshift.io":
			ungated, _ := schema.ByFeatureGate.Usual()
			add(schema.ByFeatureGate, cmp.Or(name, ungated))
		case domain == "include.release.openshift.io" && annotation.True():
			add(schema.ByProfile, name)
		}
	}
	if len(variant) == 0 && strings.Contains("/"+file, "/experimental/") {
		add(schema.ByChannel, "experimental")
	}
	return variant
}
