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

// judgeDeferred reads, compares and lets go of each deferred file, so that only a few are in memory at a time.
func judgeDeferred(old, new *schema.Release, options Options) ([]*group.Cause, error) {
	found, err := parallel.Map(sets.Keys(new.Deferred, nil), func(file string) ([]*group.Cause, error) {
		was, oldErr := old.ReadDeferred(file)
		now, newErr := new.ReadDeferred(file)
		if err := cmp.Or(oldErr, newErr); err != nil {
			return nil, err
		}
		var causes []*group.Cause
		for _, g := range pair.Releases(was, now).Graphs {
			judged := judge(g, options)
			places := make([]*pair.Place, len(judged))
			for i, c := range judged {
				places[i] = c.At()
			}
			g.Trim(places)
			causes = append(causes, judged...)
		}
		return causes, nil
	})
	return slices.Concat(found...), err
}
