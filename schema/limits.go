package schema

import (
	"cmp"
	"slices"
)

// What a Kubernetes server takes, in bytes.
const (
	MaxAnnotationsSize = 256 << 10 // of all the annotations of one object
	MaxSecretSize      = 1 << 20
)

// lastApplied is the annotation in which `kubectl apply` keeps a copy of the whole manifest.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// AppliedSize returns the size of a CRD's annotations once `kubectl apply` has added its own.
func (c *CRD) AppliedSize() int {
	size := len(lastApplied) + c.Size + len("\n")
	if len(c.Annotations) == 0 {
		size += len(`"annotations":{},`)
	}
	for key, value := range c.Annotations {
		size += len(key) + len(value)
	}
	return size
}

// TakesClientSideApply reports whether `kubectl apply` can install a CRD or, on a cluster, has done so.
func (c *CRD) TakesClientSideApply() bool {
	if c.Installed {
		return c.Annotations[lastApplied] != ""
	}
	return c.AppliedSize() <= MaxAnnotationsSize
}

// Claim is a name that only one CRD of a group can have. Kinds and list kinds are apart from the other names.
type Claim struct {
	Group, Name string
	IsKind      bool
}

// Claims returns the CRDs that ask for each name, with one version of each. They are sorted by their own names.
func (r *Release) Claims() map[Claim][]*Resource {
	claims := map[Claim][]*Resource{}
	for _, crd := range r.CRDs() {
		v := crd.MainVersion()
		claim := func(name string, isKind bool) {
			key := Claim{v.Group, name, isKind}
			isSame := func(other *Resource) bool { return other.CRD.Name == v.CRD.Name }
			if name != "" && !slices.ContainsFunc(claims[key], isSame) {
				claims[key] = append(claims[key], v)
			}
		}
		claim(v.Kind, true)
		claim(v.Keywords.Get(ListKind).Text(), true)
		claim(v.Keywords.Get(Plural).Text(), false)
		claim(v.Keywords.Get(Singular).Text(), false)
		for _, short := range v.Keywords.Get(ShortNames).Items() {
			claim(short.Text(), false)
		}
	}
	for _, rivals := range claims {
		slices.SortFunc(rivals, func(a, b *Resource) int { return cmp.Compare(a.CRD.Name, b.CRD.Name) })
	}
	return claims
}

// CRDs returns the copies of all CRDs that speak for the project. Only those of one kind are in a fixed order.
func (r *Release) CRDs() []*API {
	var all []*API
	for _, api := range r.APIs {
		for _, copies := range api.Copies {
			if api.Family == CRDs {
				all = append(all, Current(copies)...)
			}
		}
	}
	return all
}

// MainVersion returns the storage version of an API that is a single CRD. A faulty one has another in its place.
func (a *API) MainVersion() *Resource {
	var main *Resource
	for _, r := range a.Resources {
		if main == nil || cmp.Or(cmp.Compare(r.Keywords.Get(Storage), main.Keywords.Get(Storage)), cmp.Compare(r.Version, main.Version)) > 0 {
			main = r
		}
	}
	return main
}
