package notes

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
)

// Migration returns what a client must know to move between the two API versions of a
// report from compare.Versions.
func Migration(report *compare.Report) string {
	headings := []string{"Removed", "Now required", "No longer defaulted", "Other changes", "New"}
	lists := make([][]Note, len(headings))
	for _, c := range worthANote(report.Changes) {
		f := &fact{Change: c}
		subject := plain.Code(c.Subject())
		list := 3
		var text string
		switch {
		case c.Context.Topic == compare.Deprecation || c.Context.Topic == compare.Swapping && c.Severity == compare.Info:
			continue
		case c.Kind.IsGone():
			list, text = 0, subject+" is removed."
			if name := replacementOf(f, nil); name != "" {
				text = subject + " is removed, and replaced with " + plain.Code(name) + "."
			}
		case c.Context.Topic == compare.Requiring:
			list, text = 1, subject+" is now required."
		case c.Context.Topic == compare.Redefaulting && c.New == "":
			list, text = 2, subject+" is no longer defaulted to "+plain.Code(c.Old.Text())+"."
		case c.Kind == compare.Added:
			list, text = 4, withPurposeApart(plain.NewPhrase("", " is new"), c.Context.Path.Last(), c.Context.After).Fill(subject)
		default:
			text = c.Words.Note.Fill(subject) + "."
		}
		lists[list] = append(lists[list], Note{Text: text})
	}
	var b strings.Builder
	fmt.Fprintf(&b, "## Migrating from %s to %s\n", plain.Code(report.Old.Source), plain.Code(report.New.Source))
	for i, heading := range headings {
		if i < 3 || len(lists[i]) > 0 {
			section(&b, "### "+heading, lists[i])
		}
	}
	return b.String()
}
