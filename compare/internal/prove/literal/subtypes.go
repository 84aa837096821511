package literal

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Generators often write that a Pet is one of Cat and Dog, and that a Cat is all of Pet and its own fields.
// A validator would never end on that. What a Cat is meant to inherit is Pet without the alternatives.

// union is what is known of a schema's alternatives.
type union struct {
	named      map[schema.Written]bool // the alternatives, and what they refer to
	isExtended bool                    // by one of them
}

func (r *Reader) unionAt(written schema.Written) union {
	u, known := r.unions[written]
	if known {
		return u
	}
	for _, sub := range r.literal(written).Subschemas {
		if !(Part{Keyword: sub.Keyword}).IsAlternative() {
			continue
		}
		if u.named == nil {
			u.named = map[schema.Written]bool{}
		}
		for _, w := range closure([]schema.Written{sub.Written}, r.targets) {
			u.named[w] = true
		}
		u.isExtended = u.isExtended || slices.Contains(r.conjuncts(sub.Written), written)
	}
	if r.unions == nil {
		r.unions = map[schema.Written]union{}
	}
	r.unions[written] = u
	return u
}

func (r *Reader) targets(written schema.Written) (targets []schema.Written) {
	for _, sub := range r.literal(written).Subschemas {
		if sub.Keyword == schema.Reference {
			targets = append(targets, sub.Written)
		}
	}
	return targets
}

// extendsOwnUnion reports whether a schema is an alternative of a union that it also extends.
func (r *Reader) extendsOwnUnion(written schema.Written) bool {
	return slices.ContainsFunc(r.conjuncts(written)[1:], func(base schema.Written) bool { return r.unionAt(base).named[written] })
}
