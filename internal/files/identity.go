package files

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// ObjectID is git's name for a file's content, or for a submodule's commit.
// In a revision, it is what a file's fs.FileInfo has for Sys.
type ObjectID string

// FindObjectID is what a file of the work tree has there. It costs a call of git.
type FindObjectID func() (ObjectID, error)

// Identity returns text that is equal for two files only if they hold the same, even where they cannot
// be read. It reports false if there is no telling.
func (t *Tree) Identity(name string) (string, bool) {
	if file, err := t.Read(name); err == nil {
		return "text " + Digest(strings.ReplaceAll(file.Text, "\r\n", "\n")), true // git may have converted them
	}
	target, info, err := t.Resolve(name)
	if err != nil {
		if link, err := fs.ReadLink(t.fsys, name); err == nil {
			return "link " + link, true
		}
		return "absent", errors.Is(err, fs.ErrNotExist)
	}
	switch git := info.Sys().(type) {
	case ObjectID:
		return "object " + string(git), true
	case FindObjectID:
		id, err := git()
		return "object " + string(id), err == nil
	}
	if !info.Mode().IsRegular() {
		return "", false
	}
	file, err := t.fsys.Open(target)
	if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }() // it was only read
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return "bytes " + string(hash.Sum(nil)), err == nil
}

// Holds reports whether the tree has a file of another's, with the same name and text. One in a git revision
// is not read for that. It errs towards no.
func (t *Tree) Holds(file File, from *Tree) bool {
	_, info, err := t.Resolve(file.Name)
	if err != nil {
		return false
	}
	if id, ok := info.Sys().(ObjectID); ok {
		_, original, err := from.Resolve(file.Name)
		if err != nil {
			return false
		}
		if known, ok := original.Sys().(ObjectID); ok {
			return id == known
		}
		return id.Names(file.Bytes())
	}
	if size := info.Size(); size != 0 && size != int64(len(file.Text)) {
		return false
	}
	own, err := t.Read(file.Name)
	return err == nil && own.Text == file.Text
}

// Names reports whether git would give that ID to some content.
func (id ObjectID) Names(content []byte) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	hash.Write(fmt.Appendf(nil, "blob %d\x00", len(content)))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == string(id)
}

// Digest returns a short stand-in for some text.
func Digest(text string) string {
	sum := sha256.Sum256(File{Text: text}.Bytes())
	return string(sum[:])
}
