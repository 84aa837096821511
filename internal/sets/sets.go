// Package sets treats slices and maps as sets, and has the few operations on slices that the standard library lacks.
package sets

import (
	"cmp"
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

// Sorted returns the items without repeats, sorted.
func Sorted[T cmp.Ordered](items []T) []T { return slices.Compact(slices.Sorted(slices.Values(items))) }

// Overlap reports whether two slices have an item in common.
func Overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}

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

// Any reports whether some entry of a map passes a test.
func Any[K comparable, V any](entries map[K]V, passes func(K, V) bool) bool {
	for key, value := range entries {
		if passes(key, value) {
			return true
		}
	}
	return false
}

// Map returns what a function makes of each item. It is nil for no items.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// FlatMap joins the slices that a function makes of each item.
func FlatMap[T, U any](items []T, convert func(T) []U) []U {
	return slices.Concat(Map(items, convert)...)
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

// ByKey returns the items that have each key, in their order.
func ByKey[T any, K comparable](items []T, keyOf func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		key := keyOf(item)
		groups[key] = append(groups[key], item)
	}
	return groups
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

// GroupMany is GroupBy for the keys that at least so many items have. Any other item is a group
// by itself, and so is one for which keyOf reports false.
func GroupMany[T any, K comparable](items []T, least int, keyOf func(T) (K, bool)) [][]T {
	groups := make([][]T, len(items))
	positions := map[K][]int{}
	for i, item := range items {
		groups[i] = []T{item}
		if key, ok := keyOf(item); ok {
			positions[key] = append(positions[key], i)
		}
	}
	for _, alike := range positions {
		if len(alike) >= least {
			for _, i := range alike[1:] {
				groups[alike[0]], groups[i] = append(groups[alike[0]], items[i]), nil
			}
		}
	}
	return slices.DeleteFunc(groups, func(group []T) bool { return group == nil })
}
