package settings

import (
	"io/fs"
	"path"
	"path/filepath"

	"github.com/apidelta/apidelta/internal/files"
)

// At returns the settings as a revision has them. The work tree is what git tracks or would add below
// the folder top. Settings from outside it belong to the run and not to a revision, and stay as they are.
func (s *Settings) At(revision, workTree fs.FS, top string) (*Settings, error) {
	name, inside := below(top, s.file.Name)
	if !inside || !s.IsEmpty() && !files.In(workTree).Exists(name) {
		return s, nil
	}
	tree := files.In(revision)
	if s.isNearest {
		here, _ := below(top, ".")
		name = nearestIn(tree, here)
	}
	if !tree.Exists(name) {
		return Empty(name), nil
	}
	file, err := tree.Read(name)
	if err != nil {
		return nil, err
	}
	return parse(file)
}

// IsEmpty reports whether there is no file, or nothing in it.
func (s *Settings) IsEmpty() bool { return s.file.Text == "" }

// Equal reports whether two settings were read from the same text.
func (s *Settings) Equal(other *Settings) bool { return s.file.Text == other.file.Text }

// below spells a path as git does from the folder top, which has no symbolic links in it.
func below(top, name string) (string, bool) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", false
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
		name = filepath.Join(dir, filepath.Base(name))
	}
	name, err = filepath.Rel(top, name)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// nearestIn is Find in a revision.
func nearestIn(tree *files.Tree, dir string) string {
	for dir != "." && !tree.Exists(path.Join(dir, Name)) {
		dir = path.Dir(dir)
	}
	return path.Join(dir, Name)
}
