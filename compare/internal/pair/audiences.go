package pair

import (
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// audience is the installations that have made the same choices. Variants are paired by audience and not
// by file, since one file splits into several when a CRD gains a preview, and they join when it graduates.
type audience map[schema.Axis]string

// audiencesOf returns every audience that some copies tell apart, the usual one first. There is at least one.
func audiencesOf(copies []*schema.API) []audience {
	audiences := []audience{{}}
	for _, axis := range schema.Axes {
		values := valuesOn(axis, copies)
		if len(values) == 0 {
			continue
		}
		var finer []audience
		for _, a := range audiences {
			for _, value := range values {
				chosen := maps.Clone(a)
				chosen[axis] = value
				finer = append(finer, chosen)
			}
		}
		audiences = finer
	}
	return audiences
}

func valuesOn(axis schema.Axis, copies []*schema.API) []string {
	values := sets.Unique(sets.FlatMap(copies, func(c *schema.API) []string { return c.Variant[axis] }))
	usual, ok := axis.Usual()
	if !ok || len(values) == 0 {
		return values
	}
	return append([]string{usual}, sets.Without(values, []string{usual})...)
}

// gets returns the copies that are meant for the audience, first those that say so most particularly.
func (a audience) gets(copies []*schema.API) []*schema.API {
	meant := slices.DeleteFunc(slices.Clone(copies), func(c *schema.API) bool {
		return sets.Any(c.Variant, func(axis schema.Axis, values []string) bool { return !slices.Contains(values, a[axis]) })
	})
	slices.SortStableFunc(meant, func(x, y *schema.API) int { return len(y.Variant) - len(x.Variant) })
	return meant
}

// formerly returns who the audience was on the old side. A choice that did not exist there, and is no preview,
// has split off from the usual one.
func (a audience) formerly(olds []*schema.API) audience {
	before := maps.Clone(a)
	for axis, value := range a {
		usual, ok := axis.Usual()
		if ok && !axis.IsPreview(value) && !slices.Contains(valuesOn(axis, olds), value) {
			before[axis] = usual
		}
	}
	return before
}

func (a audience) isStable() bool { return !sets.Any(a, schema.Axis.IsPreview) }

func (a audience) upgrades() bool { return !schema.NeverUpgrades(a[schema.ByFeatureSet]) }

// namesOf names some of all the audiences, and then the others, by the axes that set the two apart.
// It returns nothing if there are no others.
func namesOf(some, all []audience) (names, others []string) {
	telling := sets.Filter(schema.Axes, func(axis schema.Axis) bool {
		return len(choicesOn(axis, some)) < len(choicesOn(axis, all))
	})
	if telling == nil && len(some) < len(all) {
		// No single axis sets them apart.
		isUnused := func(axis schema.Axis) bool { return all[0][axis] == "" }
		telling = slices.DeleteFunc(slices.Clone(schema.Axes), isUnused)
	}
	if telling == nil {
		return nil, nil
	}
	names = sets.Unique(namesBy(telling, some))
	return names, sets.Without(namesBy(telling, all), names)
}

func namesBy(axes []schema.Axis, audiences []audience) []string {
	return sets.Map(audiences, func(a audience) string {
		choices := sets.Map(axes, func(axis schema.Axis) string { return a[axis] })
		return strings.Join(choices, "/")
	})
}

func choicesOn(axis schema.Axis, audiences []audience) []string {
	return sets.Unique(sets.Map(audiences, func(a audience) string { return a[axis] }))
}
