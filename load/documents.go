package load

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/units"
	"github.com/apidelta/apidelta/openapi"
)

// documentUnits gives each document a digest of all the files that it reaches. When one comes or goes,
// any other may be its past or its future, so each digest also covers the names of all.
func (s *side) documentUnits(r *reading, reader *openapi.Reader) []units.Unit {
	documents := sets.Filter(r.units, func(u unit) bool { return u.API.Standalone })
	names := files.Hash(sets.Map(documents, s.keyOf)...)
	parts := map[string]part{}
	return sets.Map(documents, func(u unit) units.Unit {
		digest := fmt.Sprintln(names, u.Digest)
		reached := slices.Clone(u.References)
		seen := map[string]bool{u.file(): true}
		for i := 0; i < len(reached); i++ {
			name := reached[i]
			if seen[name] {
				continue
			}
			if _, known := parts[name]; !known {
				parts[name] = s.partAt(name, reader)
			}
			seen[name], reached = true, append(reached, parts[name].references...)
			digest = fmt.Sprintln(files.Hash(digest), parts[name].digest)
		}
		return units.Unit{Key: s.keyOf(u), Digest: files.Hash(digest)}
	})
}

// part is a file that a document may refer to.
type part struct {
	digest     uint64
	references []string
}

func (s *side) partAt(name string, reader *openapi.Reader) part {
	if !s.tree.Exists(name) {
		return part{}
	}
	file, err := s.tree.Follow(name)
	if err == nil {
		if references, ok := reader.PartsOf(s.tree, file); ok {
			return part{files.Hash(file.Text), references}
		}
	}
	return part{digest: rand.Uint64()} // there is no telling, so it counts as changed
}
