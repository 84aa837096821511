package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// writer turns changes into sentences.
type writer struct {
	old, new *schema.Release
}

// fact is one change, in all the API versions that have it.
type fact struct {
	*compare.Change
	apiVersions []string
}

func factsOf(changes []*compare.Change) []*fact {
	var facts []*fact
	for _, c := range changes {
		i := slices.IndexFunc(facts, func(f *fact) bool {
			return f.Rule == c.Rule && f.Name() == c.Name() && f.Keyword == c.Keyword && (f.Detail == c.Detail || c.Kind != compare.Changed) &&
				f.APIVersion != c.APIVersion && (c.Resource == nil || c.Kind != compare.Added)
		})
		if i < 0 {
			i, facts = len(facts), append(facts, &fact{Change: c})
		}
		facts[i].apiVersions = append(facts[i].apiVersions, c.APIVersion)
		for _, site := range c.Also {
			if pkg, kind := schema.SplitName(site.Type); strings.Contains(pkg, "/") && kind == schema.ShortName(c.Type) {
				facts[i].apiVersions = append(facts[i].apiVersions, pkg)
			}
		}
	}
	for _, f := range facts {
		slices.Sort(f.apiVersions)
		f.apiVersions = slices.DeleteFunc(slices.Compact(f.apiVersions), func(v string) bool { return v == "" })
	}
	return facts
}

// clause is a sentence with a gap for its subjects, so that facts which differ in nothing else share it.
type clause struct {
	before, after string
	subjects      []string
	setting, said string // of a new field: its stage, versions and gate, and its description
}

// clauses collects sentences in the order in which they first appear.
type clauses []*clause

func (cs *clauses) add(before, subject, after string) {
	i := slices.IndexFunc(*cs, func(c *clause) bool { return c.before == before && c.after == after })
	if i < 0 {
		i, *cs = len(*cs), append(*cs, &clause{before: before, after: after})
	}
	if c := (*cs)[i]; !slices.Contains(c.subjects, subject) {
		c.subjects = append(c.subjects, subject)
	}
}

// String fills the gaps, and picks the forms that fit the number of subjects.
func (cs clauses) String() string {
	var sentences []string
	for _, c := range cs {
		agree := func(text string) string {
			for {
				head, rest, ok := strings.Cut(text, "\x00")
				if !ok {
					return text
				}
				forms := strings.SplitN(rest, "\x00", 3)
				text = head + forms[min(len(c.subjects)-1, 1)] + forms[2]
			}
		}
		sentences = append(sentences, agree(c.before)+plain.List(c.subjects)+agree(c.after))
	}
	return strings.Join(sentences, " ")
}

// either marks a word whose form depends on the number of subjects. Escaped text holds no zero byte.
func either(one, several string) string { return "\x00" + one + "\x00" + several + "\x00" }

var kindOrder = []compare.Kind{compare.Tombstoned, compare.Removed, compare.Renamed, compare.Retyped, compare.Added, compare.Changed}

// describe writes a note. Changes of one pull request are evidence that one replaces another.
func (w writer) describe(changes []*compare.Change, onePull bool) string {
	facts := factsOf(changes)
	slices.SortStableFunc(facts, func(a, b *fact) int {
		rank := func(f *fact) int {
			switch {
			case f.Resource != nil:
				return -1
			case f.Operation:
				return len(kindOrder)
			case f.Swapped:
				return slices.Index(kindOrder, compare.Added)
			}
			return slices.Index(kindOrder, f.Kind)
		}
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.Rule, b.Rule),
			slices.Compare(a.apiVersions, b.apiVersions), slices.Compare(a.Gates, b.Gates), strings.Compare(a.Subject(), b.Subject()))
	})
	var cs clauses
	for _, f := range facts {
		switch {
		case f.Resource != nil && f.Kind != compare.Changed:
			w.sayResource(&cs, f)
		case f.Field != "" && f.Kind == compare.Added:
			w.sayNewField(&cs, f)
		case f.Field != "" && (f.Kind == compare.Removed || f.Kind == compare.Tombstoned):
			cs.add("Removed "+stageWords(f, f.Before), subjectOf(f), where("from", f)+replacedWith(f, facts, onePull)+".")
		case f.Rule == "default-declared":
			cs.add("Declared the "+either("default", "defaults")+" of ", subjectOf(f)+" as "+plain.Code(f.New.Text()), where("in", f)+".")
		case f.Rule == "deprecated":
			after := where("in", f) + replacedWith(f, facts, false) + "."
			if reason := deprecationReason(f); reason != "" && !strings.Contains(after, "replaced") {
				after += " " + reason
			}
			cs.add("Deprecated ", subjectOf(f), after)
		default:
			before, after := phrase(f.Change)
			cs.add(before, subjectOf(f), after+where("in", f)+".")
		}
	}
	return cs.String()
}

func subjectOf(f *fact) string {
	subject := plain.Code(f.Subject())
	if f.Operation && len(f.Also) > 0 {
		return plain.Code(cmp.Or(f.Field, f.Type)) + " of " + plain.Count(len(f.Roots()), "operation")
	}
	// The kinds that only embed a template go without saying. Those that repeat a CRD's change do not.
	var others []string
	for _, site := range f.Also {
		if kind := plain.Code(schema.ShortName(site.Type)); schema.ShortName(site.Type) != schema.ShortName(f.Type) && !slices.Contains(others, kind) {
			others = append(others, kind)
		}
	}
	if len(others) > 0 {
		subject += " (also in " + plain.Some(others, 4) + ")"
	}
	return subject
}

// where names the API versions, unless there is just one and it is stable.
func where(preposition string, f *fact) string {
	if len(f.apiVersions) == 0 || len(f.apiVersions) == 1 && f.Stability == schema.Stable && f.Resource == nil {
		return ""
	}
	return " " + preposition + " " + sayVersions(f.apiVersions)
}

// sayVersions spells a group once, as in "`batch/v1` and `v1beta1`".
func sayVersions(apiVersions []string) string {
	names := make([]string, len(apiVersions))
	for i, apiVersion := range apiVersions {
		if group, version, ok := strings.Cut(apiVersion, "/"); ok && i > 0 && strings.HasPrefix(apiVersions[i-1], group+"/") {
			apiVersion = version
		}
		names[i] = plain.Code(apiVersion)
	}
	return plain.List(names)
}

func (w writer) sayResource(cs *clauses, f *fact) {
	kind, versions := plain.Code(f.Resource.Kind), sayVersions(f.apiVersions)
	switch was := mostStable(w.old, f.Resource); {
	case f.Rule == "resource-deleted" && !strings.Contains(f.Detail, "no longer served"):
		cs.add("Removed ", kind, " from "+versions+successor(w.new, f.Resource)+".")
	case f.Kind == compare.Removed:
		cs.add("Stopped serving ", kind, " in "+versions+successor(w.new, f.Resource)+".")
	case was != "" && f.Stability.Rank() > was.Rank():
		cs.add("Promoted ", kind, " to "+versions+".")
	case was != "":
		cs.add("Added "+versions+" as a version of ", kind, ".")
	default:
		cs.add("Added the ", kind, " "+either("kind", "kinds")+" to "+versions+quoted(f.After))
	}
}

// versionsOf returns a release's served versions of a kind, the most stable and newest last.
func versionsOf(release *schema.Release, r *schema.Resource) []*schema.Resource {
	var found []*schema.Resource
	for _, api := range release.APIs {
		for _, other := range api.Resources {
			if other.Kind == r.Kind && other.Group == r.Group && other.Served {
				found = append(found, other)
			}
		}
	}
	slices.SortFunc(found, func(a, b *schema.Resource) int {
		return cmp.Or(cmp.Compare(schema.StabilityOf(a.Version).Rank(), schema.StabilityOf(b.Version).Rank()), strings.Compare(a.Version, b.Version))
	})
	return found
}

func mostStable(release *schema.Release, r *schema.Resource) schema.Stability {
	if versions := versionsOf(release, r); len(versions) > 0 {
		return schema.StabilityOf(versions[len(versions)-1].Version)
	}
	return ""
}

func successor(release *schema.Release, r *schema.Resource) string {
	if versions := versionsOf(release, r); len(versions) > 0 {
		return "; use " + plain.Code(versions[len(versions)-1].APIVersion()) + " instead"
	}
	return ""
}

func (w writer) sayNewField(cs *clauses, f *fact) {
	before := "Added " + stageWords(f, f.After)
	for _, gate := range f.Gates {
		if stages := w.new.Gates[gate]; len(stages) > 0 && before == "Added " {
			before += "the " + map[string]string{"Alpha": "alpha ", "Beta": "beta "}[stages[len(stages)-1].Stage] + either("field ", "fields ")
		}
	}
	if f.Rule == "required-field-added" {
		before = "Added the required " + either("field ", "fields ")
	}
	setting, said := where("to", f), quoted(f.After)
	if gates := sayGates(f.Gates); gates != "" {
		setting += ", behind " + gates
	}
	// Fields that say the same of themselves share a sentence.
	for _, c := range *cs {
		if c.setting == before+setting && c.said == said {
			c.subjects = append(c.subjects, subjectOf(f))
			return
		}
	}
	// The stage, versions and gate of the sentence before are not repeated.
	c := &clause{before: before, after: setting + said, subjects: []string{subjectOf(f)}, setting: before + setting, said: said}
	if n := len(*cs); n > 0 && (*cs)[n-1].setting == c.setting && f.Rule == "field-added" {
		c.before, c.after = "Likewise added ", said
	}
	*cs = append(*cs, c)
}

func stageWords(f *fact, t *schema.Type) string {
	if stage := cmp.Or(t, &schema.Type{}).Stage(); stage != "" && f.Stability != schema.Alpha {
		return "the " + string(stage) + " " + either("field ", "fields ")
	}
	return ""
}

func sayGates(gates []string) string {
	if len(gates) == 0 {
		return ""
	}
	return "the " + codeList(gates) + " feature gate" + strings.Repeat("s", min(len(gates)-1, 1))
}

func codeList(names []string) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = plain.Code(name)
	}
	return plain.Some(spans, 10)
}

// advise says what users must do about the breaking changes among these, if there are any.
func (w writer) advise(changes []*compare.Change) string {
	var cs clauses
	for _, f := range factsOf(changes) {
		if !f.Fails(compare.Breaking) || f.Rule == "type-swapped" {
			continue
		}
		switch subject, in := subjectOf(f), where("in", f); {
		case f.Resource != nil && f.Kind == compare.Removed:
			cs.add("Move manifests and clients of ", plain.Code(f.Resource.Kind), " off "+sayVersions(f.apiVersions)+successor(w.new, f.Resource)+".")
		case f.Kind == compare.Removed || f.Kind == compare.Tombstoned:
			cs.add("Stop using ", subject, in+", which "+either("is", "are")+" gone.")
		case f.Kind == compare.Renamed:
			cs.add("Change ", subject, in+" to "+plain.Code(f.New.Text())+" in manifests and clients.")
		case strings.Contains(f.Rule, "required"):
			cs.add("Set ", subject, in+" wherever "+either("it is", "they are")+" left out.")
		case strings.HasPrefix(f.Rule, "list-"):
			cs.add("Review how you apply or patch ", subject, in+", which now "+either("merges", "merge")+" differently.")
		case f.Rule == "default-changed":
			cs.add("Set ", subject, in+" explicitly to keep the old default.")
		case f.Direction == "response":
			cs.add("Check that clients can handle the new values of ", subject, in+".")
		default:
			cs.add("Check your use of ", subject, in+" against the new schema.")
		}
	}
	return cs.String()
}
