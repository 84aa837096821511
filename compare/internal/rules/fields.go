package rules

import (
	"cmp"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// isPlainAddition reports whether a field is new, and takes no name or number that another had.
func isPlainAddition(f pair.Field) bool {
	return f.IsNew() && !f.TakesTombstone() && f.FormerHolder() == nil
}

// addition is a new optional field, and what its name could hold before.
type addition struct {
	Facts
	defaulted    schema.Value
	forbidden    bool   // it allows no value
	formerValues string // the type that additionalProperties gave its name, where that differs
	wasAround    bool   // a schema around it declared the name
	wasKept      bool   // unknown fields were kept, and now this one is checked
	readerRisk   string // see riskToReaders
}

const readersMayFail = "its object was closed, or can now match two alternatives of a `oneOf`"

// riskToReaders says why a client that checks responses by the old schema may refuse a new field, if it may.
func riskToReaders(f pair.Field) string {
	switch {
	case !f.Graph.Directed || !f.Use.Has(pair.InResponse):
		return ""
	case f.OpensClosedObject():
		return ", where clients were promised no other field"
	case f.BlursOneOf():
		return ", so a response can match two alternatives"
	}
	return ""
}

var _ = define(Rule[addition]{
	ID:     "field-added",
	Doc:    "An optional field is new. Clients that do not know it carry on as before.",
	Kind:   Added,
	Effect: harmless,
	Proof:  Decided,
	Find: on(func(f pair.Field) (addition, bool) {
		if f.IsKept() && f.OldField.Undeclared && !f.NewField.Undeclared {
			return addition{Facts: newType(f), defaulted: defaultOf(f), wasAround: f.WasDeclaredAround()}, true
		}
		if !isPlainAddition(f) || f.NewField.Presence == schema.Required {
			return addition{}, false
		}
		return additionOf(f), true
	}),
	Except: []Exception[addition]{
		where("it allows no value, in an object that took any key", func(a addition) bool { return a.forbidden }, narrows),
		where("its name could already hold a value", addition.wasAllowed, breaks),
		where(readersMayFail, func(a addition) bool { return a.readerRisk != "" }, Effect{Info, Info, Warning}),
	},
	Say: func(a addition) Words {
		w := Words{Detail: a.New.Text(), Note: phrase("Added ", "").With("to")}
		switch {
		case a.forbidden:
			w.Detail = "forbidden"
			w.Note = phrase("Forbade ", "")
			w.Advice = phrase("Stop setting ", "")
		case a.formerValues != "":
			w.Detail += ", where any key could hold " + a.formerValues
			w.Note = phrase("Declared ", " as "+code(a.New)+", where any key could hold "+plain.Code(a.formerValues))
		case a.wasKept:
			w.Detail += ", where any value was kept"
			w.Note = phrase("Declared ", " as "+code(a.New)+", where any value was kept")
		}
		w.Detail += withDefault(a.defaulted) + a.readerRisk
		return w
	},
})

func (a addition) wasAllowed() bool { return a.formerValues != "" || a.wasKept || a.wasAround }

func newType(f pair.Field) Facts { return Facts{New: schema.Quote(f.New.String())} }

// defaultOf returns a new field's default, or the name of the Go constant that holds it.
func defaultOf(f pair.Field) schema.Value {
	keywords := f.Graph.NewAPI.Resolve(f.New).Keywords
	return cmp.Or(keywords.Get(schema.Default), keywords.Get(schema.DefaultName))
}

func withDefault(value schema.Value) string {
	if value == "" {
		return ""
	}
	return ", with the default " + value.Readable()
}

// additionOf looks at whether the old object invited anyone to use the new field's name.
func additionOf(f pair.Field) addition {
	a := addition{Facts: newType(f), defaulted: defaultOf(f), readerRisk: riskToReaders(f)}
	before, now := f.OldParent, f.Graph.NewAPI.Resolve(f.New)
	sendsNull := now.Nullable && a.readerRisk != ""
	if now.Kinds == schema.Nothing && !before.Keywords.Has(schema.Closed) && !sendsNull {
		a.forbidden = true
		return a
	}
	a.wasAround = f.WasDeclaredAround()
	if before.Values != nil && !schema.Equal(before.Values, f.New) {
		a.formerValues = before.Values.String()
		return a
	}
	a.wasKept = before.Keywords.Has(schema.PreserveUnknown)
	return a
}

// removal is a field that is gone.
type removal struct {
	lapse
	moved   bool  // an alternative of the object, or a schema around it, declares the name
	missing guard // the tombstone that it needs, where one would have been seen
}

var _ = define(Rule[removal]{
	ID: "field-removed",
	Doc: "A field is gone. Clients that set it are ignored or rejected, and those that read it get nothing. " +
		"In protobuf, nothing keeps its number from being used again.",
	Kind:   Removed,
	Effect: breaks,
	Proof:  Decided,
	Unless: func(r removal) bool { return !r.moved || r.isDue },
	Breaks: Wire | JSON,
	Find: on(func(f pair.Field) (removal, bool) {
		if !f.IsGone() || f.NewParent.TombstoneOf(f.OldField) != nil {
			return removal{}, false
		}
		r := removal{lapse: lapseAt(f.Place), moved: f.IsDeclaredNearby()}
		r.Old = schema.Quote(f.Old.String())
		// Generated protobuf has its tombstones only in Go.
		if wire := f.NewParent.Wire; wire != nil && (wire.GoSources || !wire.Generated) && f.OldField.Number != 0 {
			r.missing = guardFor(f)
		}
		return r, true
	}),
	Except: []Exception[removal]{
		where(sunsetHasCome, func(r removal) bool { return r.isDue }, harmless),
	},
	Alike: func(r removal) removal {
		r.missing = guard{isNeeded: r.missing.isNeeded}
		return r
	},
	Say: func(r removal) Words {
		w := Words{Detail: r.after("was " + r.Old.Text()), Note: phrase("Removed ", "").With("from"), Advice: stopUsing}
		if r.missing.isNeeded {
			w.Detail += "; no tombstone"
		}
		return w
	},
	Help: func(r removal) string { return r.missing.help() },
})

// rename is a field under another name, or one whose fields moved into or out of its parent.
type rename struct {
	Facts
	guessed           bool // only the protobuf names are known
	inlined, outlined bool
}

var _ = define(Rule[rename]{
	ID: "field-renamed",
	Doc: "A field keeps its protobuf number, or its name in Go, under another JSON name. " +
		"JSON and YAML that use the old name lose their value.",
	Kind:   Renamed,
	Effect: breaks,
	Breaks: JSON,
	Find: each(
		on(func(f pair.Field) (rename, bool) {
			if !f.IsRenamedInJSON() || f.TakesTombstone() {
				return rename{}, false
			}
			guessed := f.OldField.NameGuessed || f.NewField.NameGuessed
			return rename{Facts: fromTo(f.OldField.Name, f.NewField.Name), guessed: guessed}, true
		}),
		on(func(f pair.Field) (rename, bool) {
			if !f.IsKept() || f.OldField.Inline == f.NewField.Inline || !f.HasGoSources() {
				return rename{}, false
			}
			return rename{Facts: Facts{Kind: Changed}, inlined: f.NewField.Inline, outlined: f.OldField.Inline}, true
		}),
	),
	Say: sayRename,
})

func sayRename(r rename) Words {
	switch {
	case r.inlined:
		return Words{
			Detail: "now inlined in JSON",
			Note:   phrase("Moved the fields of ", " up into the parent object"),
			Advice: phrase("Move the fields of ", " up one level in manifests and clients"),
		}
	case r.outlined:
		return Words{
			Detail: "no longer inlined in JSON",
			Note:   phrase("Moved the fields of ", " out of the parent object, under that name"),
			Advice: phrase("Nest the fields of ", " under that name in manifests and clients"),
		}
	}
	w := Words{
		Detail: "to " + r.New.Text(), FollowsKind: true,
		Note:   phrase("Renamed ", " to "+code(r.New)),
		Advice: phrase("Change ", " to "+code(r.New)+" in manifests and clients"),
	}
	if r.guessed {
		w.Detail += " in protobuf; no Go source or OpenAPI shows that its JSON name stayed"
		w.Note = phrase("Renamed the protobuf field ", " to "+code(r.New))
	}
	return w
}

var _ = define(Rule[Facts]{
	ID:     "proto-name-changed",
	Doc:    "A field's protobuf name changed, while its number and its JSON name did not. Generated code sees it.",
	Effect: harmless,
	Breaks: Code,
	Topic:  Tooling,
	Find: on(func(f pair.Field) (Facts, bool) {
		if !f.IsKept() || f.OldField.ProtoName == f.NewField.ProtoName || f.IsRenamedInJSON() {
			return Facts{}, false
		}
		renamed := fromTo(f.OldField.ProtoName, f.NewField.ProtoName)
		if f.NewParent.IsPlainProto() && f.OldField.ProtoName != f.NewField.Name {
			renamed.Breaks = JSON
		}
		return renamed, true
	}),
	Except: []Exception[Facts]{
		where("ProtoJSON parsers, which accept the protobuf name too, no longer know the old one",
			func(f Facts) bool { return f.Breaks == JSON },
			doubtful).
			because("ProtoJSON accepted the old name"),
	},
	Say: func(f Facts) Words {
		return Words{
			Detail: "protobuf name " + f.Old.Text() + " → " + f.New.Text(), StatesNumber: true,
			Note: changedFromTo("protobuf name", code(f.Old), code(f.New)),
		}
	},
})
