// Package save replaces a file only once the new one is complete.
package save

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"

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
	if err == nil && !existing.Mode().IsRegular() {
		return os.WriteFile(name, data, 0o666) // a device or a pipe cannot be replaced
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	Busy.Lock()
	defer Busy.Unlock()
	temporary := filepath.Join(filepath.Dir(name), ".apidelta-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if existing != nil {
		err = file.Chmod(existing.Mode().Perm())
	}
	_, writeErr := file.Write(data)
	if err = cmp.Or(err, writeErr, file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporary, name)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to tell
	}
	return err
}
