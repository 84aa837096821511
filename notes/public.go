package notes

import (
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// changesOf returns the changes of a report that get a note.
func (s Sources) changesOf(report *compare.Report, credit creditor) []*compare.Change {
	changes := sets.FlatMap(worthANote(report.Changes), credit.splitByPull)
	if s.Internal {
		return changes
	}
	return withoutInternal(changes)
}

// withoutInternal leaves out the changes to internal API, and the internal operations that share the others.
func withoutInternal(changes []*compare.Change) []*compare.Change {
	isInternal := func(p compare.Path) bool { return p.Internal }
	public := sets.Filter(changes, func(c *compare.Change) bool { return !c.Internal })
	for i, c := range public {
		if slices.ContainsFunc(c.Paths, isInternal) {
			public[i] = new(*c)
			public[i].Paths = slices.DeleteFunc(slices.Clone(c.Paths), isInternal)
		}
	}
	return public
}

// isPublished reports whether the change takes the mark off internal API, which to customers is then new.
func isPublished(c *compare.Change) bool {
	return c.Keyword == schema.StatedStability && c.Context.Before != nil && c.Context.After != nil &&
		c.Context.Before.Keywords.Has(schema.Internal) && !c.Context.After.Keywords.Has(schema.Internal)
}
