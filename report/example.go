package report

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// briefValue shows an example in a few lines: for a kind, the part of the manifest that leads to the
// field, in YAML, and otherwise the JSON that would be sent.
func briefValue(c *compare.Change, value schema.Value) string {
	const longest = 400
	text, ok := manifestText(c, value, c.Context.ExamplePath)
	if !ok {
		text = string(value)
	}
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "… (the JSON report has all of it)"
	}
	return text
}

// wholeValue shows all of an example, so that it can be applied or sent as it is.
func wholeValue(c *compare.Change, value schema.Value) (string, error) {
	if text, ok := manifestText(c, value, nil); ok {
		return text, nil
	}
	return plain.JSON(value)
}

// manifestText spells a kind's example as YAML, cut down to a path. It reports false for any other example.
func manifestText(c *compare.Change, value schema.Value, path schema.Path) (string, bool) {
	var doc yaml.Node
	if len(c.Paths) == 0 || c.Paths[0].Kind == "" || yaml.Unmarshal([]byte(value), &doc) != nil {
		return "", false
	}
	excerpt(doc.Content[0], path)
	text, err := yaml.Dump(&doc, yaml.WithV4Defaults())
	return string(text), err == nil
}

// excerpt drops what is not on the path, down to the object that holds the field, and
// turns JSON's style into YAML's.
func excerpt(n *yaml.Node, path schema.Path) {
	// Kubernetes reads YAML 1.1, in which these words are booleans unless they are quoted.
	looksBoolean := slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(n.Value))
	needsEscapes := plain.Line(n.Value) != n.Value
	if !looksBoolean && !needsEscapes {
		n.Style = 0
	}
	for len(path) > 0 && path[0] == schema.ToItems {
		path = path[1:]
	}
	if n.Kind == yaml.MappingNode && len(path) > 0 {
		at := slices.IndexFunc(n.Content, func(key *yaml.Node) bool { return key.Value == path[0].Name || path[0] == schema.ToValues })
		if at >= 0 && at%2 == 0 {
			n.Content = n.Content[at : at+2]
		}
		path = path[1:]
	}
	for _, child := range n.Content {
		excerpt(child, path)
	}
}
