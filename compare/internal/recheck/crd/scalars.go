package crd

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// This file finds the constants and bounds that two schemas name, and their neighbours.

// inPlace returns the schemas with all their alternatives and parts.
func (s schemas) inPlace() (all []*spec.Schema) {
	for _, side := range s {
		if side != nil {
			all = append(all, side.OpenAPI())
		}
	}
	for i := 0; i < len(all); i++ {
		for _, part := range slices.Concat(all[i].AllOf, all[i].AnyOf, all[i].OneOf) {
			all = append(all, &part)
		}
		if all[i].Not != nil {
			all = append(all, all[i].Not)
		}
	}
	return all
}

// literals returns the constants in the schemas' own rules.
func (s schemas) literals() (all []any) {
	for _, side := range s {
		if side != nil {
			for _, rule := range side.Structure().XValidations {
				all = append(all, celtree.Literals(rule.Rule)...)
			}
		}
	}
	return all
}

func constants(s schemas) (values []any) {
	for _, one := range s.inPlace() {
		values = append(values, one.Enum...)
	}
	for _, side := range s {
		if side != nil && side.Structure().Default.Object != nil {
			values = append(values, side.Structure().Default.Object)
		}
	}
	return values
}

func scalars(s schemas) []any {
	values := constants(s)
	allows := func(name string) bool {
		return s[0] == nil || len(s[0].OpenAPI().Type) == 0 || s[0].OpenAPI().Type.Contains(name)
	}
	if allows("string") {
		for _, text := range texts(s) {
			values = append(values, text)
		}
	}
	if allows("integer") || allows("number") {
		values = append(values, numbers(s, allows("number"))...)
	}
	if allows("boolean") {
		values = append(values, true, false)
	}
	return values
}

func numbers(s schemas, withFractions bool) (values []any) {
	marks := []float64{1}
	for _, one := range s.inPlace() {
		for _, bound := range []*float64{one.Minimum, one.Maximum, one.MultipleOf} {
			if bound != nil {
				marks = append(marks, *bound)
			}
		}
	}
	for _, constant := range slices.Concat(s.literals(), constants(s)) {
		switch n := constant.(type) {
		case int64:
			marks = append(marks, float64(n))
		case float64:
			marks = append(marks, n)
		}
	}
	for _, mark := range append(marks, -1) {
		if mark < math.MinInt64 || mark >= math.MaxInt64 {
			continue
		}
		whole := int64(mark)
		values = append(values, whole, whole+1, whole-1)
		for _, fraction := range []float64{mark, mark + 0.5, mark - 0.5} {
			if withFractions && fraction != math.Trunc(fraction) {
				values = append(values, fraction)
			}
		}
	}
	// These are beyond the formats int32 and float, and beyond CEL's int.
	if values = append(values, int64(math.MaxInt32+1)); withFractions {
		values = append(values, 1e39, -1e39)
	}
	return sets.Unique(values)
}

const longestText = 5000

func texts(s schemas) (all []string) {
	for _, one := range s.inPlace() {
		if sample := format.Of(schema.UsualFormat(one.Format), schema.CRDs.Traits()).Sample; sample != "" {
			all = append(all, sample)
		}
		if one.Pattern != "" {
			all = append(all, matching(one.Pattern)...)
		}
	}
	all = append(all, "a", "b", "", "A", "1", "a b", "é")
	for _, literal := range s.literals() {
		if text, isText := literal.(string); isText {
			all = append(all, text)
		}
	}
	for _, size := range sizes(s, longestText) {
		all = append(all, strings.Repeat("a", size))
	}
	return sets.Unique(all)
}

var matches memo.Map[string, []string]

// matching returns the shortest strings that match a pattern.
func matching(pattern string) []string {
	const few, steps = 3, 100_000
	found, _ := matches.Do(pattern, func() ([]string, error) {
		language, err := regular.Compile(pattern)
		if err != nil {
			return nil, err
		}
		query := regular.Query{Conditions: []regular.Condition{{Language: language, Inside: true}}, Longest: longestText}
		return query.Find(few, budget.Of(steps)), nil
	})
	return found
}

// sizes returns the lengths at and next to each limit, up to some length.
func sizes(s schemas, longest int) (all []int) {
	var marks []int64
	for _, one := range s.inPlace() {
		for _, bound := range []*int64{one.MinLength, one.MaxLength, one.MinItems, one.MaxItems, one.MinProperties, one.MaxProperties} {
			if bound != nil {
				marks = append(marks, *bound)
			}
		}
	}
	for _, literal := range s.literals() {
		if n, isInteger := literal.(int64); isInteger {
			marks = append(marks, n)
		}
	}
	for _, mark := range marks {
		if mark >= 0 && mark < int64(longest) {
			all = append(all, int(mark), int(mark)+1, max(int(mark)-1, 0))
		}
	}
	return sets.Unique(all)
}

func nthName(n int) string { return "a" + strconv.Itoa(n) }
