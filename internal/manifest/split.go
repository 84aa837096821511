// Package manifest reads Kubernetes objects from a stream of any length, a part at a time.
package manifest

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/apidelta/apidelta/internal/files"
)

// partSize is the size at which a part ends as soon as it can. Smaller ones would each pay for a new parser.
const partSize = 32 << 10

// Part is some whole documents of a file, or some whole items of a list, that can be parsed alone.
type Part struct {
	file    files.File
	line    int // of the file, at which the part starts
	isItems bool
}

// listLayout is how kubectl prints a list. That is one document however long it is, so it is cut between items.
type listLayout struct {
	head        string // all that comes before the first item
	item        string // how an item's first line starts
	inside      string // how its other lines start
	open, close string // what makes a document of some items
}

var listLayouts = []listLayout{
	{head: "apiVersion: v1\nitems:\n", item: "- ", inside: " "},
	{
		head: "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n", item: "        {", inside: "        ",
		open: "[", close: "]",
	},
}

// Splitter cuts streams into parts. It keeps its buffers from one to the next, and the zero value is ready for use.
type Splitter struct {
	reader bufio.Reader
	text   []byte
	name   string
	first  int // the line at which text starts
	list   *listLayout
	emit   func(Part)
}

// Split reads a stream to its end, and emits its parts in order.
func (s *Splitter) Split(name string, stream io.Reader, emit func(Part)) error {
	s.reader.Reset(transform.NewReader(stream, unicode.BOMOverride(transform.Nop)))
	s.text, s.name, s.first, s.list, s.emit = s.text[:0], name, 1, nil, emit
	for number, midLine := 1, false; ; {
		line, err := s.reader.ReadSlice('\n')
		if !midLine && len(line) > 0 {
			s.cutBefore(line, number)
			number++
		}
		s.text = append(s.text, line...)
		midLine = errors.Is(err, bufio.ErrBufferFull)
		switch {
		case len(s.text) > files.MaxSize:
			return files.File{Name: name}.Pos(s.first).Errorf("one document is %v", files.ErrTooLarge)
		case errors.Is(err, io.EOF):
			s.finish(number)
			return nil
		case err != nil && !midLine:
			return files.Fault(name, err)
		}
	}
}

// cutBefore emits what has been collected, if a part may end before this line.
func (s *Splitter) cutBefore(line []byte, number int) {
	starts := func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }
	switch {
	case s.list == nil && len(s.text) >= partSize:
		if starts("---") && (len(line) == 3 || line[3] <= ' ') {
			s.flush(number)
		}
	case s.list == nil:
		for i, layout := range listLayouts {
			if string(s.text) == layout.head && starts(layout.item) {
				s.text, s.first, s.list = s.text[:0], number, &listLayouts[i]
			}
		}
	case starts(s.list.item):
		if len(s.text) >= partSize {
			s.flush(number)
		}
	case !starts(s.list.inside) && !starts("#") && len(bytes.TrimSpace(line)) > 0:
		s.endList(number)
	}
}

// finish emits the rest. If a list was cut short, its head alone then fails to parse, or is no list.
func (s *Splitter) finish(number int) {
	if s.list != nil {
		s.endList(number)
	}
	s.flush(number)
}

// endList goes on with the list's head, so that what follows the items is still a whole document.
func (s *Splitter) endList(number int) {
	head := []byte(s.list.head)
	s.flush(number)
	s.text, s.first, s.list = append(s.text, head...), number-bytes.Count(head, []byte("\n")), nil
}

func (s *Splitter) flush(next int) {
	text := string(s.text)
	if s.list != nil && s.list.open != "" {
		text = s.list.open + string(bytes.TrimRight(s.text, ",\n")) + s.list.close
	}
	s.emit(Part{files.File{Name: s.name, Text: text}, s.first, s.list != nil})
	s.text, s.first = s.text[:0], next
}
