package compare

import (
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// excuseUnreleased lowers to info each cause that does not hurt someone who comes from the
// last release: comparing that release with the new side finds nothing wrong at its place.
func excuseUnreleased(causes []*group.Cause, old, new *schema.Release, options Options) error {
	released := options.Released
	policy := Options{
		Severities: options.Severities, Stability: options.Stability, RequireBump: options.RequireBump, Terms: options.Terms,
	}
	plan, felt, err := findCauses(released, new, policy)
	if err != nil {
		return fmt.Errorf("comparing with %s: %w", released.Label, err)
	}
	if !sharesAName(released, old) {
		return fmt.Errorf("%s has no type or operation in common with %s, so it cannot be its last release",
			released.Label, old.Label)
	}
	hurt := map[group.Name]bool{}
	for _, c := range felt {
		for _, name := range c.Names() {
			hurt[name] = hurt[name] || c.Severity > Info
		}
	}
	isHurt := func(name group.Name) bool { return hurt[name] }
	renamed := fieldsOfLostTypes(felt)
	for _, c := range causes {
		// A type that nothing holds may have been released under another name.
		if was := c.OldField(); was != nil && renamed[identityOf(was)] && !released.Has(c.Type) {
			continue
		}
		if pair.IsWholeFile(c.Match) {
			continue // it too may have had another name
		}
		// What the release's files cannot show, such as tombstones without Go, it may still have had.
		lacksSurface := len(sets.Without(c.Surfaces, pair.Surfaces(released))) > 0
		if c.At().Graph.CRDSources {
			lacksSurface = released.GoModel == nil
		}
		lacksGo := plan.IsBlind() && c.NeedsGo() && released.Has(c.Type)
		if c.Severity > Info && !lacksSurface && !lacksGo && !slices.ContainsFunc(c.Names(), isHurt) {
			c.Verdict = verdict.Unreleased(c.Verdict, released.Label)
		}
	}
	return nil
}

// fieldIdentity is what a field keeps when its type is renamed.
type fieldIdentity struct {
	name   string
	number int32
}

func identityOf(f *schema.Field) fieldIdentity { return fieldIdentity{f.Name, f.Number} }

// fieldsOfLostTypes returns the fields of the named types whose removal matters.
func fieldsOfLostTypes(causes []*group.Cause) map[fieldIdentity]bool {
	fields := map[fieldIdentity]bool{}
	for _, c := range causes {
		if gone, ok := c.Match.(pair.Definition); ok && gone.Old != nil && c.Severity > Info {
			for _, f := range gone.Old.Fields {
				fields[identityOf(f)] = true
			}
		}
	}
	return fields
}

func sharesAName(a, b *schema.Release) bool {
	for _, x := range a.APIs {
		if slices.ContainsFunc(b.APIs, func(y *schema.API) bool { return pair.SharedNames(x, y) > 0 }) {
			return true
		}
	}
	return false
}
