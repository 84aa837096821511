package load

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// checkDangling makes a fault of each $ref that newly leads nowhere. One that the side before has too
// is compared by name, even if what it names has moved to another package. So is any of the oldest side,
// or the change that mends it could never pass, and any in a history, whose releases nobody can mend.
func checkDangling(compared []*side) {
	if len(compared) == 0 {
		return
	}
	newest := compared[len(compared)-1]
	known := map[string]bool{}
	for _, api := range compared[0].release.APIs {
		for _, ref := range api.Dangling {
			known[withoutPackage(ref.Name)] = true
		}
	}
	names, holders := map[string]bool{}, map[string]bool{}
	for _, api := range newest.release.APIs {
		for _, ref := range api.Dangling {
			f := newest.danglingFault(api, ref)
			names[ref.Name], holders[newest.relative(f.file)] = true, true
			isNew := len(compared) == 2 && !known[withoutPackage(ref.Name)]
			if isNew || newest.standsAlone(compared) {
				newest.own.faults = append(newest.own.faults, f)
			}
		}
	}
	if len(names) > 0 {
		newest.notice("Compared by name, since the $ref in %s leads to nothing at hand: %s.",
			plain.Some(slices.Sorted(maps.Keys(holders)), 2), plain.Some(slices.Sorted(maps.Keys(names)), 2))
	}
}

// withoutPackage shortens a $ref such as #/definitions/shop.v1.Cart to #/definitions/Cart.
func withoutPackage(ref string) string {
	file, pointer, _ := strings.Cut(ref, "#")
	section, name := path.Split(pointer)
	return file + "#" + section + name[strings.LastIndexByte(name, '.')+1:]
}

func (s *side) danglingFault(api *schema.API, ref schema.Dangling) fault {
	f := fault{file: ref.Fault.Pos.File, err: ref.Fault}
	if api.Standalone {
		f.file = api.Files[0] // to exclude a file that it refers to would not help
	}
	return f
}
