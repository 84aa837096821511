package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// requirement is a field that must now be set.
type requirement struct {
	Facts
	filledIn   schema.Value // its default, where the field is new or the server applies that before it validates
	onWire     bool         // it is proto2's required, which parsers enforce
	lostMarker bool         // all that is known is that +optional is gone
	byMarker   bool         // +k8s:required says so
	inGo       bool         // it is new in a Go struct, so no stored object has another value under its name
	inMember   bool         // it is new in a body or parameter that an operation declares itself
	readerRisk string       // see riskToReaders
}

func requirementOf(f pair.Field) requirement {
	if f.NewField.WireRequired {
		return requirement{Facts: Facts{Breaks: Wire | JSON}, onWire: true}
	}
	if !f.Graph.AppliesDefaults {
		return requirement{}
	}
	return requirement{filledIn: f.Graph.NewAPI.Resolve(f.New).Keywords.Get(schema.Default)}
}

// isBeyondSchema reports whether the model's own required cannot say what is demanded.
func (r requirement) isBeyondSchema() bool { return r.onWire || r.lostMarker || r.isFilledInGo() }

func (r requirement) isFilledInGo() bool { return r.inGo && r.filledIn != "" }

var addedAsRequired = phrase("Added ", "").ThenEither(", which is required", ", which are required")

var _ = define(Rule[requirement]{
	ID:     "required-field-added",
	Doc:    "A type that already existed has a new field that must be set, so existing manifests and requests are rejected.",
	Kind:   Added,
	Effect: narrows,
	Proof:  Decided,
	Unless: requirement.isBeyondSchema,
	Breaks: JSON,
	Topic:  Requiring,
	Find: on(func(f pair.Field) (requirement, bool) {
		if !isPlainAddition(f) || f.NewField.Undeclared || f.NewField.Presence != schema.Required {
			return requirement{}, false
		}
		r := requirementOf(f)
		r.New, r.filledIn, r.inMember = newType(f).New, defaultOf(f), f.Label().Top.Operation != nil
		r.inGo, r.readerRisk = f.NewParent.IsCustom(), riskToReaders(f)
		return r, true
	}),
	Except: []Exception[requirement]{
		where("a kubebuilder marker gives it a default", requirement.isFilledInGo, harmless),
		where(readersMayFail, func(r requirement) bool { return r.readerRisk != "" }, Effect{Breaking, Breaking, Warning}).
			because("only clients that check responses mind"),
	},
	Say: func(r requirement) Words {
		note := named("Added", "required field").With("to")
		if r.inMember {
			note = addedAsRequired // its subject is "the request's …", which takes no noun
		}
		return Words{Detail: r.New.Text() + ", required" + withDefault(r.filledIn) + r.readerRisk, Note: note, Advice: alwaysSet}
	},
})

// changedPresence returns a kept field's presences, and whether they differ in a way that is known.
func changedPresence(f pair.Field) (was, now schema.Presence, ok bool) {
	if !f.IsKept() || f.OldField.WireRequired != f.NewField.WireRequired {
		return was, now, false
	}
	was, now = f.OldField.Presence, f.NewField.Presence
	return was, now, was != now
}

// markedPresence is changedPresence where one side has no marker. Without Go, omitempty is
// unknown, so such a field may be either.
func markedPresence(f pair.Field) (was, now schema.Presence, ok bool) {
	was, now, ok = changedPresence(f)
	unstated := was == schema.Unstated || now == schema.Unstated
	return was, now, ok && unstated && (f.OldField.Go == nil) == (f.NewField.Go == nil)
}

func findRequirement(f pair.Field) (requirement, bool) {
	if f.IsNew() {
		return requirement{}, f.NewField.Undeclared
	}
	if f.IsKept() && f.NewField.WireRequired && !f.OldField.WireRequired {
		return requirementOf(f), true
	}
	if was, _, ok := markedPresence(f); ok {
		return requirement{lostMarker: true}, was == schema.Optional
	}
	if was, now, ok := changedPresence(f); ok && was == schema.Optional && now == schema.Required {
		return requirementOf(f), whyRequired(f.Place).evidence == noEvidence
	}
	return requirement{}, false
}

var fieldRequired = define(Rule[requirement]{
	ID:     "field-required",
	Doc:    "A field that could be left out must now be set, so existing manifests and requests are rejected.",
	Effect: narrows,
	Proof:  Decided,
	Unless: requirement.isBeyondSchema,
	Breaks: JSON,
	Topic:  Requiring,
	Find: each(
		on(findRequirement),
		on(func(k pair.Keyword) (requirement, bool) {
			isRequired := isAbout(k, schema.PresenceMarker) && k.NewValue == `"required"`
			return requirement{byMarker: true}, isRequired && k.NewField == nil // a field's own is its presence
		}),
	),
	Except: []Exception[requirement]{
		where("it is proto2's `required`", func(r requirement) bool { return r.onWire }, breaks),
		where("only `+optional` is gone, and no Go source says more", func(r requirement) bool { return r.lostMarker }, doubtful).
			because("only a marker is gone"),
	},
	Say: func(r requirement) Words {
		w := Words{Detail: "now required" + withDefault(r.filledIn), Note: phrase("Made ", " required"), Advice: alwaysSet}
		switch {
		case r.byMarker:
			w.Detail += " (+k8s:required)"
		case r.lostMarker:
			w.Detail = "lost its +optional marker, so it is required unless its Go tag says omitempty"
			w.Note = phrase("Stopped marking ", " as optional")
		}
		return w
	},
})

var copeWithout = phrase("Check that clients can do without ", "")

var fieldOptional = define(Rule[Facts]{
	ID:     "field-optional",
	Doc:    "A required field may now be left out, so readers that rely on it can fail.",
	Effect: widens,
	Proof:  Decided,
	Unless: func(f Facts) bool { return f.Breaks&Wire != 0 },
	Breaks: JSON,
	Topic:  Relaxing,
	Find: on(func(f pair.Field) (Facts, bool) {
		if f.NewField == nil {
			return Facts{}, f.OldField.Undeclared
		}
		if f.IsKept() && f.OldField.WireRequired && !f.NewField.WireRequired {
			return Facts{Breaks: Wire | JSON}, true
		}
		was, now, ok := changedPresence(f)
		return Facts{}, ok && was == schema.Required && now == schema.Optional
	}),
	Except: []Exception[Facts]{
		where("it was proto2's `required`, which older parsers enforce", func(f Facts) bool { return f.Breaks&Wire != 0 }, breaks),
	},
	Say: always(Words{Detail: "no longer required", Note: phrase("Made ", " optional"), Advice: copeWithout}),
})

// access is a difference in readOnly or writeOnly.
type access struct {
	Facts
	required   bool // the field must be set where it now comes, or had to be where it is now missing
	inProtobuf bool // google.api.field_behavior says it
}

// AccessChanged is about readOnly and writeOnly themselves.
var AccessChanged = define(Rule[access]{
	ID:     "access-changed",
	Doc:    "A field became `readOnly` or `writeOnly`, or stopped being so. One that became `readOnly` is no longer accepted.",
	Effect: mayNarrow,
	Breaks: Wire | JSON,
	Find: on(func(k pair.Keyword) (access, bool) {
		if !isAbout(k, schema.ReadOnly, schema.WriteOnly) {
			return access{}, false
		}
		return access{factsOf(k), isRequiredAt(k), k.Graph.Numbered}, true
	}),
	Except: []Exception[access]{
		where("a protobuf field becomes `OUTPUT_ONLY` or `INPUT_ONLY`",
			func(a access) bool { return a.inProtobuf && a.added() }, breaks).
			because("the field now goes one way only"),
		where("it stops being so", func(a access) bool { return a.inProtobuf }, doubtful),
		where("a required field enters requests", func(a access) bool { return a.entersRequests() && a.required },
			Effect{Warning, Breaking, Info}),
		where("a required field leaves responses", func(a access) bool { return a.leavesResponses() && a.required },
			Effect{Warning, Info, Breaking}),
		where("an optional field leaves responses", access.leavesResponses, Effect{Warning, Info, Warning}),
		where("the mark is dropped otherwise", access.removed, harmless).
			because("the mark is dropped"),
	},
	Alike: func(a access) access { return access{Facts: a.Facts} },
	Say: func(a access) Words {
		w := sayKeyword(a.Facts)
		if a.entersRequests() {
			w.Advice = alwaysSet
		} else if a.leavesResponses() {
			w.Advice = copeWithout
		}
		return w
	},
})

func (a access) entersRequests() bool  { return a.Keyword == schema.ReadOnly && a.removed() }
func (a access) leavesResponses() bool { return a.Keyword == schema.WriteOnly && a.added() }

func isRequiredAt(k pair.Keyword) bool {
	isRequired := func(f *schema.Field) bool { return f != nil && f.Presence == schema.Required }
	at := k.Place
	// A named type says it for the fields that use it.
	for _, user := range k.Users {
		if isRequired(user.NewField) {
			at = user
		}
	}
	if k.Name == schema.WriteOnly {
		return isRequired(at.OldField)
	}
	return isRequired(at.NewField)
}
