// Package sets treats slices and maps as sets.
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
