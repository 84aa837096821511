package compare

import (
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// inCase adds the condition under which a marker holds, or the part of the value that it is about.
func inCase(w rules.Words, step schema.Step) rules.Words {
	if step.Keyword == "" {
		return w
	}
	w.Detail += " " + sayCase(step.Keyword, step.Name)
	for _, p := range []*plain.Phrase{&w.Note, &w.Advice} {
		if *p != (plain.Phrase{}) {
			*p = p.Then(" " + sayCase(step.Keyword, plain.Code(step.Name)))
		}
	}
	return w
}

func sayCase(keyword schema.Keyword, name string) string {
	switch keyword {
	case schema.IfEnabled:
		return "while the gate " + name + " is on"
	case schema.IfDisabled:
		return "while the gate " + name + " is off"
	case schema.IfMode:
		return "in the mode " + name
	case schema.Subfield:
		return "for its field " + name
	case schema.EachKey:
		return "for its keys"
	case schema.EachVal:
		return "for its items"
	default:
		return "for the item with " + name
	}
}
