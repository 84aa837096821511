package load

import (
	"slices"

	"github.com/apidelta/apidelta/internal/plain"
)

// noteSubmodules names the submodules whose commit differs between neighbouring sides, since none is entered.
func noteSubmodules(all []*side) {
	for i := 1; i < len(all) && !all[i].Consulted; i++ {
		changed := slices.Concat(all[i-1].submodulesUnlike(all[i]), all[i].submodulesUnlike(all[i-1]))
		if len(changed) > 0 {
			slices.Sort(changed)
			all[i].notice("Submodules are not entered, and this changed: %s. Compare their commits with -C.",
				plain.List(slices.Compact(changed)))
		}
	}
}

func (s *side) submodulesUnlike(other *side) []string {
	var unlike []string
	for _, name := range s.submodules {
		if s.identity(name) != other.identity(other.counterpart(s, name)) {
			unlike = append(unlike, s.relative(name))
		}
	}
	return unlike
}
