package source

import (
	"bufio"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
)

// Manifests hands each YAML and JSON file of a source to read, one at a time, named as CI annotations need it.
// Unlike Open, it takes a file or a pipe of any size.
func (o *Opener) Manifests(name string, read func(name string, stream io.Reader) error) error {
	if name == "-" {
		return streamManifests("stdin", o.Stdin, read)
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		pipe, err := os.Open(name)
		if err != nil {
			return files.Fault(name, err)
		}
		defer func() { _ = pipe.Close() }() // it was only read
		return streamManifests(filepath.ToSlash(name), pipe, read)
	}
	opened, err := o.Open(name)
	if err != nil {
		return err
	}
	return opened.manifests(read)
}

func streamManifests(name string, pipe io.Reader, read func(string, io.Reader) error) error {
	stream := bufio.NewReader(pipe)
	if archiveReader(stream) == nil {
		return read(name, stream)
	}
	archive, err := readStream(name, name, stream)
	if err != nil {
		return err
	}
	return archive.manifests(read)
}

func (s Source) manifests(read func(string, io.Reader) error) error {
	tree := files.In(s.FS)
	_, info, err := tree.Resolve(s.Path)
	if err != nil {
		return files.Fault(s.Label, err)
	}
	listing := &files.Listing{Files: []string{s.Path}}
	if info.IsDir() {
		if listing, err = tree.Walk(s.Path, mayHoldManifests); err != nil {
			return err
		}
	}
	if links := slices.Sorted(maps.Keys(listing.Broken)); len(links) > 0 {
		return listing.Broken[links[0]]
	}
	for _, name := range listing.Files {
		if err := s.readManifest(tree, name, read); err != nil {
			return err
		}
	}
	return nil
}

func mayHoldManifests(_, name string, isDir bool) bool {
	extension := strings.ToLower(path.Ext(name))
	return !strings.HasPrefix(name, ".") && (isDir || slices.Contains([]string{".yaml", ".yml", ".json"}, extension))
}

func (s Source) readManifest(tree *files.Tree, name string, read func(string, io.Reader) error) error {
	spelled := path.Join(s.Root, name)
	target, info, err := tree.Resolve(name)
	if err == nil && !info.Mode().IsRegular() {
		err = fs.ErrInvalid
	}
	if err != nil {
		return files.Fault(spelled, err)
	}
	file, err := s.FS.Open(target)
	if err != nil {
		return files.Fault(spelled, err)
	}
	defer func() { _ = file.Close() }() // it was only read
	return read(spelled, file)
}
