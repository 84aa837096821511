package compare

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Obstacles returns only the changes that keep a release's CRDs from being installed over another's,
// or that make an installer delete them. It proves nothing, so it is much quicker than Releases.
func Obstacles(old, new *schema.Release, terms Terms) ([]*Change, error) {
	withCRDs := func(r *schema.Release) *schema.Release {
		part := *r
		part.APIs = sets.Filter(r.APIs, func(api *schema.API) bool { return api.Family == schema.CRDs })
		part.Fixtures, part.GoModel = nil, nil
		return &part
	}
	old, new = withCRDs(old), withCRDs(new)
	if len(old.APIs) == 0 || len(new.APIs) == 0 {
		return nil, nil
	}
	found, err := Releases(old, new, Options{Terms: terms, onlyObstacles: true})
	if err != nil {
		return nil, err
	}
	return found.Changes, nil
}

// obstaclesIn judges a graph that has been walked by the rules about installing alone.
func obstaclesIn(g *pair.Graph, options Options) []*group.Cause {
	findings := rules.Find(slices.Concat(g.Matches, evidence.AskServer(g).Matches()), false)
	findings = slices.DeleteFunc(findings, func(f *rules.Finding) bool { return f.Rule.Topic != rules.Installing })
	return group.Describe(g, verdict.All(findings, nil, options.settings()))
}
