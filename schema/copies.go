package schema

import (
	"slices"
	"strings"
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

// Usual returns what an installation has unless it chooses otherwise. It reports false if each has to choose.
func (a Axis) Usual() (string, bool) {
	switch a {
	case ByChannel:
		return "standard", true
	case ByFeatureSet:
		return "Default", true
	case ByFeatureGate:
		return "ungated", true
	}
	return "", false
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
	for axis, values := range v {
		if !slices.ContainsFunc(values, func(value string) bool { return !axis.IsPreview(value) }) {
			return true
		}
	}
	return false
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

// FiledKind is one copy of a CRD: its file, relative to the source, and its GroupKind.
type FiledKind struct{ File, Kind string }
