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

// ManifestReader takes the YAML and JSON files of a source, one at a time.
type ManifestReader struct {
	Admits func(name string) bool                    // given a file's name below the folder that is searched
	Read   func(name string, stream io.Reader) error // given its name as CI annotations need it
}

// Manifests hands the files of a source to a reader. Unlike Open, it takes a file or a pipe of any size.
func (o *Opener) Manifests(name string, to ManifestReader) error {
	if name == "-" {
		return streamManifests("stdin", o.Stdin, to)
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		pipe, err := os.Open(name)
		if err != nil {
			return files.Fault(name, err)
		}
		defer func() { _ = pipe.Close() }() // it was only read
		return streamManifests(filepath.ToSlash(name), pipe, to)
	}
	opened, err := o.Open(name)
	if err != nil {
		return err
	}
	return opened.manifests(to)
}

func streamManifests(name string, pipe io.Reader, to ManifestReader) error {
	stream := bufio.NewReader(pipe)
	if archiveReader(stream) == nil {
		return to.Read(name, stream)
	}
	archive, err := readStream(name, name, stream)
	if err != nil {
		return err
	}
	return archive.manifests(to)
}

func (s Source) manifests(to ManifestReader) error {
	tree := files.In(s.FS)
	_, info, err := tree.Resolve(s.Path)
	if err != nil {
		return files.Fault(s.Label, err)
	}
	listing := &files.Listing{Files: []string{s.Path}}
	if info.IsDir() {
		want := func(dir, name string, isDir bool) bool {
			return mayHoldManifests(name, isDir) && to.Admits(strings.TrimPrefix(path.Join(dir, name), s.Path+"/"))
		}
		if listing, err = tree.Walk(s.Path, want); err != nil {
			return err
		}
	}
	if links := slices.Sorted(maps.Keys(listing.Broken)); len(links) > 0 {
		return listing.Broken[links[0]]
	}
	for _, name := range listing.Files {
		if err := s.readManifest(tree, name, to); err != nil {
			return err
		}
	}
	return nil
}

func mayHoldManifests(name string, isDir bool) bool {
	extension := strings.ToLower(path.Ext(name))
	return !strings.HasPrefix(name, ".") && (isDir || slices.Contains([]string{".yaml", ".yml", ".json"}, extension))
}

func (s Source) readManifest(tree *files.Tree, name string, to ManifestReader) error {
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
	return to.Read(spelled, file)
}
