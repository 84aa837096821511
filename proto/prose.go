package proto

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
)

// prose is a Go or protobuf file whose comment lines are read from here, and not through a
// parser. They are four fifths of Kubernetes' bytes, and parsers take them a character at a time.
type prose struct {
	files.File
	starts []int32 // of each line, and then the end of the text
}

// splitProse returns the file's code, in which each line keeps its number. A line that is only
// a // comment is left empty, unless it has one of the given bytes, or could end a /* comment.
func splitProse(file files.File, keep ...byte) (prose, []byte) {
	p := prose{file, make([]int32, 0, strings.Count(file.Text, "\n")+2)}
	code := make([]byte, 0, len(file.Text)/4)
	offset := 0
	for line := range strings.Lines(file.Text) {
		p.starts, offset = append(p.starts, int32(offset)), offset+len(line)
		if isComment(line) && !strings.Contains(line, "*/") &&
			!slices.ContainsFunc(keep, func(c byte) bool { return strings.IndexByte(line, c) >= 0 }) {
			line = "\n"
		}
		code = append(code, line...)
	}
	p.starts = append(p.starts, int32(offset))
	return p, code
}

func isComment(line string) bool {
	i := 0
	for i < len(line) && (line[i] == ' ' || line[i] == '\t') {
		i++
	}
	return strings.HasPrefix(line[i:], "//")
}

func (p prose) line(number int) string { return p.Text[p.starts[number-1]:p.starts[number]] }

// above returns the text of the comment lines that stand right above a line. With gaps, it
// goes on past empty lines.
func (p prose) above(number int, gaps bool) []string {
	first := number
	for ; first > 1; first-- {
		line := strings.TrimSpace(p.line(first - 1))
		endsBlock := strings.HasSuffix(line, "*/") && !strings.Contains(line, "/*")
		if endsBlock || !isComment(line) && (!gaps || line != "") {
			break
		}
	}
	lines := make([]string, 0, number-first)
	for ; first < number; first++ {
		if line := strings.TrimSpace(p.line(first)); line != "" {
			lines = appendLines(lines, line)
		}
	}
	return lines
}

// appendLines adds the text of a comment, without its slashes and stars.
func appendLines(lines []string, comment string) []string {
	if text, ok := strings.CutPrefix(comment, "//"); ok {
		return append(lines, strings.TrimSpace(text))
	}
	for line := range strings.Lines(strings.TrimSuffix(strings.TrimPrefix(comment, "/*"), "*/")) {
		lines = append(lines, strings.Trim(line, "* \t\r\n"))
	}
	return lines
}
