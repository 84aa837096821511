package compare

import (
	"slices"
	"time"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/schema"
)

// Terms is what a team has promised its users: a level of compatibility for protobuf (Compat), and how many
// days ahead a sunset is announced (NoticeDays). Sunsets are judged on Date, which is today where it is zero.
type Terms = pair.Terms

// Bump is a step from one semantic version to the next.
type Bump = rules.Bump

// The bumps.
const (
	NoBump = rules.NoBump
	Patch  = rules.Patch
	Minor  = rules.Minor
	Major  = rules.Major
)

func dated(terms Terms) Terms {
	if terms.Date.IsZero() {
		terms.Date = time.Now()
	}
	return terms
}

// settings returns the options that can move a severity.
func (o Options) settings() verdict.Settings {
	return verdict.Settings{
		Severities: o.Severities, DirectedSeverities: o.DirectedSeverities,
		IgnoresExtension: func(name string) bool {
			return slices.ContainsFunc(o.IgnoredExtensions, func(glob string) bool { return Match(glob, name) })
		},
	}
}

// bumpFor returns the largest step that some changes call for.
func bumpFor(causes []*group.Cause) Bump {
	bump := NoBump
	for _, c := range causes {
		if needed := c.Bump(); needed.Exceeds(bump) {
			bump = needed
		}
	}
	return bump
}

// termsNotices tells of a promise that this very change rewrites, and of a demand that nothing can meet.
func termsNotices(old, new *schema.Release, options Options) []string {
	var notices []string
	news := policiesOf(new)
	for dir, was := range policiesOf(old) {
		if now, kept := news[dir]; kept && !was.Equal(now) {
			notices = []string{"The breaking section of buf.yaml changed, and the new one was applied."}
		}
	}
	statesVersion := func(api *schema.API) bool { return api.Types[schema.InfoType] != nil }
	if options.RequireBump && !slices.ContainsFunc(new.APIs, statesVersion) {
		notices = append(notices, "No bump was demanded, since no OpenAPI document states an info.version.")
	}
	return notices
}

// policiesOf returns the policies of a release's buf modules, by their folders.
func policiesOf(r *schema.Release) map[string]schema.Policy {
	policies := map[string]schema.Policy{}
	for _, api := range r.APIs {
		for _, file := range api.ProtoFiles {
			if file.Module != nil {
				policies[file.Module.Dir] = file.Module.Policy
			}
		}
	}
	return policies
}
