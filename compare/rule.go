package compare

import (
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
)

// Severity is how much a change can hurt.
type Severity = rules.Severity

// The severities, mildest first.
const (
	Ignore   = rules.Ignore // only a setting: such changes are not reported
	Info     = rules.Info
	Warning  = rules.Warning
	Breaking = rules.Breaking
	Never    = rules.Never // only a line for a gate: no change reaches it
)

// Effect is a change's severity in an Object, a Request and a Response.
type Effect = rules.Effect

// Directed is a Rule's ID, and one Direction in which its changes are met.
type Directed = verdict.Directed

// Direction is a way in which a schema is used.
type Direction = verdict.Direction

// The directions.
const (
	Object   = verdict.Object
	Request  = verdict.Request
	Response = verdict.Response
)

// Kind says what became of the field, or of the type, resource or operation when there is no field.
type Kind = rules.Kind

// The kinds of change.
const (
	Added      = rules.Added
	Removed    = rules.Removed
	Tombstoned = rules.Tombstoned
	Retyped    = rules.Retyped
	Renamed    = rules.Renamed
	Changed    = rules.Changed
)

// Topic is how notes, timelines and reports treat a rule's changes. Most rules have none.
type Topic = rules.Topic

// The topics.
const (
	Housekeeping = rules.Housekeeping // users meet no difference, so it gets no note
	Tooling      = rules.Tooling      // it gets a note only as a warning or worse
	Supporting   = rules.Supporting   // a type that comes or goes; as info, it follows from other changes
	Deprecation  = rules.Deprecation  // something is deprecated
	Gating       = rules.Gating       // a field's feature gate
	Swapping     = rules.Swapping     // a field moved to another type, whose differences follow
	Requiring    = rules.Requiring    // something must now be set
	Relaxing     = rules.Relaxing     // something may now be left out
	Redefaulting = rules.Redefaulting // a default changed or is gone
	Extending    = rules.Extending    // something that was there offers more, such as a value or a parameter
	Withdrawing  = rules.Withdrawing  // it offers less
	Declaring    = rules.Declaring    // what the server always did is written down
	Installing   = rules.Installing   // the upgrade itself fails, or deletes data
)

// Rule is one sort of change: its ID, a Doc that says why it matters, its Kind, its Effect and the Exceptions to that.
type Rule = rules.About

// Reason is why a change's severity is not its rule's own: a Step of the policy, the Severity after it, and Because.
type Reason = verdict.Reason

// Exception is another Effect that holds Where something is so.
type Exception = rules.ExceptionDoc

// Rules returns every rule, sorted by ID.
func Rules() []Rule { return sets.Map(RuleIDs(), func(id string) Rule { return *rules.Named(id) }) }

// RuleIDs returns the ID of every rule, sorted.
func RuleIDs() []string { return rules.IDs() }

// RuleNamed returns the rule with an ID.
func RuleNamed(id string) (Rule, bool) {
	if rule := rules.Named(id); rule != nil {
		return *rule, true
	}
	return Rule{}, false
}
