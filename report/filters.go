package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// The orders in which a page offers its filters.
var (
	severityOrder  = []compare.Severity{compare.Breaking, compare.Warning, compare.Info}
	stabilityOrder = []schema.Stability{schema.Stable, schema.Beta, schema.Alpha}
	proofOrder     = []compare.Proof{compare.ByExample, compare.Undecided, compare.Harmless}
	kindOrder      = []compare.Kind{
		compare.Added, compare.Changed, compare.Retyped, compare.Renamed,
		history.Deprecated, compare.Removed, compare.Tombstoned,
	}
)

// filters collects what a page can be narrowed to.
type filters struct {
	severities  []compare.Severity
	kinds       []compare.Kind
	stabilities []schema.Stability
	proofs      []compare.Proof
	headings    []string
}

// offer lets the page be narrowed to a change or an event with these values.
func (f *filters) offer(severity compare.Severity, kind compare.Kind, stability schema.Stability, proof compare.Proof) {
	f.severities = append(f.severities, severity)
	f.kinds = append(f.kinds, kind)
	f.stabilities = append(f.stabilities, stability)
	f.proofs = append(f.proofs, proof)
}

// facet is a way to filter a page. Its Name is that of a data attribute, and of a key in the URL.
type facet struct {
	Name, Label string
	Values      []string
}

// Facets returns the ways to filter. One with no Values is not shown.
func (f filters) Facets() []facet {
	return []facet{
		{"severity", "Severity", choices(severityOrder, f.severities)},
		{"kind", "Change", choices(kindOrder, f.kinds)},
		{"stability", "Stability", choices(stabilityOrder, f.stabilities)},
		{"proof", "Proof", choices(proofOrder, f.proofs)},
	}
}

// choices returns the values that occur, in order, unless everything has the same one.
func choices[T comparable](order, occurring []T) []string {
	if !slices.ContainsFunc(occurring, func(value T) bool { return value != occurring[0] }) {
		return nil
	}
	offered := sets.Filter(order, func(value T) bool { return slices.Contains(occurring, value) })
	return sets.Map(offered, func(value T) string { return fmt.Sprint(value) })
}

// Groups returns the API groups of the headings, sorted and each once.
func (f filters) Groups() []string { return schema.SortedNames(sets.Map(f.headings, apiGroup)) }

// apiGroup returns a heading without its version.
func apiGroup(heading string) string {
	group, _ := splitHeading(heading)
	return cmp.Or(group, heading)
}
