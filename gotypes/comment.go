package gotypes

import (
	"iter"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Comment is the lines above a declaration, without their slashes. Those that start with a plus
// are markers, which steer Kubernetes' generators. A generated.proto repeats them.
type Comment []string

// Description returns what Kubernetes publishes of the comment: no markers, no TODO lines and
// nothing below a rule.
func (c Comment) Description() string {
	published := make([]string, 0, 16)
	for _, line := range c {
		if strings.HasPrefix(line, "---") {
			break
		}
		if !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "TODO") {
			published = append(published, line)
		}
	}
	return strings.TrimSpace(strings.Join(published, "\n"))
}

// markers yields each marker's line, without its plus.
func (c Comment) markers() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range c {
			if marker, ok := strings.CutPrefix(line, "+"); ok && !yield(marker) {
				return
			}
		}
	}
}

// splitMarker parts a marker's name from its value. controller-gen also takes := between them.
func splitMarker(marker string) (name, value string) {
	name, value, _ = strings.Cut(marker, "=")
	return strings.TrimRight(name, ": \t"), strings.TrimSpace(value)
}

// lookup returns the value of the first marker that has one of the names.
func (c Comment) lookup(names ...string) (value string, found bool) {
	for marker := range c.markers() {
		marker = withoutStage(marker)
		for _, name := range names {
			if !strings.HasPrefix(marker, name) {
				continue
			}
			if whole, value := splitMarker(marker); whole == name {
				return value, true
			}
		}
	}
	return "", false
}

func (c Comment) has(names ...string) bool {
	_, found := c.lookup(names...)
	return found
}

// withoutStage drops a wrapper that only says since when a marker is enforced, as in
// k8s:alpha(since: "1.36")=+k8s:minimum=0.
func withoutStage(marker string) string {
	if !strings.HasPrefix(marker, "k8s:alpha") && !strings.HasPrefix(marker, "k8s:beta") {
		return marker
	}
	_, inner, _ := strings.Cut(marker, "=+")
	return inner
}

// SameMarkers reports whether two comments have the same markers, whatever else they say.
func (c Comment) SameMarkers(other Comment) bool {
	return slices.Equal(c, other) || slices.Equal(slices.Sorted(c.markers()), slices.Sorted(other.markers()))
}

// Presence returns what the +optional and +required markers say. Validation has the last word,
// unless a default is filled in before it runs.
func (c Comment) Presence() schema.Presence {
	switch {
	case c.has("k8s:required") && !c.has("default"):
		return schema.Required
	case c.has("optional"):
		return schema.Optional
	case c.has("required"):
		return schema.Required
	case c.has("k8s:optional"):
		return schema.Optional
	}
	return schema.Unstated
}

func (c Comment) hasAny() bool {
	return slices.ContainsFunc(c, func(line string) bool { return strings.HasPrefix(line, "+") })
}
