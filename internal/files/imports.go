package files

import (
	"io/fs"
	"path"
)

// FindImport returns the tree and path of a protobuf import, or nil. It looks below each folder
// that holds the importing file, in that folder's third_party and vendor, and then in the includes.
func (t *Tree) FindImport(importer, name string, includes []fs.FS) (*Tree, string) {
	if !fs.ValidPath(name) {
		return nil, ""
	}
	for dir := importer; dir != "."; {
		dir = path.Dir(dir)
		for _, sub := range []string{"", "third_party", "vendor"} {
			if place := path.Join(dir, sub, name); t.Exists(place) && (path.Ext(place) == ".proto" || !t.Hides(place)) {
				return t, place
			}
		}
	}
	for _, include := range includes {
		if in := In(include); in.Exists(name) {
			return in, name
		}
	}
	return nil, ""
}
