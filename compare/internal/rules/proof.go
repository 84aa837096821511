package rules

import (
	"github.com/apidelta/apidelta/compare/internal/prove"
)

// Proving is what the prover does for a rule's findings.
type Proving uint8

// The roles of the prover. A rule that is not about sets of values gives it none.
const (
	// Illustrated findings get an example where there is one. They break more than validation, so a
	// proof never excuses them.
	Illustrated Proving = iota + 1
	// Decided findings are as severe as their Effect only in a direction that is not proved harmless.
	Decided
)

// Evidence is what the prover found out about a finding.
type Evidence struct {
	prove.Answer
	Path       string // where in the example the field stands
	Through    Detour // set where a change that only allows more still breaks
	InResponse bool   // the example is a response that only the new version may send
}

// Detour is how a change can reject a value without forbidding anything itself.
type Detour uint8

// The detours.
const (
	Overlap    Detour = iota + 1 // a value now matches two alternatives of a oneOf
	Defaulting                   // a value breaks a constraint once a default is filled in
	Rereading                    // a CEL rule takes a value for something else than before
)

// provedHarmless is the exception of every rule that is Decided.
func provedHarmless(own Effect) ExceptionDoc {
	excused := harmless
	if own.Response == Breaking {
		excused.Object = Warning // it still widens
	}
	return ExceptionDoc{"it is proved harmless", excused}
}
