package group

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// apiVersions returns the API version of each package that has a kind.
func apiVersions(releases ...*schema.Release) map[string]string {
	versions := map[string]string{}
	for _, release := range releases {
		if release.GoModel != nil { // which has the packages behind CRDs too
			addVersions(versions, release.GoModel)
		}
	}
	// OpenAPI comes last, since it states the group, where protobuf may only suggest it.
	for _, guessed := range []bool{true, false} {
		for _, release := range releases {
			for _, api := range release.APIs {
				if api.GuessesKinds == guessed {
					addVersions(versions, api)
				}
			}
		}
	}
	return versions
}

func addVersions(versions map[string]string, api *schema.API) {
	for _, id := range sets.Keys(api.Resources, nil) {
		r := api.Resources[id]
		pkg, _ := schema.SplitName(r.Type)
		versions[pkg] = r.APIVersion()
	}
}

// listedUnder returns the cause's API version, or else its package.
func (c *Cause) listedUnder(versions map[string]string) string {
	pkg, _ := schema.SplitName(c.Type)
	if settings := c.At().Enclosing(); settings != nil && settings.Role == schema.Settings {
		pkg = settings.Package
	}
	switch g := c.graph(); {
	case c.Resource != nil:
		return c.Resource.APIVersion()
	case c.Operation != nil && c.Operation.Resource != "":
		apiVersion, _ := schema.SplitName(c.Operation.Resource)
		return apiVersion
	case g.Standalone, c.Operation != nil && !g.Numbered:
		return ""
	}
	return cmp.Or(versions[pkg], pkg)
}

// Sort puts the worst first, then the most stable, so that a fold keeps that one as its head.
func Sort(causes []*Cause) {
	slices.SortStableFunc(causes, func(a, b *Cause) int {
		order := cmp.Or(
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(b.At().Stability.Rank(), a.At().Stability.Rank()),
			schema.CompareNames(a.Type, b.Type),
			cmp.Compare(schema.Depth(a.Field), schema.Depth(b.Field)),
			strings.Compare(a.Field, b.Field),
			strings.Compare(a.Rule.ID, b.Rule.ID))
		if order != 0 {
			return order
		}
		x, y := a.Facts(), b.Facts()
		return cmp.Or(cmp.Compare(x.Keyword, y.Keyword), cmp.Compare(x.Old, y.Old), cmp.Compare(x.New, y.New))
	})
}

// Tidy puts the cause's lists in order, without repeats.
func (c *Cause) Tidy() {
	c.Surfaces = sets.Sorted(c.Surfaces)
	c.Locations = sets.Unique(c.Locations)
	slices.SortStableFunc(c.Locations, func(a, b Location) int { return strings.Compare(b.Side, a.Side) })
	c.keepMilder()
	slices.SortFunc(c.Paths, func(a, b Path) int {
		return cmp.Or(
			cmp.Compare(a.Severity, b.Severity), // the worst have none
			cmp.Compare(c.remoteness(a), c.remoteness(b)),
			cmp.Compare(schema.Depth(a.Path), schema.Depth(b.Path)),
			cmp.Compare(len(a.Kind), len(b.Kind)),
			strings.Compare(a.Kind, b.Kind),
			strings.Compare(a.Operation, b.Operation),
			schema.CompareNames(a.APIVersion, b.APIVersion),
			strings.Compare(a.Path, b.Path))
	})
	c.Paths = slices.Compact(c.Paths)
}

// remoteness puts the paths in the cause's own API version first, and among them the one that it is named by.
func (c *Cause) remoteness(p Path) int {
	if p.Internal && !c.Internal {
		return 4
	}
	remoteness := 0
	if p.Kind != "" && p.APIVersion != c.APIVersion {
		remoteness = 2
	}
	if isOwn := p.Operation == c.Type || p.Path == c.Field && p.Kind == schema.ShortName(c.Type); !isOwn {
		remoteness++
	}
	return remoteness
}
