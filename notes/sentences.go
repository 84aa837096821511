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
			return f.Rule == c.Rule && f.Name() == c.Name() && f.Keyword == c.Keyword && (f.Note == c.Note || c.Kind != compare.Changed) &&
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
	plain.Phrase
	subjects []string
}

// clauses collects sentences in the order in which they first appear.
type clauses []*clause

func (cs *clauses) add(p plain.Phrase, subject string) {
	i := slices.IndexFunc(*cs, func(c *clause) bool { return c.Phrase == p })
	if i < 0 {
		*cs = append(*cs, &clause{p, []string{subject}})
	} else if c := (*cs)[i]; !slices.Contains(c.subjects, subject) {
		c.subjects = append(c.subjects, subject)
	}
}

func (cs clauses) String() string {
	var sentences []string
	for _, c := range cs {
		sentences = append(sentences, c.Fill(c.subjects...))
	}
	return strings.Join(sentences, " ")
}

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
			cs.add(w.sayResource(f), plain.Code(f.Resource.Kind))
		case f.Field != "" && f.Kind == compare.Added:
			cs.add(w.sayNewField(f), subjectOf(f))
		case f.Field != "" && (f.Kind == compare.Removed || f.Kind == compare.Tombstoned):
			cs.add(withReplacement(withStage(f.told(), f, f.Before.Stage()), replacementOf(f, facts, onePull)).Then("."), subjectOf(f))
		case f.Topic == compare.Deprecation:
			cs.add(sayDeprecation(f), subjectOf(f))
		default:
			cs.add(f.told().Then("."), subjectOf(f))
		}
	}
	return cs.String()
}

// told returns the rule's note, with the API versions.
func (f *fact) told() plain.Phrase { return f.Note.Then(where(f.Note.Preposition, f)) }

func withReplacement(p plain.Phrase, name string) plain.Phrase {
	if name == "" {
		return p
	}
	return p.ThenEither(", which was", ", which were").Then(" replaced with " + plain.Code(name))
}

func sayDeprecation(f *fact) plain.Phrase {
	replacement := replacementOf(f, nil, false)
	p := withReplacement(f.told(), replacement).Then(".")
	if reason := deprecationReason(f); reason != "" && replacement == "" {
		return p.Then(" " + reason)
	}
	return p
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
	return " " + cmp.Or(preposition, "in") + " " + sayVersions(f.apiVersions)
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

func (w writer) sayResource(f *fact) plain.Phrase {
	versions := sayVersions(f.apiVersions)
	switch was := mostStable(w.old, f.Resource); {
	case f.Kind == compare.Removed:
		return f.told().Then(successor(w.new, f.Resource) + ".")
	case !f.Resource.Served:
		return f.told().Then(".")
	case was != "" && f.Stability.Rank() > was.Rank():
		return plain.NewPhrase("Promoted ", " to "+versions+".")
	case was != "":
		return plain.NewPhrase("Added "+versions+" as a version of ", ".")
	}
	return plain.NewPhrase("Added the ", "").ThenEither(" kind", " kinds").Then(" to " + versions + quoted(f.After))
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

func (w writer) sayNewField(f *fact) plain.Phrase {
	p := withStage(f.told(), f, cmp.Or(f.After.Stage(), stageOfGates(f.Gates, w.new)))
	if gates := sayGates(f.Gates); gates != "" {
		p = p.Then(", behind " + gates)
	}
	return p.Then(quoted(f.After))
}

func withStage(p plain.Phrase, f *fact, stage schema.Stability) plain.Phrase {
	if stage != "" && f.Stability != schema.Alpha && f.Topic != compare.Requiring {
		return p.Noun(string(stage) + " field")
	}
	return p
}

func stageOfGates(gates []string, release *schema.Release) schema.Stability {
	for _, gate := range gates {
		if stages := release.Gates[gate]; len(stages) > 0 {
			return map[string]schema.Stability{"Alpha": schema.Alpha, "Beta": schema.Beta}[stages[len(stages)-1].Stage]
		}
	}
	return ""
}

func sayGates(gates []string) string {
	if len(gates) == 0 {
		return ""
	}
	return "the " + plain.CodeList(gates) + " feature gate" + strings.Repeat("s", min(len(gates)-1, 1))
}

// advise says what users must do about the breaking changes among these, if there are any.
func (w writer) advise(changes []*compare.Change) string {
	var cs clauses
	for _, f := range factsOf(changes) {
		if !f.Fails(compare.Breaking) || f.Topic == compare.Swapping {
			continue
		}
		p := cmp.Or(f.Advice, plain.NewPhrase("Check your use of ", " against the new schema"))
		p = p.Right(where(p.Preposition, f))
		if f.Resource != nil && f.Kind == compare.Removed {
			p = p.Then(successor(w.new, f.Resource))
		}
		cs.add(p.Then("."), subjectOf(f))
	}
	return cs.String()
}
