package rules

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

var _ = define(Rule[Facts]{
	ID:     "oneof-changed",
	Doc:    "A field joined or left a oneof, so setting it clears other fields, or no longer does.",
	Effect: breaks,
	Breaks: Wire | JSON,
	Find: on(func(f pair.Field) (Facts, bool) {
		if !f.IsKept() || f.OldField.Oneof == f.NewField.Oneof {
			return Facts{}, false
		}
		move := fromTo(f.OldField.Oneof, f.NewField.Oneof)
		if slices.Equal(rivals(f.OldField, f.OldParent, f.NewParent), rivals(f.NewField, f.NewParent, f.OldParent)) {
			move.Breaks = Code
		}
		return move, true
	}),
	Except: []Exception[Facts]{
		where("no existing field gains or loses a rival, so that only generated code changes",
			func(f Facts) bool { return f.Breaks == Code },
			doubtful).
			because("only generated code changes"),
	},
	Say: func(f Facts) Words {
		old, new := f.Old.Text(), f.New.Text()
		setOne := phrase("Stop setting ", " together with other fields of the oneof "+code(f.New))
		switch {
		case old == "":
			return Words{Detail: "moved into oneof " + new, Note: phrase("Moved ", " into the oneof "+code(f.New)), Advice: setOne}
		case new == "":
			return Words{Detail: "moved out of oneof " + old, Note: phrase("Moved ", " out of the oneof "+code(f.Old))}
		}
		return Words{
			Detail: "moved from oneof " + old + " to " + new,
			Note:   phrase("Moved ", " from the oneof "+code(f.Old)+" to "+code(f.New)),
			Advice: setOne,
		}
	},
})

// rivals returns the numbers of the other fields in a field's oneof. Only those that both
// sides have can be set together by one and not by the other.
func rivals(f *schema.Field, own, other *schema.Type) []int32 {
	fields := sets.Filter(own.Fields, func(rival *schema.Field) bool {
		return rival != f && f.Oneof != "" && rival.Oneof == f.Oneof && other.FieldNumbered(rival.Number) != nil
	})
	return sets.Sorted(sets.Map(fields, func(rival *schema.Field) int32 { return rival.Number }))
}

// isInOneof reports whether either side's field is in a oneof, which gives it presence.
func isInOneof(k pair.Keyword) bool {
	return k.OldField != nil && k.NewField != nil && (k.OldField.Oneof != "" || k.NewField.Oneof != "")
}

var _ = define(Rule[Facts]{
	ID:     "presence-changed",
	Doc:    "A protobuf field gained or lost explicit presence (`optional`). Without it, a zero is not sent.",
	Effect: doubtful,
	Breaks: Code,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		return factsOf(k), isAbout(k, schema.ExplicitPresence) && k.OldField != nil && !isInOneof(k)
	}),
	Quiet:  quietAbout(schema.ExplicitPresence),
	Except: []Exception[Facts]{where("it gained presence", Facts.added, harmless)},
	Say: func(f Facts) Words {
		if f.added() {
			return Words{Detail: "now tells zero from not set", Note: phrase("Made ", " tell zero from not set")}
		}
		return Words{Detail: "no longer tells zero from not set", Note: phrase("Stopped telling zero from not set in ", "")}
	},
})

// encodings says what holds without each flag, and what holds with it.
var encodings = map[schema.Keyword]struct{ without, with string }{
	schema.Delimited:      {"now encoded with a length, not as a group", "now encoded as a group"},
	schema.UncheckedUTF8:  {"now checked for UTF-8", "no longer checked for UTF-8"},
	schema.ClosedEnum:     {"now an open enum", "now a closed enum"},
	schema.BestEffortJSON: {"JSON is now fully supported", "JSON is now supported only at best effort"},
}

var _ = define(Rule[Facts]{
	ID: "encoding-changed",
	Doc: "Protobuf treats a message, enum or string differently: UTF-8 checks, open or closed enums, " +
		"JSON support or extension ranges, as after a change of syntax.",
	Effect: doubtful,
	Breaks: Wire,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		f := factsOf(k)
		if k.Name == schema.BestEffortJSON {
			f.Breaks = JSON
		}
		if k.Name == schema.ExtensionRanges && !LosesExtensions(k.Was, k.Now) {
			f.Breaks = Code
		}
		_, isFlag := encodings[k.Name]
		return f, isFlag || k.Name == schema.ExtensionRanges
	}),
	Except: []Exception[Facts]{
		where("a group becomes a length-prefixed message, or the reverse",
			func(f Facts) bool { return f.Keyword == schema.Delimited },
			breaks).
			because("groups are encoded differently"),
		where("the extension ranges only grow",
			func(f Facts) bool { return f.Breaks == Code },
			harmless),
	},
	Say: func(f Facts) Words {
		states, isFlag := encodings[f.Keyword]
		if !isFlag {
			return sayKeyword(f)
		}
		state := states.without
		if f.added() {
			state = states.with
		}
		return Words{Detail: state, Note: phrase("Changed the encoding of ", " ("+state+")"), Advice: reencode}
	},
})

// LosesExtensions reports whether a number that extensions could use is no longer theirs.
func LosesExtensions(was, now *schema.Type) bool {
	if was.Wire == nil || now.Wire == nil {
		return false
	}
	left := &schema.Type{Wire: &schema.Wire{Tombstones: now.Wire.Extensions}}
	return slices.ContainsFunc(was.Wire.Extensions, func(r schema.Tombstone) bool { return !survives(r, left) })
}

var _ = define(Rule[Facts]{
	ID:     "streaming-changed",
	Doc:    "An RPC's request or response became a stream or stopped being one.",
	Effect: breaks,
	Breaks: Wire | JSON,
	Find:   onKeyword(anyDifference, schema.Streaming),
	Say: func(f Facts) Words {
		regenerate := phrase("Regenerate and update the callers of ", "")
		if f.added() {
			return Words{Detail: "now a stream", Note: phrase("Made ", " a stream"), Advice: regenerate}
		}
		return Words{Detail: "no longer a stream", Note: phrase("Made ", " a single message"), Advice: regenerate}
	},
})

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
