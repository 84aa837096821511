// Package recheck is the second look at every difference that would pass. It goes by the schemas as they are
// written and by each format's real validator, so that what the model loses, or a proof gets wrong, still stops.
package recheck

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// Known is a finding, with its severities by rule and proof alone. A break that it tells of is not told
// again, so that it stays excused where alpha or a setting excuses the finding.
type Known struct {
	*rules.Finding
	Effect rules.Effect

	// AllowedByLevel is set for a change of protobuf's structure that --compat or buf.yaml allows.
	// A level says nothing of validation, so such a finding tells of no break.
	AllowedByLevel bool
}

// Break is a value that one side takes and the other refuses, and that no known finding tells of.
type Break struct {
	Place            *pair.Place    // where the validator refuses it, or the nearest place above
	evidence.Witness                // Undecided, with no value, where a difference could not be settled
	Keyword          schema.Keyword // that refuses it, if that is known
	Complaint        string         // in the validator's words
	IsFurther        bool           // it is none that a finding which stops tells of
}

// Proofs holds the evidence for those findings that have any.
type Proofs = map[*rules.Finding]evidence.Evidence

// Of takes the second look at a graph. It returns the findings for breaks that no rule explains, and the
// proofs as they then stand: an example takes the place of a proof that it refutes.
func Of(g *pair.Graph, known []Known, proofs Proofs, refusals *evidence.Refusals) ([]*rules.Finding, Proofs) {
	proofs = maps.Clone(proofs)
	breaks := slices.Concat(ofCRDs(g, known, proofs, refusals), ofDocuments(g, known, proofs), ofMessages(g, known))
	if len(breaks) == 0 {
		return nil, proofs
	}
	knownAt := map[*pair.Place][]*rules.Finding{}
	stopsBy := map[*rules.Finding]rules.Effect{}
	for _, k := range known {
		stopsBy[k.Finding] = k.Effect
		if !k.AllowedByLevel {
			knownAt[k.At()] = append(knownAt[k.At()], k.Finding)
		}
	}
	var unexplained []*rules.Finding
	for _, b := range breaks {
		f := b.cause(slices.DeleteFunc(slices.Clone(knownAt[b.Place]), func(f *rules.Finding) bool {
			return b.IsFurther && b.isStoppedBy(stopsBy[f], proofs[f])
		}))
		if f == nil {
			f = rules.Rejection(pair.Rejection{Place: b.Place, InResponse: b.InResponse, Complaint: b.Complaint})
			unexplained = append(unexplained, f)
		}
		proofs[f] = b.refute(proofs[f])
	}
	return unexplained, proofs
}

// isStoppedBy reports whether a finding already stops the break's direction, by its effect or by an earlier break.
func (b Break) isStoppedBy(effect rules.Effect, e evidence.Evidence) bool {
	if b.InResponse {
		return e.Read == prove.ByExample || effect.Response == rules.Breaking && e.Read != prove.Undecided
	}
	return e.Written == prove.ByExample || max(effect.Request, effect.Object) == rules.Breaking && e.Written != prove.Undecided
}

// cause returns the one finding at the break's place that can be its cause, or nil.
func (b Break) cause(here []*rules.Finding) *rules.Finding {
	suspects := slices.DeleteFunc(here, func(f *rules.Finding) bool {
		keyword := f.Facts().Keyword
		return f.Proving == 0 || keyword != "" && b.Keyword != "" && keyword != b.Keyword
	})
	if len(suspects) != 1 {
		return nil
	}
	return suspects[0]
}

func (b Break) refute(e evidence.Evidence) evidence.Evidence {
	if b.InResponse {
		e.Read = b.Proof
	} else {
		e.Written, e.Widens = b.Proof, false
	}
	if e.Proof != prove.ByExample {
		e.Witness = b.Witness
	}
	return e
}
