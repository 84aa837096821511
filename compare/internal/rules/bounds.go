package rules

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

var (
	lowerBounds = []schema.Keyword{
		schema.Minimum, schema.ExclusiveMinimum, schema.MinLength, schema.MinItems, schema.MinProperties, schema.MinContains,
	}
	upperBounds = []schema.Keyword{
		schema.Maximum, schema.ExclusiveMaximum, schema.MaxLength, schema.MaxItems, schema.MaxProperties, schema.MaxContains,
		schema.MaxBytes,
	}
	boundKeywords = slices.Concat(lowerBounds, upperBounds)
)

// bound is a lower limit. An upper one is kept negated.
type bound struct {
	limit     *big.Rat // nil when there is none
	exclusive bool
	setting   schema.Setting
}

// compare is positive where b admits less than the other.
func (b bound) compare(other bound) int {
	switch {
	case b.limit == nil && other.limit == nil:
		return 0
	case b.limit == nil:
		return -1
	case other.limit == nil:
		return 1
	case b.limit.Cmp(other.limit) != 0 || b.exclusive == other.exclusive:
		return b.limit.Cmp(other.limit)
	case b.exclusive:
		return 1
	}
	return -1
}

// Spellings returns the keywords that set the same limit: the usual one, then any that
// admits less for the same number.
func Spellings(keyword schema.Keyword) []schema.Keyword {
	switch keyword {
	case schema.Minimum, schema.ExclusiveMinimum:
		return []schema.Keyword{schema.Minimum, schema.ExclusiveMinimum}
	case schema.Maximum, schema.ExclusiveMaximum:
		return []schema.Keyword{schema.Maximum, schema.ExclusiveMaximum}
	case schema.MaxLength, schema.MaxBytes:
		return []schema.Keyword{schema.MaxLength, schema.MaxBytes}
	}
	return []schema.Keyword{keyword}
}

// boundOf returns the strictest of a limit's spellings.
func boundOf(t *schema.Type, keywords []schema.Keyword) bound {
	var strictest bound
	if keywords[0] == schema.MinContains {
		strictest.limit = big.NewRat(1, 1)
	}
	for i, keyword := range keywords {
		setting := t.Keywords.Lookup(keyword)
		b := bound{limit: setting.Value.Rat(), exclusive: i > 0, setting: setting}
		if b.limit == nil {
			continue
		}
		if slices.Contains(upperBounds, keyword) {
			b.limit.Neg(b.limit)
		}
		if b.exclusive && t.Kinds == schema.Integer && b.limit.IsInt() {
			b.limit.Add(b.limit, big.NewRat(1, 1))
			b.exclusive = false
		}
		if i == 0 || b.compare(strictest) > 0 {
			strictest = b
		}
	}
	return strictest
}

// move is a limit that admits more or less.
type move struct {
	Facts
	from, to schema.Setting // set where one spelling of the limit gave way to the other
}

// moveOf also returns a number that is positive where the bound admits less, and negative where it admits more.
func moveOf(k pair.Keyword) (m move, tightening int) {
	if !isAbout(k, boundKeywords...) {
		return m, 0
	}
	// Where both spellings of a limit differ, the inclusive one answers for them.
	keywords := Spellings(k.Name)
	if k.Name != keywords[0] && !k.Same(keywords[0]) {
		return m, 0
	}
	m.Facts = factsOf(k)
	was, now := boundOf(k.Was, keywords), boundOf(k.Now, keywords)
	if was.setting.Value != "" && now.setting.Value != "" && was.setting.Keyword != now.setting.Keyword {
		m.from, m.to = was.setting, now.setting
	}
	return m, now.compare(was)
}

// limit returns the setting that now holds.
func (m move) limit() schema.Setting {
	if m.to.Value != "" {
		return m.to
	}
	return schema.Setting{Keyword: m.Keyword, Value: m.New}
}

func sayLimit(s schema.Setting) string {
	return plain.Code(string(s.Keyword)) + " of " + code(s.Value)
}

// sayRange spells what a limit allows, as in "5 items or less".
func sayRange(s schema.Setting) string {
	units := map[schema.Keyword]string{
		schema.MinLength: "character", schema.MaxLength: "character", schema.MaxBytes: "byte",
		schema.MinItems: "item", schema.MaxItems: "item",
		schema.MinProperties: "key", schema.MaxProperties: "key",
		schema.MinContains: "matching item", schema.MaxContains: "matching item",
	}
	amount := plain.Markdown(s.Value.Text())
	if unit := units[s.Keyword]; unit != "" && s.Value == "1" {
		amount += " " + unit
	} else if unit != "" {
		amount += " " + unit + "s"
	}
	switch {
	case s.Keyword == schema.ExclusiveMinimum:
		return "more than " + amount
	case s.Keyword == schema.ExclusiveMaximum:
		return "less than " + amount
	case slices.Contains(lowerBounds, s.Keyword):
		return amount + " or more"
	}
	return amount + " or less"
}

func sayMove(m move) Words {
	w := sayKeyword(m.Facts)
	name := plain.Code(string(m.Keyword))
	switch {
	case m.to.Value != "":
		w.Detail = fmt.Sprintf("%s %s → %s %s", m.from.Keyword, m.from.Value, m.to.Keyword, m.to.Value)
		w.Note = phrase("Replaced the "+sayLimit(m.from)+" on ", " with the "+sayLimit(m.to))
	case !m.rewritten() || m.Old.Rat() == nil || m.New.Rat() == nil:
	case m.Old.Rat().Cmp(m.New.Rat()) < 0:
		w.Note = phrase("Raised the "+name+" of ", " from "+code(m.Old)+" to "+code(m.New))
	default:
		w.Note = phrase("Lowered the "+name+" of ", " from "+code(m.Old)+" to "+code(m.New))
	}
	return w
}

var boundTightened = define(Rule[move]{
	ID:     "bound-tightened",
	Doc:    "A minimum rose or a maximum fell, or one is new, so values that were valid are rejected.",
	Effect: narrows,
	Proof:  Decided,
	Breaks: JSON,
	Find: on(func(k pair.Keyword) (move, bool) {
		m, tightening := moveOf(k)
		return m, tightening > 0
	}),
	Except: []Exception[move]{
		where("the same number of characters is now counted in bytes",
			func(m move) bool { return m.to.Keyword == schema.MaxBytes && m.from.Value == m.to.Value },
			mayNarrow),
	},
	// What is left is a limit that was only respelled.
	Quiet: func(k pair.Keyword) bool {
		isNumber := func(v schema.Value) bool { return v == "" || v.Rat() != nil }
		return slices.Contains(boundKeywords, k.Name) && isNumber(k.OldValue) && isNumber(k.NewValue)
	},
	Say: func(m move) Words {
		w := sayMove(m)
		if limit := m.limit(); limit.Value != "" {
			w.Advice = phrase("Keep ", " at "+sayRange(limit))
		}
		if m.added() && m.to.Value == "" {
			w.Note = phrase("Limited ", " to "+sayRange(m.limit()))
		}
		return w
	},
})

var _ = define(Rule[move]{
	ID:     "bound-loosened",
	Doc:    "A minimum fell or a maximum rose, or one is gone, so readers can meet values that they did not expect.",
	Effect: widens,
	Proof:  Decided,
	Breaks: JSON,
	Find: on(func(k pair.Keyword) (move, bool) {
		m, tightening := moveOf(k)
		return m, tightening < 0
	}),
	Say: func(m move) Words {
		return sayMove(m).withAdvice(expectMore)
	},
})
