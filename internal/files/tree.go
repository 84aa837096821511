package files

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// ErrOutside refuses a path or symbolic link that leaves the source.
var ErrOutside = errors.New("leads out of the source (--root widens it)")

const maxLinks = 40

// Submodule is the type of a git submodule in a revision's tree.
const Submodule = fs.ModeIrregular

// Tree is an fs.FS whose symbolic links are followed only while they stay inside it.
type Tree struct {
	fsys     fs.FS
	dirs     sync.Map // the folders known to be no links
	listings memo.Map[string, []fs.DirEntry]
}

// In returns the Tree of fsys.
func In(fsys fs.FS) *Tree { return &Tree{fsys: fsys} }

// Resolve returns the name that a path has once its symbolic links are followed.
func (t *Tree) Resolve(name string) (string, fs.FileInfo, error) {
	done, rest, links := ".", name, 0
	for rest != "" {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(done, part)
		if part == "" && done == "." || !fs.ValidPath(next) {
			return "", nil, ErrOutside
		}
		if _, known := t.dirs.Load(next); known {
			done = next
			continue
		}
		info, err := fs.Lstat(t.fsys, next)
		switch {
		case err != nil:
			return "", nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			target, err := fs.ReadLink(t.fsys, next)
			if links++; err != nil || links > maxLinks {
				return "", nil, errors.New("a symbolic link that cannot be followed")
			}
			if path.IsAbs(target) {
				return "", nil, ErrOutside
			}
			rest = strings.TrimSuffix(target+"/"+rest, "/")
		case links > 0 && t.Hides(next):
			return "", nil, ErrHidden
		case rest == "":
			return next, info, nil
		default:
			t.dirs.Store(next, true)
			done = next
		}
	}
	info, err := fs.Lstat(t.fsys, done)
	return done, info, err
}

// Exists reports whether something has that name, readable or not.
func (t *Tree) Exists(name string) bool {
	_, _, err := t.Resolve(name)
	return err == nil || errors.Is(err, ErrOutside) || errors.Is(err, ErrHidden) || errors.Is(err, fs.ErrPermission)
}

// List returns a folder's entries, sorted by name. Callers share them.
func (t *Tree) List(dir string) ([]fs.DirEntry, error) {
	target, _, err := t.Resolve(dir)
	if err != nil {
		return nil, Fault(dir, err)
	}
	entries, err := t.readDir(target)
	if err != nil {
		return nil, Fault(dir, err)
	}
	return entries, nil
}

func (t *Tree) readDir(target string) ([]fs.DirEntry, error) {
	return t.listings.Do(target, func() ([]fs.DirEntry, error) { return fs.ReadDir(t.fsys, target) })
}

// Listing is what Walk found.
type Listing struct {
	Files      []string
	Submodules []string
	Broken     map[string]error // symbolic links that were not followed
}

// Walk lists the files below dir that want accepts, in the folders that it accepts.
// A folder that several links lead to is listed once.
func (t *Tree) Walk(dir string, want func(dir, name string, isDir bool) bool) (*Listing, error) {
	target, _, err := t.Resolve(dir)
	if err != nil {
		return nil, Fault(dir, err)
	}
	w := walk{tree: t, want: want, seen: map[string]bool{}, found: Listing{Broken: map[string]error{}}}
	// Linked folders come last, so that a folder is listed under its own name where it has one.
	for w.queue = []folder{{dir, target}}; len(w.queue) > 0; w.queue = w.queue[1:] {
		if err := w.visit(w.queue[0]); err != nil {
			return nil, err
		}
	}
	return &w.found, nil
}

type folder struct{ name, target string }

type walk struct {
	tree  *Tree
	want  func(dir, name string, isDir bool) bool
	seen  map[string]bool
	queue []folder
	found Listing
}

func (w *walk) visit(dir folder) error {
	if w.seen[dir.target] {
		return nil
	}
	w.seen[dir.target] = true
	entries, err := w.tree.readDir(dir.target)
	if err != nil {
		return Fault(dir.name, err)
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.Type()&fs.ModeSymlink != 0:
			w.follow(dir.name, name)
		case !w.want(dir.name, name, entry.IsDir() || entry.Type() == Submodule):
		case entry.Type() == Submodule:
			w.found.Submodules = append(w.found.Submodules, path.Join(dir.name, name))
		case entry.IsDir():
			if err := w.visit(folder{path.Join(dir.name, name), path.Join(dir.target, name)}); err != nil {
				return err
			}
		default:
			w.found.Files = append(w.found.Files, path.Join(dir.name, name))
		}
	}
	return nil
}

func (w *walk) follow(dir, name string) {
	link := path.Join(dir, name)
	target, info, err := w.tree.Resolve(link)
	switch {
	case err != nil:
		if w.want(dir, name, false) || path.Ext(name) == "" && w.want(dir, name, true) {
			w.found.Broken[link] = schema.Position{File: link}.Errorf("symbolic link: %v", cause(err))
		}
	case !w.want(dir, name, info.IsDir()):
	case info.IsDir():
		w.queue = append(w.queue, folder{link, target})
	default:
		w.found.Files = append(w.found.Files, link)
	}
}

// Guarded is a file system with files that nothing may lead to, such as those that git ignores.
type Guarded interface {
	Hides(name string) bool
}

// ErrHidden refuses a reference or symbolic link to such a file.
var ErrHidden = errors.New("leads to a file that git ignores, or to git's own")

// Hides reports whether a file may be read only if a search finds it, and not because another names it.
func (t *Tree) Hides(name string) bool {
	guarded, ok := t.fsys.(Guarded)
	return ok && guarded.Hides(name)
}

// Follow is Read for a file that another one names.
func (t *Tree) Follow(name string) (File, error) {
	if t.Hides(name) {
		return File{Name: name}, Fault(name, ErrHidden)
	}
	return t.Read(name)
}
