package compare

import (
	"github.com/apidelta/apidelta/compare/internal/prove"
	validators "github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/compare/internal/rules"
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

	// Ratcheted says whether a server lets a stored Example be updated while the value at fault stays.
	// It is nil unless Example is an object of a CRD that can no longer be created.
	Ratcheted *bool `json:"ratcheted,omitzero"`

	ExamplePath       string `json:"-"` // where in Example the field stands
	ExampleIsPruned   bool   `json:"-"` // it is accepted, and loses a part
	ExampleIsResponse bool   `json:"-"`
}

func evidenceOf(found rules.Evidence, options Options) Evidence {
	e := Evidence{Proof: found.Proof}
	if !options.Examples {
		return e
	}
	e.Example, e.ExampleStored, e.ExamplePath = found.Value, found.Stored, found.Path
	e.ExampleIsPruned, e.ExampleIsResponse = found.Verdict == validators.Pruned, found.InResponse
	if found.Verdict == validators.Spared || found.Verdict == validators.Stuck {
		e.Ratcheted = new(found.Verdict == validators.Spared)
	}
	return e
}

// tellProof adds to a change's words what its rule cannot know, so that every format says it.
func (c *Change) tellProof(found rules.Evidence) {
	var remark string
	switch {
	case c.IsSummary:
	case c.Proof == Undecided && found.Through == rules.Rereading:
		remark = "a CEL rule now reads the value differently; undecided, so taken to break"
	case c.Proof == Undecided:
		remark = "undecided, so taken to break"
	case c.Proof == Harmless && c.Severity > Info:
		remark = "proved to reject nothing that was valid"
	case c.Proof == Harmless:
		remark = "proved harmless"
	case found.Through == rules.Overlap && found.InResponse:
		remark = "a value that matched two alternatives is now valid"
	case found.Through == rules.Overlap:
		remark = "a valid value now matches two alternatives, which oneOf rejects"
	case found.Through == rules.Defaulting:
		remark = "the default makes a valid object invalid"
	case found.Through == rules.Rereading:
		remark = "a CEL rule now reads the value differently"
	}
	for _, text := range []*string{&c.Detail, &c.Brief, &c.BriefSeveral, &c.Rewrite} {
		if remark != "" && *text != "" {
			*text += "; " + remark
		}
	}
}
