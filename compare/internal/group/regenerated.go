package group

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
)

// mergeRegenerated keeps, of what Go says beyond a stale generated.proto, only what that file does not show.
func mergeRegenerated(causes []*Cause) []*Cause {
	if !slices.ContainsFunc(causes, (*Cause).IsUngenerated) {
		return causes
	}
	shown, goneFromGo := map[Edit]rules.Severity{}, map[Site]bool{}
	for _, c := range causes {
		if !c.IsUngenerated() && c.graph().Numbered {
			shown[Edit{c.Site, c.Edit()}] = c.Severity
		} else if c.IsUngenerated() && c.Edit().Kind == rules.Removed {
			goneFromGo[c.Site] = true
		}
	}
	return slices.DeleteFunc(causes, func(c *Cause) bool {
		if c.IsUngenerated() {
			return c.Severity <= shown[Edit{c.Site, c.Edit()}]
		}
		// A field that has left Go has lost its JSON name and its enum too, which are no edits of their own.
		return c.graph().Numbered && goneFromGo[c.Site] && c.Edit().Kind != rules.Removed
	})
}

// IsUngenerated reports whether the edit was made in Go, and is not in the generated.proto or the CRD.
func (c *Cause) IsUngenerated() bool { return pair.IsUngenerated(c.Match) }
