package compare

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// inCase adds the condition under which a marker holds, or the part of the value that it is about.
func inCase(w rules.Words, step schema.Step) rules.Words {
	if step.Keyword == "" {
		return w
	}
	say := func(name string) string { return " " + strings.Replace(caseWords[step.Keyword], "NAME", name, 1) }
	w.Detail += say(step.Name)
	for _, p := range []*plain.Phrase{&w.Note, &w.Advice} {
		if *p != (plain.Phrase{}) {
			*p = p.Then(say(plain.Code(step.Name)))
		}
	}
	return w
}

var caseWords = map[schema.Keyword]string{
	schema.IfEnabled:  "while the gate NAME is on",
	schema.IfDisabled: "while the gate NAME is off",
	schema.IfMode:     "in the mode NAME",
	schema.Subfield:   "for its field NAME",
	schema.Item:       "for the item with NAME",
	schema.EachKey:    "for its keys",
	schema.EachVal:    "for its items",
}
