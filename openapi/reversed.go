package openapi

import (
	"slices"
	"strings"
	"unicode"
)

// generatedName returns the usual name of a definition that was generated from a Go type. A generator
// that takes such a name for a Go import path reverses it again, as in "Time.v1.meta.apis.pkg.apimachinery.k8s.io".
func generatedName(key string) string {
	isReversed := strings.HasSuffix(key, ".k8s.io")
	if !isReversed || !unicode.IsUpper(rune(key[0])) {
		return key
	}
	parts := strings.Split(key, ".")
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}
