package report

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare"
)

// sweep is how many fields must get the same keyword and value for that to read as one edit.
// A generator's new minimum on every unsigned integer is one.
const sweep = 5

// sweepKey is equal for the rows that tell of one sweep.
type sweepKey struct {
	heading, rule, detail, reason, help, versions, extent string
	severity                                              compare.Severity
}

// joinSweeps makes one row of each sweep. It names every field, and has the first one's example.
func joinSweeps(rows []*row) []*row {
	keys, counts := map[*row]sweepKey{}, map[sweepKey]int{}
	for _, r := range rows {
		if r.Kind == compare.Changed && r.Keyword != "" && r.Field != "" && !r.Operation && !r.OwnLine && !r.Widespread {
			keys[r] = sweepKey{
				headingOf(r.Change), r.Rule, r.Detail, r.Reason, r.Help,
				fmt.Sprint(r.versions), fmt.Sprint(r.Extent), r.Severity,
			}
			counts[keys[r]]++
		}
	}
	firsts := map[sweepKey]*row{}
	return slices.DeleteFunc(rows, func(r *row) bool {
		key, ok := keys[r]
		if !ok || counts[key] < sweep || r.Severity == compare.Info {
			return false
		}
		first := firsts[key]
		if first == nil {
			firsts[key], r.sweptRoots = r, r.Roots()
			return false
		}
		first.subjects = append(first.subjects, r.subjects...)
		first.sweptRoots = append(first.sweptRoots, r.Roots()...)
		first.count += r.count
		return true
	})
}
