package report

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

// bulkKey is equal for the rows that read as one edit, if they are many.
type bulkKey struct {
	batch compare.Batch
	rowKey
}

// joinBulkEdits makes one row of each edit to many fields. It has the first one's example.
func joinBulkEdits(rows []*row) []*row { return joinMany(joinMany(rows, byKeyword), byBatch) }

// byKeyword joins the fields that get the same keyword and value, as when a generator gives every unsigned integer a minimum.
func byKeyword(r *row) (bulkKey, bool) {
	isKeywordOfField := r.Kind == compare.Changed && r.Keyword != "" && r.Field != "" && !r.Context.Operation
	key := rowKey{line: r.Context.Line, heading: headingOf(r.Change), versions: fmt.Sprint(r.versions)}
	return bulkKey{rowKey: key}, isKeywordOfField && r.Severity > compare.Info
}

func byBatch(r *row) (bulkKey, bool) {
	key := rowKey{heading: r.APIVersion, versions: fmt.Sprint(r.versions)}
	return bulkKey{r.Context.Batch, key}, r.Context.Batch != compare.Batch{}
}

func joinMany(rows []*row, keyOf func(*row) (bulkKey, bool)) []*row {
	edits := sets.GroupMany(rows, compare.Many, func(r *row) (bulkKey, bool) {
		key, ok := keyOf(r)
		return key, ok && !r.isBulk && !r.Words.OwnLine && !r.Context.Widespread
	})
	for _, alike := range edits {
		alike[0].isBulk = alike[0].isBulk || len(alike) > 1
	}
	return sets.Map(edits, joinRows)
}

// isRenaming reports whether the row stands for many names that get another prefix.
func (r *row) isRenaming() bool { return r.isBulk && r.Context.Batch.Prefix != compare.Prefix{} }

func sayPrefix(p compare.Prefix) string {
	switch {
	case p.Old == "":
		return "each name gains the prefix " + p.New
	case p.New == "":
		return "each name loses the prefix " + p.Old
	}
	return "each name's prefix " + p.Old + " becomes " + p.New
}

// bulkReach counts a bulk edit's fields, and says where they are met.
func (r *row) bulkReach() string {
	fields := plain.Count(len(r.changes), "field")
	roots := sets.Unique(sets.FlatMap(r.changes, (*compare.Change).WorstRoots))
	switch {
	case len(roots) == 0:
		return fields
	case len(roots) > 4:
		return fields + " of " + plain.Count(len(roots), rootNoun(r.Change))
	}
	return fields + " of " + plain.List(roots)
}

// documents returns the REST documents that the row's changes are in.
func (r *row) documents() []string {
	return sets.Unique(sets.FlatMap(r.changes, func(c *compare.Change) []string { return c.Documents }))
}

// spansDocuments reports whether the row's changes belong under the headings of several documents.
func (r *row) spansDocuments() bool {
	return r.isBulk && slices.ContainsFunc(r.changes, func(c *compare.Change) bool {
		return len(c.Documents) > 0 && headingOf(c) != headingOf(r.Change)
	})
}
