package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// section is the rows of one API version, worst first.
type section struct {
	heading string
	rows    []*row
}

// row is one line of a report for people. It can stand for several changes.
type row struct {
	*compare.Change
	changes  []*compare.Change // one for each subject
	versions []string          // the other API versions with the same change
	count    int               // of changes, with those in the other versions
	isBulk   bool              // it is one edit to many fields
}

// joinRows lets the first of some rows stand for them all.
func joinRows(rows []*row) *row {
	first := rows[0]
	for _, other := range rows[1:] {
		first.changes = append(first.changes, other.changes...)
		first.count += other.count
	}
	return first
}

func (r *row) heading() string {
	if r.spansDocuments() {
		return "several documents"
	}
	return headingOf(r.Change)
}

// versionHeading spells out the core group, whose API version has no name before it.
func versionHeading(apiVersion string) string {
	if schema.IsVersion(apiVersion) {
		return "core/" + apiVersion
	}
	return apiVersion
}

func headingOf(c *compare.Change) string {
	switch {
	case c.Context.IsSummary:
		return "validation markers"
	case c.APIVersion != "":
		return versionHeading(c.APIVersion)
	case len(c.Documents) > 0:
		return c.Documents[0]
	case c.Context.WholeFile:
		return "files"
	case c.Context.Operation:
		return "operations"
	}
	return "schemas"
}

// splitHeading parts a heading into its group and its version.
func splitHeading(heading string) (group, version string) {
	i := strings.LastIndexAny(heading, "/.")
	if i < 0 || !schema.IsVersion(heading[i+1:]) {
		return heading, ""
	}
	return heading[:i], heading[i+1:]
}

// rowKey is equal for the changes that share a row. It holds only what must agree.
type rowKey struct {
	line                                  compare.Line
	heading, subject, versions, direction string
	reach                                 reach
}

// outline groups changes by API version, and folds the same change in several versions, then
// the changes that differ only in their subject.
func outline(changes []*compare.Change) []*section {
	var rows []*row
	acrossVersions := map[rowKey]*row{}
	for _, c := range changes {
		group, version := splitHeading(headingOf(c))
		key := rowKey{line: c.Context.Line, heading: group, subject: c.Name()}
		key.line.Remedy = nil
		if first := acrossVersions[key]; first != nil && version != "" && first.APIVersion != c.APIVersion {
			first.versions = append(first.versions, version)
			first.count++
			continue
		}
		acrossVersions[key] = &row{Change: c, changes: []*compare.Change{c}, count: 1}
		rows = append(rows, acrossVersions[key])
	}
	rows = sets.Map(sets.GroupMany(joinBulkEdits(rows), 2, (*row).lineKey), joinRows)
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Or(
			cmp.Compare(b.urgency(), a.urgency()),
			cmp.Compare(a.rank(), b.rank()),
			strings.Compare(a.Subject(), b.Subject()))
	})
	sections := sets.Map(sets.GroupBy(rows, (*row).heading), func(rows []*row) *section { return &section{rows[0].heading(), rows} })
	slices.SortStableFunc(sections, func(a, b *section) int {
		return cmp.Or(cmp.Compare(b.rows[0].urgency(), a.rows[0].urgency()), schema.CompareNames(a.heading, b.heading))
	})
	return sections
}

func (r *row) foldedVersions() []string {
	if r.IsSupporting() {
		return nil
	}
	return r.versions
}

// urlPath returns an HTTP operation's name without its method.
func (r *row) urlPath() string {
	if r.Context.Operation {
		return urlOf(r.Type)
	}
	return ""
}

// lineKey returns what the rows that differ only in their subject have in common, and whether the row joins those.
func (r *row) lineKey() (rowKey, bool) {
	key := rowKey{line: r.Context.Line, heading: r.heading(), subject: r.urlPath(), versions: fmt.Sprint(r.foldedVersions())}
	if !r.Context.Operation && r.Kind == compare.Changed && r.Severity > compare.Info {
		key.subject, key.direction, key.reach = parentOf(r.Subject()), r.Direction, reachOf(r.Change)
	}
	return key, r.joinsOthers()
}

func parentOf(subject string) string { return subject[:strings.LastIndexByte(subject, '.')+1] }

// joinsOthers reports whether the row loses nothing by sharing a line with others like it.
func (r *row) joinsOthers() bool {
	switch {
	case r.Example != "" || r.Words.OwnLine || r.Context.Widespread || r.isBulk:
		return false
	case r.Context.Operation:
		return r.Field == "" && r.Kind != compare.Changed && r.urlPath() != ""
	}
	return r.Field == "" && (r.Kind == compare.Added || r.Kind == compare.Removed) || r.Kind == compare.Changed
}

func (r *row) urgency() compare.Severity {
	if r.Accepted {
		return min(r.Severity, compare.Info)
	}
	return r.Severity
}

// rank puts kinds before fields, and the types that only come and go with them last.
func (r *row) rank() int {
	switch {
	case r.Context.Resource != nil:
		return 0
	case r.IsSupporting():
		return 2
	}
	return 1
}

// subject lists what the row is about. Only a list of info or of renames is ever cut short.
func (r *row) subject(spell func(string) string) string {
	if r.Context.IsSummary {
		return spell(r.Name()) + " and " + plain.Count(len(r.Also), "other")
	}
	names := make([]string, len(r.changes))
	for i, c := range r.changes {
		name := c.Subject()
		if path := r.urlPath(); path != "" && r.Field == "" && i < len(names)-1 {
			name = strings.TrimSuffix(name, " "+path)
		}
		if parent := parentOf(name); i > 0 && r.Field != "" && parent != "" && parent == parentOf(r.changes[i-1].Subject()) {
			name = "." + name[len(parent):]
		}
		names[i] = spell(name)
	}
	switch {
	case r.IsSupporting() || r.isRenaming():
		return plain.Some(names, 3)
	case r.Severity == compare.Info && r.Context.Resource == nil && (!r.Context.Operation || r.isBulk):
		return plain.Some(names, 4)
	}
	return plain.List(names)
}

// detail says what changed, followed by remarks in parentheses.
func (r *row) detail() string {
	text := cmp.Or(r.Words.Rewrite, r.Words.BriefSeveral)
	versions, extent := r.foldedVersions(), r.Extent
	var remarks []string
	switch {
	case len(r.changes) == 1:
		text, remarks = cmp.Or(r.Words.Rewrite, r.Words.Brief), remarksOn(r.Change, versions)
	case r.isRenaming():
		text, remarks = sayPrefix(r.Context.Batch.Prefix), append(sayEffects(r.Change), sayReach(r.Change, versions)...)
	case r.isBulk:
		remarks = slices.Concat(sayDirection(r.Change), []string{r.bulkReach()}, alsoIn(versions))
	case r.Kind == compare.Changed && r.Severity > compare.Info:
		remarks = append(sayDirection(r.Change), sayReach(r.Change, versions)...)
	default:
		remarks = alsoIn(versions)
	}
	if r.spansDocuments() {
		remarks, extent.Documents = append(remarks, "in "+plain.Count(len(r.documents()), "document")), nil
	}
	if aside := withWhy(append(remarks, sayExtent(extent)...), r.Change); aside != "" {
		text += "  (" + aside + ")"
	}
	return strings.TrimSpace(text)
}
