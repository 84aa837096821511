package literal

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Comparer tells which schemas differ in more than wording. It looks at each pair once.
// The zero value is ready for use.
type Comparer struct {
	pairs map[[2]schema.Written]*comparison
}

type comparison struct {
	differs bool
	holders []*comparison // which differ if this one turns out to
}

// Same reports whether two schemas have the same keywords, and so have all that they hold or refer to.
func (c *Comparer) Same(a, b schema.Written) bool { return !c.compare([2]schema.Written{a, b}).differs }

func (c *Comparer) compare(pair [2]schema.Written) *comparison {
	if known := c.pairs[pair]; known != nil {
		return known
	}
	if c.pairs == nil {
		c.pairs = map[[2]schema.Written]*comparison{}
	}
	own := &comparison{}
	c.pairs[pair] = own
	held, same := pair[0].SameText(pair[1])
	if !same {
		held, same = sameKeywords(pair[0].Literal(), pair[1].Literal())
	}
	for i := 0; same && i < len(held); i++ {
		part := c.compare(held[i])
		part.holders, same = append(part.holders, own), !part.differs
	}
	if !same {
		own.setDiffers()
	}
	return own
}

// setDiffers also reaches the pairs of a cycle, which took this one to be the same while it was being compared.
func (c *comparison) setDiffers() {
	if !c.differs {
		c.differs = true
		for _, holder := range c.holders {
			holder.setDiffers()
		}
	}
}

func sameKeywords(a, b schema.Literal) (held [][2]schema.Written, same bool) {
	same = slices.Equal(a.Keywords, b.Keywords) && slices.EqualFunc(a.Subschemas, b.Subschemas, func(x, y schema.LiteralSchema) bool {
		held = append(held, [2]schema.Written{x.Written, y.Written})
		return x.Keyword == y.Keyword && x.Name == y.Name
	})
	return held, same
}
