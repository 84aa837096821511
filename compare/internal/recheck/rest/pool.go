package rest

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/prove/literal"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Bounds on a pool. It is a second look, and has to stay cheap.
const (
	poolSize     = 256
	poolDepth    = 5
	mostBranches = 8
	mostRepeats  = 300 // characters of a string, or items of a list
	valueCost    = 200
)

// pool makes values that are likely to tell two schemas apart: the least one, null, and each constant and
// bound with its neighbours, at each place that differs. It owes nothing to the prover's reasoning.
// Its objects set no field that only To declares.
type pool struct {
	*Checker
	steps *budget.Steps
}

type schemas = []*literal.Schema

func (c *Checker) poolFor(p pair) []schema.Value {
	values := pool{c, budget.Of(judgeSteps)}.values(schemas{p.from}, schemas{p.to}, poolDepth)
	slices.SortStableFunc(values, func(a, b schema.Value) int { return len(a) - len(b) })
	return values[:min(len(values), poolSize)]
}

// values returns candidates for a value that several schemas of each side describe.
func (p pool) values(from, to schemas, depth int) []schema.Value {
	to = inPlace(to...)
	values := []schema.Value{`"a"`, "0", schema.True, "{}", "[]", schema.Null, `""`, "1", "-1", "0.5", schema.False}
	for _, s := range slices.Concat(inPlace(from...), to) {
		values = append(values, p.scalars(s)...)
	}
	for _, branch := range branches(from) {
		for _, s := range branch {
			values = append(values, s.Constants()...)
		}
		if depth > 0 && p.steps.Spend(valueCost) {
			if allows(branch, "object") {
				values = append(values, p.objects(branch, to, depth-1)...)
			}
			if allows(branch, "array") {
				values = append(values, p.lists(branch, to, depth-1)...)
			}
		}
	}
	return sets.Unique(values)
}

// branches returns the schemas that judge a value, once for each alternative that it may take.
func branches(from schemas) []schemas {
	leavesNoChoice := func(p literal.Part) bool { return p.IsInPlace() && !p.IsAlternative() }
	all := []schemas{literal.Closure(from, leavesNoChoice)}
	for i, checked := 0, []int{0}; i < len(all); i++ {
		branch := all[i]
		for _, s := range branch[checked[i]:] {
			for _, alternative := range s.Under(schema.AnyOf, schema.OneOf) {
				if len(all) < mostBranches {
					more := literal.Closure(schemas{alternative.Schema}, leavesNoChoice)
					all, checked = append(all, slices.Concat(branch, more)), append(checked, len(branch))
				}
			}
		}
	}
	return all
}

// allows is false where a value of some kind would only be a waste.
func allows(branch schemas, kind string) bool {
	typed := false
	for _, s := range branch {
		kinds := s.Keywords().Get(schema.TypeKeyword)
		if slices.Contains(kinds.Items(), schema.Quote(kind)) {
			return true
		}
		typed = typed || kinds != ""
	}
	return !typed
}

func (p pool) scalars(s *literal.Schema) []schema.Value {
	values := slices.DeleteFunc(s.Constants(), func(v schema.Value) bool { return v.Kinds()&(schema.Object|schema.Array) != 0 })
	for _, setting := range s.Keywords() {
		switch setting.Keyword {
		case schema.Minimum, schema.Maximum, schema.ExclusiveMinimum, schema.ExclusiveMaximum, schema.MultipleOf:
			for _, halves := range []int64{0, 2, -2, 1, -1} {
				values = append(values, schema.RatValue(new(big.Rat).Add(setting.Value.Rat(), big.NewRat(halves, 2))))
			}
		case schema.MinLength, schema.MaxLength:
			for _, length := range sizesAround(setting.Value) {
				values = append(values, schema.Quote(strings.Repeat("a", length)))
			}
		case schema.Pattern:
			for _, text := range p.samples(setting.Value.Text()) {
				values = append(values, schema.Quote(text))
			}
		case schema.Format:
			values = append(values, schema.Quote(format.Of(setting.Value.Text(), schema.REST.Traits()).Sample))
		}
	}
	return values
}

func (p pool) samples(pattern string) []string {
	const some = 3
	return regular.Samples(pattern, some, p.steps)
}

func sizesAround(bound schema.Value) []int {
	n := bound.Rat()
	if n == nil || n.Sign() < 0 || n.Cmp(big.NewRat(mostRepeats, 1)) > 0 {
		return nil
	}
	size := int(n.Num().Int64() / n.Denom().Int64())
	return []int{size, size + 1, max(size-1, 0)}
}

// partValues returns candidates for a field or an item, the least first. Where nothing differs, that is all.
func (p pool) partValues(from, to schemas, depth int) []schema.Value {
	values := []schema.Value{p.leastOf(from, depth)}
	if len(to) == 0 || p.allSame(from, to) {
		return values
	}
	return append(values, p.values(from, to, depth)...)
}

func (p pool) allSame(from, to schemas) bool {
	return slices.EqualFunc(from, to, func(a, b *literal.Schema) bool { return p.same(pair{a, b}) })
}

// relatesFields reports whether an optional field may matter to a schema by more than its own subschema.
func relatesFields(s *literal.Schema) bool {
	isOther := func(p literal.Part) bool { return p.Keyword != schema.Properties && !p.AlwaysApplies() }
	return slices.ContainsFunc(s.Parts(), isOther) ||
		slices.ContainsFunc([]schema.Keyword{schema.MinProperties, schema.MaxProperties, schema.DependentRequired}, s.Keywords().Has)
}

// leastOf returns a small value that some schemas all accept, or else any.
func (p pool) leastOf(from schemas, depth int) schema.Value {
	if len(from) == 0 {
		return `"a"`
	}
	if known := p.least[from[0]]; known != "" && len(from) == 1 {
		return known
	}
	parts := make([]literal.Part, len(from))
	for i, s := range from {
		parts[i] = literal.Part{Keyword: schema.Also, Schema: s}
	}
	values := p.values(from, nil, depth)
	valid, _ := judge.Accepted(literal.New(nil, parts...), values, p.steps)
	least := append(valid, values[0])[0]
	if len(from) == 1 {
		p.least[from[0]] = least
	}
	return least
}

// under returns the subschemas that some schemas have under some keywords.
func under(all schemas, keywords ...schema.Keyword) (found schemas) {
	for _, s := range all {
		for _, part := range s.Under(keywords...) {
			found = append(found, part.Schema)
		}
	}
	return found
}

// ofField returns the subschemas that some schemas declare for a field, or else have for any key.
func ofField(all schemas, name string) (found schemas, declared bool) {
	for _, s := range all {
		if field := s.Part(schema.Properties, name); field != nil {
			found = append(found, field)
		}
	}
	if found != nil {
		return found, true
	}
	return under(all, schema.PatternProperties, schema.AdditionalProperties, schema.UnevaluatedProperties), false
}

// objects returns the least object, and that with each field in turn. With no To, it returns only the least.
func (p pool) objects(from, to schemas, depth int) []schema.Value {
	least := map[string]schema.Value{}
	for _, s := range from {
		for _, name := range s.Required() {
			field, _ := ofField(from, name)
			least[name] = p.leastOf(field, depth)
		}
	}
	values := []schema.Value{schema.ObjectOf(least)}
	if len(to) == 0 {
		return values
	}
	isOpen := !slices.ContainsFunc(slices.Concat(from, to), relatesFields)
	for _, name := range p.keys(from, to) {
		was, _ := ofField(from, name)
		now, _ := ofField(to, name)
		if isOpen && least[name] == "" && p.allSame(was, now) {
			continue
		}
		if !p.steps.Spend(valueCost) || slices.ContainsFunc(slices.Concat(was, now), (*literal.Schema).IsWithheld) {
			continue
		}
		object := maps.Clone(least)
		delete(object, name)
		values = append(values, schema.ObjectOf(object))
		for _, value := range p.partValues(was, now, depth) {
			object[name] = value
			values = append(values, schema.ObjectOf(object))
		}
	}
	return values
}

// keys returns the fields that From knows, and some keys that To does not declare.
func (p pool) keys(from, to schemas) []string {
	var known []string
	others := []string{"other"}
	for _, s := range from {
		for _, field := range s.Under(schema.Properties, schema.DependentSchemas) {
			known = append(known, field.Name)
		}
		known = append(known, s.Required()...)
	}
	for _, s := range slices.Concat(from, to) {
		for _, pattern := range s.Under(schema.PatternProperties) {
			others = append(others, p.samples(pattern.Name)...)
		}
	}
	others = slices.DeleteFunc(others, func(name string) bool {
		_, declared := ofField(to, name)
		return declared
	})
	return sets.Unique(append(known, others...))
}

// lists returns lists of one and two items, and of the sizes around each bound.
func (p pool) lists(from, to schemas, depth int) []schema.Value {
	ofItems := []schema.Keyword{schema.PrefixItems, schema.Items, schema.Contains, schema.UnevaluatedItems}
	var prefix []schema.Value
	for _, s := range under(from, schema.PrefixItems) {
		prefix = append(prefix, p.leastOf(schemas{s}, depth))
	}
	least := p.leastOf(under(from, schema.Items), depth)
	values := []schema.Value{schema.ListOf(prefix)}
	for _, s := range slices.Concat(from, to) {
		for _, bound := range []schema.Keyword{schema.MinItems, schema.MaxItems} {
			for _, size := range sizesAround(s.Keywords().Get(bound)) {
				values = append(values, schema.ListOf(slices.Repeat([]schema.Value{least}, size)))
			}
		}
	}
	if len(to) == 0 {
		return values
	}
	for _, item := range append(p.partValues(under(from, ofItems...), under(to, ofItems...), depth), least) {
		values = append(values, schema.ListOf([]schema.Value{item}), schema.ListOf([]schema.Value{item, item}),
			schema.ListOf(append(slices.Clip(prefix), item)))
	}
	return values
}
