package git

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/lazyfs"
)

// BeforeLastChange returns the commit before the last one of a revision's own line that changed some paths.
// That is empty if the first commit did.
func (r *Repo) BeforeLastChange(revision string, paths []string) (string, error) {
	id, err := r.Commit(revision)
	if err != nil {
		return "", err
	}
	args := []string{"rev-list", "--first-parent", "--max-count=1", id, "--"}
	for _, name := range paths {
		args = append(args, ":(top,literal)"+strings.TrimPrefix(name, "./"))
	}
	if slices.Contains(paths, ".") {
		args = args[:4]
	}
	out, err := r.Run(args...)
	if err != nil {
		return "", err
	}
	if out != "" {
		if before, err := r.Commit(out + "^"); !errors.Is(err, ErrNoRevision) {
			return before, err
		}
	}
	if out == "" || r.IsShallow() {
		return "", errors.New("the history ends")
	}
	return "", nil
}

// Reverted returns a revision's files with some paths as an earlier commit had them. The empty commit has nothing.
func (r *Repo) Reverted(tree fs.FS, commit string, paths []string) (fs.FS, error) {
	top, ok := tree.(*lazyfs.Entry)
	if !ok {
		return nil, errors.New("not a revision")
	}
	earlier := &lazyfs.Entry{Base: ".", Kind: fs.ModeDir, List: func() ([]*lazyfs.Entry, error) { return nil, nil }}
	if commit != "" {
		found, err := r.object(commit + "^{tree}")
		if err != nil {
			return nil, err
		}
		earlier = r.entry(".", "40000", found.id)
	}
	for _, name := range paths {
		if name == "." {
			return earlier, nil
		}
		top = graft(top, earlier, strings.Split(name, "/"))
	}
	return top, nil
}

// graft returns a folder that has another's entry at a path, or none if that lacks it. The other may be nil.
func graft(own, other *lazyfs.Entry, path []string) *lazyfs.Entry {
	if len(path) == 0 || own == nil || own.List == nil {
		return other
	}
	isNext := func(entry *lazyfs.Entry) bool { return entry.Base == path[0] }
	next := func(folder *lazyfs.Entry) *lazyfs.Entry {
		if folder == nil || folder.List == nil {
			return nil
		}
		entries, _ := folder.List() // what cannot be listed has nothing
		if i := slices.IndexFunc(entries, isNext); i >= 0 {
			return entries[i]
		}
		return nil
	}
	grafted := graft(next(own), next(other), path[1:])
	return &lazyfs.Entry{Base: own.Base, Kind: fs.ModeDir, List: func() ([]*lazyfs.Entry, error) {
		entries, err := own.List()
		if entries = slices.DeleteFunc(slices.Clone(entries), isNext); grafted != nil {
			entries = append(entries, grafted)
		}
		lazyfs.Sort(entries)
		return entries, err
	}}
}

// HasFile reports whether a commit has something at a path.
func (r *Repo) HasFile(commit, name string) bool {
	_, err := r.object(commit + ":" + name)
	return err == nil
}

// FormerName returns what a revision's file was called in an earlier commit, or nothing if it was not renamed.
func (r *Repo) FormerName(commit, revision, name string) string {
	if commit == "" || r.HasFile(commit, name) {
		return ""
	}
	id, err := r.Commit(revision)
	if err != nil {
		return ""
	}
	// Damage may have left little of the file. If git cannot say, it counts as new.
	out, _ := r.Run("diff-tree", "-r", "-z", "--name-status", "--find-renames=20%", "--diff-filter=R", commit, id)
	for rename := range slices.Chunk(splitNames(out), 3) {
		if len(rename) == 3 && rename[2] == name {
			return rename[1]
		}
	}
	return ""
}
