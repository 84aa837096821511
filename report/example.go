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
func briefValue(c *compare.Change, value schema.Value) figure {
	const longest = 400
	f := figure{Value: string(value)}
	if text, ok := manifestText(c, value, c.Context.ExamplePath); ok {
		f = figure{Value: text, FaultLine: lineOf(c.Context.Fault, text)}
	}
	if runes := []rune(f.Value); len(runes) > longest {
		f.Value = string(runes[:longest]) + "… (the JSON report has all of it)"
	}
	return f
}

// wholeValue shows all of an example, so that it can be applied or sent as it is.
func wholeValue(c *compare.Change, value schema.Value) (text string, err error) {
	if text, ok := manifestText(c, value, nil); ok || value == "" {
		return text, nil
	}
	return plain.JSON(value)
}

// lineOf returns the line on which the value at fault starts in an example's YAML or JSON, or 0.
func lineOf(fault compare.Fault, text string) int {
	var doc yaml.Node
	if fault.IsMissing || yaml.Unmarshal([]byte(text), &doc) != nil || len(doc.Content) == 0 {
		return 0
	}
	n, line := doc.Content[0], 0
	for _, step := range fault.Steps {
		next := -1
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if n.Content[i].Value == step.Key {
				next, line = i+1, n.Content[i].Line
			}
		}
		if step.IsItem && step.Index < len(n.Content) {
			next, line = step.Index, n.Content[step.Index].Line
		}
		if next < 0 {
			return 0
		}
		n = n.Content[next]
	}
	return line
}

// manifestText spells a kind's example as YAML, cut down to a path. It reports false for any other example.
func manifestText(c *compare.Change, value schema.Value, path schema.Path) (string, bool) {
	var doc yaml.Node
	if value == "" || len(c.Paths) == 0 || c.Paths[0].Kind == "" || yaml.Unmarshal([]byte(value), &doc) != nil {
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

// figure is a sentence about a change's example, with the value that it introduces, if any.
type figure struct {
	Caption, Value string
	FaultLine      int // of Value, from 1; 0 where none is marked
}

// figuresOf tells what shows a change to break, and what a server then does.
func figuresOf(c *compare.Change, stored, example figure) []figure {
	var figures []figure
	if c.ExampleStored != "" {
		stored.Caption = "Stored:"
		figures = append(figures, stored)
	}
	example.Caption = c.Words.Example
	figures = append(figures, example)
	say := func(caption string) { figures = append(figures, figure{Caption: caption}) }
	switch fault := c.Context.Fault; {
	case fault.IsMissing:
		say("It lacks " + fault.String() + ".")
	case len(fault.Steps) > 0 && example.FaultLine == 0:
		say("The value at fault is " + fault.String() + ".")
	}
	if c.RuleMessage != "" {
		say("The server answers: " + schema.Wording(c.RuleMessage))
	}
	switch {
	case c.Ratcheted == nil:
	case *c.Ratcheted:
		say("A stored object can still be updated while this value stays (ratcheting).")
	default:
		say("A stored object cannot be updated until this is mended (no ratcheting).")
	}
	return figures
}

// briefExample shows a change's example in a few lines, for text and Markdown.
func briefExample(c *compare.Change) []figure {
	if c.Example == "" {
		return nil
	}
	example := briefValue(c, c.Example)
	if lines := strings.Split(example.Value, "\n"); 0 < example.FaultLine && example.FaultLine <= len(lines) {
		lines[example.FaultLine-1] += "  # at fault"
		example.Value = strings.Join(lines, "\n")
	} else {
		example.FaultLine = 0
	}
	return figuresOf(c, briefValue(c, c.ExampleStored), example)
}

func markdownExample(c *compare.Change) []string {
	var blocks []string
	for _, part := range briefExample(c) {
		blocks = append(blocks, plain.Markdown(part.Caption))
		if part.Value != "" {
			blocks = append(blocks, markdownBlock("yaml", part.Value))
		}
	}
	return blocks
}
