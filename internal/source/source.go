// Package source turns a path, a git revision, an archive or a stream into files.
package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/apidelta/apidelta/internal/cluster"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/git"
)

// Source is an opened source.
type Source struct {
	Label    string // as the user named it
	FS       fs.FS  // all that may be read: the repository, the archive, or else the folder
	Path     string // the file or folder in FS that was named
	Root     string // FS's top, relative to the repository, or else as the user would spell it
	Folder   string // FS's top on disk, where it is a folder or the work tree
	Revision string // set when FS is a git revision
	Live     bool   // FS holds the schemas of a cluster
	WorkTree bool   // FS is the repository's work tree

	Server cluster.Server // set with Live
}

// Opener opens sources from the current folder.
type Opener struct {
	Repo  *git.Repo
	Stdin io.Reader
	Root  string // widens or narrows what a source on disk may refer to
}

// Open opens a file, a folder, an archive, a pipe, "-", a cluster, REV or REV:PATH.
func (o *Opener) Open(name string) (Source, error) {
	if name == "-" {
		return readStream(name, "stdin", bufio.NewReader(o.Stdin))
	}
	if live := cluster.Named(name); live != nil {
		return openCluster(live)
	}
	if name == "" {
		return Source{}, errors.New("the source's name is empty")
	}
	info, statErr := os.Stat(name)
	cwd, _ := os.Getwd() // without it, there is no repository to look in
	top := git.TopOf(cwd)
	mayBeRevision := (top != "" || os.Getenv("GIT_DIR") != "") &&
		!filepath.IsAbs(name) && !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, "/")
	switch {
	case statErr == nil:
		if !mayBeRevision || !o.Repo.Has(name) {
			return o.openPath(name, info)
		}
		// The files of a bare repository, HEAD among them, are git's own.
		if _, err := os.Lstat(filepath.Join(top, ".git")); err != nil {
			return o.Revision(name, name, "")
		}
		return Source{}, fmt.Errorf("%q is both a path and a git revision; write ./%[1]s for the path, or %[1]s: for the revision", name)
	case strings.Contains(name, "://"):
		return Source{}, fmt.Errorf("%s is a URL, and nothing is fetched; download it, or pipe it to -", name)
	case mayBeRevision:
		revision, inside := splitRevision(name)
		return o.Revision(name, revision, inside)
	}
	return Source{}, files.Fault(name, statErr)
}

// splitRevision parts REV:PATH at the first colon outside braces, as in main@{2024-01-01 10:00}.
func splitRevision(name string) (revision, inside string) {
	depth := 0
	for i, c := range name {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ':' && depth == 0 && i > 0:
			return name[:i], name[i+1:]
		}
	}
	return name, ""
}

// Revision opens a file or folder of a revision. As in git, a path is relative to the top
// of the repository unless it starts with ./ or ../.
func (o *Opener) Revision(label, revision, inside string) (Source, error) {
	tree, err := o.Repo.Tree(revision)
	if errors.Is(err, git.ErrNoRevision) {
		return Source{}, o.Repo.Unknown(revision)
	} else if err != nil {
		return Source{}, err
	}
	if first, _, _ := strings.Cut(inside, "/"); first == "." || first == ".." {
		if _, inside, err = inWorkTree(inside); err != nil {
			return Source{}, err
		}
	}
	inside = path.Clean(strings.TrimPrefix(inside, "/"))
	if _, _, err := files.In(tree).Resolve(inside); errors.Is(err, fs.ErrNotExist) {
		return Source{}, &MissingError{Revision: revision, Path: inside}
	}
	return Source{Label: label, FS: tree, Path: inside, Revision: revision}, nil
}

// MissingError says that a revision lacks the path that was asked for.
type MissingError struct{ Revision, Path string }

func (e *MissingError) Error() string {
	return fmt.Sprintf("revision %s has no %s", e.Revision, e.Path)
}

// Base opens a path at the merge base of HEAD and a revision, and in the work tree.
// The empty path is the whole repository.
func (o *Opener) Base(revision, name string) (old, new Source, err error) {
	top, inside, err := inWorkTree(name)
	if err != nil {
		return old, new, err
	}
	if name == "" {
		inside = "."
	}
	base, err := o.Repo.MergeBase(revision)
	if err != nil {
		return old, new, err
	}
	if old, err = o.Revision(revision, base, "/"+inside); err != nil {
		return old, new, err
	}
	tree, err := o.Repo.WorkTree(top)
	return old, Source{Label: "the work tree", FS: tree, Path: inside, Folder: top, WorkTree: true}, err
}

// inWorkTree returns the top of the current work tree, and a path as git spells it from there.
func inWorkTree(name string) (top, inside string, err error) {
	cwd, err := realPath(".")
	if err != nil {
		return "", "", err
	}
	if top = git.TopOf(cwd); top == "" {
		return "", "", errors.New("the current folder is not in a git repository")
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(cwd, name)
	}
	inside, err = within(top, name)
	return top, inside, err
}

func realPath(name string) (string, error) {
	name, err := filepath.EvalSymlinks(name)
	if err != nil || filepath.IsAbs(name) {
		return name, err
	}
	cwd, err := os.Getwd()
	if err == nil {
		cwd, err = filepath.EvalSymlinks(cwd)
	}
	return filepath.Join(cwd, name), err
}

func within(root, name string) (string, error) {
	inside, err := filepath.Rel(root, name)
	if err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%s lies outside %s", name, root)
	}
	return filepath.ToSlash(inside), nil
}

func (o *Opener) openPath(name string, info fs.FileInfo) (Source, error) {
	if !info.IsDir() {
		file, err := os.Open(name)
		if err != nil {
			return Source{}, files.Fault(name, err)
		}
		defer func() { _ = file.Close() }() // it was only read
		stream := bufio.NewReader(file)
		if !info.Mode().IsRegular() || archiveReader(stream) != nil {
			return readStream(name, filepath.Base(name), stream)
		}
	}
	target, err := realPath(name)
	if err != nil {
		return Source{}, files.Fault(name, err)
	}
	root, spelled := target, name
	if !info.IsDir() {
		root, spelled = filepath.Dir(target), filepath.Dir(name)
	}
	top := git.TopOf(root)
	if o.Root != "" {
		if root, err = realPath(o.Root); err != nil {
			return Source{}, files.Fault(o.Root, err)
		}
		spelled = o.Root
	} else if top != "" {
		root = top
	}
	if inRepository, err := within(top, root); top != "" && err == nil {
		spelled = inRepository
	}
	inside, err := within(root, target)
	return Source{Label: name, FS: o.Repo.Guard(files.Disk(root), inside), Path: inside, Folder: root, Root: filepath.ToSlash(spelled)}, err
}
