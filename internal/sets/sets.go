// Package sets treats slices and maps as sets, and has the few operations on slices that the standard library lacks.
package sets

import (
	"maps"
	"slices"
)

// Without returns the items of a that b lacks, each once and in their order.
func Without[T comparable](a, b []T) []T {
	seen := make(map[T]bool, len(b))
	for _, item := range b {
		seen[item] = true
	}
	var rest []T
	for _, item := range a {
		if !seen[item] {
			seen[item] = true
			rest = append(rest, item)
		}
	}
	return rest
}

// Unique returns the items without repeats, in their order.
func Unique[T comparable](items []T) []T { return Without(items, nil) }

// Keys returns the keys that either map has, sorted.
func Keys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(make([]string, 0, len(a)), maps.Keys(a))
	for key := range b {
		if _, both := a[key]; !both {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Map returns what a function makes of each item. It is nil for no items.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Filter returns the items that pass a test, in a slice of their own. It is nil if none does.
func Filter[T any](items []T, passes func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Find returns the first item that passes a test, or nil.
func Find[T any](items []*T, passes func(*T) bool) *T {
	if i := slices.IndexFunc(items, passes); i >= 0 {
		return items[i]
	}
	return nil
}

// GroupBy puts the items with equal keys together. The groups are in the order of their first items.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := index[key]; !known {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], item)
	}
	return groups
}
