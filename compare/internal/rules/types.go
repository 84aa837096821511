package rules

import (
	"cmp"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// relation is how the values of a new type stand to those of the old.
type relation uint8

const (
	unrelated relation = iota
	equivalent
	wider
	narrower
	unstated // the new side states no type
	resigned // a protobuf integer gained or lost its sign
	listed   // a parameter became a list of what it was
)

// retype is a value of another type.
type retype struct {
	Facts
	relation  relation
	undefined bool // the types are known only by name
	dropsKeys bool // a map became an object, in a schema that prunes
}

// changesCode reports whether clients must change even where every old value is still valid.
func (r retype) changesCode() bool { return r.relation != narrower && r.relation != unstated }

var byRelation = []Exception[retype]{
	where("both types take the same values", func(r retype) bool { return r.relation == equivalent }, harmless),
	where("the new type only takes more", func(r retype) bool { return r.relation == wider }, Effect{Breaking, Warning, Breaking}),
	where("the new type only takes less", func(r retype) bool { return r.relation == narrower }, Effect{Breaking, Breaking, Warning}),
	where("no type is stated any more", func(r retype) bool { return r.relation == unstated }, widens),
	where("a protobuf integer only gains or loses its sign", func(r retype) bool { return r.relation == resigned }, doubtful),
}

// retypeAt spells a place's two types, in full where their short names are equal.
func retypeAt(p *pair.Place) retype {
	before, after := p.Old.String(), p.New.String()
	if before == after {
		before, after = cmp.Or(p.Old.Ref, before), cmp.Or(p.New.Ref, after)
	}
	return retype{Facts: fromTo(before, after)}
}

func retypeOf(m pair.Retype) retype {
	r := retypeAt(m.Place)
	switch was, now := m.AsSent(); {
	case m.Now.Kinds == schema.Any && !m.Now.HasBody():
		r.relation = unstated
	case now.Covers(was) && was.Covers(now):
		r.relation = equivalent
	case now.Covers(was):
		r.relation = wider
	case was.Covers(now):
		r.relation = narrower
	}
	return r
}

func changesCardinality(m pair.Retype) bool {
	return (m.WasKinds == schema.Array) != (m.NowKinds == schema.Array) && !m.WasKinds.Overlaps(m.NowKinds)
}

func wireRetypeOf(m pair.WireRetype) retype {
	r := retypeAt(m.Place)
	if m.SameOnWire && m.SameInJSON {
		r.relation, r.Breaks = resigned, Wire|JSON
		return r
	}
	if !m.SameOnWire {
		r.Breaks |= Wire
	}
	if !m.SameInJSON {
		r.Breaks |= JSON
	}
	r.undefined = m.Was.Ref != "" && m.Now.Ref != "" && !strings.HasPrefix(m.Now.Ref, "google.protobuf.")
	return r
}

func sayRetype(r retype) Words {
	if isBase64(r.Facts) {
		return sayKeyword(r.Facts)
	}
	w := sayNewType(r.Old.Text(), r.New.Text())
	switch {
	case r.relation == resigned:
		w.Detail += ", which disagree on negative and on very large values"
	case r.undefined:
		w.Detail += ", whose definitions are not at hand"
	case r.dropsKeys:
		w.Detail = r.Old.Text() + " → object, whose undeclared keys are dropped"
		w.Note = phrase("Changed ", " from "+code(r.Old)+" to an object whose undeclared keys are dropped")
		w.Advice = phrase("Move what you keep under undeclared keys out of ", "")
	}
	return w
}

func sayNewType(old, new string) Words {
	return Words{
		Detail: old + " → " + new,
		Note:   changedFromTo("type", plain.Code(old), plain.Code(new)),
		Advice: phrase("Write and read ", " as "+plain.Code(new)+", not as "+plain.Code(old)),
	}
}

var _ = define(Rule[retype]{
	ID:     "type-changed",
	Doc:    "A value has another type.",
	Kind:   Retyped,
	Effect: breaks,
	Proof:  Decided,
	Unless: retype.changesCode,
	Find: each(
		on(func(m pair.Retype) (retype, bool) { return retypeOf(m), !changesCardinality(m) }),
		on(func(m pair.WireRetype) (retype, bool) { return wireRetypeOf(m), !m.Recounted }),
		on(func(m pair.Opaque) (retype, bool) { return retypeAt(m.Place), true }),
		on(findFormatRetype),
	),
	Except: byRelation,
	Say:    sayRetype,
})

var _ = define(Rule[retype]{
	ID:     "cardinality-changed",
	Doc:    "A single value, a list or a map became another of the three.",
	Kind:   Retyped,
	Effect: breaks,
	Proof:  Decided,
	Unless: retype.changesCode,
	Breaks: Wire | JSON,
	Find: each(
		on(func(m pair.Retype) (retype, bool) { return retypeOf(m), changesCardinality(m) }),
		on(func(m pair.WireRetype) (retype, bool) { return wireRetypeOf(m), m.Recounted }),
		on(func(m pair.Listed) (retype, bool) {
			r := retypeAt(m.Place)
			r.relation = listed
			return r, true
		}),
		on(func(m pair.MapValues) (retype, bool) {
			return retype{Facts: fromTo(m.Old.String(), m.New.String()), dropsKeys: true}, m.New.Values == nil
		}),
	),
	Except: []Exception[retype]{
		where("a parameter becomes a list of the same values", func(r retype) bool { return r.relation == listed }, widens),
		byRelation[1], byRelation[2],
	},
	Say: sayRetype,
})

// swap is a field that moved to another named type, and the worst difference between the two.
type swap struct {
	Facts
	before, after string // as a report spells them
	callersNameIt bool   // it is protobuf that is not generated from Go
	differs       difference
	field         string // that is lost or differs
}

// difference is how two swapped types differ.
type difference uint8

const (
	sameShape difference = iota
	harmlessly
	losesField
	inOwnRules
	inField
)

// TypeSwapped is as severe as the worst finding below it.
var TypeSwapped = define(Rule[swap]{
	ID: "type-swapped",
	Doc: "A field moved to another named type. " +
		"It is as severe as the worst difference between the two shapes, which follow it as dotted paths.",
	Kind:   Retyped,
	Effect: harmless,
	Breaks: Code,
	Topic:  Swapping,
	Find: on(func(m pair.Swap) (swap, bool) {
		s := swap{Facts: fromTo(m.Old.Ref, m.New.Ref), callersNameIt: m.Now.IsPlainProto()}
		spelled := retypeAt(m.Place)
		s.before, s.after = spelled.Old.Text(), spelled.New.Text()
		return s, true
	}),
	Except: []Exception[swap]{
		where("it is protobuf that is not generated from Go, whose callers name the type",
			func(s swap) bool { return s.callersNameIt },
			doubtful).
			because("callers name the type"),
	},
	Say: func(s swap) Words {
		w := sayNewType(s.before, s.after)
		switch s.differs {
		case sameShape:
			w.Detail += ", of the same shape"
		case losesField:
			w.Detail += ", which loses " + s.field
		case inOwnRules:
			w.Detail += ", whose rules differ"
		case inField:
			w.Detail += ", which differs in " + s.field
		}
		return w
	},
})

// ExplainedBy returns a swap of types that names the worst difference between them.
func (f *Finding) ExplainedBy(worst *Finding, severity Severity) *Finding {
	s := f.Statement.(statement[swap]).facts
	switch {
	case severity <= Info:
		s.differs = harmlessly
	case worst.Kind.IsGone():
		s.differs, s.field = losesField, worst.At().Label().Path.String()
	case worst.At() == f.At() || len(worst.At().Label().Path) == 0:
		s.differs = inOwnRules
	default:
		s.differs, s.field = inField, worst.At().Label().Path.String()
	}
	return with(f, s)
}
