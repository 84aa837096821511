package validate

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// document has kin-openapi validate a document. It stops at its first complaint, and knows no lines.
func (c *checker) document(name string, kubernetes bool) {
	err := c.askKin(name, kubernetes)
	if err == nil {
		return
	}
	message, _, _ := strings.Cut(err.Error(), "\n")
	message, _, _ = strings.Cut(message, ", yaml error:") // the same complaint again
	if root, _, _ := c.readJSON(name); isBeyondKin(root) {
		c.notices = append(c.notices, fmt.Sprintf("%s was only read: kin-openapi lacks parts of OpenAPI 3.2, $id and $anchor, and says: %s",
			c.release.Relative(name), message))
		return
	}
	c.report(InvalidOpenAPI, schema.Position{File: name}, "kin-openapi: %s", message)
}

// isBeyondKin reports whether kin-openapi may refuse a document that is valid.
func isBeyondKin(root *document.Node) bool {
	version := root.Get("openapi").String()
	return strings.HasPrefix(version, "3.2") || strings.HasPrefix(version, "3.1") && namesItself(root)
}

func namesItself(n *document.Node) bool {
	for item := range n.Each {
		if item.Kind == document.String && (item.Key == "$id" || item.Key == "$anchor") || namesItself(item) {
			return true
		}
	}
	return false
}

// readJSON returns a file as JSON, so that kin-openapi sees what the comparison sees, under the same limits.
func (c *checker) readJSON(name string) (*document.Node, []byte, error) {
	file, err := c.tree.Read(name)
	if err != nil {
		return nil, nil, err
	}
	docs, err := document.Parse(file)
	if err != nil || len(docs) == 0 {
		return nil, nil, errors.Join(err, file.Damage())
	}
	// YAML lets a version go unquoted.
	for _, version := range []*document.Node{docs[0].Get("swagger"), docs[0].Get("openapi"), docs[0].Get("info", "version")} {
		if version.Is(document.Number) {
			version.Kind = document.String
		}
	}
	return &docs[0], forKin(&docs[0]), nil
}

// manyMembers is where kin-openapi's JSON decoder overtakes its YAML decoder.
const manyMembers = 500

// forKin returns a document as JSON. kin-openapi decodes that as YAML, in a time that grows with the square of
// a map's size, unless it holds the character U+0085. Its JSON decoder's time grows with the square of the depth.
func forKin(doc *document.Node) []byte {
	text := string(doc.Value())
	if doc.Get("components", "schemas").Len()+doc.Get("paths").Len() > manyMembers && doc.Get("openapi") != nil {
		text = "{\"x-decode-as-json\":\"\u0085\"," + text[1:]
	}
	return []byte(text)
}

func (c *checker) askKin(name string, kubernetes bool) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			c.notices = append(c.notices, fmt.Sprintf("%s was not validated: kin-openapi failed on it (%v).", c.release.Relative(name), failure))
		}
	}()
	root, data, err := c.readJSON(name)
	if err != nil {
		return err
	}
	loader := openapi3.NewLoader()
	loader.ReadFromURIFunc = func(_ *openapi3.Loader, location *url.URL) ([]byte, error) {
		if location.Scheme != "" || location.Host != "" {
			return nil, fmt.Errorf("%s is a URL, and nothing is fetched", location)
		}
		_, data, err := c.readJSON(location.Path)
		return data, err
	}
	var doc *openapi3.T
	if root.Get("swagger") != nil {
		var old openapi2.T
		if err = old.UnmarshalJSON(data); err == nil {
			doc, err = openapi2conv.ToV3WithLoader(&old, loader, &url.URL{Path: name})
		}
		if doc != nil && doc.Paths == nil && root.Get("paths") != nil {
			doc.Paths = openapi3.NewPaths() // the conversion drops an empty one
		}
	} else {
		doc, err = loader.LoadFromDataWithPath(data, &url.URL{Path: name})
	}
	if err != nil {
		return err
	}
	// What stands beside a $ref is ignored by the specification, not forbidden. Patterns are
	// ECMAScript's, of which Go knows only a part. Examples are documentation.
	options := []openapi3.ValidationOption{
		openapi3.AllowExtraSiblingFields("description", "summary", "title", "default", "deprecated", "nullable", "example", "readOnly", "writeOnly"),
		openapi3.DisableSchemaPatternValidation(), openapi3.DisableExamplesValidation(),
	}
	if kubernetes {
		options = append(options, openapi3.DisableSchemaDefaultsValidation()) // its zero defaults only say what Go does
	}
	return validateOnce(doc, options)
}
