package compare

import "github.com/apidelta/apidelta/internal/sets"

// FormatVersion is the version of the JSON form of a Report.
const FormatVersion = 1

// Report is the result of a comparison. Its JSON form is a contract: keys are only ever added.
type Report struct {
	Version int       `json:"version"`
	Old     Side      `json:"old"`
	New     Side      `json:"new"`
	Summary Summary   `json:"summary"`
	Notices []string  `json:"notices,omitempty"` // what was left out, and why
	Changes []*Change `json:"changes"`           // worst first

	Unmatched []Acceptance `json:"-"` // the entries of Options.Accepted that match nothing
	Excused   int          `json:"-"` // how many changes Options.Released has lowered, shown or not
	Hidden    Hidden       `json:"-"`
}

// Hidden says which options have kept changes out of a report.
type Hidden struct {
	Elsewhere bool // Only has
	Milder    bool // Least has
}

// Summary counts the changes by severity. Accepted changes are among those counts.
type Summary struct {
	Breaking int `json:"breaking"`
	Warning  int `json:"warning"`
	Info     int `json:"info"`
	Accepted int `json:"accepted,omitzero"`

	Bump Bump `json:"bump,omitzero"` // the step in version that all changes call for, shown or not
}

// Failures returns the changes that stop a gate whose line is at that severity.
func (r *Report) Failures(line Severity) []*Change {
	return sets.Filter(r.Changes, func(c *Change) bool { return c.Fails(line) })
}

func summarize(changes []*Change) Summary {
	bySeverity := sets.ByKey(changes, func(c *Change) Severity { return c.Severity })
	accepted := sets.Filter(changes, func(c *Change) bool { return c.Accepted })
	return Summary{
		Breaking: len(bySeverity[Breaking]), Warning: len(bySeverity[Warning]), Info: len(bySeverity[Info]), Accepted: len(accepted),
	}
}
