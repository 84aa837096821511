package files

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Disk is the folder at an absolute path, free of symbolic links itself. Unlike os.DirFS, it
// spells the target of an absolute link relatively, so that one which stays inside can be followed.
type Disk string

func (d Disk) path(name string) string { return filepath.Join(string(d), filepath.FromSlash(name)) }

// OnDisk tells a Disk, and what embeds one, from a revision or an archive.
func (Disk) OnDisk() {}

// Open implements fs.FS.
func (d Disk) Open(name string) (fs.File, error) { return os.DirFS(string(d)).Open(name) }

// ReadFile implements fs.ReadFileFS.
func (d Disk) ReadFile(name string) ([]byte, error) { return os.ReadFile(d.path(name)) }

// ReadDir implements fs.ReadDirFS.
func (d Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.path(name)) }

// Lstat implements fs.ReadLinkFS.
func (d Disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.path(name)) }

// ReadLink implements fs.ReadLinkFS.
func (d Disk) ReadLink(name string) (string, error) {
	target, err := os.Readlink(d.path(name))
	if err == nil && filepath.IsAbs(target) {
		if target, err = filepath.EvalSymlinks(target); err == nil {
			target, err = filepath.Rel(filepath.Dir(d.path(name)), target)
		}
	}
	return filepath.ToSlash(target), err
}
