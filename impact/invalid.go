package impact

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/manifest"
)

// fewObjects is the most for which the count of invalid objects is exact. Validating an object that the upgrade
// leaves alone takes ten times as long as reading it, and can change nothing but that count.
const fewObjects = 500

// faultsShown is how many invalid objects a report points to.
const faultsShown = 3

// Fault is why the old side refuses an object.
type Fault struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

func (f *Fault) compare(other *Fault) int {
	return cmp.Or(cmp.Compare(f.File, other.File), cmp.Compare(f.Line, other.Line),
		cmp.Compare(f.Path, other.Path), cmp.Compare(f.Cause, other.Cause))
}

func faultAt(object manifest.Object, path, cause string) *Fault {
	return &Fault{object.File, object.LineOf(path), strings.Clone(path), cause}
}

// faultOf returns the first reason for which the old side refuses an object, or nil.
func (c *change) faultOf(object manifest.Object, before apiserver.Result) *Fault {
	for _, err := range before.Errors {
		// Go code gives defaults to some fields that a built-in kind's OpenAPI requires.
		if c.old.CRD == nil && err.Summary == field.ErrorTypeRequired.String() {
			continue
		}
		// Flux and envsubst fill in a variable, such as ${NAMESPACE}, before a server sees the object.
		if !strings.Contains(object.ScalarAt(err.Path).Text(), "${") {
			return faultAt(object, err.Path, causeOf(object, err))
		}
	}
	return nil
}

func (u *Upgrade) recordValidity(v *verdict) {
	switch {
	case u.report.Summary.Objects > fewObjects:
		u.untouched = nil
	case v.untouchedBy != nil:
		u.untouched = append(u.untouched, v)
	}
	u.recordFault(v.fault)
}

func (u *Upgrade) validateUntouched() {
	for _, v := range u.untouched {
		c := v.untouchedBy
		u.recordFault(c.faultOf(v.object, c.before.create(v.object.Value())))
	}
	u.untouched = nil
}

func (u *Upgrade) recordFault(fault *Fault) {
	if fault == nil {
		return
	}
	u.report.Summary.AlreadyInvalid++
	faults := append(u.report.Faults, fault)
	slices.SortFunc(faults, (*Fault).compare)
	u.report.Faults = faults[:min(len(faults), faultsShown)]
}
