package openapi

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

const (
	crdKind = "CustomResourceDefinition"
	xrdKind = "CompositeResourceDefinition" // Crossplane's, from which it makes CRDs
)

// mentionsSchema is the quick test that spares most of a folder's files from being parsed.
func mentionsSchema(text string) bool {
	return strings.Contains(text, "ResourceDefinition") ||
		strings.Contains(text, "openapi") || strings.Contains(text, "swagger") ||
		strings.Contains(text, "$ref") && claimsSchema(text[:min(len(text), 64)])
}

// With sorted keys the version comes last, so a file that is cut short shows only its first key.
var schemaClaim = sync.OnceValue(func() *regexp.Regexp {
	const kinds = "(?:" + crdKind + "|" + xrdKind + ")"
	return regexp.MustCompile(`(?m)^(?:- |  )?kind: *["']?` + kinds + `\b|"kind": *"` + kinds + `"|` +
		`^["']?(?:openapi|swagger)["']?: *["']?[vV]?\d|"(?:openapi|swagger)": *"[vV]?[23]\.\d(?:\.\d+)?"|` +
		`\A\s*\{\s*"(?:definitions|components)"`)
})

// MentionsCRD reports whether text, which need not be valid YAML, has a manifest of a CRD or of what stands for one.
func MentionsCRD(text string) bool {
	for _, kind := range []string{crdKind, xrdKind} {
		parts := strings.Split(text, kind)
		for _, before := range parts[:len(parts)-1] {
			if strings.HasSuffix(strings.TrimRight(before, "\"' \t:"), "kind") {
				return true
			}
		}
	}
	return false
}

// claimsSchema reports whether text that cannot be read was meant as a schema.
func claimsSchema(text string) bool {
	has := func(key string) bool { return strings.HasPrefix(text, key+":") || strings.Contains(text, "\n"+key+":") }
	return schemaClaim().MatchString(text) || (has("openapi") || has("swagger")) && has("info") && has("paths")
}

// badVersion returns the error for a document that is OpenAPI in all but its version, or nil.
func badVersion(file files.File, doc *document.Node) error {
	version := cmp.Or(doc.Get("openapi"), doc.Get("swagger"))
	if version == nil || version.Kind >= document.List || doc.Get("info") == nil || cmp.Or(doc.Get("paths"), doc.Get("components")) == nil {
		return nil
	}
	return file.Pos(int(version.Line)).Errorf("%s must be a version such as 3.0.3 or 2.0, not %s", version.Key, version.Value())
}

// namedAsSchema reports whether a file's name promises a schema, whatever became of its content.
func namedAsSchema(name string) bool {
	name = strings.ToLower(name)
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	words := strings.FieldsFunc(stem, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	if len(words) == 0 || stem == "kustomization" {
		return false
	}
	dir, last := "/"+path.Dir(name), words[len(words)-1]
	return last == "swagger" || last == "openapi" || last == "crd" || last == "crds" ||
		strings.HasSuffix(dir, "/crds") || strings.HasSuffix(dir, "/crd/bases")
}

func isSpec(doc *document.Node) bool {
	for _, key := range []string{"openapi", "swagger"} {
		// A settings file may have such a key too, but not with a version beside the parts of a document.
		if version := doc.Get(key).String(); version != "" && '0' <= version[0] && version[0] <= '9' {
			for _, part := range []string{"info", "paths", "components", "definitions", "webhooks"} {
				if doc.Get(part) != nil {
					return true
				}
			}
		}
	}
	return false
}

func isStatus(doc *document.Node) bool {
	return doc.Get("kind").String() == "Status" && doc.Get("apiVersion") != nil
}

// isHTTPError reports whether a document is a reply such as "404: Not Found", which is valid YAML.
func isHTTPError(doc *document.Node) bool {
	return doc.Len() == 1 && doc.Items[0].Kind == document.String && len(doc.Items[0].Key) == 3 && strings.Trim(doc.Items[0].Key, "0123456789") == ""
}

// damageIn returns what is wrong with a document that stands where a schema or manifest should.
func damageIn(file files.File, doc *document.Node) error {
	switch pos := file.Pos(int(doc.Line)); {
	case isStatus(doc):
		return pos.Errorf("this is a Kubernetes Status reply, not a schema: %s", doc.Get("message"))
	case isHTTPError(doc):
		return pos.Errorf("this is an HTTP error, not a schema: %s %s", doc.Items[0].Key, doc.Items[0].Text)
	case doc.Get("kind").String() == crdKind && isPatch(doc):
		return pos.Errorf("this CRD has no spec.group and spec.names; is it a patch, or cut short?")
	case doc.Kind == document.String:
		return pos.Errorf("this is plain text, not a schema")
	}
	return nil
}

// isPatch reports whether a CRD is only a part of one, as Kustomize's patches are.
func isPatch(crd *document.Node) bool {
	return crd.Get("spec", "group") == nil && crd.Get("spec", "names") == nil
}

// Diagnose returns what is wrong with a file that should hold a schema and that Scan passed
// over. It returns nil for sound manifests of other kinds, since CRDs can move out of a bundle.
func Diagnose(fsys fs.FS, name string) error {
	file, err := files.In(fsys).Read(name)
	if err != nil {
		return err
	}
	if damaged, why := diagnose(file, true); damaged {
		return why
	}
	return nil
}

// diagnose says why a file holds no schema, and whether that looks like an accident.
func diagnose(file files.File, wasSchema bool) (damaged bool, why error) {
	if err := file.Damage(); err != nil {
		return true, err
	}
	docs, err := document.Parse(file)
	if err != nil {
		return true, unquoted(file, err)
	}
	manifests := 0
	for i := range docs {
		doc := &docs[i]
		if err := damageIn(file, doc); err != nil {
			return wasSchema || doc.Get("kind").String() != crdKind, err
		}
		if doc.Get("kind") != nil && doc.Get("metadata") != nil {
			manifests++
		}
	}
	return wasSchema && manifests == 0,
		file.Pos(1).Errorf("no schema here: expected an OpenAPI document (openapi or swagger, with paths) or a CRD")
}

// unquoted takes the file's text out of a parser's complaint, unless the file shows that it is a schema or a part of one.
func unquoted(file files.File, err error) error {
	fault, ok := errors.AsType[*schema.Error](err)
	isSchema := regexp.MustCompile(`(?m)(?:^|[\s{])"?(?:type|properties|schema|responses|\$ref|allOf|oneOf|anyOf|in)"?:`)
	if !ok || file.Damage() != nil || claimsSchema(file.Text) || isSchema.MatchString(file.Text) || !strings.Contains(fault.Cause, `"`) {
		return err
	}
	return fault.Pos.Errorf("this is neither valid JSON nor valid YAML")
}

// isHeadOfTemplate recognizes the lines that a script puts above the spec of each CRD, to make a chart's templates.
func isHeadOfTemplate(text string) bool {
	return MentionsCRD(text) && strings.Contains(text, "{{") && !strings.Contains(text, "spec")
}
