package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// fact is one change, in all the API versions that have it.
type fact struct {
	*compare.Change
	apiVersions []string
	pathsDiffer bool // those versions reach it by different paths

	kinds []*schema.Resource // of a change to a kind as a whole, one for each version
	batch []*compare.Change  // where it stands for one edit to many fields
}

// factsOf returns the facts in the order in which they are told.
func factsOf(changes []*compare.Change) []*fact {
	// Go types are joined by their package, since one version may register another group than the next.
	type key struct {
		rule, name, pkg, reason string
		gist                    compare.Gist
		onlyMarker              bool
		newVersion              string // each new version of a kind is news by itself
	}
	keyOf := func(edit []*compare.Change) key {
		c := edit[0]
		k := key{rule: c.Rule, name: c.Name(), pkg: schema.Unversioned(c.Type), reason: c.Reason, onlyMarker: c.Context.OnlyMarker}
		switch {
		case c.Context.Resource != nil && c.Kind == compare.Added:
			k.newVersion = c.APIVersion
		case c.Kind != compare.Added && !c.Kind.IsGone(): // a note tells no more of those than that they came or went
			k.gist = c.Context.Line.Gist
		}
		return k
	}
	facts := sets.Map(sets.GroupBy(editsIn(changes), keyOf), factOf)
	slices.SortStableFunc(facts, func(a, b *fact) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Subject(), b.Subject()))
	})
	return facts
}

// factOf joins the same edit in several API versions.
func factOf(edits [][]*compare.Change) *fact {
	f := &fact{Change: edits[0][0]}
	for _, edit := range edits {
		c := edit[0]
		if len(edit) > 1 {
			f.batch = edit
		}
		f.apiVersions = append(f.apiVersions, versionsWith(c)...)
		if c.Context.Resource != nil {
			f.kinds = append(f.kinds, c.Context.Resource)
		}
		f.pathsDiffer = f.pathsDiffer || f.Subject() != c.Subject()
	}
	f.apiVersions = schema.SortedNames(f.apiVersions)
	return f
}

// groupOf returns the API group that a change is listed under, or else its package.
func groupOf(c *compare.Change) string {
	group, _, _ := strings.Cut(c.APIVersion, "/")
	return group
}

// versionsWith returns the API versions that have a change, those that it was folded from included.
func versionsWith(c *compare.Change) []string {
	if c.APIVersion == "" {
		return nil
	}
	versions := []string{c.APIVersion}
	for _, site := range c.Also {
		pkg, kind := schema.SplitName(site.Type)
		if strings.Contains(pkg, "/") && kind == schema.ShortName(c.Type) && site.Field == c.Field {
			versions = append(versions, pkg)
		}
	}
	return versions
}

// rank puts kinds first, then what breaks, what goes, what is new, and the rest.
func (f *fact) rank() int {
	switch {
	case f.isWholeKind():
		return 0
	case f.Severity == compare.Breaking:
		return 1
	case f.Kind.IsGone():
		return 2
	case f.isNewField():
		return 3
	}
	return 4
}

func (f *fact) isWholeKind() bool { return f.Context.Resource != nil && f.Kind != compare.Changed }

func (f *fact) isNewField() bool { return f.Kind == compare.Added && f.Field != "" }

// isEarlierThanItsVersion reports whether a field's stage tells more than its API version does.
func (f *fact) isEarlierThanItsVersion(stage schema.Stability) bool {
	return stage != "" && stage.Rank() < schema.StabilityOf(f.Type).Rank()
}

// versions names a fact's API versions, unless there is just one and it goes without saying.
func (w writer) versions(f *fact) string {
	if len(f.apiVersions) == 1 && (schema.StabilityOf(f.apiVersions[0]) == schema.Stable || w.soleVersions[f.apiVersions[0]]) {
		return ""
	}
	return sayVersions(f.apiVersions)
}

// soleVersions returns the API versions whose group has no other.
func soleVersions(old, new *schema.Release) map[string]bool {
	// A built-in group has versions that no file here shows.
	custom := sets.Filter(slices.Concat(old.Resources(), new.Resources()), func(r *schema.Resource) bool { return r.CRD != nil })
	sole := map[string]bool{}
	for _, kinds := range sets.GroupBy(custom, func(r *schema.Resource) string { return r.Group }) {
		versions := sets.Unique(sets.Map(kinds, (*schema.Resource).APIVersion))
		sole[versions[0]] = len(versions) == 1
	}
	return sole
}

// sayVersions spells a group once, as in "`batch/v1` and `v1beta1`".
func sayVersions(apiVersions []string) string {
	names := slices.Clone(apiVersions)
	for i := 1; i < len(apiVersions); i++ {
		if group, version, ok := strings.Cut(apiVersions[i], "/"); ok && strings.HasPrefix(apiVersions[i-1], group+"/") {
			names[i] = version
		}
	}
	return plain.CodeList(names)
}
