// Package lazyfs is an fs.FS over entries that are listed and read on demand, as those of a
// git tree or an archive are. It follows no symbolic links.
package lazyfs

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// Entry is a file, a symbolic link or a folder. A folder is also the FS of what lies below it.
type Entry struct {
	Base string
	Kind fs.FileMode              // 0, fs.ModeDir, fs.ModeSymlink or files.Submodule
	Sys  any                      // a files.ObjectID or files.FindObjectID; nil outside git
	Read func() ([]byte, error)   // a file's content, or a link's target
	List func() ([]*Entry, error) // a folder's entries, in the order that Sort gives
}

// Sort puts entries in the order that List must return.
func Sort(entries []*Entry) {
	slices.SortFunc(entries, func(a, b *Entry) int { return strings.Compare(a.Base, b.Base) })
}

// Bytes returns a Read function for content that is at hand.
func Bytes(data []byte) func() ([]byte, error) {
	return func() ([]byte, error) { return data, nil }
}

// Of returns the folder that holds entries at these paths.
func Of(entries map[string]*Entry) (*Entry, error) {
	children := map[string][]*Entry{".": nil}
	folder := func(name string) *Entry {
		return &Entry{Base: path.Base(name), Kind: fs.ModeDir, List: func() ([]*Entry, error) { return children[name], nil }}
	}
	for name, entry := range entries {
		for entry.Base = path.Base(name); ; entry = folder(name) {
			name = path.Dir(name)
			if entries[name] != nil {
				return nil, fmt.Errorf("%s is both a file and a folder", name)
			}
			siblings, known := children[name]
			if children[name] = append(siblings, entry); known {
				break
			}
		}
	}
	for _, entries := range children {
		Sort(entries)
	}
	return folder("."), nil
}

func (e *Entry) find(op, name string) (*Entry, error) {
	for part := range strings.SplitSeq(name, "/") {
		if name == "." {
			break
		}
		if e.List == nil {
			return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist}
		}
		entries, err := e.List()
		if err != nil {
			return nil, &fs.PathError{Op: op, Path: name, Err: err}
		}
		i, found := slices.BinarySearchFunc(entries, part, func(e *Entry, base string) int { return strings.Compare(e.Base, base) })
		if !found {
			return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist}
		}
		e = entries[i]
	}
	return e, nil
}

// ReadFile implements fs.ReadFileFS. Callers share the bytes, and must not change them.
func (e *Entry) ReadFile(name string) ([]byte, error) {
	found, err := e.find("read", name)
	if err != nil {
		return nil, err
	}
	if found.Read == nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrInvalid}
	}
	return found.Read()
}

// ReadLink implements fs.ReadLinkFS.
func (e *Entry) ReadLink(name string) (string, error) {
	target, err := e.ReadFile(name)
	return string(target), err
}

// Lstat implements fs.ReadLinkFS.
func (e *Entry) Lstat(name string) (fs.FileInfo, error) {
	found, err := e.find("lstat", name)
	if err != nil {
		return nil, err
	}
	return info{found}, nil
}

// ReadDir implements fs.ReadDirFS.
func (e *Entry) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := e.find("readdir", name)
	if err != nil {
		return nil, err
	}
	if found.List == nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrInvalid}
	}
	entries, err := found.List()
	listed := make([]fs.DirEntry, len(entries))
	for i, entry := range entries {
		listed[i] = fs.FileInfoToDirEntry(info{entry})
	}
	return listed, err
}

// Open implements fs.FS for files.
func (e *Entry) Open(name string) (fs.File, error) {
	data, err := e.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return file{bytes.NewReader(data), e, name}, nil
}

type file struct {
	*bytes.Reader
	in   *Entry
	name string
}

func (f file) Stat() (fs.FileInfo, error) { return f.in.Lstat(f.name) }
func (f file) Close() error               { return nil }

// info gives no size, which is not known before reading. Each Read enforces the limit itself.
type info struct{ entry *Entry }

func (i info) Name() string       { return i.entry.Base }
func (i info) Size() int64        { return 0 }
func (i info) Mode() fs.FileMode  { return i.entry.Kind | 0o444 }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.entry.Kind.IsDir() }
func (i info) Sys() any           { return i.entry.Sys }
