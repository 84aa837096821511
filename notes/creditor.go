package notes

import (
	"cmp"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// creditor finds the pull request that made a change. Where an edit was made, reverted and made again, that is the last.
type creditor struct {
	touched        map[compare.Edit]*PullRequest
	made           map[exactEdit]*PullRequest
	gates, metrics map[string]*PullRequest
}

type exactEdit struct {
	compare.Edit
	old, new schema.Value
}

func newCreditor(history []PullRequest) creditor {
	c := creditor{
		touched: map[compare.Edit]*PullRequest{}, made: map[exactEdit]*PullRequest{},
		gates: map[string]*PullRequest{}, metrics: map[string]*PullRequest{},
	}
	for i := range history {
		pull := &history[i]
		// A commit that is no pull request takes the credit from earlier ones, and gets none.
		credited := pull
		if pull.Number == 0 {
			credited = nil
		}
		for _, change := range pull.Changes {
			for _, edit := range change.Context.Edits {
				c.touched[edit] = credited
				c.made[exactEdit{edit, change.Old, change.New}] = credited
			}
		}
		for _, gate := range pull.Gates {
			c.gates[gate] = credited
		}
		for _, metric := range pull.Metrics {
			c.metrics[metric] = credited
		}
	}
	return c
}

// ofChange returns nil where no pull request is known.
func (c creditor) ofChange(change *compare.Change) *PullRequest {
	for _, edit := range change.Context.Edits {
		// One that made this very change comes before one that only touched the same place.
		if pull, ok := c.made[exactEdit{edit, change.Old, change.New}]; ok {
			return pull
		}
		if pull, ok := c.touched[edit]; ok {
			return pull
		}
	}
	if !change.Context.Swapped {
		return nil
	}
	// A difference inside a swapped type came with the swap, unless the new type got it later.
	if parent := change.Context.Parent; parent != nil && len(change.Context.Edits) > 0 {
		later := change.Context.Edits[0]
		later.Site = compare.Site{Type: parent.Name, Field: change.Context.Path.Last()}
		if pull, ok := c.touched[later]; ok {
			return pull
		}
	}
	swap := compare.Edit{Site: compare.Site{Type: change.Type, Field: change.Context.Path[:min(1, len(change.Context.Path))].String()}}
	swap.Kind = compare.Retyped
	return c.touched[swap]
}

// splitByPull takes apart a change that several pull requests made alike, in different operations or kinds.
func (c creditor) splitByPull(change *compare.Change) []*compare.Change {
	whole := []*compare.Change{change}
	if len(change.Also) == 0 || len(c.touched) == 0 {
		return whole
	}
	edits := sets.ByKey(change.Context.Edits, func(edit compare.Edit) compare.Site { return edit.Site })
	paths := sets.ByKey(change.Paths, func(p compare.Path) compare.Site {
		return compare.Site{Type: cmp.Or(p.Operation, p.APIVersion+"."+p.Kind), Field: p.Path}
	})
	var parts []*compare.Change
	byPull := map[*PullRequest]*compare.Change{}
	for _, site := range change.Sites() {
		if paths[site] == nil {
			return whole // it is in named types, which no path spells
		}
		part := *change
		part.Type, part.Field, part.Also, part.Paths = site.Type, site.Field, nil, paths[site]
		part.APIVersion, part.Context.Edits = cmp.Or(part.Paths[0].APIVersion, change.APIVersion), edits[site]
		pull := c.ofChange(&part)
		if first := byPull[pull]; first != nil {
			first.Also, first.Paths = append(first.Also, site), append(first.Paths, part.Paths...)
		} else {
			byPull[pull], parts = &part, append(parts, &part)
		}
	}
	if len(parts) == 1 {
		return whole
	}
	return parts
}
