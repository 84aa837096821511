package schema

import (
	"path"
	"slices"
)

// Converter is what turns an object of one version of a CRD into another.
type Converter uint8

// The converters.
const (
	NoConverter       Converter = iota // only apiVersion changes, so the storage version's schema prunes every version
	WebhookConverter                   // the project's own code
	UnstatedConverter                  // controller-gen never writes one, and leaves a webhook to a Kustomize patch
)

// CRD is a CustomResourceDefinition as a server would receive it. All of its versions share one.
type CRD struct {
	Name      string // its metadata.name
	Legacy    bool   // it is an apiextensions.k8s.io/v1beta1 CRD, which no server since 1.22 takes
	Installed bool   // it was printed by a cluster

	Annotations map[string]string
	Size        int // of the whole manifest as compact JSON, descriptions included

	Conversion Converter // as its own file has it; Release.ConverterOf knows better

	// Manifest holds its apiVersion, name, approval annotation and spec, with each description cut to
	// one character. Two CRDs with equal manifests are the same to a server.
	Manifest Value

	// StoredVersions are those that objects may be stored in: the storage version, and any that its status lists.
	StoredVersions []string

	Pos Position
}

// ConverterOf returns a CRD's converter once it is installed. That stays unstated only for a
// Kustomize base whose kustomization, and so any patch, lies outside the source.
func (r *Release) ConverterOf(crd *CRD) Converter {
	if crd.Conversion != UnstatedConverter {
		return crd.Conversion
	}
	isBase := path.Base(path.Dir(path.Join(r.Root, crd.Pos.File))) == "bases" // as Kubebuilder names the folder
	isBuilt := func(install *Install) bool {
		_, found := slices.BinarySearch(install.Files, crd.Pos.File)
		return found && install.Sort == Kustomization
	}
	if !isBase || slices.ContainsFunc(r.Installs, isBuilt) {
		return NoConverter
	}
	return UnstatedConverter
}
