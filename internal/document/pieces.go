package document

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
)

// The YAML library holds a whole document at once, in ten times its size. So a large one is cut between the members
// of its maps, and parsed piece by piece. Where a cut turns out to be wrong, the caller parses the whole.

// pieceSize is the size past which the next cut is made.
const pieceSize = 1 << 20

// errUncut says that the pieces did not fit together.
var errUncut = errors.New("the document cannot be parsed in pieces")

// uncuttable is what reaches across a cut, or ends a line in a way that only the library counts.
var uncuttable = []string{"\n---", "\n...", "<<:", "\ufeff", "\u0085", "\u2028", "\u2029"}

// line is one that is not empty.
type line struct {
	text           string
	number, indent int
}

// piece is some lines of a document.
type piece struct {
	text  string
	above int    // the number of lines before it
	keys  []line // those that its first line stands under, and then the one before it in its map
}

// source returns the piece as a document of its own, and what to add to the numbers of its lines.
func (p piece) source() (text string, offset int) {
	outer := p.keys[:max(len(p.keys)-1, 0)]
	for _, key := range outer {
		text += key.text
	}
	return text + p.text, p.above - len(outer)
}

func parseInPieces(file files.File, size int) ([]Node, error) {
	holds := func(text string) bool { return strings.Contains(file.Text, text) }
	if slices.ContainsFunc(uncuttable, holds) || strings.Count(file.Text, "\r") != strings.Count(file.Text, "\r\n") {
		return nil, errUncut
	}
	whole := Node{Kind: Map}
	t := newYAMLTree(file, refuseDuplicates)
	for p := range piecesOf(file.Text, size) {
		text, offset := p.source()
		docs, err := t.parse(text)
		// An alias shares its nodes, which would then be moved twice.
		if err != nil || len(docs) != 1 || len(t.anchors) > 0 {
			return nil, errUncut
		}
		docs[0].moveDown(int32(offset))
		if p.above == 0 {
			whole = docs[0]
		} else if !whole.extend(&docs[0], p.keys) {
			return nil, errUncut
		}
	}
	if whole.hasDuplicateKey() {
		return nil, errUncut
	}
	return []Node{whole}, nil
}

// piecesOf cuts between two keys of one map, where those and all further out stand alone on their lines.
func piecesOf(text string, size int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		var open []line // the last line, after those that it is indented under
		var current piece
		start, offset, number := 0, 0, 0
		for content := range strings.Lines(text) {
			number++
			if l, ok := lineOf(content, number); ok {
				level, hasSibling := slices.BinarySearchFunc(open, l.indent, func(l line, indent int) int {
					return l.indent - indent
				})
				if offset-start >= size && hasSibling && !l.holdsValue() &&
					!slices.ContainsFunc(open[:level+1], line.holdsValue) {
					current.text = text[start:offset]
					if !yield(current) {
						return
					}
					current, start = piece{above: number - 1, keys: slices.Clone(open[:level+1])}, offset
				}
				open = append(open[:level], l)
			}
			offset += len(content)
		}
		current.text = text[start:]
		yield(current)
	}
}

// lineOf reports false for a line that is empty or a comment.
func lineOf(text string, number int) (line, bool) {
	rest := strings.TrimLeft(text, " ")
	return line{text, number, len(text) - len(rest)}, rest != "" && !strings.Contains("#\r\n", rest[:1])
}

// holdsValue reports false only for what looks like a key whose value follows on later lines.
func (l line) holdsValue() bool {
	key, ok := strings.CutSuffix(strings.TrimSpace(l.text), ":")
	return !ok || key == "" || strings.Contains("-?:&*!|>[{", key[:1]) || strings.Contains(key, " ")
}

// moveDown adds to the line of each node.
func (n *Node) moveDown(lines int32) {
	n.Line += lines
	for i := range n.Items {
		n.Items[i].moveDown(lines)
	}
}

// extend adds the members of the next piece. It reports false if what looked like the keys above the cut are not.
func (n *Node) extend(next *Node, keys []line) bool {
	if n.Kind != Map || next.Kind != Map || n.Len() == 0 || next.Len() == 0 {
		return false
	}
	last, added := &n.Items[n.Len()-1], next.Items
	if int(last.Line) != keys[0].number {
		return false
	}
	if len(keys) > 1 {
		if !last.extend(&added[0], keys[1:]) {
			return false
		}
		added = added[1:]
	}
	n.Items = append(n.Items, added...)
	return true
}

func (n *Node) hasDuplicateKey() bool {
	if n.Kind != Map {
		return false
	}
	members := keyedNodes{nodes: make([]Node, 0, n.Len())}
	for i := range n.Items {
		if !members.add(n.Items[i]) || n.Items[i].hasDuplicateKey() {
			return true
		}
	}
	return false
}
