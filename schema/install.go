package schema

import "github.com/apidelta/apidelta/internal/sets"

// Install is one way in which users get a release's CRDs. Each is compared with its own past.
type Install struct {
	Sort InstallSort
	Path string // of its folder, or of a bundle's file; relative to the source, so that two releases agree on it

	// Numbered says that its path has a release's number in it, and Superseded that the source has a later one too.
	Numbered, Superseded bool

	File  string   // its Chart.yaml, its kustomization, or the bundle; empty for a Folder
	Files []string // that its CRDs are written in, sorted; there may be none left
	Chart *Chart   // set for a HelmChart
}

// InstallSort says which tool installs something.
type InstallSort string

// The sorts.
const (
	Folder        InstallSort = "folder"        // of files that have one CRD each, or all below a release's number
	Bundle        InstallSort = "bundle"        // one file of several CRDs, or with a release's number in its name
	Kustomization InstallSort = "kustomization" // that no other includes
	HelmChart     InstallSort = "chart"
)

// Chart is what a Helm chart says of itself.
type Chart struct {
	Name, Version string

	OldestKubernetes int // NN of the first release, 1.NN, that its kubeVersion takes; 0 for any

	// StoredSize measures the rendered release as Helm stores it in a Secret. It compresses the chart to do so.
	StoredSize func() int
}

// Delivery says how a chart installs a CRD.
type Delivery uint8

// The deliveries.
const (
	Applied     Delivery = iota // it is in no chart
	Templated                   // Helm creates, upgrades and deletes it with the release
	InCRDFolder                 // Helm creates it if it is missing, and never touches it again
	SwitchedOff                 // the chart's defaults leave it out
)

// Is reports whether two releases' installs are the same one. Either may be nil.
func (i *Install) Is(other *Install) bool {
	return i != nil && other != nil && i.Sort == other.Sort && i.Path == other.Path
}

// InstallLike returns the release's own version of another release's install, or nil.
func (r *Release) InstallLike(other *Install) *Install {
	return sets.Find(r.Installs, other.Is)
}
