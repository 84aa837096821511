// Package compare finds what changed between two releases of an API, and what that breaks.
package compare

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/schema"
)

// Options adjust a comparison. The zero value gives the default verdicts.
type Options struct {
	Descriptions bool                // also report changes of wording
	Examples     bool                // look for an example of each narrowing
	Severities   map[string]Severity // by rule ID; Ignore turns a rule off
	Accepted     []Acceptance
	Released     *schema.Release // changes to what this release never had are excused
	Only         []string        // groups, kinds or field paths to keep; all when empty
	Unfolded     bool            // list a change at each place that repeats it, not once with Also
	Least        Severity        // the mildest severity to keep
}

type comparison struct {
	oldRelease, newRelease *schema.Release
	options                Options
	movedOperations        map[string]bool // from one REST document to another

	blind   bool // enums or Go sources were at hand on one side only
	mu      sync.Mutex
	notices []string
}

func (c *comparison) notice(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notices = append(c.notices, fmt.Sprintf(format, args...))
}

// Releases compares two releases. It is an error if they have no surface in common.
func Releases(old, new *schema.Release, options Options) (*Report, error) {
	c := &comparison{oldRelease: old, newRelease: new, options: options}
	report := &Report{Version: FormatVersion, Old: Side{Source: old.Label, Release: old}, New: Side{Source: new.Label, Release: new}}
	changes, err := c.changes(report)
	if err != nil {
		return nil, err
	}
	if err := c.excuseUnreleased(changes); err != nil {
		return nil, err
	}
	c.accept(changes)
	if changes, err = c.narrow(changes); err != nil {
		return nil, err
	}
	sortChanges(changes)
	if !options.Unfolded {
		changes = fold(changes)
	}
	report.Changes = append([]*Change{}, changes...)
	for _, change := range report.Changes {
		change.tidy()
	}
	report.Summary = summarize(report.Changes)
	slices.Sort(c.notices)
	report.Notices = without(slices.Concat(old.Notices, new.Notices, c.notices), nil)
	return report, nil
}

// changes returns one change for each cause, and notes in the report what was read.
func (c *comparison) changes(report *Report) ([]*Change, error) {
	pairings, err := c.pairAPIs()
	if err != nil {
		return nil, err
	}
	found, _ := parallel.Map(pairings, func(p *pairing) ([]*Change, error) {
		p.run()
		return p.judge(), nil
	})
	for _, p := range pairings {
		report.Old.note(p.old)
		report.New.note(p.new)
	}
	if !slices.ContainsFunc(slices.Concat(report.Old.Read, report.New.Read), func(r Reading) bool { return r.Types+r.Operations > 0 }) {
		return nil, errors.New("neither side declares a type or an operation, so there is nothing to compare")
	}
	changes := mergeSurfaces(mergeCopies(slices.Concat(found...)))
	versions := apiVersions(c.oldRelease, c.newRelease)
	for _, change := range changes {
		change.place(versions)
	}
	return changes, nil
}

func (s *Side) note(api *schema.API) {
	if len(api.Files) == 0 {
		return
	}
	i := slices.IndexFunc(s.Read, func(r Reading) bool { return r.Family == api.Family })
	if i < 0 {
		i, s.Read = len(s.Read), append(s.Read, Reading{Surface: api.Family.Surface(), Family: api.Family})
	}
	r := &s.Read[i]
	r.Files += len(api.Files)
	r.Operations += len(api.Operations)
	for _, t := range api.Types {
		if t.Role != schema.Settings {
			r.Types++
		}
		r.GoSources = r.GoSources || t.Wire != nil && t.Wire.GoSources
	}
}
