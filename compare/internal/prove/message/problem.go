package message

import (
	"cmp"
	"math/big"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// problem is an unknown message that a client of the old version sends.
type problem struct {
	*symbolic.Problem
	versions pv.Versions
	old, new *reader

	root part
	now  *symbolic.Term

	typed     map[*symbolic.Term]bool
	found     map[string]located // the elements that rules look up, by their collection and key
	constants []schema.Value     // that the rules hold
}

// part is a piece of that message.
type part struct {
	*symbolic.Term
	sentAs protoreflect.MessageDescriptor // what the sender has for it, or for its elements, if that is a message

	sentKind pv.Kind // of that value or those elements; empty where it is no field's
}

// elementIn returns the part for a term that is an element of this list or map.
func (v part) elementIn(term *symbolic.Term) part { return part{term, v.sentAs, v.sentKind} }

func newProblem(solver *symbolic.Problem, old, new *pv.Validator) *problem {
	p := &problem{
		Problem: solver, versions: pv.Versions{Old: old.Message, New: new.Message},
		root: part{Term: solver.Unknown(), sentAs: old.Descriptor}, now: solver.Unknown(),
		typed: map[*symbolic.Term]bool{}, found: map[string]located{},
	}
	p.old, p.new = newReader(p, old), newReader(p, new)
	const latest schema.Value = "7258118400" // the start of 2200
	isPresent := p.SameNumber(p.Number(p.now), linear.Number(pv.Present.Rat()))
	p.Assert(p.And(p.Is(p.now, schema.Number), p.Or(isPresent, p.between(p.Number(p.now), pv.Present.Rat(), latest.Rat()))))
	p.Assert(p.isMessage(p.root, old.Descriptor))
	return p
}

// member returns a field of a message. It is absent if the sender does not have it.
func (p *problem) member(holder part, field protoreflect.FieldDescriptor) part {
	var sent protoreflect.FieldDescriptor
	if holder.sentAs != nil {
		sent = holder.sentAs.Fields().ByNumber(field.Number())
	}
	if sent == nil || !pv.CanRead(field, sent) {
		return part{Term: p.Field(p.Constant("{}"), pv.Key(field))}
	}
	member := part{p.Field(holder.Term, pv.Key(sent)), sent.Message(), pv.KindOf(sent)}
	if member.Fixed == "" && !p.typed[member.Term] {
		p.typed[member.Term] = true
		p.Imply(member.Present, p.Lazy(func() sat.Formula { return p.fits(member, sent) }))
	}
	return member
}

// atLeast holds if n or more items of a list, or entries of a map, pass a test.
func (p *problem) atLeast(n int, list part, test func(part) sat.Formula) sat.Formula {
	return p.Items(list.Term).Test(func(e symbolic.Element) sat.Formula { return test(list.elementIn(e.Value)) }).AtLeast(n)
}

func (p *problem) all(list part, test func(part) sat.Formula) sat.Formula {
	return p.atLeast(1, list, func(item part) sat.Formula { return test(item).Not() }).Not()
}

// fits holds if a field can hold a value.
func (p *problem) fits(v part, field protoreflect.FieldDescriptor) sat.Formula {
	switch {
	case field.IsMap():
		return p.And(p.Is(v.Term, schema.Array), p.isMap(v, field))
	case field.IsList():
		return p.And(p.Is(v.Term, schema.Array), p.all(v, func(item part) sat.Formula { return p.fitsSingle(item, field) }))
	}
	return p.fitsSingle(v, field)
}

func (p *problem) isMap(entries part, field protoreflect.FieldDescriptor) sat.Formula {
	keyOf := func(entry part) value { return scalar(pv.KindOf(field.MapKey()), p.member(entry, field.MapKey()).Term) }
	isEntry := func(entry part) sat.Formula {
		return p.And(p.Is(entry.Term, schema.Object), keyOf(entry).Present, p.member(entry, field.MapValue()).Present)
	}
	isAlone := func(entry part) sat.Formula {
		return p.atLeast(2, entries, func(other part) sat.Formula { return p.sameScalar(keyOf(entry), keyOf(other)) }).Not()
	}
	size := p.Items(entries.Term)
	hasTooMany := p.And(sat.Constant(field.MapKey().Kind() == protoreflect.BoolKind), size.HasAtLeast(3))
	return p.And(p.all(entries, isEntry), hasTooMany.Not(), p.Implies(size.HasAtLeast(2), p.all(entries, isAlone)))
}

func (p *problem) fitsSingle(v part, field protoreflect.FieldDescriptor) sat.Formula {
	kind := pv.KindOf(field)
	switch kind {
	case pv.Bool:
		return p.Is(v.Term, schema.Boolean)
	case pv.Text:
		return p.Is(v.Term, schema.String)
	case pv.Bytes:
		return p.And(p.Is(v.Term, schema.String), p.matches(v.Term, `^[\x00-\xff]*$`))
	case pv.Nested:
		return p.isMessage(v, field.Message())
	}
	least, greatest := pv.Range(field)
	inRange := p.between(p.Number(v.Term), least, greatest)
	switch kind {
	case pv.Float:
		inRange = p.Or(inRange, p.isAmong(v.Term, pv.Infinity, "-"+pv.Infinity, pv.NaN))
	case pv.Integer: // Go lets even a closed enum hold any number
		return p.And(p.Is(v.Term, schema.Integer), inRange)
	}
	return p.And(p.Is(v.Term, schema.Number), inRange)
}

// isMessage holds for an object that has one member at most of each oneof.
func (p *problem) isMessage(v part, message protoreflect.MessageDescriptor) sat.Formula {
	conditions := []sat.Formula{p.Is(v.Term, schema.Object)}
	for i := range message.Oneofs().Len() {
		conditions = append(conditions, p.AtLeast(2, p.membersSet(v, message.Oneofs().Get(i))).Not())
	}
	return p.And(conditions...)
}

func (p *problem) membersSet(v part, oneof protoreflect.OneofDescriptor) []sat.Formula {
	set := make([]sat.Formula, oneof.Fields().Len())
	for i := range set {
		set[i] = p.member(v, oneof.Fields().Get(i)).Present
	}
	return set
}

func (p *problem) isDefined(number *symbolic.Term, enum protoreflect.EnumDescriptor) sat.Formula {
	numbers := make([]schema.Value, enum.Values().Len())
	for i := range numbers {
		numbers[i] = schema.RatValue(big.NewRat(int64(enum.Values().Get(i).Number()), 1))
	}
	return p.isAmong(number, numbers...)
}

func (p *problem) isAmong(number *symbolic.Term, values ...schema.Value) sat.Formula {
	options := make([]sat.Formula, len(values))
	for i, v := range values {
		options[i] = p.SameNumber(p.Number(number), linear.Number(v.Rat()))
	}
	return p.Or(options...)
}

func (p *problem) between(n linear.Sum, least, greatest *big.Rat) sat.Formula {
	return p.And(p.AtMost(linear.Number(least), n), p.AtMost(n, linear.Number(greatest)))
}

// has holds if a field is set, as protobuf sees that: without presence, a zero is not.
func (p *problem) has(holder part, field protoreflect.FieldDescriptor) sat.Formula {
	member := p.member(holder, field)
	switch {
	case member.Present == sat.False || field.HasPresence():
		return member.Present
	case field.IsList() || field.IsMap():
		return p.And(member.Present, p.Items(member.Term).HasAtLeast(1))
	}
	return p.And(member.Present, p.isZero(member, field).Not())
}

// isZero holds for the zero of a field's type, which for a message is one with nothing set.
func (p *problem) isZero(v part, field protoreflect.FieldDescriptor) sat.Formula {
	if kind := cmp.Or(v.sentKind, pv.KindOf(field)); kind != pv.Nested {
		return p.sameScalar(scalar(kind, v.Term), scalar(kind, p.Constant(zeroOf(kind))))
	}
	var set []sat.Formula
	for _, inner := range pv.Fields(field.Message()) {
		set = append(set, p.has(v, inner))
	}
	return p.Or(set...).Not()
}

func zeroOf(kind pv.Kind) schema.Value {
	switch kind {
	case pv.Bool:
		return schema.False
	case pv.Text, pv.Bytes:
		return `""`
	case pv.Nested:
		return "{}"
	}
	return "0"
}

// suggest notes values that are worth trying.
func (p *problem) suggest(values ...schema.Value) {
	for _, v := range values {
		if !slices.Contains(p.constants, v) {
			p.constants = append(p.constants, v)
			p.Suggest(v)
		}
	}
}
