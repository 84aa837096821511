package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// apiVersions returns the API version of each package that has a kind.
func apiVersions(releases ...*schema.Release) map[string]string {
	versions := map[string]string{}
	// OpenAPI states the group, where protobuf may only suggest it.
	for _, surface := range []schema.Surface{schema.Proto, schema.OpenAPI} {
		for _, release := range releases {
			for _, api := range release.APIs {
				if api.Family.Surface() != surface {
					continue
				}
				for _, id := range sortedKeys(api.Resources, nil) {
					r := api.Resources[id]
					pkg, _ := schema.SplitName(r.Type)
					versions[pkg] = r.APIVersion()
				}
			}
		}
	}
	return versions
}

// place gives a change the API version, or else the package, that it is listed under.
func (c *Change) place(versions map[string]string) {
	pkg, _ := schema.SplitName(c.Type)
	if name, ok := strings.CutPrefix(c.Type, "package "); ok {
		pkg = name
	}
	switch {
	case c.Resource != nil:
		c.APIVersion = c.Resource.APIVersion()
	case c.Operation && c.family != schema.Protobuf || c.family == schema.REST:
	default:
		c.APIVersion = cmp.Or(versions[pkg], pkg)
	}
}

// tidy puts a change's lists in order, without repeats, and words its message.
func (c *Change) tidy() {
	slices.Sort(c.Surfaces)
	c.Surfaces = slices.Compact(c.Surfaces)
	c.Locations = without(c.Locations, nil)
	slices.SortStableFunc(c.Locations, func(a, b Location) int { return strings.Compare(b.Side, a.Side) })
	foreign := func(p Path) bool { return p.APIVersion != c.APIVersion && p.Kind != "" }
	isOwn := func(p Path) bool {
		return p.Operation == c.Type || p.Kind == schema.ShortName(c.Type) && p.Path == c.Field
	}
	slices.SortFunc(c.Paths, func(a, b Path) int {
		return cmp.Or(
			compareBools(foreign(a), foreign(b)),
			compareBools(!isOwn(a), !isOwn(b)),
			cmp.Compare(strings.Count(a.Path, "."), strings.Count(b.Path, ".")),
			cmp.Compare(len(a.Kind), len(b.Kind)),
			strings.Compare(a.Kind+a.Operation, b.Kind+b.Operation),
			strings.Compare(a.APIVersion, b.APIVersion),
			strings.Compare(a.Path, b.Path))
	})
	c.Paths = slices.Compact(c.Paths)
	c.Message = c.Name()
	if c.ProtoName != "" {
		c.Message += " (" + c.ProtoName + ")"
	}
	if c.Field != "" && c.Kind != Changed && c.Kind != Renamed {
		c.Message += " " + string(c.Kind)
	}
	c.Message += ": " + c.Detail
}

// compareBools puts false first.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// sortChanges puts the worst first, then the most stable, so that a fold keeps that one as its head.
func sortChanges(changes []*Change) {
	slices.SortStableFunc(changes, func(a, b *Change) int {
		if order := cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Stability.Rank(), a.Stability.Rank())); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Type, b.Type), cmp.Compare(strings.Count(a.Field, "."), strings.Count(b.Field, ".")),
			strings.Compare(a.Field, b.Field), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Detail, b.Detail))
	})
}
