package git

import (
	"io/fs"
	"path"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/apidelta/apidelta/internal/files"
)

// checkout is the work tree, as a store of objects. In CI it has most of both revisions, and reading a file
// and checking its ID takes a quarter as long as git takes to inflate it.
type checkout struct {
	top    func() files.Disk // empty outside a repository
	misses atomic.Int32      // in a row
}

// mostMisses in a row show that the work tree is far from the revisions.
const mostMisses = 32

func checkoutAt(dir string) *checkout {
	return &checkout{top: sync.OnceValue(func() files.Disk {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return ""
		}
		return files.Disk(TopOf(absolute))
	})}
}

// copyOf returns the file of that name if it is that object, and otherwise nil.
func (c *checkout) copyOf(name string, id files.ObjectID) []byte {
	name = path.Clean(name)
	if c.misses.Load() >= mostMisses || c.top() == "" || !fs.ValidPath(name) {
		return nil
	}
	if info, err := c.top().Lstat(name); err == nil && info.Mode().IsRegular() && info.Size() <= files.MaxSize {
		if data, err := c.top().ReadFile(name); err == nil && id.Names(data) {
			c.misses.Store(0)
			return data
		}
	}
	c.misses.Add(1)
	return nil
}
