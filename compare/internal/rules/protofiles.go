package rules

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// These rules find only what a level of compatibility forbids. Without one, files are no part of an API.

func isForbidden(at *pair.Place, checks []schema.Check) bool {
	policy, file := at.Policy()
	return file != nil && firstForbidden(policy, file, checks) != ""
}

var regenerateCode = phrase("Regenerate the code for ", ", and update what imports it")

func lostFileChecks(f pair.LostProtoFile) []schema.Check {
	if f.EndsPackage {
		return []schema.Check{"FILE_NO_DELETE", "PACKAGE_NO_DELETE"}
	}
	return []schema.Check{"FILE_NO_DELETE"}
}

var _ = define(Rule[Facts]{
	ID:     "proto-file-removed",
	Doc:    "A `.proto` file is gone or renamed, so imports of it fail. It is reported only where `--compat` forbids it.",
	Kind:   Removed,
	Effect: breaks,
	Breaks: Code,
	Topic:  Tooling,
	Find:   on(func(f pair.LostProtoFile) (Facts, bool) { return Facts{}, isForbidden(f.Place, lostFileChecks(f)) }),
	Say:    always(Words{Detail: "deleted", Note: phrase("Removed ", ""), Advice: phrase("Stop importing ", "")}),
})

// fileSettingChecks goes by buf's way of naming them: go_package has FILE_SAME_GO_PACKAGE.
func fileSettingChecks(s pair.FileSetting) []schema.Check {
	name := strings.TrimPrefix(string(s.Name), string(schema.OptionPrefix))
	return append(optionChecks(s.Name), schema.Check("FILE_SAME_"+strings.ToUpper(name)))
}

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
		return f, isForbidden(s.Place, fileSettingChecks(s))
	}),
	Say: func(f Facts) Words {
		w := sayKeyword(f)
		w.Advice = regenerateCode
		return w
	},
})

func departureChecks(d pair.Departure) []schema.Check {
	checks := deletionChecks(d.Declaration.Sort)
	if d.To != nil {
		return checks[:1] // it is still in its package
	}
	return checks
}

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
		return f, isForbidden(d.Place, departureChecks(d))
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
