package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/lazyfs"
)

// Limits on an archive. A Kubernetes source archive has a tenth of each.
const (
	maxEntries  = 500_000
	maxExpanded = 2 << 30   // all entries
	maxKept     = 512 << 20 // those that may be schemas, which are held in memory
)

// readStream reads an archive, or else a single file.
func readStream(label, base string, stream *bufio.Reader) (Source, error) {
	a := archive{entries: map[string]*lazyfs.Entry{}}
	inside := "."
	var err error
	if read := archiveReader(stream); read != nil {
		err = read(&a, stream)
	} else {
		var data []byte
		data, err = readAtMost(stream, files.MaxSize, files.ErrTooLarge)
		a.entries[base], inside = &lazyfs.Entry{Read: lazyfs.Bytes(data)}, base
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the archive ends unexpectedly; was it cut short?")
	}
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", label, err)
	}
	root, err := lazyfs.Of(a.entries)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", label, err)
	}
	// A release archive wraps everything in one folder, named after the release.
	if top, _ := root.List(); len(top) == 1 && top[0].Kind.IsDir() && top[0].Base != "api" && top[0].Base != "staging" {
		root = top[0]
	}
	return Source{Label: label, FS: root, Path: inside}, nil
}

func readAtMost(r io.Reader, limit int64, tooLarge error) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}

// archiveReader tells an archive by its first bytes, since a pipe has no name. It returns nil for any other file.
func archiveReader(stream *bufio.Reader) func(*archive, io.Reader) error {
	head, _ := stream.Peek(262) // a short file gives what it has
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return (*archive).readGzip
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return (*archive).readZip
	case len(head) == 262 && string(head[257:]) == "ustar" && bytes.IndexByte(head, 0) >= 0:
		return (*archive).readTar
	}
	return nil
}

type archive struct {
	entries        map[string]*lazyfs.Entry
	count          int
	expanded, kept int64
}

// admit checks an entry against the limits. It returns its clean name, or nothing if no reader could want it.
func (a *archive) admit(name string, mode fs.FileMode, size int64) (string, error) {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	base := strings.ToLower(path.Base(clean))
	wanted := mode&fs.ModeSymlink != 0 || mode.IsRegular() && !strings.HasPrefix(base, "._") && (base == "go.mod" || base == "owners" ||
		slices.Contains([]string{".json", ".yaml", ".yml", ".tpl", ".proto", ".go"}, path.Ext(base)))
	if a.count++; wanted {
		a.kept += size
	}
	switch a.expanded += size; {
	case !fs.ValidPath(clean):
		return "", fmt.Errorf("the entry %s leads out of the archive", name)
	case wanted && size > files.MaxSize:
		return "", fmt.Errorf("the entry %s is %w", name, files.ErrTooLarge)
	case size < 0 || size > maxExpanded || a.expanded > maxExpanded || a.kept > maxKept || a.count > maxEntries:
		return "", fmt.Errorf("at the entry %s, the archive expands past the limit of %d entries, %d MiB, or %d MiB of schemas and Go",
			name, maxEntries, maxExpanded>>20, maxKept>>20)
	case !wanted || clean == ".":
		return "", nil
	case a.entries[clean] != nil:
		return "", fmt.Errorf("the entry %s is there twice", name)
	}
	return clean, nil
}

func (a *archive) readGzip(r io.Reader) error {
	plain, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	if err := a.readTar(plain); err != nil {
		return err
	}
	// The checksum comes after the tar's padding.
	_, err = io.Copy(io.Discard, io.LimitReader(plain, files.MaxSize))
	return err
}

func (a *archive) readTar(r io.Reader) error {
	reader := tar.NewReader(r)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		name, err := a.admit(header.Name, header.FileInfo().Mode(), header.Size)
		switch {
		case err != nil:
			return err
		case name == "":
		case header.Typeflag == tar.TypeSymlink:
			a.entries[name] = &lazyfs.Entry{Kind: fs.ModeSymlink, Read: lazyfs.Bytes([]byte(header.Linkname))}
		case header.Typeflag == tar.TypeLink:
			up := strings.Repeat("../", strings.Count(name, "/"))
			a.entries[name] = &lazyfs.Entry{Kind: fs.ModeSymlink, Read: lazyfs.Bytes([]byte(up + header.Linkname))}
		default:
			data := make([]byte, header.Size)
			if _, err := io.ReadFull(reader, data); err != nil {
				return err
			}
			a.entries[name] = &lazyfs.Entry{Read: lazyfs.Bytes(data)}
		}
	}
}

// readZip unpacks nothing until a reader asks for it.
func (a *archive) readZip(r io.Reader) error {
	packed, err := readAtMost(r, maxKept, fmt.Errorf("larger than the limit of %d MiB", maxKept>>20))
	if err != nil {
		return err
	}
	reader, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return fmt.Errorf("%w; was it cut short?", err)
	}
	for _, file := range reader.File {
		name, err := a.admit(file.Name, file.Mode(), int64(file.UncompressedSize64))
		if err != nil {
			return err
		}
		if name == "" {
			continue
		}
		a.entries[name] = &lazyfs.Entry{Kind: file.Mode() & fs.ModeSymlink, Read: func() ([]byte, error) {
			content, err := file.Open()
			if err != nil {
				return nil, err
			}
			// archive/zip fails once an entry passes its stated size, and checks the sum at its end.
			buffer := bytes.NewBuffer(make([]byte, 0, file.UncompressedSize64+bytes.MinRead))
			_, err = buffer.ReadFrom(content)
			return buffer.Bytes(), errors.Join(err, content.Close())
		}}
	}
	return nil
}
