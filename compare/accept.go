package compare

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/cause"
	"github.com/apidelta/apidelta/schema"
)

// Acceptance lets known changes pass a gate. In Rule, Type and Field, * stands for any text.
// An empty Field means the type, resource or operation itself.
type Acceptance struct {
	Rule, Type, Field string
	Reason            string
}

func (a Acceptance) matches(c *cause.Cause) bool {
	isItsType := Match(a.Type, c.Type) || Match(a.Type, schema.ShortName(c.Type))
	return isItsType && Match(a.Rule, c.Rule.ID) && Match(a.Field, c.Field)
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

// accept marks the causes that an entry matches, and returns the entries that match none.
func accept(causes []*cause.Cause, entries []Acceptance) (unmatched []Acceptance) {
	for _, a := range entries {
		used := false
		for _, c := range causes {
			if !a.matches(c) {
				continue
			}
			used = true
			if !c.Accepted {
				c.Accepted, c.Reason = true, a.Reason
			}
		}
		if !used {
			unmatched = append(unmatched, a)
		}
	}
	return unmatched
}
