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
	subjects []string
	versions []string // the other API versions with the same change
	count    int

	bulkRoots []string // for a bulk edit, the kinds or operations that reach each of its fields
}

// versionHeading spells out the core group, whose API version has no name before it.
func versionHeading(apiVersion string) string {
	if _, bare := schema.VersionStability(apiVersion); bare {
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
	if _, ok := schema.VersionStability(heading[i+1:]); !ok || i < 0 {
		return heading, ""
	}
	return heading[:i], heading[i+1:]
}

// rowKey is equal for the changes that share a row.
type rowKey struct {
	line                       compare.Line
	heading, subject, versions string // as far as they must agree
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
		acrossVersions[key] = &row{Change: c, subjects: []string{c.Subject()}, count: 1}
		rows = append(rows, acrossVersions[key])
	}
	var sections []*section
	byHeading, alike := map[string]*section{}, map[rowKey]*row{}
	for _, r := range joinBulkEdits(rows) {
		heading := headingOf(r.Change)
		if byHeading[heading] == nil {
			byHeading[heading] = &section{heading: heading}
			sections = append(sections, byHeading[heading])
		}
		key := rowKey{r.Context.Line, heading, r.family(), fmt.Sprint(r.foldedVersions())}
		if first := alike[key]; first != nil && r.joinsOthers() {
			first.subjects = append(first.subjects, r.subjects...)
			first.count += r.count
			continue
		}
		if r.joinsOthers() {
			alike[key] = r
		}
		byHeading[heading].rows = append(byHeading[heading].rows, r)
	}
	for _, s := range sections {
		slices.SortStableFunc(s.rows, func(a, b *row) int {
			return cmp.Or(
				cmp.Compare(b.urgency(), a.urgency()),
				cmp.Compare(a.rank(), b.rank()),
				strings.Compare(a.subjects[0], b.subjects[0]))
		})
	}
	slices.SortStableFunc(sections, func(a, b *section) int {
		return cmp.Or(cmp.Compare(b.rows[0].urgency(), a.rows[0].urgency()), strings.Compare(a.heading, b.heading))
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

// family is what the rows that share a line have in common, besides the change itself.
func (r *row) family() string {
	if r.Context.Operation || r.Kind != compare.Changed || r.Severity == compare.Info {
		return r.urlPath()
	}
	return parentOf(r.subjects[0]) + fmt.Sprint(reachOf(r.Change))
}

func parentOf(subject string) string { return subject[:strings.LastIndexByte(subject, '.')+1] }

// joinsOthers reports whether the row loses nothing by sharing a line with others like it.
func (r *row) joinsOthers() bool {
	switch {
	case r.Example != "" || r.Words.OwnLine || r.Context.Widespread || r.bulkRoots != nil:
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

// subject lists what the row is about. Only a list of info is ever cut short.
func (r *row) subject(spell func(string) string) string {
	if r.Context.IsSummary {
		return ""
	}
	names := make([]string, len(r.subjects))
	for i, name := range r.subjects {
		if path := r.urlPath(); path != "" && i < len(names)-1 {
			name = strings.TrimSuffix(name, " "+path)
		}
		if parent := parentOf(name); i > 0 && r.Field != "" && parent == parentOf(r.subjects[i-1]) {
			name = "." + name[len(parent):]
		}
		names[i] = spell(name)
	}
	switch {
	case r.IsSupporting():
		return plain.Some(names, 3)
	case r.Severity == compare.Info && r.Context.Resource == nil && !r.Context.Operation:
		return plain.Some(names, 4)
	}
	return plain.List(names)
}

// detail says what changed, followed by remarks in parentheses.
func (r *row) detail() string {
	text := cmp.Or(r.Words.Rewrite, r.Words.Brief)
	var remarks []string
	switch {
	case len(r.subjects) == 1:
		remarks = remarksOn(r.Change)
	case r.bulkRoots != nil:
		text = cmp.Or(r.Words.Rewrite, r.Words.BriefSeveral)
		remarks = []string{plain.Count(len(r.subjects), "field") + " of " + plain.Some(sets.Unique(r.bulkRoots), 3)}
	default:
		text = cmp.Or(r.Words.Rewrite, r.Words.BriefSeveral)
		if r.Kind == compare.Changed && r.Severity > compare.Info {
			remarks = reachOf(r.Change)
		}
	}
	if versions := r.foldedVersions(); len(versions) > 0 {
		remarks = append(remarks, "also in "+plain.List(versions))
	}
	remarks = append(remarks, sayExtent(r.Extent)...)
	if aside := withWhy(remarks, r.Change); aside != "" {
		text += "  (" + aside + ")"
	}
	return strings.TrimSpace(text)
}

// withWhy joins some remarks, and then says why the change has its severity.
func withWhy(remarks []string, c *compare.Change) string {
	text := strings.Join(remarks, ", ")
	if text != "" && c.Words.Why != "" {
		text += "; "
	}
	return text + c.Words.Why
}

var breakNames = map[compare.Break]string{
	compare.Wire: "the wire", compare.JSON: "JSON", compare.Code: "only generated code",
}

func remarksOn(c *compare.Change) []string {
	var remarks []string
	if c.Context.IsSummary {
		return nil
	}
	if c.Number != 0 && (c.Severity > compare.Info && c.Kind != compare.Changed || c.Context.PlainProto) && !c.Words.StatesNumber {
		remarks = append(remarks, sayNumber(c))
	}
	if len(c.Gates) > 0 {
		remarks = append(remarks, "gate "+plain.List(c.Gates))
	}
	if c.Context.PlainProto && len(c.Breaks) > 0 {
		var broken []string
		for _, b := range c.Breaks {
			broken = append(broken, breakNames[b])
		}
		remarks = append(remarks, "affects "+plain.List(broken))
	}
	if c.Direction != "" && !c.Context.Operation {
		remarks = append(remarks, "as a "+c.Direction)
	}
	return append(remarks, reachOf(c)...)
}

func sayNumber(c *compare.Change) string {
	if c.ProtoName == "" {
		return fmt.Sprint("protobuf ", c.Number)
	}
	return fmt.Sprint("protobuf ", c.ProtoName, " = ", c.Number)
}

// reachOf says where else users meet a change.
func reachOf(c *compare.Change) []string {
	if c.Context.Widespread {
		return []string{"and " + plain.Count(len(c.Also), "more place")}
	}
	roots := c.Roots()
	if len(roots) == 0 {
		return nil
	}
	var remarks []string
	noun := "kind"
	if c.Paths[0].Operation != "" {
		noun = "operation"
	}
	switch named := c.Context.Operation || strings.HasPrefix(c.Subject()+".", roots[0]+"."); {
	case !named && (len(roots) == 1 || len(roots) == 2 && noun == "kind"):
		remarks = append(remarks, "in "+plain.List(roots))
	case !named:
		remarks = append(remarks, "in "+plain.Count(len(roots), noun))
	case len(roots) == 2 && noun == "kind":
		remarks = append(remarks, "and "+roots[1])
	case len(roots) > 1:
		remarks = append(remarks, "and "+plain.Count(len(roots)-1, "more "+noun))
	}
	var versions []string
	places := 0
	for _, site := range c.Also {
		pkg, kind := schema.SplitName(site.Type)
		_, version := splitHeading(pkg)
		switch {
		case c.Context.Operation:
		case version != "" && kind == schema.ShortName(c.Type) && site.Field == c.Field:
			versions = append(versions, version)
		case noun == "operation" || site.Type == c.Type:
			places++
		}
	}
	if places > 0 {
		remarks = append(remarks, plain.Count(places, "more place"))
	}
	if len(versions) > 0 {
		remarks = append(remarks, "also in "+plain.List(versions))
	}
	return remarks
}
