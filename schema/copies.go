package schema

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
)

// Variant says which installations get a CRD: for each axis, the values that it is meant for.
// On an axis that it does not name, it is meant for all.
type Variant map[Axis][]string

// Axis is a way in which installations differ.
type Axis string

// The axes. The first is Gateway API's, and the others are OpenShift's.
const (
	ByChannel      Axis = "channel"
	ByFeatureSet   Axis = "feature set"
	ByFeatureGate  Axis = "feature gate"
	ByProfile      Axis = "cluster profile"
	ByMajorVersion Axis = "major version"
)

// Axes lists them in the order in which a variant is named.
var Axes = []Axis{ByChannel, ByFeatureSet, ByFeatureGate, ByProfile, ByMajorVersion}

var usualChoices = map[Axis]string{ByChannel: "standard", ByFeatureSet: "Default", ByFeatureGate: "ungated"}

// Usual returns what an installation has unless it chooses otherwise. It reports false if each has to choose.
func (a Axis) Usual() (string, bool) {
	usual, ok := usualChoices[a]
	return usual, ok
}

// IsPreview reports whether those who choose a value accept that the API may still change.
func (a Axis) IsPreview(value string) bool {
	switch a {
	case ByChannel:
		return value == "experimental"
	case ByFeatureSet:
		return NeverUpgrades(value)
	case ByFeatureGate:
		return value != "ungated"
	}
	return false
}

// NeverUpgrades reports whether a feature set, such as TechPreviewNoUpgrade, bars its clusters from upgrading.
func NeverUpgrades(featureSet string) bool { return strings.HasSuffix(featureSet, "NoUpgrade") }

// IsPreview reports whether only previews get the variant.
func (v Variant) IsPreview() bool {
	return sets.Any(v, func(axis Axis, values []string) bool {
		return !slices.ContainsFunc(values, func(value string) bool { return !axis.IsPreview(value) })
	})
}

// GroupKind names a kind in all its versions, as Kind.group.
func (r *Resource) GroupKind() string { return r.Kind + "." + r.Group }

// GroupKind names the kind of an API that is a single CRD.
func (a *API) GroupKind() string {
	for _, r := range a.Resources {
		return r.GroupKind()
	}
	return ""
}

// CopiesOf returns each definition of a name that is a key of Copies here or in another release.
func (a *API) CopiesOf(name string) []*API {
	if copies := a.Copies[name]; copies != nil {
		return copies
	}
	only := NewAPI(a.Family)
	if t := a.Types[name]; t != nil && t.Role == Definition {
		only.Files, only.Types[name] = []string{t.Pos.File}, t
	}
	if r := a.Resources[name]; r != nil {
		only.Resources[name] = r
	}
	if op := a.Operations[name]; op != nil {
		only.Files, only.Operations[name] = []string{op.Pos.File}, op
	}
	if only.Files == nil {
		return nil
	}
	return []*API{only}
}

// Servers returns the entry of Types that says where a REST document is served.
func (a *API) Servers() *Type { return a.Types["#servers"] }

// CRD returns the definition of an API that is a single CRD, or nil.
func (a *API) CRD() *CRD {
	for _, r := range a.Resources {
		if r.CRD != nil {
			return r.CRD
		}
	}
	return nil
}

// In returns the copy of a CRD that an install has.
func (a *API) In(install *Install, delivery Delivery) *API {
	placed := *a
	placed.Install, placed.Delivery = install, delivery
	return &placed
}

// WithSchemas returns some copies of CRDs in full. With an error, it returns those that could be read.
func WithSchemas(copies ...*API) (whole []*API, err error) {
	for _, c := range copies {
		if c.Read == nil {
			whole = append(whole, c)
			continue
		}
		read, fault := c.Read()
		whole, err = append(whole, read...), cmp.Or(err, fault)
	}
	return whole, err
}

// IsRelease reports whether the copy of a CRD lies under a release's number.
func (a *API) IsRelease() bool { return a.Install != nil && a.Install.Numbered }

// IsPackaged reports whether the copy of a CRD is in a chart or a bundle, which are made from plain ones.
func (a *API) IsPackaged() bool {
	return a.Install != nil && (a.Install.Sort == HelmChart || a.Install.Sort == Bundle)
}

// IsSuperseded reports whether the copy of a CRD only records a past release.
func (a *API) IsSuperseded() bool { return a.Install != nil && a.Install.Superseded }

// Current returns those copies of a CRD that speak for the project. The newest release, and what a chart
// leaves out by default, do so only where nothing else does.
func Current(copies []*API) []*API {
	kept := slices.DeleteFunc(slices.Clone(copies), (*API).IsSuperseded)
	isAside := func(c *API) bool { return c.IsRelease() || c.Delivery == SwitchedOff }
	if main := slices.DeleteFunc(slices.Clone(kept), isAside); len(main) > 0 {
		return main
	}
	return kept
}

// Agree reports whether two copies of a CRD serve the same versions with the same schemas. Wording, metadata
// and webhooks do not count, since they differ with the way of installing.
func Agree(a, b *API) bool {
	return maps.EqualFunc(a.Resources, b.Resources, func(x, y *Resource) bool {
		return x.Served == y.Served && Equal(a.Types[x.Type], b.Types[y.Type])
	})
}
