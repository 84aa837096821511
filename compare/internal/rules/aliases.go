package rules

import "github.com/apidelta/apidelta/compare/internal/pair"

// alias is a number that is written under another name.
type alias struct {
	Facts
	wasKnown bool
}

var _ = define(Rule[alias]{
	ID:     "enum-alias-changed",
	Doc:    "Another alias of a protobuf enum's value comes first, so JSON writes a name that older readers do not know.",
	Effect: breaks,
	Breaks: JSON,
	Find:   on(func(a pair.Alias) (alias, bool) { return alias{fromTo(a.OldName, a.NewName), a.WasKnown}, true }),
	Except: []Exception[alias]{
		where("both sides know both names", func(a alias) bool { return a.wasKnown }, harmless),
	},
	Say: func(a alias) Words {
		return Words{
			Detail: "now written as " + a.New.Text() + " in JSON",
			Note:   phrase("Made JSON write ", " as "+code(a.New)),
			Advice: phrase("Teach the readers of ", " its alias "+code(a.New)),
		}
	},
})
