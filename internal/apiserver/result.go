package apiserver

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Result is what the server makes of a value.
type Result struct {
	Value  any      // what would be stored: pruned, and with its defaults
	Pruned []string // the paths of the fields that were dropped, as in spec.ports[0].name
	Errors []Error  // why it is refused, in a fixed order
}

// Accepted reports whether the write succeeds, though perhaps with fields dropped.
func (r Result) Accepted() bool { return len(r.Errors) == 0 }

// Error is one reason for a refusal.
type Error struct {
	Path    string // from the value that was written; empty for the value itself
	Message string // as the server words it, without the path
	Summary string // the start of Message, such as "Required value"
	Detail  string // the end of Message, without the value at fault; for a CEL rule, the rule's own message
	Check   Check
}

// Check is the part of the server's validation that found an error.
type Check uint8

// The checks, in the order that the server runs them.
const (
	Metadata Check = iota // of the object, or of a resource embedded in it
	Keywords              // the OpenAPI schema
	Scale                 // the replica counts that the scale subresource names
	ListType              // duplicates in a set or a map list
	Rule                  // CEL
)

// refusals collects the errors of one write.
type refusals struct {
	errors []Error

	// blocking is set by an error that leaves a value without the type or size that CEL rules count on.
	// The server then runs none of them.
	blocking bool
}

func (r *refusals) add(check Check, errs field.ErrorList) {
	first := len(r.errors)
	for _, err := range errs {
		r.errors = append(r.errors, Error{pathOf(err), err.ErrorBody(), err.Type.String(), err.Detail, check})
		switch err.Type {
		case field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong,
			field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid:
			r.blocking = true
		}
	}
	// The validators range over maps.
	slices.SortFunc(r.errors[first:], func(a, b Error) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
}

func pathOf(err *field.Error) string {
	var root *field.Path
	if err.Field == root.String() {
		return ""
	}
	return strings.TrimPrefix(err.Field, ".")
}
