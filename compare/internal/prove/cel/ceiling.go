package cel

import (
	"math/big"

	"github.com/apidelta/apidelta/compare/internal/prove/view"
	"github.com/apidelta/apidelta/schema"
)

// A rule may add up the sizes of many lists. Trying each way to make that sum would never end, so
// an integer carries a ceiling where one is plain from the schema that the value is known to meet.

// ceiling returns a number that an integer cannot exceed, or nil.
func (o operand) ceiling() *big.Rat {
	if o.Fixed != "" {
		return o.Fixed.Rat()
	}
	return o.most
}

var sizeLimits = map[schema.Kinds]schema.Keyword{schema.String: schema.MaxLength, schema.Array: schema.MaxItems}

// ceilingOfSize returns the greatest size that From allows a string or a list, or nil.
func ceilingOfSize(o operand, kind schema.Kinds) *big.Rat {
	if o.Fixed != "" || o.list != nil {
		return nil
	}
	return o.Under(view.From).Type().Keywords.Get(sizeLimits[kind]).Rat()
}

func ceilingOfSum(a, b operand) *big.Rat {
	if a.ceiling() == nil || b.ceiling() == nil {
		return nil
	}
	return new(big.Rat).Add(a.ceiling(), b.ceiling())
}

func ceilingOfAll(o outcome) *big.Rat {
	var highest *big.Rat
	for _, c := range o {
		if c.Then.ceiling() == nil {
			return nil
		}
		if highest == nil || c.Then.ceiling().Cmp(highest) > 0 {
			highest = c.Then.ceiling()
		}
	}
	return highest
}

// neverExceeds reports whether a's ceiling is at most the constant b.
func neverExceeds(a, b operand) bool {
	return a.ceiling() != nil && b.Fixed.Rat() != nil && a.ceiling().Cmp(b.Fixed.Rat()) <= 0
}
