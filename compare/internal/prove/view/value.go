// Package view shows an unknown value as each version's server sees it: pruned, and with its defaults.
//
// The values in question are those that From keeps whole. So a field that only To declares is absent,
// unless From keeps unknown fields there.
package view

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/schema"
)

// Reader makes the values of one problem.
type Reader struct {
	*symbolic.Problem
	Schemas *Schemas

	// Sent is the value in question. Stored is the one that it replaces, which is absent on creation.
	Sent, Stored *symbolic.Term

	// predates holds if the stored value was written under From, and not after the upgrade.
	predates sat.Formula

	// Stale is set when a key is asked for that an earlier formula counted among an object's other keys.
	// The problem must then be stated again, which will take that key into account from the start.
	Stale bool

	// SameTyped compares two strings as the values that their formats make of them in CEL.
	SameTyped func(a, b Value) sat.Formula

	root, plain *site
	places      map[place]*place
	ids         map[*place]int
	members     map[memberKey]symbolic.Element
	equalities  map[comparison]sat.Formula
}

// NewReader returns a reader for the values of a pair of types. Restart gives it a problem.
func NewReader(schemas *Schemas, from, to *schema.Type) *Reader {
	return &Reader{
		Schemas: schemas,
		root:    schemas.newSite(schemas.shapeOf(From, from), schemas.shapeOf(To, to), false),
		plain:   schemas.newSite(schemas.shapeOf(From, nil), schemas.shapeOf(To, nil), false),
	}
}

// Restart forgets all but the keys that were asked for.
func (r *Reader) Restart(p *symbolic.Problem) {
	r.Problem, r.Sent, r.Stored, r.Stale = p, p.Unknown(), p.Optional(), false
	r.predates = p.Defined()
	r.places, r.ids = map[place]*place{}, map[*place]int{}
	r.members, r.equalities = map[memberKey]symbolic.Element{}, map[comparison]sat.Formula{}
	r.root.unseal()
	r.plain.unseal()
}

// place is a term, and where it stands.
type place struct {
	*symbolic.Term
	r      *Reader
	site   *site
	parent *place
	key    *symbolic.Term // under which its parent has it; nil for an item
	stored bool
}

// Value is a term as one side sees it. Where both sides see the same, their values are equal.
type Value struct {
	*place
	side Side
}

// Case is what a value is under some condition. Of a list of cases at most one holds, and where
// none does, the value is absent.
type Case struct {
	When sat.Formula
	Value
}

func (r *Reader) value(at place, side Side) Value {
	at.r = r
	if r.places[at] == nil {
		r.places[at] = &at
		r.ids[&at] = len(r.ids)
	}
	return Value{r.places[at], From}.Under(side)
}

// Root returns the value in question.
func (r *Reader) Root(side Side) Value { return r.value(place{Term: r.Sent, site: r.root}, side) }

// StoredRoot returns the value that it replaces.
func (r *Reader) StoredRoot(side Side) Value {
	return r.value(place{Term: r.Stored, site: r.root, stored: true}, side)
}

// Plain returns a value that no schema describes, such as a constant.
func (r *Reader) Plain(t *symbolic.Term) Value { return r.value(place{Term: t, site: r.plain}, From) }

// Under returns the same term as a side sees it.
func (v Value) Under(side Side) Value {
	if side == To && !v.site.belowDefault && v.r.Schemas.readAlike(v.site.shapes[From], v.site.shapes[To]) {
		side = From
	}
	return Value{v.place, side}
}

// Name tells a value from the others of its problem.
func (v Value) Name() string { return fmt.Sprintf("%d.%d", v.r.ids[v.place], v.side) }

// Type returns what the value's side declares for it.
func (v Value) Type() *schema.Type { return v.site.shapes[v.side].resolved }

// IsStored reports whether the value is a part of the stored one.
func (v Value) IsStored() bool { return v.stored }

func (v Value) child(t *symbolic.Term, at *site, key *symbolic.Term) Value {
	return v.r.value(place{Term: t, site: at, parent: v.place, key: key, stored: v.stored}, v.side)
}

// Sent returns a field as it was written, before any default. It is nil where that cannot have been.
func (v Value) Sent(name string) *symbolic.Term {
	shapes := v.r.Schemas.fieldSite(v.site, name).shapes
	if v.Fixed == "" && shapes[From].dropped {
		return nil
	}
	if v.Fixed == "" && !shapes[From].isField && !shapes[To].isField && !slices.Contains(v.site.asked, name) {
		v.site.asked = append(v.site.asked, name)
		v.r.Stale = v.r.Stale || v.site.sealed
	}
	return v.r.Field(v.Term, name)
}

// IsUnasked reports whether an object declares a field that has no default, and that no formula has asked for yet.
func (v Value) IsUnasked(name string) bool {
	if v.Fixed != "" || v.HasField(name) {
		return false
	}
	s := v.r.Schemas
	from, to := s.fieldShape(From, v.site.shapes[From], name), s.fieldShape(To, v.site.shapes[To], name)
	return from.isField && s.defaultOf(From, from) == "" && s.defaultOf(To, to) == ""
}

// Field returns a field of an object.
func (v Value) Field(name string) []Case {
	r := v.r
	at, key := r.Schemas.fieldSite(v.site, name), r.Constant(schema.Quote(name))
	own := at.shapes[v.side]
	if own.dropped {
		return nil
	}
	var cases []Case
	set := sat.False
	if sent := v.Sent(name); sent != nil && sent.Present != sat.False {
		set = sent.Present
		if from := at.shapes[From]; r.Schemas.Prunes() && !from.keepsNull() && from.resolved.Kinds == schema.Any && sent.Fixed == "" {
			r.Assert(r.And(set, r.Is(sent, symbolic.Null)).Not()) // From would drop it
		}
		if r.prunesNull(at, v.side) {
			set = r.And(set, r.Is(sent, symbolic.Null).Not())
		}
		cases = append(cases, Case{set, v.child(r.defaulted(sent, own), at, key)})
	}
	fillIn := func(when sat.Formula, fallback schema.Value) {
		if fallback != "" && set != sat.True {
			cases = slices.Insert(cases, 0, Case{r.And(set.Not(), when), v.child(r.Constant(fallback), at, key)})
			set = r.Or(set, when)
		}
	}
	was, now := r.Schemas.defaultOf(From, at.shapes[From]), r.Schemas.defaultOf(v.side, own)
	if v.stored && was != now {
		fillIn(r.predates, was)
	}
	fillIn(sat.True, now)
	return cases
}

// defaulted replaces a null that a default has brought, as a server does even in a map.
func (r *Reader) defaulted(t *symbolic.Term, own shape) *symbolic.Term {
	if fallback := own.resolved.Keywords.Get(schema.Default); t.Fixed == schema.Null && fallback != "" && r.Schemas.Prunes() && !own.keepsNull() {
		return r.Constant(fallback)
	}
	return t
}

// prunesNull reports whether a side drops a null that From keeps in an object.
func (r *Reader) prunesNull(at *site, side Side) bool {
	return r.Schemas.Prunes() && at.shapes[From].keepsNull() && !at.shapes[side].keepsNull()
}

// replacesNull reports whether To writes a default over a null that From leaves in a list.
func (r *Reader) replacesNull(at *site) bool {
	replaces := func(side Side) bool {
		return !at.shapes[side].keepsNull() && at.shapes[side].resolved.Keywords.Has(schema.Default)
	}
	return r.Schemas.Prunes() && replaces(To) && !replaces(From)
}

// Some holds if a value is present and passes a test.
func (r *Reader) Some(cases []Case, test func(Value) sat.Formula) sat.Formula {
	options := make([]sat.Formula, len(cases))
	for i, c := range cases {
		options[i] = r.And(c.When, test(c.Value))
	}
	return r.Or(options...)
}

// Every holds if a value is absent or passes a test.
func (r *Reader) Every(cases []Case, test func(Value) sat.Formula) sat.Formula {
	return r.Some(cases, func(v Value) sat.Formula { return test(v).Not() }).Not()
}

// Exists holds if a value is present.
func (r *Reader) Exists(cases []Case) sat.Formula {
	return r.Some(cases, func(Value) sat.Formula { return sat.True })
}

// Then returns the cases of a part of a value that has cases itself.
func (r *Reader) Then(cases []Case, part func(Value) []Case) []Case {
	var parts []Case
	for _, outer := range cases {
		for _, inner := range part(outer.Value) {
			if when := r.And(outer.When, inner.When); when != sat.False {
				parts = append(parts, Case{when, inner.Value})
			}
		}
	}
	return parts
}

// IsDropped holds if To prunes the value itself. It must be one that From sees.
func (v Value) IsDropped() sat.Formula {
	if v.key != nil && v.r.prunesNull(v.site, To) || v.key == nil && v.r.replacesNull(v.site) {
		return v.r.Or(sat.Constant(v.site.shapes[To].dropped), v.r.Is(v.Term, symbolic.Null))
	}
	return sat.Constant(v.site.shapes[To].dropped)
}

// Loss is the sort of field whose loss is in question.
type Loss bool

// The sorts.
const (
	AnyField        Loss = true
	UndeclaredField Loss = false // From keeps it without a schema
)

// LosesData holds if To prunes some part of the value.
func (v Value) LosesData(of Loss) sat.Formula {
	r, v := v.r, v.Under(From)
	if !r.Schemas.traits(To).Prunes || v.Under(To) == v || v.site.shapes[To].declared == nil {
		return sat.False
	}
	loses := func(e Entry) sat.Formula {
		if of == UndeclaredField && e.Key != nil && e.site.shapes[From].declared != nil {
			return sat.False
		}
		return r.Or(e.IsDropped(), e.LosesData(of))
	}
	return r.Lazy(func() sat.Formula {
		return r.Or(
			r.And(r.Is(v.Term, schema.Object), v.Entries().AtLeast(1, loses)),
			r.And(r.Is(v.Term, schema.Array), v.Items().AtLeast(1, loses)),
		)
	})
}
