package apiserver

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/apidelta/apidelta/schema"
)

// Result is what the server makes of a value.
type Result struct {
	Value  any      // what would be stored: pruned, and with its defaults
	Pruned []string // the paths of the fields that were dropped, as in spec.ports[0].name
	Errors []Error  // why it is refused, in a fixed order
}

// Accepted reports whether the write succeeds, though perhaps with fields dropped.
func (r Result) Accepted() bool { return len(r.Errors) == 0 }

// Keeps reports whether a value was accepted, and stored with all that it had.
func (r Result) Keeps(sent any) bool { return r.Accepted() && r.Lost(sent) == nil }

// Lost returns the paths of the parts of what was sent that the result lacks. Unlike Pruned it takes in a null,
// which the server drops or replaces without saying so.
func (r Result) Lost(sent any) []string { return lost("", sent, r.Value) }

func lost(path string, sent, stored any) (paths []string) {
	switch sent := sent.(type) {
	case map[string]any:
		kept, isObject := stored.(map[string]any)
		if !isObject {
			return []string{path}
		}
		for _, key := range slices.Sorted(maps.Keys(sent)) {
			if value, isKept := kept[key]; isKept {
				paths = append(paths, lost(schema.JoinPath(path, key), sent[key], value)...)
			} else {
				paths = append(paths, schema.JoinPath(path, key))
			}
		}
	case []any:
		kept, _ := stored.([]any)
		for i := range min(len(sent), len(kept)) {
			paths = append(paths, lost(path+"["+strconv.Itoa(i)+"]", sent[i], kept[i])...)
		}
	case nil:
		if stored != nil {
			return []string{path}
		}
	}
	return paths
}

// Error is one reason for a refusal.
type Error struct {
	Path    string // from the value that was written; empty for the value itself
	Message string // as the server words it, without the path
	Summary string // the start of Message, such as "Required value"
	Detail  string // the end of Message, without the value at fault; for a CEL rule, the rule's own message
	Check   Check
}

// IsAboutCost reports whether a rule, or all rules together, spent more than they may. Only the words tell that.
func (e Error) IsAboutCost() bool {
	return e.Check == Rule && (strings.Contains(e.Detail, "call cost exceeds limit") || strings.Contains(e.Detail, "running out of cost budget"))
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
