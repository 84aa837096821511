package rules

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
)

// Severity is how much a change can hurt.
type Severity uint8

// The severities, mildest first.
const (
	Ignore Severity = iota // only a setting: such changes are not reported
	Info
	Warning
	Breaking
	Never // only a line for a gate: no change reaches it
)

var severityNames = []string{"ignore", "info", "warning", "breaking", "never"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText returns the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, string(text))
	if i < 0 {
		return fmt.Errorf("unknown severity %q", text)
	}
	*s = Severity(i)
	return nil
}

// Effect is a change's severity for each way in which a type can be used.
type Effect struct {
	Object   Severity `json:"object"` // both written and read: a Kubernetes object or a protobuf message
	Request  Severity `json:"request"`
	Response Severity `json:"response"`
}

// The usual effects.
var (
	harmless = Effect{Info, Info, Info}
	doubtful = Effect{Warning, Warning, Warning}
	breaks   = Effect{Breaking, Breaking, Breaking}
	narrows  = Effect{Breaking, Breaking, Info}
	widens   = Effect{Warning, Info, Breaking}

	mayNarrow = Effect{Warning, Warning, Info}
)

// Everywhere returns the effect that has one severity for every use.
func Everywhere(severity Severity) Effect { return Effect{severity, severity, severity} }

// Worst returns the highest of the three severities.
func (e Effect) Worst() Severity { return max(e.Object, e.Request, e.Response) }

// Breaks reports whether the effect is breaking for one of some uses.
func (e Effect) Breaks(use pair.Use) bool {
	return use.Has(pair.AsObject) && e.Object == Breaking ||
		use.Has(pair.InRequest) && e.Request == Breaking || use.Has(pair.InResponse) && e.Response == Breaking
}

// Kind says what became of the field, or of the type, resource or operation when there is no field.
type Kind string

// The kinds of change.
const (
	Added      Kind = "added"
	Removed    Kind = "removed"
	Tombstoned Kind = "tombstoned"
	Retyped    Kind = "retyped"
	Renamed    Kind = "renamed"
	Changed    Kind = "changed"
)

// IsGone reports whether the thing was removed, with or without a tombstone.
func (k Kind) IsGone() bool { return k == Removed || k == Tombstoned }

// Breakage is the set of things that a protobuf change breaks.
type Breakage uint8

// What can break.
const (
	Wire Breakage = 1 << iota
	JSON
	Code // only generated code
)

// Topic is how notes, timelines and reports treat a rule's changes. Most rules have none.
type Topic uint8

// The topics.
const (
	Housekeeping Topic = iota + 1 // users meet no difference, so it gets no note
	Tooling                       // it gets a note only as a warning or worse
	Supporting                    // a type that comes or goes; as info, it follows from other changes
	Deprecation                   // something is deprecated
	Gating                        // a field's feature gate
	Swapping                      // a field moved to another type, whose differences follow
	Requiring                     // something must now be set
	Relaxing                      // something may now be left out
	Redefaulting                  // a default changed or is gone
	Extending                     // something that was there offers more, such as a value or a parameter
	Withdrawing                   // it offers less
	Declaring                     // what the server always did is written down
	Installing                    // the upgrade itself fails, or deletes data
)
