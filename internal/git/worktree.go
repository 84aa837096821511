package git

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/lazyfs"
	"github.com/apidelta/apidelta/internal/sets"
)

// workTree is the files on disk that git tracks or would add. What a sparse checkout leaves
// out comes from the index, or it would read as removed.
type workTree struct {
	repo    *Repo
	top     string
	folders map[string]map[string]*lazyfs.Entry // the names in each; an entry is set where the index must stand in
}

// WorkTree returns the files of the work tree at top, uncommitted edits included and ignored files left out.
func (r *Repo) WorkTree(top string) (fs.FS, error) {
	out, err := r.Run("-C", top, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	w := workTree{r, top, map[string]map[string]*lazyfs.Entry{}}
	var untracked []string
	for line := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		tag, name, _ := strings.Cut(line, " ")
		if tag == "?" {
			untracked = append(untracked, name)
			continue
		}
		stage, name, _ := strings.Cut(name, "\t")
		var indexed *lazyfs.Entry
		if words := strings.Fields(stage); tag == "S" || strings.HasPrefix(stage, submoduleMode) {
			indexed = r.entry(name, words[0], words[1])
		}
		w.add(path.Clean(name), indexed)
	}
	ignored := map[string]bool{}
	for _, name := range r.formerlyIgnored(untracked) {
		ignored[name] = true
	}
	// Secrets mostly have hidden names.
	hidden := sets.Filter(sets.Map(untracked, w.hiddenAbove), func(name string) bool { return name != "" })
	for _, name := range untracked {
		if !ignored[name] {
			w.add(path.Clean(name), nil)
		}
	}
	return guardedTree{w.folder("."), sets.Unique(hidden)}, nil
}

// hiddenAbove returns the outermost hidden file or folder on the way to a path that the tree does not have yet, or nothing.
func (w workTree) hiddenAbove(name string) string {
	above := ""
	for part := range strings.SplitSeq(path.Clean(name), "/") {
		if above = path.Join(above, part); isHidden(part) && w.folders[above] == nil {
			return above
		}
	}
	return ""
}

// guardedTree is a work tree in which nothing may lead to the hidden files that git does not track.
type guardedTree struct {
	*lazyfs.Entry
	hidden []string
}

// Hides implements files.Guarded.
func (t guardedTree) Hides(name string) bool {
	return slices.ContainsFunc(t.hidden, func(hidden string) bool { return strings.HasPrefix(name+"/", hidden+"/") })
}

func (w workTree) add(name string, indexed *lazyfs.Entry) {
	if name == "." {
		return
	}
	dir := path.Dir(name)
	if w.folders[dir] == nil {
		w.folders[dir] = map[string]*lazyfs.Entry{}
		w.add(dir, nil)
	}
	w.folders[dir][path.Base(name)] = indexed
}

func (w workTree) folder(dir string) *lazyfs.Entry {
	return &lazyfs.Entry{Base: path.Base(dir), Kind: fs.ModeDir, List: sync.OnceValues(func() ([]*lazyfs.Entry, error) {
		found, err := os.ReadDir(filepath.Join(w.top, dir))
		if err != nil && !os.IsNotExist(err) {
			return nil, err
		}
		onDisk := map[string]fs.FileMode{}
		for _, entry := range found {
			onDisk[entry.Name()] = entry.Type()
		}
		var entries []*lazyfs.Entry
		for base, indexed := range w.folders[dir] {
			name := path.Join(dir, base)
			switch kind, present := onDisk[base]; {
			case present && !kind.IsDir():
				entries = append(entries, w.file(name, kind))
			case w.folders[name] != nil:
				entries = append(entries, w.folder(name))
			case indexed != nil:
				entries = append(entries, indexed)
			}
		}
		lazyfs.Sort(entries)
		return entries, nil
	})}
}

func (w workTree) file(name string, kind fs.FileMode) *lazyfs.Entry {
	return &lazyfs.Entry{
		Base: path.Base(name),
		Kind: kind,
		Read: func() ([]byte, error) { return w.read(name, kind) },
		Sys: files.FindObjectID(func() (files.ObjectID, error) {
			id, err := w.repo.Run("-C", w.top, "hash-object", "--", name)
			return files.ObjectID(strings.TrimSpace(id)), err
		}),
	}
}

func (w workTree) read(name string, kind fs.FileMode) ([]byte, error) {
	disk := files.Disk(w.top)
	if kind&fs.ModeSymlink != 0 {
		target, err := fs.ReadLink(disk, name)
		return []byte(target), err
	}
	if info, err := fs.Lstat(disk, name); err == nil && info.Size() > files.MaxSize {
		return nil, files.ErrTooLarge
	}
	return fs.ReadFile(disk, name)
}
