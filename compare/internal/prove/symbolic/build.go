package symbolic

import (
	"slices"
	"strconv"

	"github.com/apidelta/apidelta/compare/internal/prove/linear"
	"github.com/apidelta/apidelta/compare/internal/prove/regular"
	"github.com/apidelta/apidelta/schema"
)

// mostElements bounds the lists and maps that are written out.
const mostElements = 5000

// Name tells a term from the others of its problem.
func (t *Term) Name() string { return "#" + strconv.Itoa(t.ID) }

// Value returns a term's value, or the empty Value if that is too large to write.
func (s *Solution) Value(t *Term) schema.Value {
	b := builder{Solution: s, spare: map[*Term][]schema.Value{}}
	if built := b.build(t, 0); b.elements <= mostElements {
		return built
	}
	return ""
}

// builder writes values. A collection with more elements than slots is filled with copies of the last.
type builder struct {
	*Solution
	elements int
	copies   int // how many copies the collection that is being filled needs
	spare    map[*Term][]schema.Value
}

// build writes a term, or its nth copy. A copy differs wherever the original had to differ from something.
func (b *builder) build(t *Term, nth int) schema.Value {
	if t.Fixed != "" {
		return t.Fixed
	}
	switch b.kind(t) {
	case schema.Object:
		return b.object(t, nth)
	case schema.Array:
		var items []schema.Value
		b.each(t.items, nth, func(e Element, nth int) { items = append(items, b.build(e.Value, nth)) })
		return schema.ListOf(items)
	}
	if nth == 0 || !b.isCompared(t) {
		return b.scalar(t)
	}
	if len(b.spare[t]) == 0 {
		b.spare[t], _ = b.alternatives(t, b.copies+1)
	}
	if nth >= len(b.spare[t]) {
		return b.scalar(t)
	}
	return b.spare[t][nth]
}

func (b *builder) object(t *Term, nth int) schema.Value {
	members := map[string]schema.Value{}
	for name, field := range t.fields {
		if b.Has(field) {
			members[name] = b.build(field, nth)
		}
	}
	b.each(t.entries, nth, func(e Element, nth int) { members[b.build(e.Key, nth).Text()] = b.build(e.Value, nth) })
	return schema.ObjectOf(members)
}

func (b *builder) each(c *Collection, nth int, write func(e Element, nth int)) {
	if c == nil {
		return
	}
	count := clamp(c.Size.At(b.numbers))
	b.elements += count
	for i := 0; i < count && b.elements <= mostElements; i++ {
		if last := len(c.slots) - 1; i > last {
			b.copies = count - len(c.slots)
			write(c.slots[last], i-last)
		} else {
			write(c.slots[i], nth)
		}
	}
}

// isCompared reports whether the solution sets a term against another unknown.
func (s *Solution) isCompared(t *Term) bool {
	if text := s.texts[t]; text != nil && len(text.unlike) > 0 {
		return true
	}
	return t.number != nil && slices.ContainsFunc(s.rowsOf(t), func(q linear.Inequality) bool {
		return len(q.Sum.Addends) > 1
	})
}

func (s *Solution) rowsOf(t *Term) []linear.Inequality {
	return slices.DeleteFunc(slices.Clone(s.system.Inequalities), func(q linear.Inequality) bool {
		return q.Sum.Factor(t.number.Addends[0].Variable) == nil
	})
}

func (s *Solution) scalar(t *Term) schema.Value {
	switch kind := s.kind(t); {
	case s.chosen[t] != "":
		return s.chosen[t]
	case kind == schema.Boolean && s.holds[s.p.Truth(t)]:
		return schema.True
	case kind == schema.Boolean:
		return schema.False
	case kind == schema.Number:
		return schema.RatValue(s.p.Number(t).At(s.numbers))
	case kind == schema.String && s.texts[t] != nil:
		return schema.Quote(s.texts[t].value)
	case kind == schema.String:
		return `"a"`
	}
	return schema.Null
}

// alternatives returns up to count values that a string or a number could have, its own first.
// It also reports whether it can have no others.
func (s *Solution) alternatives(t *Term, count int) ([]schema.Value, bool) {
	values := []schema.Value{s.scalar(t)}
	switch s.kind(t) {
	case schema.String:
		others, all := s.otherTexts(t, count-1)
		for _, other := range others {
			values = append(values, schema.Quote(other))
		}
		return values, all
	case schema.Number:
		v := s.p.Number(t).Addends[0].Variable
		for n := range s.system.Candidates(v, s.rowsOf(t), s.numbers) {
			if other := schema.RatValue(n); other != values[0] {
				values = append(values, other)
			}
			if len(values) >= count {
				return values, false
			}
		}
		return values, !s.isCompared(t) && s.system.HasFewValues(v, s.rowsOf(t))
	}
	return values, false
}

func (s *Solution) otherTexts(t *Term, count int) ([]string, bool) {
	text := s.texts[t]
	if text == nil {
		found, _ := s.members(regular.Query{Longest: largest}, []string{"a"}, count)
		return found, false
	}
	if text.pinned != nil {
		return nil, len(text.terms) == 1
	}
	taken := append([]string{text.value}, text.excluded...)
	for _, other := range text.unlike {
		taken = append(taken, other.value)
	}
	found, complete := s.members(text.Query, taken, count)
	standsAlone := len(text.terms) == 1 && len(text.unlike) == 0 && text.measured == nil
	return found, complete && len(found) < count && standsAlone
}
