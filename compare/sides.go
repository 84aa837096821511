package compare

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Side says what was read from one source and compared.
type Side struct {
	Source string    `json:"source"`
	Read   []Reading `json:"read"`

	Release *schema.Release `json:"-"`
}

// Reading is the size of what one family of files gave.
type Reading struct {
	Surface    schema.Surface `json:"surface"`
	Family     schema.Family  `json:"family"`
	Files      int            `json:"files"`
	Types      int            `json:"types"`
	Operations int            `json:"operations,omitzero"`
	Unchanged  int            `json:"unchanged,omitzero"` // the files among them whose types and operations were not counted
	GoSources  bool           `json:"goSources,omitzero"`
}

func sidesOf(plan *pair.Plan, old, new *schema.Release) (Side, Side) {
	return sideOf(old, sets.Map(plan.Graphs, func(g *pair.Graph) schema.Family { return g.OldAPI.Family })),
		sideOf(new, sets.Map(plan.Graphs, func(g *pair.Graph) schema.Family { return g.NewAPI.Family }))
}

// sideOf counts each family's APIs once, however many graphs share them out.
func sideOf(release *schema.Release, compared []schema.Family) Side {
	side := Side{Source: release.Label, Release: release}
	for _, family := range sets.Unique(compared) {
		total := Reading{Surface: family.Surface(), Family: family}
		for _, api := range release.APIs {
			if api.Family == family && len(api.Files) > 0 {
				total.add(api)
			}
		}
		if total.Files > 0 {
			side.Read = append(side.Read, total)
		}
	}
	return side
}

func (r *Reading) add(api *schema.API) {
	r.Files += len(api.Files)
	r.Operations += len(api.Operations)
	r.GoSources = r.GoSources || api.HasGoSources()
	if api.Unchanged {
		r.Unchanged++
	}
	for _, t := range api.Types {
		if t.Role != schema.Settings {
			r.Types++
		}
	}
}

// Versions returns the info.version of each REST document that states one, by the document's file.
func (s Side) Versions() map[string]string {
	versions := map[string]string{}
	if s.Release == nil {
		return versions // the report was read from JSON
	}
	for _, api := range s.Release.APIs {
		if info := api.Types[schema.InfoType]; info != nil {
			versions[s.Release.Relative(api.Files[0])] = info.Keywords.Get(schema.InfoVersion).Text()
		}
	}
	return versions
}

// HasSemanticVersion reports whether the side states a version that can take a major or a minor step.
func (s Side) HasSemanticVersion() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Versions())), rules.IsSemantic)
}
