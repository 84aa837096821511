// Package schema is the model that every reader produces and every rule reads.
//
// Values are plain structs with no locks or caches. Named types refer to each other by
// name. A model is never changed once it is loaded, so two releases may share parts.
package schema

import (
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
)

// Release is one side of a comparison: everything that was read from one source.
type Release struct {
	Label  string // the source as the user named it
	Dir    string // the folder that reported file names are relative to
	Root   string // what goes before a model's file name to give its path in the repository, or on disk
	Minor  int    // NN of Kubernetes 1.NN; 0 when unknown
	IsFile bool   // the source is one file, so it says nothing of the API's other surfaces

	APIs     []*API
	Fixtures []*API          // the schemas of tests and examples, where the source has its API elsewhere
	GoModel  *API            // the Go types of its kinds without protobuf, those that CRDs describe too; nil if none
	Installs []*Install      // the ways in which users get its CRDs
	Unread   []string        // the files that could not be read, and are the same on all sides
	Gates    map[string]Gate // nil when the source has no feature list
	Notices  []string        // what was seen and left out
}

// Relative spells a model's file name relative to the source that the user named.
func (r *Release) Relative(file string) string { return RelativeTo(r.Dir, file) }

// RelativeTo spells a file's name from a folder. Both are clean paths of one fs.FS.
func RelativeTo(dir, file string) string {
	up := ""
	for ; dir != "" && dir != "."; up += "../" {
		if rest, ok := strings.CutPrefix(file, dir+"/"); ok {
			return up + rest
		}
		dir = dir[:max(strings.LastIndexByte(dir, '/'), 0)]
	}
	return up + file
}

// Gate is the life of a feature gate, oldest stage first.
type Gate []GateStage

// GateStage is a feature gate's state from one release on.
type GateStage struct {
	Minor   int
	Stage   string // Alpha, Beta, GA or Deprecated
	Default bool
	Locked  bool
}

// Surface is a way in which an API is described. CRDs count as OpenAPI.
type Surface string

// The surfaces.
const (
	OpenAPI Surface = "openapi"
	Proto   Surface = "proto"
	Go      Surface = "go"
)

// Family is a set of files that describe an API together.
type Family string

// The families. A release has at most one API of each, except for REST, which has one a document.
const (
	KubernetesV2 Family = "swagger"
	KubernetesV3 Family = "openapi-v3"
	CRDs         Family = "crd"
	REST         Family = "rest"
	Protobuf     Family = "protobuf"
	GoTypes      Family = "go"
)

// Surface returns the surface that the family belongs to.
func (f Family) Surface() Surface {
	switch f {
	case Protobuf:
		return Proto
	case GoTypes:
		return Go
	}
	return OpenAPI
}

// Generated reports whether the family is OpenAPI that Kubernetes generates from Go types.
func (f Family) Generated() bool { return f == KubernetesV2 || f == KubernetesV3 }

// API is what one family of files declares.
type API struct {
	Family Family
	Traits

	Files      []string   // all that were read; a document comes before those that it refers to
	Minor      int        // the Kubernetes release that the files prove at least; 0 when unknown
	EnumSwitch EnumSwitch // whether the absence of an enum means anything

	Ungenerated *Ungenerated // nil unless its Go sources say more than the files made from them

	Types      map[string]*Type      // by full name
	Rivals     []*Type               // differing copies of an entry of Types, from other files
	Resources  map[string]*Resource  // by a key that is equal for the same kind in two releases
	Schemes    map[string]*Type      // the entries of Types that are security schemes, by the name that a Grant gives
	ProtoFiles map[string]*ProtoFile // the entries of Files that are .proto files
	Operations map[string]*Operation // by what is sent, so without the names of placeholders

	NeedsNullable bool // it is a REST document from before OpenAPI 3.1

	Dangling  []Dangling
	Unchanged bool // it is a REST document that all sides have alike, and was not read
	Derived   bool // it is a REST document that was generated from the release's protobuf

	// Copies holds every definition of each CRD by its GroupKind, and of each protobuf type or RPC that
	// has several by its name. A copy is an API of that one thing. The maps above have the first copy.
	Copies map[string][]*API

	// These are set on the copy of a CRD.
	Variant  Variant
	Install  *Install // nil where no loader has placed it
	Delivery Delivery
	Digest   uint64 // equal for copies that compare alike; good for one run

	// Read is set on a copy that has been left without its schemas. Each call gives a model that nobody else has.
	// A patch can make that none, or several.
	Read func() ([]*API, error)

	KubernetesModule string // the version of k8s.io/api that the Go behind CRDs is built with; empty when unknown
}

// HasGoSources reports whether the Go types behind any of the API's messages were read.
func (a *API) HasGoSources() bool {
	return sets.Any(a.Types, func(_ string, t *Type) bool { return t.Wire != nil && t.Wire.GoSources && t.Role == Definition })
}

// NewAPI returns an API that declares nothing yet.
func NewAPI(family Family, files ...string) *API {
	return &API{
		Family:     family,
		Traits:     family.Traits(),
		Files:      files,
		Types:      map[string]*Type{},
		Resources:  map[string]*Resource{},
		Schemes:    map[string]*Type{},
		Operations: map[string]*Operation{},
	}
}

// Resource is a Kubernetes kind in one API version.
type Resource struct {
	Group, Version, Kind string
	Type                 string   // its entry in API.Types
	Served               bool     // clients can use this version
	Removal              int      // NN of the release 1.NN that is declared to remove it; 0 when none
	Keywords             Keywords // its scope, names and subresources
	CRD                  *CRD     // the definition that declares it; nil for a built-in kind
	Pos                  Position
}

// APIVersion returns the value of apiVersion in the resource's manifests.
func (r *Resource) APIVersion() string {
	if r.Group == "" {
		return r.Version
	}
	return r.Group + "/" + r.Version
}

// ID names the resource as group/version.Kind.
func (r *Resource) ID() string { return r.APIVersion() + "." + r.Kind }
