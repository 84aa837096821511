package compare

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// judgeDeferred reads, compares and lets go of each deferred CRD, so that only a few are in memory at a time.
func judgeDeferred(old, new *schema.Release, options Options) ([]*group.Cause, error) {
	found, err := parallel.Map(sets.Keys(new.Deferred, nil), func(kind string) ([]*group.Cause, error) {
		was, oldErr := old.ReadDeferred(kind)
		now, newErr := new.ReadDeferred(kind)
		if err := cmp.Or(oldErr, newErr); err != nil {
			return nil, err
		}
		var causes []*group.Cause
		plan := pair.CRDs(was, now)
		graphs := slices.Concat(plan.Graphs, plan.Secondary)
		for _, g := range graphs {
			causes = append(causes, judge(g, options)...)
		}
		if len(graphs) == 1 { // several may share a type
			graphs[0].Trim(sets.Map(causes, (*group.Cause).At))
		}
		return causes, nil
	})
	return slices.Concat(found...), err
}
