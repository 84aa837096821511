// Package openapi reads Swagger 2.0, OpenAPI 3.0 and 3.1 and CustomResourceDefinitions, in
// JSON or YAML, into the model.
package openapi

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"sync/atomic"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/schema"
)

// Reader reads files, and parses only once a file that several calls share.
// The zero value is ready for use, also from several goroutines.
type Reader struct {
	contents  files.Cache[content]
	fragments files.Cache[[]document.Node]
	outlines  files.Cache[[]Unit]
	sections  files.Cache[[]*schema.API]
	ownPieces document.Pieces
	parent    *Reader
}

// Fresh returns a reader that shares parsed YAML with this one, and no model. What it reads can be let go of.
func (r *Reader) Fresh() *Reader { return &Reader{parent: r} }

func (r *Reader) pieces() *document.Pieces { return &cmp.Or(r.parent, r).ownPieces }

// maxKeptDocument is the size of the largest REST document whose tree, several times that, is kept for the next call.
const maxKeptDocument = 16 << 20

// content is what one file gives without a look at any other.
type content struct {
	apis []*schema.API
	rest *restDocument
}

// restDocument may refer to other files, which may differ between calls.
type restDocument struct {
	*document.Node
	standalone atomic.Pointer[schema.API] // its model, once it has turned out to refer to none
}

// File is what one file holds.
type File struct {
	Name  string
	APIs  []*schema.API // one for each document or CRD; none if it holds no schema
	Fault error         // why it could not be read; a *schema.Error
	Needs []string      // with a fault, the file itself and those that it was seen to refer to
}

// Read returns the APIs that the named files declare. A file that declares none is an error.
func (r *Reader) Read(fsys fs.FS, names ...string) ([]*schema.API, error) {
	var parts []*schema.API
	for _, file := range r.Scan(fsys, names, nil) {
		if file.Fault != nil {
			return nil, file.Fault
		}
		for _, api := range file.APIs {
			if len(api.Dangling) > 0 {
				return nil, api.Dangling[0].Fault
			}
		}
		parts = append(parts, file.APIs...)
	}
	return Combine(parts), nil
}

// Scan reads each file by itself. The names must hold a schema, and the candidates may.
// Diagnose can say more about a candidate that holds none.
func (r *Reader) Scan(fsys fs.FS, names, candidates []string) []File {
	tree := files.In(fsys)
	certain := make(map[string]bool, len(names))
	for _, name := range names {
		certain[name] = true
	}
	found, _ := parallel.Map(slices.Concat(names, candidates), func(name string) (File, error) {
		apis, err := r.readFile(tree, name, certain[name])
		switch {
		case err == nil:
			return File{Name: name, APIs: apis}, nil
		case len(apis) == 1 && apis[0] != nil:
			return File{Name: name, Fault: err, Needs: apis[0].Files}, nil
		}
		return File{Name: name, Fault: err, Needs: []string{name}}, nil
	})
	return found
}

func (r *Reader) readFile(tree *files.Tree, name string, certain bool) ([]*schema.API, error) {
	file, err := tree.Read(name)
	if err != nil {
		return nil, err
	}
	suspect := certain || namedAsSchema(name)
	if !suspect && !mentionsSchema(file.Text) {
		return nil, nil
	}
	found, err := r.contents.Do(file, func() (content, error) { return r.parse(file) })
	switch {
	case err != nil && !suspect && isHeadOfTemplate(file.Text):
		return nil, nil
	case err != nil && (certain || claimsSchema(file.Text)):
		return nil, err
	case found.rest != nil:
		if len(file.Text) > maxKeptDocument {
			r.contents.Forget(file)
			r.pieces().Forget()
		}
		api, err := r.readDocument(tree, file.Name, found.rest)
		return []*schema.API{api}, err
	case len(found.apis) > 0 || !suspect:
		return found.apis, nil
	}
	if damaged, why := diagnose(file, false); damaged || certain {
		return nil, why
	}
	return nil, nil
}

// readDocument gives all calls one model of a document that needs no other file.
func (r *Reader) readDocument(tree *files.Tree, name string, doc *restDocument) (*schema.API, error) {
	if api := doc.standalone.Load(); api != nil {
		return api, nil
	}
	standsAlone := true
	api, err := readSpec(name, doc.Node, schema.REST, func(part string) (*document.Node, error) {
		standsAlone = false
		// A document that git ignores is no part of a change, and may have its parts next to it.
		if tree.Hides(part) && (!tree.Hides(name) || !schema.LiesIn(part, []string{path.Dir(name)})) {
			return nil, files.Fault(part, files.ErrHidden)
		}
		return r.fragment(tree, part)
	})
	if standsAlone && err == nil {
		doc.standalone.Store(api)
	}
	return api, err
}

func (r *Reader) parse(file files.File) (content, error) {
	arena := document.Arena{Pieces: r.pieces()}
	docs, err := arena.Parse(file)
	if err != nil {
		return content{}, err
	}
	var found content
	specs := 0
	for i := range docs {
		var apis []*schema.API
		switch doc := &docs[i]; {
		case !isSpec(doc):
			apis, err = readManifest(file.Name, doc, lineMap{})
			err = cmp.Or(err, badVersion(file, doc))
		case specs > 0:
			err = file.Pos(int(doc.Line)).Errorf("a second OpenAPI document in one file")
		case isKubernetes(doc):
			specs++
			apis = make([]*schema.API, 1)
			apis[0], err = readSpec(file.Name, doc, kubernetesFamily(doc), nil)
		default:
			specs++
			found.rest = &restDocument{Node: doc}
		}
		if err != nil {
			return content{}, err
		}
		found.apis = append(found.apis, apis...)
	}
	for i := 0; i < len(docs) && len(found.apis) > 0; i++ {
		if err := damageIn(file, &docs[i]); err != nil {
			return content{}, err
		}
	}
	if found.rest == nil {
		arena.Release()
	} else if len(found.apis) > 0 {
		return content{}, file.Pos(int(found.rest.Line)).Errorf("an OpenAPI document and CRDs in one file")
	}
	return found, nil
}

func (r *Reader) fragment(tree *files.Tree, name string) (*document.Node, error) {
	if !tree.Exists(name) {
		return nil, errNoFile
	}
	file, err := tree.Read(name)
	if err != nil {
		return nil, err
	}
	docs, err := r.fragments.Do(file, func() ([]document.Node, error) { return document.Parse(file) })
	if err != nil {
		return nil, unquoted(file, err)
	}
	if len(docs) == 0 || docs[0].Kind < document.List || isStatus(&docs[0]) || isHTTPError(&docs[0]) {
		_, why := diagnose(file, true)
		return nil, why
	}
	return &docs[0], nil
}
