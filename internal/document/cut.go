package document

import (
	"math"
	"strings"
)

// piece is a member of a block map, or the whole file, with a gap for each piece that lies in it.
type piece struct {
	docs  parsed
	gaps  []*piece
	at    int32 // the line of its gap, in the piece around it
	lines int32 // how many the file has for it, those of its gaps included
}

// parsed returns a piece's nodes, which other files share.
type parsed func() ([]Node, error)

// gapValue stands in for a member's value. Only in a block map is it read as one word, which shows that
// what looked like a member was one.
const gapValue = "_]"

// cutter finds pieces by indentation alone. It may be wrong, and parsing them then shows it.
type cutter struct {
	least int                      // the size of the smallest piece
	parse func(text []byte) parsed // it must not keep the text

	text []byte // what is not yet in a piece
	line int32  // the number of its lines
	gaps []*piece
	open []member // those that the current line is indented under
}

// member is a key that stands alone on its line, and the state of the cutter before that line.
type member struct {
	key                  string // with its indentation and its colon
	indent, offset, gaps int
	line                 int32
}

// cut returns the piece that is the whole file.
func (c *cutter) cut(text string) *piece {
	scalar := noScalar // the indentation of the key whose text is being passed
	for line := range strings.Lines(text) {
		indent := indentOf(line)
		if rest := trimBreak(line[indent:]); indent <= scalar && rest != "" && rest[0] != '#' {
			scalar = noScalar
			switch {
			case rest == "-" || strings.HasPrefix(rest, "- "):
				c.closeFrom(indent + 1) // a list may stand right below its key
			case isLoneKey(rest):
				c.closeFrom(indent)
				c.open = append(c.open, member{line[:indent+len(rest)], indent, len(c.text), len(c.gaps), c.line})
			default:
				c.closeFrom(indent)
				scalar = indent
			}
		}
		c.text = append(c.text, line...)
		c.line++
	}
	c.closeFrom(0)
	return c.take(member{})
}

const noScalar = math.MaxInt

func indentOf(line string) int {
	indent := 0
	for strings.HasPrefix(line[indent:], "        ") {
		indent += 8
	}
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return indent
}

func trimBreak(line string) string { return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") }

// isLoneKey reports whether a line, without its indentation, looks like a key whose value follows on later lines.
func isLoneKey(line string) bool {
	key, ok := strings.CutSuffix(line, ":")
	return ok && key != "" && !strings.Contains("-?:&*!|>[{", key[:1]) && !strings.ContainsAny(key, " \t")
}

// closeFrom ends the members that are indented at least so far, and cuts out those that are large enough.
func (c *cutter) closeFrom(indent int) {
	for len(c.open) > 0 && c.open[len(c.open)-1].indent >= indent {
		m := c.open[len(c.open)-1]
		c.open = c.open[:len(c.open)-1]
		if len(c.text)-m.offset >= c.least {
			p := c.take(m)
			c.gaps = append(c.gaps, p)
			c.text = append(append(c.text, m.key...), " "+gapValue+"\n"...)
			c.line++
		}
	}
}

// take makes a piece of all that came since a member began.
func (c *cutter) take(m member) *piece {
	p := &piece{docs: c.parse(c.text[m.offset:]), at: m.line + 1, lines: c.line - m.line}
	for _, gap := range c.gaps[m.gaps:] {
		gap.at -= m.line
		p.lines += gap.lines - 1
		p.gaps = append(p.gaps, gap)
	}
	c.text, c.gaps, c.line = c.text[:m.offset], c.gaps[:m.gaps], m.line
	return p
}
