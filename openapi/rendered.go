package openapi

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// Rendered is a manifest that a tool made, and what a person edits to change it.
type Rendered struct {
	Text string
	// Source is the YAML that it was made from.
	Source Section
	// Patch is set where Text was made from what Abridged gave.
	Patch Patch
}

// Patch is edits of a manifest.
type Patch interface {
	// MayReach reports whether what lies below a key may be edited.
	MayReach(key string) bool
	// Locate returns where a key was set that the source lacks or has otherwise.
	Locate(keys []string) schema.Position
}

// Abridged returns a manifest as JSON, with each schema left empty that a patch cannot reach.
// Kustomize is slow on a large CRD, of which a patch names a few fields. ReadRendered puts the rest back.
func (r *Reader) Abridged(source Section, patch Patch) (string, error) {
	arena := document.Arena{Pieces: r.pieces()}
	defer arena.Release()
	doc, err := source.parse(&arena)
	if doc == nil {
		return "", err
	}
	doc.ReadAsKubectl()
	var abridge func(n document.Node) document.Node
	abridge = func(n document.Node) document.Node {
		n.Items = slices.Clone(n.Items)
		for i := range n.Items {
			if isOutOfReach(&n, &n.Items[i], patch) {
				n.Items[i].Items = nil
			} else {
				n.Items[i] = abridge(n.Items[i])
			}
		}
		return n
	}
	abridged := abridge(*doc)
	return string(abridged.Value()), nil
}

func isOutOfReach(parent, n *document.Node, patch Patch) bool {
	return n.Is(document.Map) && (parent.Key == "properties" || n.Key == "openAPIV3Schema") && !patch.MayReach(n.Key)
}

// RenderedUnits returns the CRDs among what a template gave. SourceOf returns where one of them is written.
func RenderedUnits(output files.File, sourceOf func(outline *schema.API) Section) ([]Unit, error) {
	var units []Unit
	for _, section := range SectionsOf(output) {
		if !strings.Contains(section.Text, "ResourceDefinition") {
			continue
		}
		text, _ := WithoutSchemas(section.Text)
		found, err := new(Reader).parse(files.File{Name: output.Name, Text: text})
		if err == nil && len(found.apis) == 0 {
			_, err = diagnose(section.File, true)
		}
		if err != nil && claimsSchema(text) && (len(found.apis) > 0 || !isOtherManifest(text)) {
			return nil, inRenderedText(err)
		}
		for i, outline := range found.apis {
			rendered := Rendered{Text: section.Text, Source: sourceOf(outline)}
			outline.Files = []string{rendered.Source.Name}
			outline.CRD().Pos = rendered.Source.Pos(rendered.Source.Offset + 1)
			read := func(r *Reader) ([]*schema.API, error) {
				apis, err := r.ReadRendered(rendered)
				if err != nil || i >= len(apis) {
					return nil, err
				}
				return apis[i : i+1], nil
			}
			units = append(units, Unit{API: outline, Read: read, Digest: files.Hash(section.Text), Size: len(section.Text), Rendered: &rendered})
		}
	}
	return units, nil
}

// isOtherManifest reports whether a document only speaks of CRDs, as a ConfigMap or a policy may.
func isOtherManifest(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "kind:") {
			return !strings.Contains(line, "ResourceDefinition")
		}
	}
	return false
}

// ReadRendered returns an API for each CRD. Its positions are in the source and the patches.
func (r *Reader) ReadRendered(rendered Rendered) ([]*schema.API, error) {
	source := rendered.Source
	read := func() ([]*schema.API, error) {
		arena := document.Arena{Pieces: r.pieces()}
		defer arena.Release()
		docs, err := arena.Parse(files.File{Name: source.Name, Text: rendered.Text})
		if err != nil || len(docs) == 0 {
			return nil, inRenderedText(err)
		}
		var written *document.Node // a template need not be YAML, and then only its first line is known
		if rendered.Patch == nil {
			if parsed, _ := arena.ParseAsKubectl(source.File); len(parsed) > 0 {
				written = &parsed[0]
			}
		} else if written, err = source.parse(&arena); err != nil {
			return nil, err
		} else if written != nil {
			written.ReadAsKubectl()
		}
		written = itemLike(written, &docs[0])
		t := tracer{patch: rendered.Patch}
		doc := t.trace(docs[0], written, nil, 1)
		return readManifest(source.Name, &doc, lineMap{source.Offset, t.patched})
	}
	if rendered.Patch != nil {
		return read()
	}
	name := source.Name + "\x00" + strconv.Itoa(source.Offset) + "\x00" + strconv.FormatUint(files.Hash(source.Text), 16)
	return r.sections.Do(files.File{Name: name, Text: rendered.Text}, read)
}

// inRenderedText takes from an error a line that the file does not have.
func inRenderedText(err error) error {
	fault, ok := errors.AsType[*schema.Error](err)
	if !ok {
		return err
	}
	return schema.Position{File: fault.Pos.File}.Errorf("once rendered, at line %d of a manifest: %s", fault.Pos.Line, fault.Cause)
}

// lineMap gives the nodes of a document their positions.
type lineMap struct {
	offset  int               // the number of lines above the document
	patched []schema.Position // in other files; a node's negative line counts through them
}

func (m lineMap) pos(file string, line int32) schema.Position {
	switch {
	case line < 0:
		return m.patched[-line-1]
	case line == 0:
		return schema.Position{File: file}
	}
	return schema.Position{File: file, Line: int(line) + m.offset}
}

// tracer gives the nodes of a rendered CRD the lines at which they are written.
type tracer struct {
	patch   Patch
	patched []schema.Position
}

// trace returns a copy, since the uses of a YAML anchor share their nodes. A node that the source lacks has the line above.
func (t *tracer) trace(n document.Node, source *document.Node, keys []string, above int32) document.Node {
	n.Line = above
	if source != nil {
		n.Line = source.Line
	}
	if t.patch != nil && source != nil && len(keys) > 0 {
		if below := differingKeys(&n, source); below != nil {
			t.patched = append(t.patched, t.patch.Locate(append(keys, below...)))
			n.Line = -int32(len(t.patched))
		}
	}
	n.Items = slices.Clone(n.Items)
	for i, item := range n.Items {
		written := counterpart(&n, i, source)
		if t.patch != nil && written != nil && isOutOfReach(&n, &item, t.patch) {
			n.Items[i] = *written
		} else {
			n.Items[i] = t.trace(item, written, append(keys, item.Key), n.Line)
		}
	}
	return n
}

// counterpart returns the source's node for an item: that of the same key or name, or else at the same place.
func counterpart(parent *document.Node, i int, source *document.Node) *document.Node {
	item := &parent.Items[i]
	if parent.Is(document.Map) {
		return source.Get(item.Key)
	}
	if name := item.Get("name").String(); name != "" {
		for other := range source.Each {
			if other.Get("name").String() == name {
				return other
			}
		}
	}
	if i < source.Len() {
		return &source.Items[i]
	}
	return nil
}

// differingKeys returns the way to a keyword or a field that only one of two nodes has, or to a value that differs.
// It returns nil if they differ only further down.
func differingKeys(n, source *document.Node) []string {
	if !n.Is(document.Map) {
		if n.Text != source.Text || n.Len() != source.Len() {
			return []string{""}
		}
		return nil
	}
	for item := range n.Each {
		written := source.Get(item.Key)
		if written == nil || !item.Is(document.Map) && (item.Text != written.Text || item.Len() != written.Len()) {
			return []string{item.Key}
		}
	}
	for written := range source.Each {
		if n.Get(written.Key) == nil {
			return []string{written.Key}
		}
	}
	for written := range source.Get("properties").Each {
		if n.Get("properties", written.Key) == nil {
			return []string{"properties", written.Key}
		}
	}
	return nil
}

// itemLike returns the item of a list that a manifest was made from. Any other document is itself that.
func itemLike(written, manifest *document.Node) *document.Node {
	for item := range written.Get("items").Each {
		if item.Get("metadata", "name").String() == manifest.Get("metadata", "name").String() {
			return item
		}
	}
	return written
}
