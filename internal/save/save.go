// Package save replaces a file only once the new one is complete.
package save

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/apidelta/apidelta/internal/files"
)

// Busy is held while a temporary file exists. Whoever ends the program early takes it first.
var Busy sync.Mutex

// File writes data to a file, keeping its permissions and any symbolic link that leads to it.
func File(name string, data []byte) error {
	if err := write(name, data); err != nil {
		return files.Fault("writing "+name, err)
	}
	return nil
}

func write(name string, data []byte) error {
	existing, err := os.Stat(name)
	if err == nil {
		if stream := streamOf(existing); stream != nil {
			_, err := stream.Write(data)
			return err
		}
		if !existing.Mode().IsRegular() || isDescriptor(name) {
			return appendTo(name, data)
		}
	}
	name = targetOf(name)
	temporary := filepath.Join(filepath.Dir(name), ".apidelta-"+rand.Text())
	return replace(name, temporary, func() ([]byte, error) { return data, nil })
}

// Update replaces a file with what edit makes of it, and gives edit nothing if there is no file yet.
// Processes that update one file take turns: as in git, the new file is the lock until it is renamed.
func Update(name string, edit func(old []byte) ([]byte, error)) error {
	name = targetOf(name)
	lock := name + ".lock"
	content := func() ([]byte, error) {
		old, err := os.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return edit(old)
	}
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		if err := replace(name, lock, content); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return fmt.Errorf("%s is in the way; if no other apidelta is running, remove it", lock)
}

// patience is how long Update waits for its turn.
const patience = 10 * time.Second

func targetOf(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// replace creates a temporary file that must not exist, fills it, and renames it.
func replace(name, temporary string, content func() ([]byte, error)) error {
	Busy.Lock()
	defer Busy.Unlock()
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	err = cmp.Or(fill(file, name, content), file.Close())
	if err == nil {
		err = os.Rename(temporary, name)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to tell
	}
	return err
}

// fill gives a file its content, and the permissions of the one that it is to replace.
func fill(file *os.File, replaced string, content func() ([]byte, error)) error {
	if existing, err := os.Stat(replaced); err == nil {
		if err := file.Chmod(existing.Mode().Perm()); err != nil {
			return err
		}
	}
	data, err := content()
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Sync())
}

// streamOf returns the standard stream that leads to a file, as it does for /dev/stdout, or nil.
func streamOf(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(open, file) {
			return stream
		}
	}
	return nil
}

func isDescriptor(name string) bool {
	return filepath.Dir(name) == "/dev/fd" || filepath.Dir(name) == "/proc/self/fd"
}

// appendTo writes to what must not be replaced: a device, a pipe, or a file that may hold others' output.
func appendTo(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}
