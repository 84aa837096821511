package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// drift is a field that other versions of its kind cannot hold.
type drift struct {
	Facts
	versions     string // those, listed for people
	ours, theirs string // its type here and in those; both empty where they lack it
	converts     bool   // code turns one version into another
}

var _ = define(Rule[drift]{
	ID: "versions-differ",
	Doc: "The served versions of a kind newly differ in a field, or in its type. " +
		"A client that updates an object through the other version loses the value.",
	Effect: doubtful,
	Topic:  Housekeeping,
	Find: on(func(d pair.Drift) (drift, bool) {
		found := drift{versions: plain.List(d.Versions), converts: d.Converter != schema.NoConverter}
		if d.Theirs != nil {
			found.ours, found.theirs = d.New.String(), d.Theirs.String()
		}
		return found, true
	}),
	Pin: func(d drift) []string { return []string{d.versions, d.ours, d.theirs} },
	Say: func(d drift) Words {
		if d.theirs != "" {
			return Words{Detail: d.ours + " here and " + d.theirs + " in " + d.versions + ", so not every value makes a round trip"}
		}
		loss := " not in " + d.versions + ", so a round trip loses "
		if d.converts {
			loss = " not in " + d.versions + ", so a round trip can lose "
		}
		return Words{Detail: "is" + loss + "it", Several: "are" + loss + "them"}
	},
	Help: func(d drift) string {
		if d.converts {
			return "Declare it alike in each served version, or have the conversion keep its value, as in an annotation."
		}
		return "Declare it alike in each served version."
	},
})
