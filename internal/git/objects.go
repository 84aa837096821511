package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/lazyfs"
)

// submoduleMode is the mode that git gives a submodule, whose files are not in this repository.
const submoduleMode = "160000"

func (r *Repo) content(id string) ([]byte, error) {
	found, err := r.object(id)
	if errors.Is(err, ErrNoRevision) {
		return nil, fmt.Errorf("git object %s is missing from this clone", id)
	}
	return found.data, err
}

// maxKept is the size of the files that are kept for the next revision, which mostly has them too.
const maxKept = 24 << 20

func (r *Repo) blob(name, id string) ([]byte, error) {
	return r.blobs.Do(id, func() (data []byte, err error) {
		if data = r.checkout.copyOf(name, files.ObjectID(id)); data == nil {
			data, err = r.content(id)
		}
		if r.kept.Add(int64(len(data))) > maxKept {
			r.kept.Store(0)
			r.blobs.Clear()
		}
		return data, err
	})
}

// Tree returns the files of a revision.
func (r *Repo) Tree(revision string) (fs.FS, error) {
	found, err := r.object(revision + "^{tree}")
	if err != nil {
		return nil, err
	}
	tree := r.entry(".", "40000", found.id)
	r.opened.Store(found.id, tree)
	return tree, nil
}

// entry returns an object that some revision has under a name. Others may have it elsewhere.
func (r *Repo) entry(name, mode, id string) *lazyfs.Entry {
	e := &lazyfs.Entry{Base: name[strings.LastIndexByte(name, '/')+1:], Sys: files.ObjectID(id)}
	switch mode {
	case submoduleMode:
		e.Kind = files.Submodule
		return e
	case "40000", "040000":
		e.Kind = fs.ModeDir
		e.List = func() ([]*lazyfs.Entry, error) {
			return r.trees.Do(id, func() ([]*lazyfs.Entry, error) { return r.readTree(name, id) })
		}
		return e
	case "120000":
		e.Kind = fs.ModeSymlink
	}
	e.Read = func() ([]byte, error) { return r.blob(name, id) }
	return e
}

// readTree reads a tree object: for each entry, "mode name", a zero byte, and a raw object ID.
func (r *Repo) readTree(dir, id string) ([]*lazyfs.Entry, error) {
	data, err := r.content(id)
	if err != nil {
		return nil, err
	}
	var entries []*lazyfs.Entry
	for size := len(id) / 2; len(data) > 0; data = data[size:] {
		var head []byte
		if head, data, _ = bytes.Cut(data, []byte{0}); len(data) < size {
			return nil, fmt.Errorf("git tree %s is damaged", id)
		}
		mode, base, _ := strings.Cut(string(head), " ")
		entries = append(entries, r.entry(dir+"/"+base, mode, hex.EncodeToString(data[:size])))
	}
	lazyfs.Sort(entries)
	return entries, nil
}
