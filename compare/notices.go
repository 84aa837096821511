package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// notices tells of what was left out, and of the accepted changes that matched nothing.
func notices(gaps []pair.Gap, unmatched []Acceptance) []string {
	return sets.Sorted(slices.Concat(sets.Map(gaps, sayGap), sets.Map(unmatched, sayUnmatched)))
}

func sayUnmatched(a Acceptance) string {
	entry := strings.TrimSpace(a.Rule + " " + a.Type + " " + a.Field)
	return "The accepted change " + entry + " matches nothing; check --prune removes it."
}

// Keep takes some entries out of Unmatched, with their notices. It is for those that another comparison still needs.
func (r *Report) Keep(entries []Acceptance) {
	said := notices(nil, r.Unmatched)
	r.Unmatched = sets.Without(r.Unmatched, entries)
	r.Notices = sets.Without(r.Notices, sets.Without(said, notices(nil, r.Unmatched)))
}

func sayGap(gap pair.Gap) string {
	side := "new"
	if gap.OldSide {
		side = "old"
	}
	switch gap.Reason {
	case pair.LoneSurface:
		return fmt.Sprintf("Only the %s side has the %s surface, so it was left out.", side, gap.Surface)
	case pair.LoneGoSources:
		return "Only one side has Go sources, so tombstones and +enum values could not all be compared."
	case pair.StaleGo:
		names := sets.Map(gap.Types, schema.ShortName)
		slices.Sort(names)
		return "On the new side, Go and generated.proto disagree about " + plain.Some(names, 3) +
			"; apidelta validate says how."
	case pair.LoneDialect:
		compared := "OpenAPI 3"
		if gap.Family == schema.KubernetesV2 {
			compared = "swagger.json"
		}
		return "Only one side has both swagger.json and OpenAPI 3 files, so only " + compared + " was compared."
	case pair.CrossDialect:
		return "One side is swagger.json and the other OpenAPI 3, so defaults and operations were not compared."
	case pair.NoEnums:
		return "The " + side + " side's OpenAPI was generated without enums, so its enums were not compared."
	default:
		return "Only one side has paths, so operations were not compared."
	}
}

func noCommonSurface(old, new *schema.Release) error {
	has := func(r *schema.Release) string {
		names := sets.Map(pair.Surfaces(r), func(surface schema.Surface) string { return string(surface) })
		return cmp.Or(strings.Join(names, " "), "none")
	}
	return fmt.Errorf("the sides have no surface in common: old has %s and new has %s", has(old), has(new))
}
