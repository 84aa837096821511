package proto

import (
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/internal/prose"
	"github.com/apidelta/apidelta/schema"
)

// comment returns the lines of the comment that stands right above a declaration, or else beside it.
func (p *fileParser) comment(n ast.Node) []string {
	info := p.tree.NodeInfo(n)
	// In a generated file, markers above an empty line still belong to the declaration.
	if strings.Contains(info.LeadingWhitespace(), "\n") {
		if lines := p.prose.Above(info.Start().Line, p.generated); len(lines) > 0 {
			return lines
		}
	}
	if leading := info.LeadingComments(); leading.Len() > 0 && strings.Count(info.LeadingWhitespace(), "\n") < 2 {
		return prose.Lines(leading.Index(leading.Len() - 1).RawText())
	}
	if trailing := info.TrailingComments(); trailing.Len() > 0 {
		return prose.Lines(trailing.Index(0).RawText())
	}
	return nil
}

// describe gives t its description and what the markers say, and returns the presence that they state.
func (p *fileParser) describe(n ast.Node, t *schema.Type) schema.Presence {
	if !p.generated {
		t.Description = strings.TrimSpace(strings.Join(p.comment(n), "\n"))
		return schema.Optional
	}
	comment := gotypes.Comment(p.comment(n))
	p.comments[t] = comment
	t.Description = comment.Description()
	comment.Constrain(t)
	return comment.Presence()
}
