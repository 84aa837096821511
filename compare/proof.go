package compare

import (
	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/schema"
)

// Proof is what is known of a change's effect on the values that were valid.
type Proof = prove.Proof

// The proofs. A change that is not about sets of values has none.
const (
	ByExample = prove.ByExample // the validators confirm a value that breaks
	Harmless  = prove.Harmless  // there is no such value
	Undecided = prove.Undecided // neither could be shown, so it is as severe as with an example
)

// Evidence is what a change's severity rests on. The examples are set only where Options.Examples is.
type Evidence struct {
	Proof Proof `json:"proof,omitzero"`

	// Example is a value that the old version accepts and the new one rejects or prunes.
	// For a response it is one that only the new version may send.
	Example schema.Value `json:"example,omitzero"`

	// ExampleStored is the object that Example replaces, where only an update is rejected.
	ExampleStored schema.Value `json:"exampleStored,omitzero"`

	// ExampleFor is what Example is a whole value of: a kind, or an operation's parameter, body or response.
	ExampleFor Path `json:"exampleFor,omitzero"`

	// ExampleFault is where in Example the value at fault stands, or is missing, as in "spec.ports[0].name".
	ExampleFault string `json:"exampleFault,omitzero"`

	// Ratcheted says whether a server lets a stored Example be updated while the value at fault stays.
	// It is nil unless Example is an object of a CRD that can no longer be created.
	Ratcheted *bool `json:"ratcheted,omitzero"`
}

// sayProof says what the prover found that a rule cannot know, if anything.
func sayProof(found evidence.Witness, severity Severity) string {
	switch {
	case found.Proof == Undecided && found.Through == evidence.Rereading:
		return "a CEL rule now reads the value differently; undecided, so taken to break"
	case found.Proof == Undecided:
		return "undecided, so taken to break"
	case found.Proof == Harmless && severity > Info:
		return "proved to reject nothing that was valid"
	case found.Proof == Harmless:
		return "proved harmless"
	case found.Through == evidence.Overlap && found.InResponse:
		return "a value that matched two alternatives is now valid"
	case found.Through == evidence.Overlap:
		return "a valid value now matches two alternatives, which oneOf rejects"
	case found.Through == evidence.Defaulting:
		return "the default makes a valid object invalid"
	case found.Through == evidence.Rereading:
		return "a CEL rule now reads the value differently"
	}
	return ""
}
