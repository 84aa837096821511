package document

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/apidelta/apidelta/internal/files"
)

// Four fifths of a CRD's text is also in its other versions, in other kinds or in the last release. And the YAML
// library holds a whole document at once, in ten times its size. So a file is cut between the members of its maps,
// and the library parses each distinct piece once. Where a cut turns out to be wrong, it parses the whole.

// Sizes, in bytes.
const (
	leastPiece   = 600      // smaller ones cost more to start than they save
	worthCutting = 8 << 10  // of a file
	mostKept     = 12 << 20 // of the text of remembered pieces, whose nodes take three times as much
)

// Pieces remembers the YAML that has been parsed. The zero value is ready for use, also from several goroutines.
type Pieces struct {
	parsed files.Cache[[]Node]
	size   atomic.Int64
}

// Forget frees the pieces. A file that is being parsed keeps those that it has met.
func (p *Pieces) Forget() {
	p.parsed.Clear()
	p.size.Store(0)
}

// errUncut says that the pieces did not fit together.
var errUncut = errors.New("the document cannot be parsed in pieces")

// uncuttable is what reaches across a cut, or ends a line in a way that only the library counts.
var uncuttable = []string{"%TAG", "%YAML", "\ufeff", "\u0085", "\u2028", "\u2029"}

func (a *Arena) parseInPieces(file files.File, least int) ([]Node, error) {
	holds := func(text string) bool { return strings.Contains(file.Text, text) }
	if slices.ContainsFunc(uncuttable, holds) || hasPlainAnchor(file.Text) || strings.Count(file.Text, "\r") != strings.Count(file.Text, "\r\n") {
		return nil, errUncut
	}
	c := cutter{least: least, parse: cmp.Or(a.Pieces, &Pieces{}).parse}
	return a.join(c.cut(file.Text), 0, 0)
}

// hasPlainAnchor spots the usual spelling of an anchor, but not &Thing{} in a sample of Go. Any other is found out later.
func hasPlainAnchor(text string) bool {
	return slices.ContainsFunc(strings.Split(text, ": &")[1:], func(after string) bool {
		end := strings.IndexAny(after, " \r\n{(.,")
		return end > 0 && after[end] <= ' '
	})
}

// parse does not wait for a piece that another goroutine is at, so two versions of a file share the work.
func (p *Pieces) parse(text []byte) parsed {
	source := files.Borrow("", text)
	return p.parsed.Start(source, func() ([]Node, error) {
		if p.size.Add(int64(len(text))) > mostKept {
			p.Forget()
		}
		t := newYAMLTree(source, refuseDuplicates)
		docs, err := t.parse()
		// An alias could mean the anchor of another piece, and a merge puts lines out of order.
		if err != nil || len(t.anchors) > 0 || t.hasMerge {
			return nil, errUncut
		}
		return docs, nil
	})
}

// joiner copies the nodes of one piece, in the order of their lines, and fills its gaps.
type joiner struct {
	*Arena
	gaps  []*piece // those that are yet to come
	above int32    // what to add to a line of the piece to give that of the file
}

// join returns the documents of a piece, which has so many lines of the file above it.
func (a *Arena) join(p *piece, above int32, depth int) ([]Node, error) {
	shared, err := p.docs()
	if err != nil {
		return nil, err
	}
	j := joiner{a, p.gaps, above}
	docs, err := j.copyOf(shared, depth)
	if len(j.gaps) > 0 {
		return nil, errUncut
	}
	return docs, err
}

func (j *joiner) copyOf(shared []Node, depth int) (nodes []Node, err error) {
	if len(shared) == 0 {
		return shared, nil
	}
	if depth > maxDepth {
		return nil, errUncut
	}
	nodes = j.keep(shared)
	for i := 0; i < len(nodes) && err == nil; i++ {
		n := &nodes[i]
		if len(j.gaps) > 0 && n.Line == j.gaps[0].at && n.Text == gapValue {
			err = j.fill(n, depth)
		} else {
			n.Line += j.above
			n.Items, err = j.copyOf(n.Items, depth+1)
		}
	}
	return nodes, err
}

// fill puts the next piece in the place of the member that stood for it.
func (j *joiner) fill(gap *Node, depth int) error {
	p := j.gaps[0]
	docs, err := j.join(p, j.above+p.at-1, depth-1)
	if err != nil || len(docs) != 1 || docs[0].Kind != Map || docs[0].Len() != 1 || docs[0].Items[0].Key != gap.Key {
		return errUncut
	}
	*gap = docs[0].Items[0]
	j.gaps, j.above = j.gaps[1:], j.above+p.lines-1
	return nil
}
