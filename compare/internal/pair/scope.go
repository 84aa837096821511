package pair

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Scope says which part of a release a graph compares. The zero value is the API as all its users have it.
type Scope struct {
	Variants   []string // the only ones that it concerns, such as "experimental"
	Others     []string // the variants that it does not concern
	Copy       string   // the file of a further copy of what it compares
	Document   string   // the file of a REST document, where there are several
	Preview    bool     // only previews get it, so it counts as alpha
	Disposable bool     // only clusters that are never upgraded get it, so nothing stored is migrated
	Repeated   bool     // it compares a new numbered release that only follows the plain CRD
	Fixture    bool     // it belongs to tests and examples
	Derived    bool     // it is generated from protobuf that is compared too

	Regenerated bool // it compares generated protobuf as the Go sources have it
	CRDSources  bool // it compares the Go types that CRDs are made from, for what the CRDs do not show
}

// addFixtures matches the schemas of tests and examples with each other. What it leaves out is not worth a word.
func (p *Plan) addFixtures() {
	if len(p.old.Fixtures) == 0 || len(p.new.Fixtures) == 0 {
		return
	}
	fixtures := Releases(fixturesOf(p.old, p.new), fixturesOf(p.new, p.old))
	p.Secondary = append(p.Secondary, asFixtures(fixtures.Graphs)...)
	for _, kind := range fixtures.Kinds {
		kind.isFixture = true
		p.Kinds = append(p.Kinds, kind)
	}
	slices.SortStableFunc(p.Kinds, func(a, b Kind) int { return strings.Compare(a.Name, b.Name) })
}

func asFixtures(graphs []*Graph) []*Graph {
	for _, g := range graphs {
		g.Fixture = true
	}
	return graphs
}

// fixturesOf leaves out the documents that only one side has, since examples come and go.
func fixturesOf(r, other *schema.Release) *schema.Release {
	documents := map[string]bool{}
	for _, api := range other.Fixtures {
		documents[other.Relative(api.Files[0])] = true
	}
	apis := slices.DeleteFunc(slices.Clone(r.Fixtures), func(api *schema.API) bool {
		return api.Standalone && !documents[r.Relative(api.Files[0])]
	})
	return &schema.Release{Label: r.Label, Dir: r.Dir, Root: r.Root, Minor: r.Minor, APIs: apis}
}

// remoteness is 0 for the API as most users have it, and higher for a further copy and for a preview.
func (s Scope) remoteness() int {
	switch {
	case s.Preview:
		return 2
	case s.Copy != "":
		return 1
	}
	return 0
}
