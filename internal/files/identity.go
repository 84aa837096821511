package files

import (
	"crypto/sha256"
	"errors"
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

// Digest returns a short stand-in for some text.
func Digest(text string) string {
	sum := sha256.Sum256(File{Text: text}.Bytes())
	return string(sum[:])
}
