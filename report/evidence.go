package report

import (
	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// examplePart is a sentence about a change's example, and the value that it introduces, if any.
type examplePart struct {
	caption string
	value   schema.Value
}

// exampleParts tells what shows a change to break, and what a server then does.
func exampleParts(c *compare.Change) []examplePart {
	if c.Example == "" {
		return nil
	}
	var parts []examplePart
	if c.ExampleStored != "" {
		parts = append(parts, examplePart{"Stored:", c.ExampleStored})
	}
	parts = append(parts, examplePart{c.Words.Example, c.Example})
	if c.RuleMessage != "" {
		parts = append(parts, examplePart{caption: "The server answers: " + schema.Wording(c.RuleMessage)})
	}
	switch {
	case c.Ratcheted == nil:
	case *c.Ratcheted:
		parts = append(parts, examplePart{caption: "Ratcheting spares a stored object until this value changes."})
	default:
		const stuck = "Ratcheting does not spare a stored object: it cannot be updated until this is mended."
		parts = append(parts, examplePart{caption: stuck})
	}
	return parts
}

func markdownExample(c *compare.Change) []string {
	var blocks []string
	for _, part := range exampleParts(c) {
		blocks = append(blocks, plain.Markdown(part.caption))
		if part.value != "" {
			blocks = append(blocks, markdownBlock("yaml", briefValue(c, part.value)))
		}
	}
	return blocks
}
