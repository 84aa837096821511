package schema

import (
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
)

// Keywords that only Kubernetes' validation markers set.
const (
	MaxBytes Keyword = "maxBytes" // as MaxLength, and stricter beyond ASCII

	// Each of these is a set of restrictions, so that one which gains an item allows less.
	Update        Keyword = "k8s:update" // the ways in which a stored value must not change
	NotEqual      Keyword = "k8s:neq"
	NeedsSibling  Keyword = "k8s:dependentRequired"
	BarsSibling   Keyword = "k8s:dependentForbidden"
	UnionRequires Keyword = "k8s:union" // what the union that a field belongs to asks of its members
)

// Keywords of a type's Cases. Each case holds only what is said under its Name.
const (
	IfEnabled  Keyword = "ifEnabled"  // while a feature gate is on
	IfDisabled Keyword = "ifDisabled" // while it is off
	IfMode     Keyword = "ifMode"     // while a sibling has one value; in a mode with no case, the field is forbidden
	Subfield   Keyword = "subfield"   // of one field of the value
	Item       Keyword = "item"       // of the list's item with these keys
	EachVal    Keyword = "eachVal"    // of the items of a list that is a type of its own
	EachKey    Keyword = "eachKey"    // of the map's keys
)

// CaseKeywords lists them.
var CaseKeywords = []Keyword{IfEnabled, IfDisabled, IfMode, Subfield, Item, EachVal, EachKey}

// Forbidden is the value of PresenceMarker for a field that must not be set.
const Forbidden Value = `"forbidden"`

var (
	markedLowerBounds = []Keyword{Minimum, MinLength, MinItems, MinProperties}
	markedUpperBounds = []Keyword{Maximum, MaxLength, MaxBytes, MaxItems, MaxProperties}
)

// IsBound reports whether the keyword is a limit that a marker can set.
func (k Keyword) IsBound() bool {
	return slices.Contains(markedLowerBounds, k) || slices.Contains(markedUpperBounds, k)
}

// Restrict is Put for a setting that holds beside an earlier one, as a field's does beside its
// named type's. The stricter bound stays, and sets of restrictions are joined.
func (ks *Keywords) Restrict(s Setting) {
	earlier := ks.Get(s.Keyword)
	switch {
	case s.Keyword.IsBound() && earlier.Rat() != nil && s.Value.Rat() != nil:
		isHigher := s.Value.Rat().Cmp(earlier.Rat()) > 0
		if isHigher != slices.Contains(markedLowerBounds, s.Keyword) {
			s.Value = earlier
		}
	case earlier.Kinds() == Array:
		s.Value = ListOf(sets.Sorted(append(earlier.Items(), s.Value.Items()...)))
	}
	ks.Put(s)
}
