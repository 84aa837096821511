package rules

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// isNewMeaning reports whether a default differs, and did not only pass between a literal and
// a constant that cannot be looked up.
func isNewMeaning(k pair.Keyword) bool {
	return isAbout(k, schema.Default, schema.DefaultName) && (k.Same(schema.Default) || k.Same(schema.DefaultName))
}

// hadDefault reports whether the field had a default, if only protobuf's zero.
func hadDefault(k pair.Keyword) bool { return k.OldValue != "" || k.Enclosing().IsPlainProto() }

var _ = define(Rule[Facts]{
	ID: "default-declared",
	Doc: "A default is stated for the first time. " +
		"If the server did not already apply it, objects that leave the field out now mean something else.",
	Effect: mayNarrow,
	Proof:  Illustrated,
	Breaks: JSON,
	Find:   on(func(k pair.Keyword) (Facts, bool) { return factsOf(k), isNewMeaning(k) && !hadDefault(k) }),
	Quiet:  quietAbout(schema.Default, schema.DefaultName),
	Say: func(f Facts) Words {
		return Words{Detail: keywordDetail(f), Note: phrase("Declared the default of ", " as "+code(f.New))}
	},
})

var _ = define(Rule[Facts]{
	ID:     "default-changed",
	Doc:    "A default changed or is gone, so objects and requests that leave the field out now mean something else.",
	Effect: Effect{Breaking, Warning, Warning},
	Proof:  Illustrated,
	Breaks: Wire | JSON,
	Topic:  Redefaulting,
	Find:   on(func(k pair.Keyword) (Facts, bool) { return factsOf(k), isNewMeaning(k) && hadDefault(k) }),
	Say: func(f Facts) Words {
		w := Words{
			Detail: keywordDetail(f),
			Note:   changedFromTo("default", code(f.Old), code(f.New)),
			Advice: phrase("Set ", " to "+code(f.Old)+" explicitly to keep the old default"),
		}
		if f.removed() {
			w.Note = phrase("Stopped defaulting ", " to "+code(f.Old))
		} else if f.added() {
			w.Note = phrase("Changed the default of ", " to "+code(f.New))
			w.Advice = phrase("Set ", " explicitly to keep the old default")
		}
		return w
	},
})

var _ = define(Rule[Facts]{
	ID: "default-in-atomic-list",
	Doc: "A new field of a CRD has a default, and lies in a list that is replaced whole. " +
		"Unchanged manifests then differ from their objects at every apply.",
	Effect: doubtful,
	Find: on(func(f pair.Field) (Facts, bool) {
		isCRD := f.Graph.WrittenOut || f.NewParent.IsCustom() && !f.Graph.CRDSources
		if !f.IsNew() || !isCRD || !f.New.Keywords.Has(schema.Default) {
			return Facts{}, false
		}
		return Facts{Keyword: schema.Default, New: f.New.Keywords.Get(schema.Default)}, slices.ContainsFunc(f.Ways(), passesAppliedList)
	}),
	Topic: Housekeeping,
	Say: func(f Facts) Words {
		return Words{Detail: "default " + f.New.Readable() + " in an atomic list, so unchanged manifests show as changed at every apply"}
	},
})

// passesAppliedList reports whether a way leads through an atomic list outside the status, which no manifest has.
func passesAppliedList(way pair.Way) bool {
	isAtomicItem := func(p *pair.Place) bool {
		return p.Step.Kind == schema.ItemStep && listBehaviour(p.Parent.New).name == "atomic"
	}
	return slices.ContainsFunc(way, isAtomicItem) && way.Path()[0] != schema.ToField("status")
}
