package rules

import (
	"fmt"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

func isMarked(e pair.Enum) bool {
	return e.Was.Keywords.Has(schema.EnumMarker) || e.Now.Keywords.Has(schema.EnumMarker)
}

// enumFacts also reports whether the lists can be compared. The values of +enum are only in Go.
func enumFacts(e pair.Enum) (Facts, bool) {
	f := Facts{Keyword: schema.EnumKeyword}
	if len(e.Was.Enum) > 0 {
		f.Old = schema.ListOf(e.Was.EnumValues())
	}
	if len(e.Now.Enum) > 0 {
		f.New = schema.ListOf(e.Now.EnumValues())
	}
	return f, !isMarked(e) || e.HasGoSources()
}

// onEnum finds the differences between two enums that pass a test.
func onEnum(test func(Facts) bool) finders[Facts] {
	return on(func(e pair.Enum) (Facts, bool) {
		f, compared := enumFacts(e)
		return f, compared && test(f)
	})
}

var onlySuggested = where("the list is an `x-extensible-enum`, which only suggests values",
	func(f Facts) bool { return f.Keyword == schema.ExtensibleEnum },
	harmless).
	because("the list only suggests values")

var enumImposed = define(Rule[Facts]{
	ID:     "enum-imposed",
	Doc:    "A value that was free must now be one of a list.",
	Effect: narrows,
	Proof:  Decided,
	Breaks: JSON,
	Find: each(
		on(func(e pair.Enum) (Facts, bool) {
			f, compared := enumFacts(e)
			if isMarked(e) {
				return f, compared && f.added() && dropsOldConstant(e)
			}
			return f, f.added() && !listsOldConstants(e) && !e.Was.Keywords.Has(schema.Unlisted)
		}),
		onKeyword(Facts.added, schema.Choices),
	),
	Quiet: quietAbout(schema.EnumMarker),
	Say: func(f Facts) Words {
		values := f.New.Items()
		return Words{
			Detail: "now one of " + showAll(values),
			Note:   phrase("Limited ", " to "+codeAll(values)),
			Advice: phrase("Replace any value of ", " other than "+codeAll(values)),
		}
	},
})

var _ = define(Rule[Facts]{
	ID:     "enum-lifted",
	Doc:    "A value that was one of a list is now free, so readers can meet values that they do not know.",
	Effect: widens,
	Proof:  Decided,
	Breaks: JSON,
	Find:   each(onEnum(Facts.removed), onKeyword(Facts.removed, schema.ExtensibleEnum, schema.Choices)),
	Except: []Exception[Facts]{onlySuggested},
	Say: func(f Facts) Words {
		if f.Keyword == schema.ExtensibleEnum {
			return sayKeyword(f)
		}
		return Words{
			Detail: "no longer limited to " + showAll(f.Old.Items()),
			Note:   phrase("Stopped limiting ", " to a fixed set of values"),
			Advice: expectMore,
		}
	},
})

func sayValues(verb string, values []schema.Value, preposition string) Phrase {
	return phrase(verb+" the "+plain.Plural(len(values), "value")+" "+codeAll(values)+" "+preposition+" ", "")
}

// newValue is an enum that gained values, or a protobuf enum's value that is new.
type newValue struct {
	Facts
	requiredBy string // a required field that holds the enum, if that is closed
}

var enumValueAdded = define(Rule[newValue]{
	ID:     "enum-value-added",
	Doc:    "An enum has a new value, which readers that handle each value in turn do not know." + toLetResponsesGrow,
	Effect: widens,
	Proof:  Decided,
	Breaks: JSON,
	Topic:  Extending,
	Find: each(
		on(func(e pair.Enum) (newValue, bool) {
			f, compared := enumFacts(e)
			return newValue{Facts: f}, compared && f.rewritten() && f.gained()
		}),
		on(func(k pair.Keyword) (newValue, bool) {
			f := factsOf(k)
			isChoice := isAbout(k, schema.Choices) && f.rewritten() && f.gained()
			return newValue{Facts: f}, isChoice || isAbout(k, schema.ExtensibleEnum) && f.lostNothing()
		}),
		on(findNewValue),
	),
	Unless: newValue.failsToParse,
	Except: []Exception[newValue]{
		{onlySuggested.ExceptionDoc, func(v newValue) bool { return onlySuggested.applies(v.Facts) }},
		where("it is only an alias", func(v newValue) bool { return v.Breaks == Code }, harmless),
		where("a `required` field holds the closed enum", newValue.failsToParse, breaks).
			because("old readers cannot parse the message").unknownToBuf(),
	},
	Alike: func(v newValue) newValue {
		v.Old, v.New = "", schema.ListOf(v.gains())
		return v
	},
	Say: func(v newValue) Words {
		if v.Keyword != "" {
			return Words{
				Detail: string(v.Keyword) + " gains " + showAll(v.gains()),
				Note:   sayValues("Added", v.gains(), "to"),
				Advice: phrase("Check that clients can handle "+codeAll(v.gains())+" in ", ""),
			}
		}
		// A protobuf enum's value is itself the subject.
		w := Words{Detail: "value added", Note: named("Added", "enum value"), Advice: phrase("Handle ", "")}
		if v.failsToParse() {
			w.Detail += " to the closed enum of the required field " + v.requiredBy
			w.Advice = phrase("Upgrade every reader before anything writes ", "")
		}
		return w
	},
})

// failsToParse reports whether old readers set the value aside as unknown, and then miss a required field.
func (v newValue) failsToParse() bool { return v.requiredBy != "" }

func findNewValue(v pair.EnumValue) (newValue, bool) {
	if !v.IsNew() || v.TakesTombstone() {
		return newValue{}, false
	}
	added := newValue{Facts: Facts{New: schema.Quote(v.NewField.Name)}}
	switch {
	case v.Graph.WithNumber(v.OldParent, v.NewField.Number) != nil:
		added.Breaks = Code
	case v.Parent.Old.Keywords.Has(schema.ClosedEnum):
		added.Breaks = Wire | JSON // older readers take the field for unset
		added.requiredBy = requiredHolder(v.Place)
	}
	return added, true
}

// requiredHolder names a field with proto2's required that held the enum of a value, if there is one.
func requiredHolder(value *pair.Place) string {
	for p := value.Parent; p != nil; p = p.Parent {
		for _, holder := range append([]*pair.Place{p}, p.Users...) {
			if f := holder.OldField; f != nil && f.WireRequired && f.Type.Ref == value.Parent.Old.Name {
				return schema.ShortName(holder.Parent.Old.Name) + "." + f.ProtoName
			}
		}
	}
	return ""
}

// lostValue is an enum that lost values, or a protobuf enum's value that is gone or renamed.
type lostValue struct {
	Facts
	number  int32
	missing guard
}

var _ = define(Rule[lostValue]{
	ID:     "enum-value-removed",
	Doc:    "An enum lost a value, or in protobuf renamed one, so objects and requests that hold it are rejected.",
	Effect: narrows,
	Proof:  Decided,
	Breaks: Wire | JSON,
	Topic:  Withdrawing,
	Find: each(
		on(func(e pair.Enum) (lostValue, bool) {
			f, compared := enumFacts(e)
			return lostValue{Facts: f}, compared && f.rewritten() && f.lost()
		}),
		on(func(k pair.Keyword) (lostValue, bool) {
			f := factsOf(k)
			return lostValue{Facts: f}, isAbout(k, schema.ExtensibleEnum, schema.Choices) && f.rewritten() && f.lost()
		}),
		on(findLostValue),
	),
	Alike: func(l lostValue) lostValue {
		if l.Keyword != "" {
			l.Old, l.New = schema.ListOf(l.losses()), ""
		}
		l.Tombstone, l.missing = nil, guard{}
		return l
	},
	Say:  sayLostValue,
	Help: func(l lostValue) string { return l.missing.help() },
})

func findLostValue(v pair.EnumValue) (lostValue, bool) {
	if v.IsNew() || v.IsRenumbered() {
		return lostValue{}, false
	}
	l := lostValue{Facts: Facts{Old: schema.Quote(v.OldField.Name), Breaks: JSON}, number: v.OldField.Number}
	if v.NewField != nil {
		l.New = schema.Quote(v.NewField.Name)
		return l, true
	}
	l.Tombstone = v.NewParent.TombstoneOf(v.OldField)
	switch {
	case v.Graph.WithNumber(v.NewParent, l.number) != nil:
	case l.Tombstone == nil:
		l.Breaks, l.missing = Wire|JSON, guardFor(v.Field)
	case v.Parent.New.Keywords.Has(schema.ClosedEnum):
		l.Breaks = Wire | JSON // an open enum would keep the number
	}
	return l, true
}

func sayLostValue(l lostValue) Words {
	switch {
	case l.Keyword == "" && l.removed():
		return Words{Detail: "value removed", Note: named("Removed", "enum value"), Advice: stopUsing}
	case l.Keyword == "":
		return Words{
			Detail: fmt.Sprintf("value %d renamed to %s", l.number, l.New.Text()),
			Note:   phrase("Renamed the enum value ", " to "+plain.Code(l.New.Text())),
			Advice: phrase("Change ", " to "+code(l.New)+" in JSON and in code"),
		}
	}
	w := Words{
		Detail: "enum loses " + showAll(l.losses()),
		Note:   sayValues("Removed", l.losses(), "from"),
		Advice: phrase("Stop using "+codeAll(l.losses())+" in ", ""),
	}
	if l.Keyword == schema.ExtensibleEnum {
		w.Detail = keywordDetail(l.Facts)
	}
	return w
}

func nullFacts(n pair.Null) Facts {
	if n.Was.Keywords.Has(schema.NullUnenforced) || n.Now.Keywords.Has(schema.NullUnenforced) {
		return Facts{Keyword: schema.NullUnenforced}
	}
	return Facts{}
}

const nullableWithRef = "`nullable` stands beside a `$ref` before OpenAPI 3.1"

func isNullUnenforced(f Facts) bool { return f.Keyword == schema.NullUnenforced }

// movesNullToRef reports whether a nullable that validators obeyed now stands where they ignore it.
func movesNullToRef(k pair.Keyword) bool {
	if k.Name != schema.NullUnenforced || k.OldValue != "" || !k.Was.Nullable {
		return false
	}
	target := k.Graph.NewAPI.Types[k.New.Ref]
	return target != nil && !target.Nullable && target.Kinds != schema.Any
}

// isStated is false where a side states nothing of a value, and so allows null without saying so.
func isStated(n pair.Null) bool {
	isOpen := func(t *schema.Type) bool { return t.Kinds == schema.Any && !t.HasBody() }
	return n.Was.Kinds == n.Now.Kinds || !isOpen(n.Was) && !isOpen(n.Now)
}

var _ = define(Rule[Facts]{
	ID:     "null-allowed",
	Doc:    "A value may now be null, which readers did not have to expect.",
	Effect: widens,
	Proof:  Decided,
	Find:   on(func(n pair.Null) (Facts, bool) { return nullFacts(n), n.Now.Nullable && isStated(n) }),
	Unless: isNullUnenforced,
	Quiet:  quietAbout(schema.NullUnenforced),
	Except: []Exception[Facts]{where(nullableWithRef, isNullUnenforced, Effect{Warning, Info, Warning})},
	Say: always(Words{
		Detail: "may now be null",
		Note:   phrase("Allowed ", " to be null"),
		Advice: phrase("Check that clients can handle null in ", ""),
	}),
})

type nullLoss struct {
	Facts
	isDisputed bool // some validators still take null, and others do not
}

// lossOfNull knows that before OpenAPI 3.1 many validators, kin-openapi among them, take null only where nullable
// says so, even if the schema has no type.
func lossOfNull(n pair.Null) (nullLoss, bool) {
	isUntyped := n.Now.Kinds == schema.Any && len(n.Now.Variants)+len(n.Now.Parts) == 0
	return nullLoss{nullFacts(n), isUntyped && n.Graph.NewAPI.NeedsNullable}, n.Was.Nullable && isStated(n)
}

var _ = define(Rule[nullLoss]{
	ID: "null-forbidden",
	Doc: "A value may no longer be null. " +
		"A request with null is rejected, and in a custom resource the null is dropped.",
	Effect: narrows,
	Proof:  Decided,
	Find: each(
		on(lossOfNull),
		on(func(k pair.Keyword) (nullLoss, bool) {
			unlisted := k.Name == schema.NullListed && k.OldValue == schema.True && k.NewValue == schema.False
			return nullLoss{Facts: factsOf(k)}, unlisted
		}),
		on(func(k pair.Keyword) (nullLoss, bool) {
			return nullLoss{Facts: Facts{Keyword: schema.NullUnenforced}}, movesNullToRef(k)
		}),
	),
	// People mean nullable to lift an enum that lacks null, so listing null says nothing new.
	Quiet:  quietAbout(schema.NullListed),
	Unless: func(f nullLoss) bool { return f.isDisputed || isNullUnenforced(f.Facts) },
	Except: []Exception[nullLoss]{where(nullableWithRef, func(f nullLoss) bool { return isNullUnenforced(f.Facts) }, mayNarrow)},
	Alike:  func(f nullLoss) nullLoss { return nullLoss{Facts: f.Facts} },
	Say: func(f nullLoss) Words {
		w := Words{
			Detail: "may no longer be null",
			Note:   phrase("Stopped allowing ", " to be null"),
			Advice: phrase("Stop setting ", " to null"),
		}
		if f.Keyword == schema.NullListed {
			w.Detail = "enum loses null"
		}
		return w
	},
})
