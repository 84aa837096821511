// Package verdict decides how severe each finding is, and records why. The whole policy is in policy.go.
package verdict

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/evidence"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/schema"
)

// Verdict is a finding with its severity. The functions here return new ones, and change none.
type Verdict struct {
	*rules.Finding
	Evidence evidence.Evidence

	ByDirection rules.Effect   // Ignore for a direction in which it is not met
	Severity    rules.Severity // the worst of those
	Reasons     []Reason       // one for each step that moved it, in their order

	Direction string         // "request" or "response", where the change is worse in that one
	Breakage  rules.Breakage // what it breaks in protobuf
	Forbidden schema.Check   // the check of buf's that it fails, under a level that has it
	AsBeta    bool           // it breaks in an alpha version, since its kind has no other
}

// Reason is why one step of the policy moved a severity.
type Reason struct {
	Step     Step           `json:"step"`
	Severity rules.Severity `json:"severity"` // after that step
	Because  string         `json:"because"`  // completes "It is a warning because …"
}

// Step names a step of the policy.
type Step string

// The steps that can move a severity, in their order.
const (
	ByException  Step = "exception"
	ByDirection  Step = "direction"
	ByProof      Step = "proof"
	BySetting    Step = "setting"
	ByRoutine    Step = "routine"
	ByServing    Step = "not-served"
	ByAlpha      Step = "alpha"
	ByOwnGate    Step = "alpha-field"
	ByGateAbove  Step = "below-alpha-field"
	ByBufIgnore  Step = "buf-ignore"
	ByLevel      Step = "compat"
	ByUnfinished Step = "work-in-progress"
	ByFixture    Step = "fixture"
	ByGeneration Step = "derived"
	ByRepetition Step = "repetition"
	ByContents   Step = "swapped-type"
	ByStaleCRD   Step = "stale-crd"
	ByRelease    Step = "unreleased"
)

// Settings is what the user has chosen.
type Settings struct {
	Severities         map[string]rules.Severity // by rule ID
	DirectedSeverities map[Directed]rules.Severity
	IgnoresExtension   func(name string) bool
}

// Directed is a rule's ID, and one direction in which its findings are met.
type Directed struct {
	Rule      string
	Direction Direction
}

// Direction is a way in which a schema is used.
type Direction string

// The directions.
const (
	Object   Direction = "object"
	Request  Direction = "request"
	Response Direction = "response"
)

// All decides the findings of one graph, and leaves out those that are ignored.
// Proofs may lack a finding that the prover has nothing to say of.
func All(findings []*rules.Finding, proofs map[*rules.Finding]evidence.Evidence, settings Settings) []Verdict {
	verdicts := make([]Verdict, len(findings))
	worst := worstBelow{}
	isSwap := func(f *rules.Finding) bool { return f.Rule == rules.TypeSwapped }
	hasSwaps := slices.ContainsFunc(findings, isSwap)
	for i, f := range findings {
		if !isSwap(f) {
			verdicts[i] = decide(f, proofs[f], nil, settings)
			if hasSwaps && f.Rule != rules.DescriptionChanged {
				worst.note(f.At(), &verdicts[i])
			}
		}
	}
	for i, f := range findings {
		if isSwap(f) {
			verdicts[i] = decide(f, proofs[f], worst[f.At()], settings)
		}
	}
	return slices.DeleteFunc(verdicts, func(v Verdict) bool { return v.Severity == rules.Ignore })
}

// worstBelow holds the worst verdict at or below each place.
type worstBelow map[*pair.Place]*Verdict

// note stops at named types, whose changes would be there whoever used them.
func (worst worstBelow) note(at *pair.Place, v *Verdict) {
	for ; at != nil && at.Owner == ""; at = at.Parent {
		if known := worst[at]; known != nil && known.Severity >= v.Severity {
			return
		}
		worst[at] = v
		for _, user := range at.Users {
			worst.note(user, v)
		}
	}
}

// move gives the verdict other severities, and records the reason if the worst of them differs.
func (v *Verdict) move(to rules.Effect, step Step, because string) {
	if to.Worst() != v.Severity {
		v.Reasons = append(slices.Clip(v.Reasons), Reason{step, to.Worst(), because})
	}
	v.ByDirection, v.Severity = to, to.Worst()
}

// each moves the severity of every direction in which the finding is met.
func (v *Verdict) each(change func(rules.Severity) rules.Severity, step Step, because string) {
	to := v.ByDirection
	for _, severity := range []*rules.Severity{&to.Object, &to.Request, &to.Response} {
		if *severity != rules.Ignore {
			*severity = change(*severity)
		}
	}
	v.move(to, step, because)
}

func (v *Verdict) set(to rules.Severity, step Step, because string) {
	v.each(func(rules.Severity) rules.Severity { return to }, step, because)
}

func (v *Verdict) atMostWarning(step Step, because string) {
	v.each(func(s rules.Severity) rules.Severity { return min(s, rules.Warning) }, step, because)
}

// LastStep returns the step that gave the verdict its severity, or none if its rule did.
func (v *Verdict) LastStep() Step {
	if len(v.Reasons) == 0 {
		return ""
	}
	return v.Reasons[len(v.Reasons)-1].Step
}

// IsUnreleased reports whether it hurts nobody who comes from the last release.
func (v *Verdict) IsUnreleased() bool { return v.LastStep() == ByRelease }

// Bump returns the step in version that the verdict calls for. A break that is accepted is still one.
func (v *Verdict) Bump() rules.Bump {
	switch {
	case v.At().Graph.Fixture || v.Rule == rules.VersionNotBumped:
		return rules.NoBump
	case v.Severity == rules.Breaking:
		return rules.Major
	case v.Rule.Topic == rules.Housekeeping:
		return rules.Patch
	}
	return rules.Minor
}
