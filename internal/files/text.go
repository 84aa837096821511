// Package files reads text from an fs.FS without leaving it.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 256 << 20

// ErrTooLarge refuses a file over MaxSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)

// File is a file's name and text.
type File struct {
	Name, Text string
}

// Pos returns the position of a line of the file.
func (f File) Pos(line int) schema.Position { return schema.Position{File: f.Name, Line: line} }

// PosAt returns the position of a byte of the text.
func (f File) PosAt(offset int) schema.Position {
	return f.Pos(1 + strings.Count(f.Text[:min(offset, len(f.Text))], "\n"))
}

// Bytes returns the text without copying it, for parsers that only read.
func (f File) Bytes() []byte { return unsafe.Slice(unsafe.StringData(f.Text), len(f.Text)) }

// Borrow returns a file whose text is some bytes, not a copy. They must not change while it is in use.
func Borrow(name string, data []byte) File {
	return File{name, unsafe.String(unsafe.SliceData(data), len(data))}
}

// Decode turns a file's bytes, which it takes over, into text.
func Decode(name string, data []byte) (File, error) {
	file := Borrow(name, data)
	if file.Text == "" || file.Text[0] < utf8.RuneSelf {
		return file, nil // it has no byte order mark
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), file.Text)
	return File{name, text}, err
}

// Read returns a file's text. Its error is a *schema.Error.
func (t *Tree) Read(name string) (File, error) {
	file, err := t.read(name)
	if err != nil {
		return File{Name: name}, Fault(name, err)
	}
	return file, nil
}

// Head returns the text of a file's first bytes, or none if it cannot be read.
func (t *Tree) Head(name string, size int64) []byte {
	target, info, err := t.Resolve(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	opened, err := t.fsys.Open(target)
	if err != nil {
		return nil
	}
	defer func() { _ = opened.Close() }() // it was only read
	data, _ := io.ReadAll(io.LimitReader(opened, size))
	file, _ := Decode(name, data) // what fails gives no text
	return file.Bytes()
}

func (t *Tree) read(name string) (File, error) {
	target, info, err := t.Resolve(name)
	switch {
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{}, errors.New("not a regular file")
	case info.Size() > MaxSize:
		return File{}, ErrTooLarge
	}
	data, err := fs.ReadFile(t.fsys, target)
	if err != nil {
		return File{}, err
	}
	return Decode(name, data)
}

// Fault words a file system error as a fault of the named file.
func Fault(name string, err error) error {
	return schema.Position{File: name}.Errorf("%v", cause(err))
}

func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

var conflictMarker = memo.Regexp(`(?m)^<{7}(?: |\r?$)`)

// Damage names an accident that has left the file without its content, or returns nil.
// It explains a parser's complaint better than the parser can.
func (f File) Damage() error {
	head := strings.TrimSpace(f.Text)
	head = strings.ToLower(head[:min(len(head), 64)])
	switch {
	case head == "":
		return f.Pos(1).Errorf("the file is empty")
	case f.IsLFSPointer():
		return f.Pos(1).Errorf("this is a Git LFS pointer, not the file; run `git lfs pull` and compare the checkout")
	case strings.HasPrefix(head, "<") && !strings.HasPrefix(head, "<<"):
		return f.Pos(1).Errorf("this is an HTML or XML page, not a schema; was a download answered with an error page?")
	case !strings.Contains(f.Text, "<<<<<<<"):
		return nil
	}
	if at := conflictMarker().FindStringIndex(f.Text); at != nil {
		return f.PosAt(at[0]).Errorf("unresolved merge conflict marker")
	}
	return nil
}

// IsLFSPointer reports whether the file stands in for one that Git LFS keeps.
func (f File) IsLFSPointer() bool { return strings.HasPrefix(f.Text, "version https://git-lfs") }
