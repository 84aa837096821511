package rules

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

// provedHarmless is the exception of every rule that is Decided.
func provedHarmless(own Effect) ExceptionDoc {
	excused := harmless
	if own.Response == Breaking {
		excused.Object = Warning // it still widens
	}
	return ExceptionDoc{Where: "it is proved harmless", Effect: excused, ByProof: true}
}
