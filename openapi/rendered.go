package openapi

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// ReadRendered returns an API for each CRD in the text that a template gave. Positions are those of the template.
func ReadRendered(name, template, rendered string) ([]*schema.API, error) {
	docs, err := document.Parse(files.File{Name: name, Text: rendered})
	if err != nil {
		return nil, err
	}
	origins := originalLines(template, rendered)
	var apis []*schema.API
	for _, doc := range docs {
		doc = renumbered(doc, origins)
		more, err := readManifest(name, &doc)
		if err != nil {
			return nil, err
		}
		apis = append(apis, more...)
	}
	return apis, nil
}

// longestBranch is how many lines of a template may have been left out between two that were rendered.
const longestBranch = 200

// originalLines returns the template's line for each rendered line, counting from 1. A line that an
// action wrote is given the first line that has yet to be found, which is mostly that action.
func originalLines(template, rendered string) []int32 {
	lines := strings.Split(template, "\n")
	origins := []int32{0}
	next := 0
	for line := range strings.SplitSeq(rendered, "\n") {
		ahead := slices.Index(lines[next:min(next+longestBranch, len(lines))], line)
		if ahead < 0 || line == "" || line == "---" {
			origins = append(origins, int32(min(next+1, len(lines))))
			continue
		}
		next += ahead + 1
		origins = append(origins, int32(next))
	}
	return origins
}

// renumbered returns a copy, since the uses of a YAML anchor share their nodes.
func renumbered(n document.Node, origins []int32) document.Node {
	n.Line = origins[min(int(n.Line), len(origins)-1)]
	n.Items = slices.Clone(n.Items)
	for i, item := range n.Items {
		n.Items[i] = renumbered(item, origins)
	}
	return n
}
