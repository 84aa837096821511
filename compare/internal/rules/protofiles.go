package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// Files are no part of an API, so package verdict keeps these findings only where a level of compatibility forbids them.

var regenerateCode = phrase("Regenerate the code for ", ", and update what imports it")

var _ = define(Rule[Facts]{
	ID:     "proto-file-removed",
	Doc:    "A `.proto` file is gone or renamed, so imports of it fail. It is reported only where `--compat` forbids it.",
	Kind:   Removed,
	Effect: breaks,
	Breaks: Code,
	Topic:  Tooling,
	Find:   on(func(pair.LostProtoFile) (Facts, bool) { return Facts{}, true }),
	Say:    always(Words{Detail: "deleted", Note: phrase("Removed ", ""), Advice: phrase("Stop importing ", "")}),
})

var _ = define(Rule[Facts]{
	ID: "proto-file-changed",
	Doc: "A `.proto` file has another package, syntax or option for generated code. " +
		"It is reported only where `--compat` forbids it.",
	Effect: breaks,
	Breaks: Code,
	Topic:  Tooling,
	Find: on(func(s pair.FileSetting) (Facts, bool) {
		f := Facts{Keyword: s.Name, Old: s.OldValue, New: s.NewValue}
		if s.Name == pair.FilePackage {
			f.Breaks = Wire | JSON // RPCs and Any go by full names
		}
		return f, true
	}),
	Say: func(f Facts) Words {
		return sayKeyword(f).withAdvice(regenerateCode)
	},
})

var _ = define(Rule[Facts]{
	ID: "declaration-moved",
	Doc: "A message, enum, service or extension left its `.proto` file, which some languages import by. " +
		"It is reported only where `--compat` forbids it.",
	Effect: breaks,
	Breaks: Code,
	Topic:  Tooling,
	Find: on(func(d pair.Departure) (Facts, bool) {
		f := Facts{Old: schema.Quote(d.From.Path), Kind: Removed}
		if d.To != nil {
			f = fromTo(d.From.Path, d.To.Path)
		}
		return f, true
	}),
	Say: func(f Facts) Words {
		if f.removed() {
			return Words{Detail: "deleted", Note: named("Removed", "service"), Advice: stopUsing}
		}
		return Words{
			Detail: "moved from " + f.Old.Text() + " to " + f.New.Text(),
			Note:   phrase("Moved ", " from "+code(f.Old)+" to "+code(f.New)),
			Advice: phrase("Import ", " from "+code(f.New)),
		}
	},
})
