package openapi

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// Unit is what can be read alone: a CRD or a REST document.
type Unit struct {
	// API is only an outline while Read is set: a CRD with empty schemas, or a document with nothing in it.
	API *schema.API
	// Read returns the whole. That can be none or several, where a patch has had its say.
	Read func(*Reader) ([]*schema.API, error)

	Digest uint64 // equal for units that are written alike; good for one run
	Size   int    // of its text

	Rendered *Rendered // set where a chart gave it

	References []string // the files that a document may refer to, which its digest does not cover
}

// Whole returns the units of APIs that have been read.
func Whole(apis []*schema.API) []Unit {
	units := make([]Unit, len(apis))
	for i, api := range apis {
		units[i].API = api
		if crd := api.CRD(); crd != nil {
			units[i].Digest = files.Hash(string(crd.Manifest))
		}
	}
	return units
}

// Outline returns a file's units at a small part of the cost of reading it. It reports false for a file that has to
// be read in full, as a faulty one does. The units may read the file again, so as not to hold its text.
func (r *Reader) Outline(tree *files.Tree, file files.File) ([]Unit, bool) {
	switch {
	case !mentionsSchema(file.Text):
		return nil, !namedAsSchema(file.Name)
	case strings.Contains(file.Text, "ResourceDefinition"):
		units, _ := r.outlines.Do(file, func() ([]Unit, error) { return outlineCRDs(tree, file), nil })
		return units, units != nil
	case !isPlainlyREST(file):
		return nil, false
	}
	references, ok := r.partsOfDocument(file)
	if !ok {
		return nil, false
	}
	name := file.Name
	read := func(r *Reader) ([]*schema.API, error) { return r.readFile(tree, name, false) }
	outline := schema.NewAPI(schema.REST, name)
	outline.Unchanged = true // or else it will be read
	return []Unit{{API: outline, Read: read, Digest: files.Hash(file.Text), Size: len(file.Text), References: references}}, true
}

// UnitsOf returns the CRDs of a chart's file, which need lie in no tree.
func (r *Reader) UnitsOf(file files.File) ([]Unit, error) {
	units, err := r.unitsIn(file)
	sections := SectionsOf(file)
	for i, u := range units {
		if crd := u.API.CRD(); crd != nil {
			source := sectionAmong(sections, crd.Pos.Line)
			units[i].Rendered = &Rendered{Text: source.Text, Source: source}
		}
	}
	return units, err
}

func (r *Reader) unitsIn(file files.File) ([]Unit, error) {
	if units := outlineCRDs(nil, file); units != nil {
		return units, nil
	}
	found, err := r.contents.Do(file, func() (content, error) { return r.parse(file) })
	if err == nil && len(found.apis) == 0 {
		if damaged, why := diagnose(file, false); damaged {
			return nil, why
		}
	}
	return Whole(found.apis), err
}

func outlineCRDs(tree *files.Tree, file files.File) []Unit {
	text, ok := WithoutSchemas(file.Text)
	if !ok {
		return nil
	}
	found, err := new(Reader).parse(files.File{Name: file.Name, Text: text})
	if err != nil {
		return nil
	}
	var units []Unit
	sections, index := SectionsOf(file), 0
	for _, api := range found.apis {
		if api.Family != schema.CRDs {
			return nil
		}
		for len(sections) > 1 && sections[1].Offset < api.CRD().Pos.Line {
			sections, index = sections[1:], 0
		}
		section := sections[0]
		if tree == nil || len(section.Text) < len(file.Text)/2 {
			units = append(units, section.unit(api, index, nil))
		} else {
			units = append(units, section.unit(api, index, tree))
		}
		index++
	}
	return units
}

// Section is one YAML document of a file.
type Section struct {
	files.File
	Offset int // the number of lines above it
}

// SectionsOf cuts a file before each line that starts a document.
func SectionsOf(file files.File) []Section {
	var sections []Section
	start, offset := 0, 0
	for end := 0; ; {
		next := strings.Index(file.Text[end:], "\n---")
		if next < 0 {
			return append(sections, Section{files.File{Name: file.Name, Text: file.Text[start:]}, offset})
		}
		end += next + 1
		if rest := file.Text[end+len("---"):]; rest == "" || rest[0] <= ' ' {
			sections = append(sections, Section{files.File{Name: file.Name, Text: file.Text[start:end]}, offset})
			start, offset = end, offset+strings.Count(file.Text[start:end], "\n")
		}
	}
}

// SectionAt returns the document that a line lies in.
func SectionAt(file files.File, line int) Section { return sectionAmong(SectionsOf(file), line) }

func sectionAmong(sections []Section, line int) Section {
	for len(sections) > 1 && sections[1].Offset < line {
		sections = sections[1:]
	}
	return sections[0]
}

// unit returns one of the section's CRDs. Given a tree, it lets go of the text until that is needed.
func (s Section) unit(outline *schema.API, index int, tree *files.Tree) Unit {
	u := Unit{API: outline, Digest: files.Hash(s.Text), Size: len(s.Text)}
	if tree != nil {
		s.Text = ""
	}
	u.Read = func(r *Reader) ([]*schema.API, error) {
		section := s
		if tree != nil {
			file, err := tree.Read(s.Name)
			if err != nil {
				return nil, err
			}
			section = SectionAt(file, s.Offset+1)
		}
		apis, err := r.readSection(section)
		if err != nil || index >= len(apis) {
			return nil, err
		}
		return apis[index : index+1], nil
	}
	return u
}

func (r *Reader) readSection(s Section) ([]*schema.API, error) {
	key := files.File{Name: s.Name + "\x00" + strconv.Itoa(s.Offset), Text: s.Text}
	return r.sections.Do(key, func() ([]*schema.API, error) {
		arena := document.Arena{Pieces: r.pieces()}
		defer arena.Release()
		doc, err := s.parse(&arena)
		if doc == nil {
			return nil, err
		}
		return readManifest(s.Name, doc, lineMap{offset: s.Offset})
	})
}

// parse returns nil for a section that has only comments. Its error has the line of the file.
func (s Section) parse(arena *document.Arena) (*document.Node, error) {
	docs, err := arena.Parse(s.File)
	if fault, ok := errors.AsType[*schema.Error](err); ok && s.Offset > 0 && fault.Pos.Line > 0 {
		_, err = document.Parse(files.File{Name: s.Name, Text: strings.Repeat("\n", s.Offset) + s.Text})
		return nil, cmp.Or(err, error(fault))
	}
	if err != nil || len(docs) == 0 {
		return nil, err
	}
	return &docs[0], nil
}
