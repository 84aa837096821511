package evidence

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// A CRD's schema gives each value its type in CEL. So a change that forbids nothing can still make a
// rule on that value, or on one around it, compute something else.

// askReaders asks whether that lets a rule reject what it passed.
func (c *inquiry) askReaders() {
	if !c.At().Graph.Prunes || c.found.Proof == prove.ByExample || !changesReading(c.Match) {
		return
	}
	readers, access := c.place.Readers()
	breaksAnyway := c.found.Written == prove.Undecided || c.found.Written == "" && c.Effect().Object == rules.Breaking
	if readers == nil || breaksAnyway && !c.wanted || access == celtree.InWhole && comparesAlike(c.Match) {
		return
	}
	// The prover knows too little of how lists and objects compare to prove anything of that.
	q := prove.Question{Readers: readers, ExampleOnly: breaksAnyway || access == celtree.InWhole}
	found := c.ask(q, localWay(c.place))
	if found.Proof != prove.ByExample {
		if breaksAnyway || found.Proof == prove.Harmless && !q.ExampleOnly {
			return
		}
		found.Proof = prove.Undecided
	}
	found.Through = Rereading
	c.found.Witness, c.found.Written = found, found.Proof
}

// changesReading reports whether a rule would take the value for something else than before.
func changesReading(m pair.Match) bool {
	switch m := m.(type) {
	case pair.Retype:
		return true
	case pair.Keyword:
		if m.Name == schema.Format || m.Name == schema.FormatUntyped {
			return m.Was.TypeByFormat() != m.Now.TypeByFormat()
		}
		return m.Name == schema.ListType || m.Name == schema.ListMapKeys
	}
	return false
}

// comparesAlike reports whether a value only lost its type, and was compared as it is written anyway.
func comparesAlike(m pair.Match) bool {
	r, ok := m.(pair.Retype)
	return ok && r.Now.Kinds == schema.Any && r.Was.Kinds != schema.Number && r.Was.TypeByFormat() == ""
}
