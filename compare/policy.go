package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Acceptance lets known changes pass a gate. In Rule, Type and Field, * stands for any text.
// An empty Field means the type, resource or operation itself.
type Acceptance struct {
	Rule, Type, Field string
	Reason            string
}

func (a Acceptance) matches(c *Change) bool {
	return Match(a.Rule, c.Rule) && Match(a.Field, c.Field) && (Match(a.Type, c.Type) || Match(a.Type, schema.ShortName(c.Type)))
}

// Match reports whether text fits a pattern in which * stands for any text. Nothing else is
// special, since names hold brackets, braces and slashes.
func Match(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

func (c *comparison) accept(changes []*Change) {
	for _, a := range c.options.Accepted {
		used := false
		for _, change := range changes {
			if a.matches(change) {
				if used = true; !change.Accepted {
					change.Accepted, change.Reason = true, a.Reason
				}
			}
		}
		if !used {
			c.notice("The accepted change %s matches nothing, and can be deleted.", strings.TrimSpace(a.Rule+" "+a.Type+" "+a.Field))
		}
	}
}

// excuseUnreleased lowers to info each change that does not hurt someone who comes from the
// last release: comparing that release with the new side finds nothing wrong at its place.
func (c *comparison) excuseUnreleased(changes []*Change) error {
	released := c.options.Released
	if released == nil {
		return nil
	}
	since := &comparison{oldRelease: released, newRelease: c.newRelease, options: Options{Severities: c.options.Severities}}
	felt, err := since.changes(&Report{})
	if err != nil {
		return fmt.Errorf("comparing with %s: %w", released.Label, err)
	}
	if !sharesAName(released, c.oldRelease) {
		return fmt.Errorf("%s has no type or operation in common with %s, so it cannot be its last release", released.Label, c.oldRelease.Label)
	}
	hurt := map[string]bool{}
	for _, change := range felt {
		for _, key := range change.places() {
			hurt[key] = hurt[key] || change.Severity > Info
		}
	}
	for _, change := range changes {
		// What the release's files cannot show, such as tombstones without Go, it may still have had.
		seen := len(without(change.Surfaces, surfacesOf(released))) == 0 &&
			(!since.blind || change.Keyword != "enum" && change.Tombstone == nil && change.rule != fieldRequired || !released.Has(change.Type, ""))
		if change.Severity > Info && seen && !slices.ContainsFunc(change.places(), func(key string) bool { return hurt[key] }) {
			change.Severity, change.Help = Info, ""
			change.Detail += "; not released in " + released.Label
		}
	}
	return nil
}

func sharesAName(a, b *schema.Release) bool {
	for _, x := range a.APIs {
		for _, y := range b.APIs {
			if closest(x, []*schema.API{y}) != nil {
				return true
			}
		}
	}
	return false
}

// places returns the names under which two comparisons can mean the same field.
func (c *Change) places() []string {
	keys := []string{c.Type + " " + c.Field}
	if c.renamed != "" {
		keys = append(keys, c.Type+" "+c.renamed)
	}
	if c.Number != 0 {
		keys = append(keys, fmt.Sprint(c.Type, " ", c.Number))
	}
	for _, p := range c.Paths {
		keys = append(keys, p.APIVersion+" "+p.String())
	}
	return keys
}
