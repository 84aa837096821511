package pair

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// byFile returns the new counterpart of each old API that has one: that of the same file, or else one whose
// file is new. Among those the greatest likeness decides, of which zero means none, and then the nearest path.
func (p *Plan) byFile(olds, news []*schema.API, likeness func(old, new *schema.API) int) map[*schema.API]*schema.API {
	found := map[*schema.API]*schema.API{}
	taken := map[*schema.API]bool{}
	inFile := sets.ByKey(news, p.newFile)
	var gone []*schema.API
	for _, old := range olds {
		same := inFile[p.oldFile(old)]
		if len(same) == 0 {
			gone = append(gone, old)
			continue
		}
		found[old], taken[same[0]] = same[0], true
		inFile[p.oldFile(old)] = same[1:]
	}
	fresh := slices.DeleteFunc(slices.Clone(news), func(new *schema.API) bool { return taken[new] })
	for _, m := range p.moves(gone, fresh, likeness) {
		if found[m.old] == nil && !taken[m.new] {
			found[m.old], taken[m.new] = m.new, true
		}
	}
	return found
}

// move is a way in which a file may have moved.
type move struct {
	counterparts
	likeness, nearness int
}

// moves returns the possible moves, the likeliest first.
func (p *Plan) moves(gone, fresh []*schema.API, likeness func(old, new *schema.API) int) []move {
	var moves []move
	for _, old := range gone {
		for _, new := range fresh {
			if like := likeness(old, new); like > 0 {
				moves = append(moves, move{counterparts{old, new}, like, nearness(p.oldFile(old), p.newFile(new))})
			}
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(b.nearness, a.nearness))
	})
	return moves
}

func (p *Plan) oldFile(api *schema.API) string { return p.old.Relative(api.Files[0]) }
func (p *Plan) newFile(api *schema.API) string { return p.new.Relative(api.Files[0]) }

// nearness counts the names that two paths share, an extension among them.
func nearness(a, b string) int {
	others := pathNames(b)
	return len(sets.Filter(pathNames(a), func(name string) bool { return slices.Contains(others, name) }))
}

func pathNames(file string) []string {
	return append(strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/"), path.Ext(file))
}
