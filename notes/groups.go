package notes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// mostGroups is how many groups a note's subheading names. A change that is in more has none.
const mostGroups = 3

// grouper finds the part of an API that a change is in, for the subheadings of the general layout.
type grouper struct {
	versions   map[string]string // of each document; nil where they all agree
	operations map[string]string // the group of each, by name
}

func newGrouper(report *compare.Report) grouper {
	g := grouper{versions: report.Old.Versions(), operations: map[string]string{}}
	maps.Copy(g.versions, report.New.Versions())
	if soleValue(report.New.Versions()) != "" {
		g.versions = nil
	}
	for _, api := range slices.Concat(report.Old.Release.APIs, report.New.Release.APIs) {
		inURLs := sets.ByKey(slices.Collect(maps.Values(api.Operations)), func(op *schema.Operation) string { return op.URLVersion })
		for _, op := range api.Operations {
			g.operations[op.Name] = firstTag(op)
			if len(inURLs) > 1 {
				g.operations[op.Name] = cmp.Or(op.URLVersion, firstTag(op))
			}
		}
	}
	return g
}

// of returns the API versions that a change is in or, in an API that has only one, its operations' tags.
func (g grouper) of(c *compare.Change) string {
	var groups []string
	switch {
	case c.APIVersion != "":
		groups = versionsWith(c)
	case g.versions != nil && len(c.Documents) > 0:
		groups = sets.Map(c.Documents, func(document string) string { return g.versions[document] })
	default:
		groups = sets.Map(c.WorstPaths(), func(p compare.Path) string { return g.operations[p.Operation] })
	}
	if groups = schema.SortedNames(groups); len(groups) > mostGroups || slices.Contains(groups, "") {
		return ""
	}
	return strings.Join(groups, ", ")
}

// soleValue returns the value that all keys have, if there is one.
func soleValue(values map[string]string) string {
	if distinct := sets.Unique(slices.Collect(maps.Values(values))); len(distinct) == 1 {
		return distinct[0]
	}
	return ""
}

func firstTag(op *schema.Operation) string {
	return cmp.Or(op.Keywords.Get(schema.Tags).Items()...).Text()
}
