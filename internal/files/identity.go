package files

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Identity returns text that is equal for two files only if they hold the same, even where they cannot
// be read. It reports false if there is no telling.
func (t *Tree) Identity(name string) (string, bool) {
	if file, err := t.Read(name); err == nil {
		return "text " + Digest(file.Text), true
	}
	target, info, err := t.Resolve(name)
	if err != nil {
		if link, err := fs.ReadLink(t.fsys, name); err == nil {
			return "link " + link, true
		}
		return "absent", errors.Is(err, fs.ErrNotExist)
	}
	if objectID, ok := info.Sys().(func() (string, error)); ok && objectID != nil {
		id, err := objectID()
		return "object " + id, err == nil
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

// Holds reports whether the tree has a file with the same name and text. One in a git revision is not read for that.
// It errs towards no.
func (t *Tree) Holds(file File) bool {
	_, info, err := t.Resolve(file.Name)
	if err != nil {
		return false
	}
	if objectID, ok := info.Sys().(func() (string, error)); ok && objectID != nil {
		id, err := objectID()
		return err == nil && isObjectID(id, file)
	}
	if size := info.Size(); size != 0 && size != int64(len(file.Text)) {
		return false
	}
	own, err := t.Read(file.Name)
	return err == nil && own.Text == file.Text
}

// isObjectID reports whether git would give a file that name.
func isObjectID(id string, file File) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	hash.Write(fmt.Appendf(nil, "blob %d\x00", len(file.Text)))
	hash.Write(file.Bytes())
	return hex.EncodeToString(hash.Sum(nil)) == id
}

// Digest returns a short stand-in for some text.
func Digest(text string) string {
	sum := sha256.Sum256(File{Text: text}.Bytes())
	return string(sum[:])
}
