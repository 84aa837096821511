package evidence

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// raisedNeeds is the rules for which a CRD needs a newer server than both the supported one and its past.
type raisedNeeds struct {
	needs     []apiserver.Need
	supported int // 0 where none is known, or it already refused the old side
}

func needsOf(crd pair.ChangedCRD, supported int) raisedNeeds {
	needs := apiserver.NewNeeds(crd.Old, crd.New, supported)
	if len(needs) == 0 {
		return raisedNeeds{}
	}
	past := []*schema.CRD{crd.Old}
	if crd.Old == nil {
		past = slices.Collect(crd.OldCRDs) // whoever installs a new CRD has installed the project's others
	}
	before := 0
	for _, old := range past {
		if !old.Installed || supported == 0 {
			before = max(before, apiserver.NeededRelease(old, max(supported, before)))
		}
	}
	if before > supported {
		supported = 0
	}
	return raisedNeeds{slices.DeleteFunc(needs, func(n apiserver.Need) bool { return n.Release <= before }), supported}
}

func (r raisedNeeds) matches(crd pair.ChangedCRD) []pair.Match {
	return sets.Map(r.needs, func(need apiserver.Need) pair.Match {
		return pair.NewerServer{
			Place: crd.PlaceAt(need.Version, need.Path),
			Rule:  need.Rule, Complaint: need.Message, Needed: need.Release, Supported: r.supported,
		}
	})
}
