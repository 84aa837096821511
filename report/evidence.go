package report

import (
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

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
