package group

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
)

// Extent is the part of a release that a change is in. The zero value is the API as all its users have it.
type Extent struct {
	// Variants are the only ones that it is in: channels, feature sets, or the files of further copies.
	Variants []string `json:"variants,omitempty"`
	// Documents are the REST documents that it is in, where the source has several.
	Documents []string `json:"documents,omitempty"`
	// Fixture says that it is only in tests and examples.
	Fixture bool `json:"fixture,omitzero"`
	// Derived says that it is only in OpenAPI that is generated from the protobuf beside it.
	Derived bool `json:"derived,omitzero"`
	// Internal says that it is only in API that is marked as not for customers.
	Internal bool `json:"internal,omitzero"`

	others []string // the variants that it is not in
	inCopy bool     // Variants names files
}

func extentOf(scope pair.Scope) Extent {
	e := Extent{Variants: scope.Variants, others: scope.Others, Fixture: scope.Fixture, Derived: scope.Derived}
	if scope.Copy != "" && e.Variants == nil {
		e.Variants, e.inCopy = []string{scope.Copy}, true
	}
	if scope.Document != "" {
		e.Documents = []string{scope.Document}
	}
	return e
}

// with returns the extent of a change that is in both. Fixtures and further copies count only where nothing else has it.
func (e Extent) with(other Extent) Extent {
	switch {
	case other.Fixture && !e.Fixture, other.inCopy && !e.inCopy:
		return e
	case e.Fixture && !other.Fixture, e.inCopy && !other.inCopy:
		return other
	case e.Variants == nil || other.Variants == nil:
		e.Variants = nil
	default:
		e.Variants = joined(e.Variants, other.Variants)
		e.others = sets.Without(joined(e.others, other.others), e.Variants)
	}
	if len(e.others) == 0 && !e.inCopy {
		e.Variants = nil // it is in all of them
	}
	e.Derived, e.Internal = e.Derived && other.Derived, e.Internal && other.Internal
	e.Documents = joined(e.Documents, other.Documents)
	return e
}

func joined(a, b []string) []string {
	if !slices.ContainsFunc(b, func(name string) bool { return !slices.Contains(a, name) }) {
		return a
	}
	return sets.Unique(slices.Concat(a, b))
}
