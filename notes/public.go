package notes

import (
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/schema"
)

// changesOf returns the changes of a report that get a note.
func (s Sources) changesOf(report *compare.Report, credit creditor) []*compare.Change {
	changes := credit.splitByPull(worthANote(report.Changes))
	if s.Internal {
		return changes
	}
	return withoutInternal(changes)
}

// withoutInternal leaves out the changes to internal API, and the internal operations that share the others.
func withoutInternal(changes []*compare.Change) []*compare.Change {
	isInternal := func(p compare.Path) bool { return p.Internal }
	var public []*compare.Change
	for _, c := range changes {
		if c.Internal {
			continue
		}
		if slices.ContainsFunc(c.Paths, isInternal) {
			c = new(*c)
			c.Paths = slices.DeleteFunc(slices.Clone(c.Paths), isInternal)
		}
		public = append(public, c)
	}
	return public
}

// isPublished reports whether the change takes the mark off internal API, which to customers is then new.
func isPublished(c *compare.Change) bool {
	return c.Keyword == schema.StatedStability && c.Context.Before != nil && c.Context.After != nil &&
		c.Context.Before.Keywords.Has(schema.Internal) && !c.Context.After.Keywords.Has(schema.Internal)
}
