package message

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// secondOpinion looks for an example without a proof's help.
func (p *Prover) secondOpinion(q Question) (Answer, bool) {
	found, ok := p.try(p.alone(q))
	if !ok || q.Field == 0 {
		return found, ok
	}
	if whole, ok := p.amongOtherFields(q, found); ok {
		return whole, true
	}
	if !p.affordsWhole(q) {
		return undecided, true
	}
	return p.try(q)
}

// try has protovalidate judge the least valid message, and that with each constant of the rules, or its neighbour, in one field.
func (p *Prover) try(q Question) (Answer, bool) {
	s := p.problem(q.Versions)
	if s == nil {
		return Answer{}, false
	}
	fields := pv.Fields(s.root.sentAs)
	if q.Field != 0 {
		fields = slices.DeleteFunc(fields, func(f protoreflect.FieldDescriptor) bool { return int32(f.Number()) != q.Field })
	}
	// Translating the rules gathers their constants.
	s.breaks(q)
	if field := fieldOf(s.old, q); field != nil {
		s.old.fails(s.root, field, Every)
	}
	constants := slices.Clone(s.constants)
	least := s.leastValid()
	candidates := []schema.Value{least}
	for _, enters := range []bool{false, true} {
		for _, field := range fields {
			if len(candidates) > mostTried {
				break
			}
			for _, v := range append(poolFor(field, constants, enters), "") {
				candidates = append(candidates, withField(least, field, v))
			}
		}
		candidates = sets.Unique(candidates)
	}
	for _, candidate := range candidates[:min(len(candidates), mostTried)] {
		found, ok := p.confirm(q, candidate, pv.Present)
		if ok && q.isSurelyAbout(found.Violation) && p.setsAsAsked(q, candidate) {
			return found, true
		}
	}
	return Answer{}, false
}

const (
	mostTried   = 400
	mostNested  = 40
	longestText = 5000
)

// isSurelyAbout is isAbout for a value that the solver did not aim at the rules in question.
// A message in the field is asked about by itself.
func (q Question) isSurelyAbout(v pv.Violation) bool {
	return v.IsFaulty || !v.Nested && !slices.ContainsFunc(q.suspects(v), func(c schema.Constraint) bool {
		return q.Excused != nil && q.Excused(c) || !v.IsError && !q.Rules(c)
	})
}

// setsAsAsked reports whether a message has the field, or leaves it out, if the question demands that.
func (p *Prover) setsAsAsked(q Question, candidate schema.Value) bool {
	if !q.OnlySet && !q.OnlyUnset {
		return true
	}
	s := p.problem(q.Versions)
	isSet := s.has(part{Term: s.Constant(candidate), sentAs: s.root.sentAs}, fieldOf(s.new, q)) == sat.True
	return isSet == q.OnlySet
}

func (p *problem) leastValid() schema.Value {
	p.Assert(p.old.isValid(p.root, p.root.sentAs))
	if solution := p.Solve(never); solution != nil && solution.Value(p.root.Term) != "" {
		return solution.Value(p.root.Term)
	}
	return "{}"
}

// withField gives a field a value, or none, in place of the other members of its oneof.
func withField(message schema.Value, field protoreflect.FieldDescriptor, v schema.Value) schema.Value {
	members := map[string]schema.Value{}
	maps.Copy(members, message.Members())
	delete(members, pv.Key(field))
	for i := 0; field.ContainingOneof() != nil && i < field.ContainingOneof().Fields().Len(); i++ {
		delete(members, pv.Key(field.ContainingOneof().Fields().Get(i)))
	}
	if v != "" {
		members[pv.Key(field)] = v
	}
	return schema.ObjectOf(members)
}

// poolFor takes enters to say that the fields of a message vary too, since a rule may read them.
func poolFor(field protoreflect.FieldDescriptor, constants []schema.Value, enters bool) []schema.Value {
	var elements []schema.Value
	switch {
	case field.IsMap():
		keys, values := singles(field.MapKey(), constants, enters), singles(field.MapValue(), constants, enters)
		for i := range max(len(keys), len(values)) {
			elements = append(elements, pv.EntryOf(field, keys[i%len(keys)], values[i%len(values)]))
		}
	case field.IsList():
		elements = singles(field, constants, enters)
	default:
		return singles(field, constants, enters)
	}
	var lists []schema.Value
	for i, e := range elements {
		lists = append(lists, schema.ListOf(elements[i:i+1]), schema.ListOf([]schema.Value{e, e}), schema.ListOf(elements[:i+1]))
	}
	return lists
}

func singles(field protoreflect.FieldDescriptor, constants []schema.Value, enters bool) []schema.Value {
	values := []schema.Value{zeroOf(pv.KindOf(field))}
	switch pv.KindOf(field) {
	case pv.Bool:
		values = append(values, schema.True)
	case pv.Nested:
		for _, inner := range pv.Fields(field.Message()) {
			if inner == pv.Wrapped(field.Message()) || enters && len(values) < mostNested {
				values = append(values, sets.Map(poolFor(inner, constants, false), func(v schema.Value) schema.Value { return withField("{}", inner, v) })...)
			}
		}
		if url := field.Message().Fields().ByName("type_url"); url != nil { // CEL fails on an Any that it cannot unpack
			values = append(values, withField("{}", url, `"type.googleapis.com/google.protobuf.Empty"`))
		}
	case pv.Text, pv.Bytes:
		values = append(values, `"a"`, `"é"`, `"A b"`)
		for _, c := range constants {
			values = append(values, textsNear(c)...)
		}
	case pv.Float:
		values = append(values, "0.5", pv.NaN, pv.Infinity, "-"+pv.Infinity)
		fallthrough
	default:
		for _, c := range append(constants, "0") {
			values = append(values, numbersNear(c)...)
		}
	}
	return sets.Unique(values)
}

func numbersNear(constant schema.Value) []schema.Value {
	n, one := constant.Rat(), big.NewRat(1, 1)
	if n == nil {
		return nil
	}
	return []schema.Value{constant, schema.RatValue(new(big.Rat).Add(n, one)), schema.RatValue(new(big.Rat).Sub(n, one))}
}

// textsNear returns a string with one that is longer, or for a number strings of about that length.
func textsNear(constant schema.Value) []schema.Value {
	if constant.Kinds() == schema.String {
		return []schema.Value{constant, schema.Quote(constant.Text() + "a")}
	}
	var texts []schema.Value
	for _, near := range numbersNear(constant) {
		if n := near.Rat(); n.IsInt() && n.Sign() > 0 && n.Cmp(big.NewRat(longestText, 1)) < 0 {
			texts = append(texts, schema.Quote(strings.Repeat("a", int(n.Num().Int64()))))
		}
	}
	return texts
}
