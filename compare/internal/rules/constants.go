package rules

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// These rules are about the constants of a named string. They skip a value that a rule about enums already reports.

// constants is some values of a named string.
type constants struct {
	Facts
	refused bool // the field has an enum that lacks them
}

const constantsKeyword schema.Keyword = "constants"

func isMarkedEnum(c pair.Constants) bool {
	return c.Old.Element().Keywords.Has(schema.EnumMarker) && c.New.Element().Keywords.Has(schema.EnumMarker)
}

// lostNames returns the constants that are gone, though their values stay under other names.
func lostNames(c pair.Constants) []string {
	return sets.Filter(sets.Keys(c.Was.Names, nil), func(name string) bool {
		return c.Now.Names[name] == "" && slices.Contains(c.Now.All, c.Was.Names[name]) && c.Was.Type == c.Now.Type
	})
}

var _ = define(Rule[constants]{
	ID:     "constant-added",
	Doc:    "A field's Go type has a new string constant.",
	Effect: harmless,
	Topic:  Extending,
	Find: on(func(c pair.Constants) (constants, bool) {
		enum := c.New.Element().EnumValues()
		gained := sets.Without(c.Now.All, slices.Concat(c.Was.All, enum, []schema.Value{`""`}))
		return constants{Facts{Keyword: constantsKeyword, New: schema.ListOf(gained)}, len(enum) > 0}, gained != nil && !isMarkedEnum(c)
	}),
	Except: []Exception[constants]{where("the field's enum lacks it", func(c constants) bool { return c.refused }, doubtful)},
	Say: func(c constants) Words {
		return Words{Detail: "constants gain " + showAll(c.New.Items()), Note: sayValues("Added", c.New.Items(), "to")}
	},
})

var _ = define(Rule[Facts]{
	ID:     "constant-removed",
	Doc:    "A field's Go type lost a string constant, or respelled one. Stored objects and clients may still use the value.",
	Effect: doubtful,
	Topic:  Withdrawing,
	Find: on(func(c pair.Constants) (Facts, bool) {
		var leftEnum []schema.Value
		if enum := c.New.Element().EnumValues(); len(enum) > 0 {
			leftEnum = sets.Without(c.Old.Element().EnumValues(), enum)
			if len(c.Old.Element().Enum) == 0 {
				leftEnum = sets.Without(c.Was.All, enum)
			}
		}
		lost := sets.Without(c.Was.All, slices.Concat(c.Now.All, leftEnum))
		return Facts{Keyword: constantsKeyword, Old: schema.ListOf(lost)}, lost != nil && !isMarkedEnum(c)
	}),
	Say: func(f Facts) Words {
		return Words{
			Detail: "constants lose " + showAll(f.Old.Items()),
			Note:   phrase("Removed the Go constant for "+codeAll(f.Old.Items())+" from ", ""),
			Advice: phrase("Stop using "+codeAll(f.Old.Items())+" in ", ""),
		}
	},
})

var _ = define(Rule[Facts]{
	ID:     "constant-reassigned",
	Doc:    "A Go constant stands for another of its type's values, so clients that are rebuilt send that one.",
	Effect: doubtful,
	Find: on(func(c pair.Constants) (Facts, bool) {
		var olds, news []schema.Value
		for _, name := range sets.Keys(c.Was.Names, nil) {
			was, now := c.Was.Names[name], c.Now.Names[name]
			if now != "" && now != was && slices.Contains(c.Now.All, was) && slices.Contains(c.Was.All, now) {
				olds, news = append(olds, was), append(news, now)
			}
		}
		return Facts{Keyword: constantsKeyword, Old: schema.ListOf(olds), New: schema.ListOf(news)}, olds != nil && c.Was.Type == c.Now.Type
	}),
	Say: func(f Facts) Words {
		old, new := f.Old.Items(), f.New.Items()
		return Words{
			Detail: "Go's names for " + showAll(old) + " now stand for " + showAll(new),
			Note:   changedFromTo("Go constants", codeAll(old), codeAll(new)),
		}
	},
})

var _ = define(Rule[Facts]{
	ID:     "value-deprecated",
	Doc:    "The Go constant for one of a field's values is newly deprecated.",
	Effect: harmless,
	Find: on(func(c pair.Constants) (Facts, bool) {
		values := sets.Without(c.Now.Deprecated, slices.Concat(c.Was.Deprecated, sets.Without(c.Now.All, c.Was.All)))
		return Facts{Keyword: constantsKeyword, New: schema.ListOf(values)}, values != nil
	}),
	Say: func(f Facts) Words {
		return Words{Detail: "deprecates " + showAll(f.New.Items()), Note: sayValues("Deprecated", f.New.Items(), "of")}
	},
})
