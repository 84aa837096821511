package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// ErrUnrelatedRelease is the error for an Options.Released that is no release of the old side's API.
var ErrUnrelatedRelease = errors.New("it cannot be its last release")

// LikelyUnreleased returns the changes that Options.Released would most likely excuse. It asks no prover
// and no server, so it is much quicker than Releases, and good for no more than a hint.
func LikelyUnreleased(old, new *schema.Release, options Options) ([]*Change, error) {
	options.unproved, options.Unfolded = true, true
	_, causes, err := findCauses(old, new, options)
	if err == nil {
		_, err = excuseUnreleased(causes, old, new, options)
	}
	excused := sets.Filter(causes, (*group.Cause).IsUnreleased)
	return sets.Map(excused, func(c *group.Cause) *Change { return changeOf(c, options) }), err
}

// excuseUnreleased lowers to info each cause that hurts nobody who comes from a release, and counts them.
func excuseUnreleased(causes []*group.Cause, old, new *schema.Release, options Options) (int, error) {
	last := options.Released
	if last == nil {
		return 0, nil
	}
	if !sharesAName(last, old) {
		return 0, fmt.Errorf("%s has no type or operation in common with %s, so %w", last.Label, old.Label, ErrUnrelatedRelease)
	}
	// A whole file may have had another name.
	excused := slices.DeleteFunc(slices.Clone(causes), func(c *group.Cause) bool {
		return c.Severity <= Info || pair.IsWholeFile(c.Match)
	})
	options.Examples, options.Descriptions, options.Unfolded = false, false, true
	options.onlyKinds = kindsOf(excused)
	options.withoutCRDSources = !slices.ContainsFunc(excused, func(c *group.Cause) bool { return c.At().Graph.CRDSources })
	for _, released := range append([]*schema.Release{last}, options.AlsoReleased...) {
		if len(excused) == 0 || !sharesAName(released, old) {
			continue
		}
		way, err := upgradeFrom(released, new, options)
		if err != nil {
			return 0, fmt.Errorf("comparing with %s: %w", released.Label, err)
		}
		excused = slices.DeleteFunc(excused, way.mayMeet)
	}
	for _, c := range excused {
		c.Verdict = verdict.Unreleased(c.Verdict, last.Label)
	}
	return len(excused), nil
}

// kindsOf returns the kinds in which some causes are met.
func kindsOf(causes []*group.Cause) map[string]bool {
	kinds := map[string]bool{}
	for _, c := range causes {
		if g := c.At().Graph; g.WrittenOut { // which compares one CRD
			kinds[g.OldAPI.GroupKind()], kinds[g.NewAPI.GroupKind()] = true, true
		}
		for _, p := range c.Paths {
			apiGroup, _, _ := strings.Cut(p.APIVersion, "/")
			kinds[p.Kind+"."+apiGroup] = true
		}
	}
	return kinds
}

// upgrade is what someone meets who goes from a release to the new side.
type upgrade struct {
	from    *schema.Release
	isBlind bool
	harms   map[group.Name][]*group.Cause // those that are more than info
	renamed map[fieldIdentity]bool
}

func upgradeFrom(released, new *schema.Release, options Options) (*upgrade, error) {
	plan, causes, err := findCauses(released, new, options)
	if err != nil {
		return nil, err
	}
	u := &upgrade{released, plan.IsBlind(), map[group.Name][]*group.Cause{}, fieldsOfLostTypes(causes)}
	for _, c := range causes {
		if c.Severity > Info {
			for _, name := range c.Names() {
				u.harms[name] = append(u.harms[name], c)
			}
		}
	}
	return u, nil
}

// mayMeet reports whether the upgrade has something wrong at a cause's place, or cannot tell.
func (u *upgrade) mayMeet(c *group.Cause) bool {
	// A type that nothing holds may have been released under another name.
	if at := c.At().NearestField(); at != nil && at.OldField != nil && u.renamed[identityOf(at.OldField)] && !u.from.Has(c.Type) {
		return true
	}
	// What the release's files cannot show, such as tombstones without Go, it may still have had.
	lacksSurface := len(sets.Without(c.Surfaces, pair.Surfaces(u.from))) > 0
	if c.At().Graph.CRDSources {
		lacksSurface = u.from.GoModel == nil
	}
	if lacksSurface || u.isBlind && c.NeedsGo() && u.from.Has(c.Type) {
		return true
	}
	// A warning about what is new since the release, such as a field against conventions, does not show that the release had it.
	counts := func(harm *group.Cause) bool {
		return harm.Severity >= c.Severity || harm.Rule.Topic != Extending && harm.At().Old != nil
	}
	return slices.ContainsFunc(c.Names(), func(name group.Name) bool { return slices.ContainsFunc(u.harms[name], counts) })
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
	return slices.ContainsFunc(a.APIs, func(x *schema.API) bool {
		return slices.ContainsFunc(b.APIs, func(y *schema.API) bool { return x.Unchanged || pair.SharedNames(x, y) > 0 })
	})
}
