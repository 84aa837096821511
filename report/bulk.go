package report

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare"
)

// bulk is how many fields must get the same keyword and value for that to read as one edit.
// A generator's new minimum on every unsigned integer is one.
const bulk = 5

// joinBulkEdits makes one row of each such edit. It names every field, and has the first one's example.
func joinBulkEdits(rows []*row) []*row {
	keys, counts := map[*row]rowKey{}, map[rowKey]int{}
	for _, r := range rows {
		isKeywordOfField := r.Kind == compare.Changed && r.Keyword != "" && r.Field != "" && !r.Context.Operation
		if isKeywordOfField && !r.Words.OwnLine && !r.Context.Widespread {
			keys[r] = rowKey{line: r.Context.Line, heading: headingOf(r.Change), versions: fmt.Sprint(r.versions)}
			counts[keys[r]]++
		}
	}
	firsts := map[rowKey]*row{}
	return slices.DeleteFunc(rows, func(r *row) bool {
		key, ok := keys[r]
		if !ok || counts[key] < bulk || r.Severity == compare.Info {
			return false
		}
		first := firsts[key]
		if first == nil {
			firsts[key], r.bulkRoots = r, r.Roots()
			return false
		}
		first.subjects = append(first.subjects, r.subjects...)
		first.bulkRoots = append(first.bulkRoots, r.Roots()...)
		first.count += r.count
		return true
	})
}
