package compare

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// bound is a lower limit. An upper one is kept negated.
type bound struct {
	limit     *big.Rat // nil when there is none
	exclusive bool
	setting   schema.Setting
}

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

// siblings returns the keywords that set the same limit: the inclusive one, then any exclusive one.
func siblings(keyword schema.Keyword) []schema.Keyword {
	switch keyword {
	case schema.Minimum, schema.ExclusiveMinimum:
		return []schema.Keyword{schema.Minimum, schema.ExclusiveMinimum}
	case schema.Maximum, schema.ExclusiveMaximum:
		return []schema.Keyword{schema.Maximum, schema.ExclusiveMaximum}
	}
	return []schema.Keyword{keyword}
}

func boundOf(t *schema.Type, keywords []schema.Keyword) bound {
	var strictest bound
	if keywords[0] == schema.MinContains {
		strictest.limit = big.NewRat(1, 1)
	}
	for i, keyword := range keywords {
		setting := t.Keywords.Lookup(keyword)
		b := bound{setting.Value.Rat(), i > 0, setting}
		if b.limit == nil {
			continue
		}
		if strings.HasPrefix(string(keywords[0]), "max") {
			b.limit.Neg(b.limit)
		}
		if b.exclusive && t.Kinds == schema.Integer && b.limit.IsInt() {
			b.limit, b.exclusive = b.limit.Add(b.limit, big.NewRat(1, 1)), false
		}
		if i == 0 || b.compare(strictest) > 0 {
			strictest = b
		}
	}
	return strictest
}

// tightening is positive where a bound admits less, and negative where it admits more.
// Where both spellings of a limit differ, it answers only for the inclusive one.
func (d delta) tightening() int {
	keywords := siblings(d.keyword)
	if d.keyword != keywords[0] && !d.same(keywords[0]) {
		return 0
	}
	return boundOf(d.now, keywords).compare(boundOf(d.was, keywords))
}

func sayBound(d delta) string {
	old, new := boundOf(d.was, siblings(d.keyword)).setting, boundOf(d.now, siblings(d.keyword)).setting
	if old.Value != "" && new.Value != "" && old.Keyword != new.Keyword {
		return fmt.Sprintf("%s %s → %s %s", old.Keyword, old.Value, new.Keyword, new.Value)
	}
	return d.String()
}
