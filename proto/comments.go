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
	// In a generated file, markers above an empty line still belong to the declaration.
	if strings.Contains(info.LeadingWhitespace(), "\n") {
		if lines := p.prose.above(info.Start().Line, p.generated); len(lines) > 0 {
			return lines
		}
	}
	if leading := info.LeadingComments(); leading.Len() > 0 && strings.Count(info.LeadingWhitespace(), "\n") < 2 {
		return appendLines(nil, leading.Index(leading.Len()-1).RawText())
	}
	if trailing := info.TrailingComments(); trailing.Len() > 0 {
		return appendLines(nil, trailing.Index(0).RawText())
	}
	return nil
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
