// Package prose reads the comment lines of Go and protobuf files, so that their parsers need not.
// Comments are four fifths of Kubernetes' bytes, and parsers take them a character at a time.
package prose

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
)

// Text is a file whose lines can be looked up.
type Text struct {
	files.File
	starts []int32 // of each line, and then the end of the text
}

// Split returns the file's code, in which each line keeps its number. A line that is only a
// // comment is left empty, unless it holds one of the given strings, or could end a /* comment.
func Split(file files.File, keep ...string) (Text, []byte) {
	starts := make([]int32, 0, strings.Count(file.Text, "\n")+2)
	code := make([]byte, 0, len(file.Text)/4)
	offset := 0
	for line := range strings.Lines(file.Text) {
		starts = append(starts, int32(offset))
		offset += len(line)
		holds := func(text string) bool { return strings.Contains(line, text) }
		if isComment(line) && !holds("*/") && !slices.ContainsFunc(keep, holds) {
			code = append(code, '\n')
		} else {
			code = append(code, line...)
		}
	}
	return Text{file, append(starts, int32(offset))}, code
}

func isComment(line string) bool {
	i := 0
	for i < len(line) && (line[i] == ' ' || line[i] == '\t') {
		i++
	}
	return strings.HasPrefix(line[i:], "//")
}

func (t Text) line(number int) string {
	return strings.TrimSpace(t.Text[t.starts[number-1]:t.starts[number]])
}

// Above returns the text of the comment lines that stand right above a line. With gaps, it
// goes on past empty lines.
func (t Text) Above(number int, gaps bool) []string {
	first := number
	for ; first > 1; first-- {
		line := t.line(first - 1)
		endsBlock := strings.HasSuffix(line, "*/") && !strings.Contains(line, "/*")
		if endsBlock || !isComment(line) && (!gaps || line != "") {
			break
		}
	}
	lines := make([]string, 0, number-first)
	for ; first < number; first++ {
		if line := t.line(first); line != "" {
			lines = append(lines, strings.TrimSpace(line[len("//"):]))
		}
	}
	return lines
}

// Detached returns the comment lines that only empty lines part from a line.
func (t Text) Detached(number int) []string {
	gap := number
	for gap > 1 && t.line(gap-1) == "" {
		gap--
	}
	if gap == number {
		return nil
	}
	return t.Above(gap, false)
}

// Lines returns the text of a comment, without its slashes and stars.
func Lines(comment string) []string {
	if text, ok := strings.CutPrefix(comment, "//"); ok {
		return []string{strings.TrimSpace(text)}
	}
	var lines []string
	for line := range strings.Lines(strings.TrimSuffix(strings.TrimPrefix(comment, "/*"), "*/")) {
		lines = append(lines, strings.Trim(line, "* \t\r\n"))
	}
	return lines
}
