package compare

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// kindsAtOnce is how many changed CRDs are judged before their repeats are folded.
var kindsAtOnce = 64

// judgeKinds reads, judges and lets go of the changed CRDs. An edit that thousands share is then held only once.
func judgeKinds(kinds []pair.Kind, old, new *schema.Release, options Options) ([]*group.Cause, error) {
	if options.onlyKinds != nil {
		kinds = sets.Filter(kinds, func(k pair.Kind) bool { return options.onlyKinds[k.Name] })
	}
	var causes []*group.Cause
	for some := range slices.Chunk(kinds, kindsAtOnce) {
		if causes != nil {
			causes = group.FoldEarly(group.Merge(causes, old, new), options.maySingleOut)
		}
		found, err := parallel.Map(some, func(k pair.Kind) ([]*group.Cause, error) { return judgeKind(k, options) })
		if err != nil {
			return nil, err
		}
		causes = append(causes, slices.Concat(found...)...)
	}
	return causes, nil
}

func judgeKind(kind pair.Kind, options Options) ([]*group.Cause, error) {
	graphs, release, err := kind.Read()
	if err != nil {
		return nil, err
	}
	found, _ := parallel.Map(graphs, func(g *pair.Graph) ([]*group.Cause, error) { return judge(g, options), nil })
	causes := slices.Concat(found...)
	release(sets.Map(causes, (*group.Cause).At))
	return causes, nil
}
