package impact

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Outcome is what an upgrade does to an object.
type Outcome string

// The outcomes.
const (
	Unserved   Outcome = "unserved"
	Rejected   Outcome = "rejected"
	Pruned     Outcome = "pruned"
	Defaulted  Outcome = "defaulted"
	Deprecated Outcome = "deprecated"
)

// Meaning explains the outcome in a sentence.
func (o Outcome) Meaning() string {
	switch o {
	case Unserved:
		return "The object's version or kind is gone."
	case Rejected:
		return "The new schema refuses the object."
	case Pruned:
		return "A field that the object sets is dropped."
	case Defaulted:
		return "A field that the object leaves out gets another value."
	}
	return "The object uses a version or field that is newly deprecated."
}

// Outcomes lists the outcomes, worst first.
var Outcomes = []Outcome{Unserved, Rejected, Pruned, Defaulted, Deprecated}

// Breaks reports whether the object no longer works as it did.
func (o Outcome) Breaks() bool { return o == Unserved || o == Rejected || o == Pruned }

// Report is what an upgrade does to some objects.
type Report struct {
	Version   int         `json:"version"`
	Old       string      `json:"old"`
	New       string      `json:"new"`
	Summary   Summary     `json:"summary"`
	Notices   []string    `json:"notices,omitempty"`   // what was left out
	Obstacles []*Obstacle `json:"obstacles,omitempty"` // to applying the new CRDs; those that block come first
	Faults    []*Fault    `json:"faults,omitempty"`    // of the first few objects that are already invalid
	Findings  []*Finding  `json:"findings"`            // worst first, and those of one cause together
}

// Summary counts objects. One that has findings of several outcomes counts for each.
type Summary struct {
	Objects    int `json:"objects"`
	Broken     int `json:"broken"` // those that are unserved, rejected or pruned
	Unserved   int `json:"unserved"`
	Rejected   int `json:"rejected"`
	Pruned     int `json:"pruned"`
	Defaulted  int `json:"defaulted"`
	Deprecated int `json:"deprecated"`

	AlreadyInvalid int            `json:"alreadyInvalid"`         // the old side refuses them too
	Unknown        int            `json:"unknown"`                // neither side has their kind
	UnknownKinds   map[string]int `json:"unknownKinds,omitempty"` // the same, by apiVersion and kind
	Unjudged       int            `json:"unjudged,omitzero"`      // no server could serve their new CRD

	CRDs    int `json:"crds,omitzero"`    // that were checked
	Blocked int `json:"blocked,omitzero"` // the obstacles that block the upgrade
}

// Fails reports whether the upgrade cannot be applied, or breaks an object.
func (s *Summary) Fails() bool { return s.Blocked+s.Broken > 0 }

// Count returns the counter of the objects with an outcome.
func (s *Summary) Count(outcome Outcome) *int {
	switch outcome {
	case Unserved:
		return &s.Unserved
	case Rejected:
		return &s.Rejected
	case Pruned:
		return &s.Pruned
	case Defaulted:
		return &s.Defaulted
	}
	return &s.Deprecated
}

// Finding is one thing that the upgrade changes for one object.
type Finding struct {
	Outcome    Outcome `json:"outcome"`
	File       string  `json:"file"` // for a live object, the cluster
	Line       int     `json:"line"` // of the field, or as near as the object comes; 0 for a live object
	APIVersion string  `json:"apiVersion"`
	Kind       string  `json:"kind"`
	Namespace  string  `json:"namespace"`
	Name       string  `json:"name"`
	Path       string  `json:"path"` // as in spec.ports[0].name; empty for the whole object
	Message    string  `json:"message"`

	// Field and Cause are Path and Message without what is particular to this object.
	Field string `json:"field"`
	Cause string `json:"cause"`

	Value     schema.Value `json:"value,omitzero"`     // the scalar that is rejected, unless it is a Secret's
	Ratcheted *bool        `json:"ratcheted,omitzero"` // whether a stored copy can still be updated
	Use       string       `json:"use,omitzero"`       // the apiVersion that replaces an unserved or deprecated one
	Differs   []string     `json:"differs,omitempty"`  // the paths that this version would drop or refuse
}

// CompareCause orders findings by their causes, and returns 0 for two that have the same.
func (f *Finding) CompareCause(other *Finding) int {
	return cmp.Or(
		cmp.Compare(slices.Index(Outcomes, f.Outcome), slices.Index(Outcomes, other.Outcome)),
		cmp.Compare(f.APIVersion, other.APIVersion), cmp.Compare(f.Kind, other.Kind),
		cmp.Compare(f.Field, other.Field), cmp.Compare(f.Cause, other.Cause),
	)
}

func (f *Finding) compare(other *Finding) int {
	return cmp.Or(
		f.CompareCause(other), cmp.Compare(f.File, other.File), cmp.Compare(f.Line, other.Line),
		cmp.Compare(f.Namespace, other.Namespace), cmp.Compare(f.Name, other.Name),
		cmp.Compare(f.Path, other.Path), cmp.Compare(f.Message, other.Message),
	)
}
