package compare

import (
	"cmp"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Stabilities overrides what the names of versions say. A key is a group, a version or group/version,
// in which * stands for any text. The core group is "core", and a protobuf package counts as group and version.
// The group of a REST operation is its path.
type Stabilities map[string]schema.Stability

// of returns the stability that is set for a version, or none. Of several keys that match, the one
// that spells out most wins, and then the more stable.
func (s Stabilities) of(group, version string) schema.Stability {
	group = cmp.Or(group, "core")
	var chosen schema.Stability
	longest := -1
	for key, stability := range s {
		if !Match(key, group+"/"+version) && !Match(key, group) && !Match(key, version) {
			continue
		}
		length := len(key) - strings.Count(key, "*")
		if cmp.Or(cmp.Compare(length, longest), cmp.Compare(stability.Rank(), chosen.Rank())) > 0 {
			chosen, longest = stability, length
		}
	}
	return chosen
}

// alphaNotices explains why changes to an alpha version of a CRD are breaking.
func alphaNotices(causes []*group.Cause) []string {
	var raised []string
	for _, c := range causes {
		if c.AsBeta && c.Severity == Breaking {
			raised = append(raised, c.APIVersion)
		}
	}
	if raised == nil {
		return nil
	}
	return []string{"Judged as beta, where a kind served nothing more stable: " + plain.Some(sets.Unique(raised), 3) +
		". The stability setting changes that."}
}
