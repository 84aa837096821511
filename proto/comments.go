package proto

import (
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/apidelta/apidelta/schema"
)

// comment returns the lines of the comment that stands right above a declaration, or else beside it.
func (p *fileParser) comment(n ast.Node) []string {
	info := p.tree.NodeInfo(n)
	comments := info.LeadingComments()
	first, gap := comments.Len(), info.LeadingWhitespace()
	// In a generated file, markers above an empty line still belong to the declaration.
	for first > 0 && (p.generated || strings.Count(gap, "\n") < 2) {
		if first--; !p.generated {
			gap = comments.Index(first).LeadingWhitespace()
		}
	}
	if first == comments.Len() {
		comments, first = info.TrailingComments(), 0
	}
	lines := make([]string, 0, comments.Len()-first)
	for i := first; i < comments.Len(); i++ {
		lines = appendLines(lines, comments.Index(i).RawText())
	}
	return lines
}

// appendLines adds the text of a Go or protobuf comment, without its slashes and stars.
func appendLines(lines []string, comment string) []string {
	if text, ok := strings.CutPrefix(comment, "//"); ok {
		return append(lines, strings.TrimSpace(text))
	}
	for line := range strings.Lines(strings.TrimSuffix(strings.TrimPrefix(comment, "/*"), "*/")) {
		lines = append(lines, strings.Trim(line, "* \t\r\n"))
	}
	return lines
}

// describe gives t its description and what the markers say, and returns the presence that they state.
func (p *fileParser) describe(n ast.Node, t *schema.Type) schema.Presence {
	lines := p.comment(n)
	presence := schema.Optional
	if p.generated {
		presence = readMarkers(lines, &t.Keywords)
		// Kubernetes keeps markers, TODO lines and all below a rule out of its documentation.
		if rule := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "---") }); rule >= 0 {
			lines = lines[:rule]
		}
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "TODO") })
	}
	t.Description = strings.TrimSpace(strings.Join(lines, "\n"))
	return presence
}
