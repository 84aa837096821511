package openapi

import (
	"encoding/json"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// This file reads the parts of a CRD that controller-tools makes in memory.

// ReadGeneratedSchema reads one schema of a CRD. It has no position.
func ReadGeneratedSchema(props *apiextensionsv1.JSONSchemaProps) (*schema.Type, error) {
	var arena document.Arena
	defer arena.Release()
	doc, err := asDocument(props, &arena)
	if err != nil {
		return nil, err
	}
	b := newBuilder("", doc, schema.CRDs)
	t := b.readType(b.root, doc)
	return t, b.err
}

// ReadGeneratedKind reads the spec of a CRD that has one version.
func ReadGeneratedKind(spec *apiextensionsv1.CustomResourceDefinitionSpec) (*schema.Resource, error) {
	doc, err := asDocument(apiextensionsv1.CustomResourceDefinition{Spec: *spec}, new(document.Arena))
	if err != nil {
		return nil, err
	}
	api, err := readCRD("", doc, lineMap{})
	if err != nil {
		return nil, err
	}
	return api.Resources[spec.Group+"/"+spec.Versions[0].Name+"."+spec.Names.Kind], nil
}

func asDocument(part any, arena *document.Arena) (*document.Node, error) {
	text, err := json.Marshal(part)
	if err != nil {
		return nil, err
	}
	docs, err := arena.Parse(files.File{Name: ".json", Text: string(text)})
	if err != nil {
		return nil, err
	}
	return &docs[0], nil
}
