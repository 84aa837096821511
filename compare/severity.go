package compare

import (
	"fmt"
	"slices"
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

var (
	harmless = Effect{Info, Info, Info}
	doubtful = Effect{Warning, Warning, Warning}
	breaks   = Effect{Breaking, Breaking, Breaking}
	narrows  = Effect{Breaking, Breaking, Info}
	widens   = Effect{Warning, Info, Breaking}
)

// use is the set of ways in which a type is used.
type use uint8

const (
	asObject use = 1 << iota
	inRequest
	inResponse
	unused  // declared, and reached by no operation
	reached // set with the first three; stays when readOnly and writeOnly have taken them away
)

func (e Effect) severity(u use) Severity {
	s := Info
	if u&asObject != 0 {
		s = max(s, e.Object)
	}
	if u&inRequest != 0 {
		s = max(s, e.Request)
	}
	if u&inResponse != 0 {
		s = max(s, e.Response)
	}
	if u&(unused|reached) == unused {
		s = min(e.Object, Warning)
	}
	return s
}

// negated returns how a schema under "not" is used: what widens it narrows its parent.
func (u use) negated() use {
	flipped := u &^ (asObject | inRequest | inResponse)
	if u&(asObject|inRequest) != 0 {
		flipped |= inResponse
	}
	if u&inResponse != 0 {
		flipped |= inRequest
	}
	if u&asObject != 0 {
		flipped |= asObject
	}
	return flipped
}
