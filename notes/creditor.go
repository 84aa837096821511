package notes

import (
	"github.com/apidelta/apidelta/compare"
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
	// A difference inside a swapped type came with the swap.
	swap := compare.Edit{Site: compare.Site{Type: change.Type, Field: change.Context.Path[:min(1, len(change.Context.Path))].String()}}
	swap.Kind = compare.Retyped
	return c.touched[swap]
}
