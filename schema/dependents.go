package schema

import (
	"iter"
	"strings"
)

const needs = " needs "

// Dependent spells one item of DependentRequired: an object that has a field must have another too.
func Dependent(field, needed string) string { return field + needs + needed }

// Dependents yields each field of a DependentRequired value, with one that it needs.
func Dependents(v Value) iter.Seq2[string, string] {
	return func(yield func(field, needed string) bool) {
		for _, item := range v.Items() {
			field, needed, _ := strings.Cut(item.Text(), needs)
			if !yield(field, needed) {
				return
			}
		}
	}
}
