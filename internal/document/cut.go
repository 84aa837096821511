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

	lines []line // those that are not yet in a piece
	size  int    // of their text
	gaps  []*piece
	open  []member // those that the current line is indented under
	text  []byte   // of the last piece
}

type line struct {
	indent int
	text   string // what follows the indentation
}

// member is a key that stands alone on its line, and how much the cutter held before that line.
type member struct {
	indent            int
	lines, size, gaps int
}

const noScalar = math.MaxInt

// cut returns the piece that is the whole file.
func (c *cutter) cut(text string) *piece {
	scalar := noScalar // the indentation of the key whose text is being passed
	for whole := range strings.Lines(text) {
		l := lineOf(whole)
		if content := trimBreak(l.text); l.indent <= scalar && content != "" && content[0] != '#' {
			scalar = noScalar
			switch {
			case content == "-" || strings.HasPrefix(content, "- "):
				c.closeFrom(l.indent + 1) // a list may stand right below its key
			case isLoneKey(content):
				c.closeFrom(l.indent)
				c.open = append(c.open, member{l.indent, len(c.lines), c.size, len(c.gaps)})
			default:
				c.closeFrom(l.indent)
				scalar = l.indent
			}
		}
		c.add(l)
	}
	c.closeFrom(0)
	return c.take(member{})
}

func lineOf(whole string) line {
	text := whole
	for strings.HasPrefix(text, "        ") { // indentation is half of a CRD's bytes
		text = text[8:]
	}
	text = strings.TrimLeft(text, " ")
	return line{len(whole) - len(text), text}
}

func trimBreak(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

// isLoneKey reports whether a line's content looks like a key whose value follows on later lines.
func isLoneKey(content string) bool {
	key, ok := strings.CutSuffix(content, ":")
	return ok && key != "" && !strings.Contains("-?:&*!|>[{", key[:1]) && !strings.ContainsAny(key, " \t")
}

func (c *cutter) add(l line) {
	c.lines = append(c.lines, l)
	c.size += len(l.text)
}

// closeFrom ends the members that are indented at least so far, and cuts out those that are large enough.
func (c *cutter) closeFrom(indent int) {
	for len(c.open) > 0 && c.open[len(c.open)-1].indent >= indent {
		m := c.open[len(c.open)-1]
		c.open = c.open[:len(c.open)-1]
		if c.size-m.size >= c.least {
			key := trimBreak(c.lines[m.lines].text)
			p := c.take(m)
			c.gaps = append(c.gaps, p)
			c.add(line{m.indent, key + " " + gapValue + "\n"})
		}
	}
}

// take makes a piece of all that came since a member began. It moves that to the left margin,
// so that a type is the same piece at any depth.
func (c *cutter) take(m member) *piece {
	c.text = c.text[:0]
	for _, l := range c.lines[m.lines:] {
		for range l.indent - m.indent {
			c.text = append(c.text, ' ')
		}
		c.text = append(c.text, l.text...)
	}
	p := &piece{docs: c.parse(c.text), at: int32(m.lines + 1), lines: int32(len(c.lines) - m.lines)}
	for _, gap := range c.gaps[m.gaps:] {
		gap.at -= int32(m.lines)
		p.lines += gap.lines - 1
		p.gaps = append(p.gaps, gap)
	}
	c.lines, c.size, c.gaps = c.lines[:m.lines], m.size, c.gaps[:m.gaps]
	return p
}
