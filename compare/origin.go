package compare

import (
	"github.com/apidelta/apidelta/compare/internal/cause"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// This file words the qualifiers that only types from Go have.

const regenerateHelp = "This edit is only in Go. Run the generators again, as `make update` does in Kubernetes."

// sayOrigin adds what a reader must know to weigh a change: whose it is, and why few can have met it.
func sayOrigin(c *cause.Cause) string {
	at, origin := c.At(), ""
	if c.Severity <= Info {
		return ""
	}
	if vendored := at.Vendored(); vendored != "" {
		origin = "; from " + vendored
	}
	switch {
	case c.Severity >= c.Effect.For(at.Use) || c.Allowed:
	case at.Unserved:
		origin += "; not served"
	case at.Gated && at.HostStability == schema.Alpha:
		origin += "; below an alpha field"
	case at.Gated:
		origin += "; an alpha field"
	}
	return origin
}

// inCase adds the condition under which a marker holds, or the part of the value that it is about.
func inCase(w rules.Words, step schema.Step) rules.Words {
	if step.Keyword == "" {
		return w
	}
	w.Detail += " " + sayCase(step.Keyword, step.Name)
	for _, p := range []*plain.Phrase{&w.Note, &w.Advice} {
		if *p != (plain.Phrase{}) {
			*p = p.Then(" " + sayCase(step.Keyword, plain.Code(step.Name)))
		}
	}
	return w
}

func sayCase(keyword schema.Keyword, name string) string {
	switch keyword {
	case schema.IfEnabled:
		return "while the gate " + name + " is on"
	case schema.IfDisabled:
		return "while the gate " + name + " is off"
	case schema.IfMode:
		return "in the mode " + name
	case schema.Subfield:
		return "for its field " + name
	case schema.EachKey:
		return "for its keys"
	case schema.EachVal:
		return "for its items"
	default:
		return "for the item with " + name
	}
}
