package openapi

import (
	"path"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/sets"
)

// This file finds the other files that a REST document has its parts in, without building its model.

// PartsOf returns the files that a part of a document may refer to. It errs towards too many.
// It reports false where the report would have something to say of the file: it is faulty, or refers to a URL.
func (r *Reader) PartsOf(tree *files.Tree, file files.File) ([]string, bool) {
	return partsOf(file, func() *document.Node {
		doc, _ := r.fragment(tree, file.Name) // it is nil after a fault
		return doc
	})
}

// partsOfDocument is PartsOf for a whole document.
func (r *Reader) partsOfDocument(file files.File) ([]string, bool) {
	return partsOf(file, func() *document.Node {
		if found, _ := r.contents.Do(file, func() (content, error) { return r.parse(file) }); found.rest != nil {
			return found.rest.Node
		}
		return nil
	})
}

func partsOf(file files.File, parse func() *document.Node) (names []string, ok bool) {
	if refersOnlyToItself(file.Text) {
		return nil, true
	}
	doc := parse()
	for _, ref := range sets.Unique(appendReferences(nil, doc)) {
		switch name, _, _ := strings.Cut(ref, "#"); {
		case isURL(name):
			return nil, false
		case name != "":
			names = append(names, path.Join(path.Dir(file.Name), unescape(name)))
		}
	}
	return names, doc != nil
}

// appendReferences adds each text that the builder may follow.
func appendReferences(refs []string, n *document.Node) []string {
	for item := range n.Each {
		isReference := item.Key == "$ref" || item.Key == "$dynamicRef" || item.Key == "defaultMapping" || n.Key == "mapping"
		if isReference && item.Kind == document.String {
			refs = append(refs, item.Text)
		}
		refs = appendReferences(refs, item)
	}
	return refs
}

// refersOnlyToItself spares parsing a file in which every reference is written in one of the usual ways, and starts with #.
func refersOnlyToItself(text string) bool {
	for _, key := range []string{"$ref", "$dynamicRef", "defaultMapping"} {
		for _, after := range strings.Split(text, key)[1:] {
			if value, isKey := valueAfter(after); !isKey || !isLocal(value) {
				return false
			}
		}
	}
	parts := strings.Split(text, "mapping")
	for i, after := range parts[1:] {
		line := parts[i][strings.LastIndexByte(parts[i], '\n')+1:]
		if value, isKey := valueAfter(after); isKey && !mapsLocally(value, len(line), i+2 == len(parts)) {
			return false
		}
	}
	return !strings.Contains(text, `\u0024`) // an escaped $
}

// valueAfter returns what follows the colon of a key, given what follows its name.
func valueAfter(rest string) (value string, isKey bool) {
	return strings.CutPrefix(strings.TrimLeft(rest, "\"' \t\r\n"), ":")
}

func isLocal(value string) bool {
	value = strings.TrimLeft(value, " \t")
	if folded, ok := strings.CutPrefix(value, ">-\n"); ok {
		return strings.HasPrefix(strings.TrimLeft(folded, " "), "#")
	}
	return strings.HasPrefix(value, `"#`) || strings.HasPrefix(value, `'#`)
}

// mapsLocally reports whether each entry of a discriminator's mapping is local. Its key is indented so far.
// Unless the text reaches the end of the file, the entries must be seen to end in it.
func mapsLocally(text string, indent int, reachesEnd bool) bool {
	var entries []string
	if braced, ok := strings.CutPrefix(strings.TrimLeft(text, " "), "{"); ok {
		braced, _, reachesEnd = strings.Cut(braced, "}")
		entries = strings.Split(braced, ",")
	} else if below, ok := strings.CutPrefix(strings.TrimPrefix(text, "\r"), "\n"); ok {
		for line := range strings.Lines(below) {
			if content := strings.TrimLeft(line, " "); len(line)-len(content) <= indent && strings.TrimSpace(content) != "" && content[0] != '#' {
				reachesEnd = true
				break
			}
			entries = append(entries, line)
		}
	}
	for _, entry := range entries {
		if _, value, _ := strings.Cut(entry, ":"); !isLocal(value) {
			return false
		}
	}
	return reachesEnd && len(entries) > 0
}
