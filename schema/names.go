package schema

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Stability is how strong a promise an API version makes.
type Stability string

// The stabilities.
const (
	Alpha  Stability = "alpha"
	Beta   Stability = "beta"
	Stable Stability = "stable"
)

// Rank orders stabilities from none (0) through alpha to stable.
func (s Stability) Rank() int {
	return slices.Index([]Stability{Alpha, Beta, Stable}, s) + 1
}

// StabilityOf reads the stability from the version in a type name or package.
// A name with no version is stable.
func StabilityOf(name string) Stability {
	stability := Stable
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '/' }) {
		if s, ok := VersionStability(part); ok {
			stability = s
		}
	}
	return stability
}

// VersionStability reads a version such as v1, v2beta3 or v1test. It reports false for any other word.
func VersionStability(word string) (Stability, bool) {
	const digits = "0123456789"
	rest, ok := strings.CutPrefix(word, "v")
	if !ok || rest == "" || !strings.Contains(digits, rest[:1]) {
		return "", false
	}
	// Google's APIs also spell a point release, as in v1p1beta1.
	switch strings.TrimRight(strings.TrimLeft(rest, digits+"p"), digits) {
	case "":
		return Stable, true
	case "alpha", "test", "development", "experimental", "unstable":
		return Alpha, true
	case "beta":
		return Beta, true
	}
	return "", false
}

// IsVersion reports whether a word is a version such as v1.
func IsVersion(word string) bool {
	_, ok := VersionStability(word)
	return ok
}

// SplitName splits a full type name into its package and its own name. Nested protobuf
// types keep their parents: "a.v1.Outer.Inner" gives "a.v1" and "Outer.Inner".
func SplitName(name string) (pkg, short string) {
	if strings.ContainsAny(name, " #") {
		return "", name
	}
	for i := 0; i < len(name); i++ {
		if 'A' <= name[i] && name[i] <= 'Z' && (i == 0 || name[i-1] == '.') {
			return name[:max(i-1, 0)], name[i:]
		}
	}
	return "", name
}

// Unversioned returns a type's package without its version: "a.v1.Outer" gives "a".
func Unversioned(name string) string {
	pkg, _ := SplitName(name)
	cut := strings.LastIndexAny(pkg, "./")
	if cut >= 0 && IsVersion(pkg[cut+1:]) {
		return pkg[:cut]
	}
	return pkg
}

// ShortName returns a type's name without its package. A fragment, which is named
// "file#pointer", goes by the last step of its pointer, or else by its file.
func ShortName(name string) string {
	if file, pointer, ok := strings.Cut(name, "#"); ok && !strings.Contains(file, " ") {
		if pointer != "" {
			return strings.TrimSuffix(path.Base(pointer), " properties")
		}
		return strings.TrimSuffix(path.Base(file), path.Ext(file))
	}
	_, short := SplitName(name)
	return short
}

// FoldName makes the Go, protobuf and JSON spellings of a field's name equal.
func FoldName(name string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == '$' {
			return -1
		}
		return r
	}, name))
}

// ParseMinor returns NN of a Kubernetes release spelled 1.NN, v1.NN.2 or, as its libraries
// are tagged, v0.NN.0-rc.1. It returns 0 for anything else.
func ParseMinor(release string) int {
	parts := strings.SplitN(strings.TrimPrefix(release, "v"), ".", 3)
	if len(parts) < 2 || parts[0] != "0" && parts[0] != "1" {
		return 0
	}
	minor, _ := strconv.Atoi(parts[1])
	return max(minor, 0)
}

// CompareNames orders names as text, except that the number of a version counts as a number:
// v2 comes before v10, and v1beta2 before v1beta10.
func CompareNames(a, b string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	const digits = "0123456789"
	stem := strings.TrimRight(a[:shared], digits)
	if strings.HasSuffix(stem, "v") || strings.HasSuffix(stem, "alpha") || strings.HasSuffix(stem, "beta") {
		length := func(name string) int { return len(name) - len(stem) - len(strings.TrimLeft(name[len(stem):], digits)) }
		if x, y := length(a), length(b); x > 0 && y > 0 && x != y {
			return cmp.Compare(x, y)
		}
	}
	return strings.Compare(a[shared:], b[shared:])
}

// SortedNames returns the names without repeats, in the order of CompareNames.
func SortedNames(names []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(names), CompareNames))
}
