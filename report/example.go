package report

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/schema"
)

// exampleText shows a change's example: for a kind, the part of the manifest that leads to the
// field, in YAML, and otherwise the JSON that would be sent.
func exampleText(c *compare.Change) string { return valueText(c, c.Example) }

func valueText(c *compare.Change, value schema.Value) string {
	const longest = 400
	text := string(value)
	var doc yaml.Node
	if len(c.Paths) > 0 && c.Paths[0].Kind != "" && yaml.Unmarshal([]byte(text), &doc) == nil {
		excerpt(doc.Content[0], strings.Split(strings.ReplaceAll(c.ExamplePath, "[]", ""), "."))
		if out, err := yaml.Dump(&doc, yaml.WithV4Defaults()); err == nil {
			text = string(out)
		}
	}
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "… (the JSON report has all of it)"
	}
	return text
}

// excerpt drops what stands beside the path, down to the object that holds the field, and
// turns JSON's style into YAML's.
func excerpt(n *yaml.Node, path []string) {
	// Kubernetes reads YAML 1.1, in which these words are booleans unless they are quoted.
	if !slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(n.Value)) {
		n.Style = 0
	}
	if n.Kind == yaml.MappingNode && len(path) > 0 {
		at := slices.IndexFunc(n.Content, func(key *yaml.Node) bool { return key.Value == path[0] || path[0] == "*" })
		if at >= 0 && at%2 == 0 {
			n.Content = n.Content[at : at+2]
		}
		path = path[1:]
	}
	for _, child := range n.Content {
		excerpt(child, path)
	}
}
