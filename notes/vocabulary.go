package notes

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// vocabulary is the names that a written note may use: those of the new release, and of the old one, which it may have removed.
type vocabulary struct {
	types    map[string][]definition // by their short names
	kinds    map[string][]*schema.Resource
	versions map[string][]string // by group
	fields   map[string]bool     // every field's name, folded

	proposedBy map[string][]int // the pull requests that added a field of each folded name
}

type definition struct {
	api *schema.API
	t   *schema.Type
}

func vocabularyOf(report *compare.Report, history []PullRequest) vocabulary {
	v := vocabulary{map[string][]definition{}, map[string][]*schema.Resource{}, map[string][]string{}, map[string]bool{}, map[string][]int{}}
	for _, api := range slices.Concat(report.Old.Release.APIs, report.New.Release.APIs) {
		seen := map[*schema.Type]bool{}
		for name, t := range api.Types {
			v.types[schema.ShortName(name)] = append(v.types[schema.ShortName(name)], definition{api, t})
			v.learnFields(t, seen)
		}
		for _, op := range api.Operations {
			for _, m := range op.Members {
				v.fields[schema.FoldName(schema.ParsePath(m.Name).Last())] = true
				for _, content := range m.Content {
					v.learnFields(content.Type, seen)
				}
			}
		}
		for _, r := range api.Resources {
			v.kinds[r.Kind] = append(v.kinds[r.Kind], r)
			v.versions[r.Group] = append(v.versions[r.Group], r.Version)
		}
	}
	for _, pull := range history {
		for _, c := range pull.Changes {
			if c.Kind == compare.Added && c.Field != "" {
				name := schema.FoldName(c.Context.Path.Last())
				v.proposedBy[name] = append(v.proposedBy[name], pull.Number)
			}
		}
	}
	return v
}

func (v vocabulary) learnFields(t *schema.Type, seen map[*schema.Type]bool) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	for _, f := range t.Fields {
		for _, name := range namesOf(f) {
			v.fields[name] = true
		}
		v.learnFields(f.Type, seen)
	}
	for _, below := range append([]*schema.Type{t.Items, t.Values}, t.Variants...) {
		v.learnFields(below, seen)
	}
}

// namesOf returns what a field is called in JSON, protobuf and Go, folded.
func namesOf(f *schema.Field) []string {
	names := []string{schema.FoldName(f.Name), schema.FoldName(f.ProtoName)}
	if f.Go != nil {
		names = append(names, schema.FoldName(f.Go.Name))
	}
	return names
}

var (
	decoration  = memo.Regexp(`https?://\S+|\[SIG [^\]]*\]`)
	writtenName = memo.Regexp(`\w(?:[\w./-]|\[\w*\*?\])*`)
	subscript   = memo.Regexp(`\[[^\]]*\]`)
)

// missingFrom returns the fields and versions that a note names, and that neither release has. A changelog also
// tells of flags and of other APIs, so a name counts only where the note ties it to a type or group of this one.
func (v vocabulary) missingFrom(w Written) []string {
	words := writtenName().FindAllString(decoration().ReplaceAllString(w.Text, ""), -1)
	words = sets.Map(words, func(word string) string { return strings.TrimRight(word, "./-") })
	var missing []string
	for i, name := range words {
		if v.lacksVersion(words, i) || v.lacksPath(name, words) || v.lacksField(words, i, w.Pulls) {
			missing = append(missing, name)
		}
	}
	return sets.Unique(missing)
}

// lacksVersion checks "batch/v2", and a bare version that follows a kind, as in "CronJob to v2".
func (v vocabulary) lacksVersion(words []string, i int) bool {
	group, version, hasGroup := strings.Cut(words[i], "/")
	if hasGroup {
		version, _, _ = strings.Cut(version, "/")
		known := v.versionsOf(group)
		return schema.IsVersion(version) && known != nil && !slices.Contains(known, version)
	}
	if !schema.IsVersion(words[i]) {
		return false
	}
	for _, before := range slices.Backward(words[:i]) {
		if kinds := v.kinds[before]; kinds != nil {
			return !slices.ContainsFunc(kinds, func(r *schema.Resource) bool { return r.Version == words[i] })
		}
		if !slices.Contains([]string{"to", "in", "is", "now", "API", "kind", "version", "promoted", "graduated"}, before) {
			break
		}
	}
	return false
}

// versionsOf allows for protobuf, which may know only the first word of a group.
func (v vocabulary) versionsOf(group string) []string {
	known := v.versions[group]
	if first, isBuiltIn := strings.CutSuffix(group, ".k8s.io"); isBuiltIn {
		first, _, _ = strings.Cut(first, ".")
		if !strings.HasSuffix(group, ".config.k8s.io") {
			known = slices.Concat(known, v.versions[first])
		}
	}
	return known
}

// lacksPath checks "Pod.spec.overhead", and "spec.overhead" in a note that names a kind.
func (v vocabulary) lacksPath(name string, words []string) bool {
	steps := strings.Split(subscript().ReplaceAllString(name, ""), ".")
	if len(steps) < 2 || strings.ContainsAny(name, "/-") {
		return false
	}
	roots := v.types[steps[0]]
	if first := schema.FoldName(steps[0]); first == "spec" || first == "status" {
		if !slices.ContainsFunc(words, func(word string) bool { return v.kinds[word] != nil }) {
			return false
		}
		roots = nil
		for kind := range v.kinds {
			roots = append(roots, v.types[kind]...) // the path may be one of a kind that the note leaves unnamed
		}
	} else {
		steps = steps[1:]
	}
	return roots != nil && !slices.ContainsFunc(roots, func(d definition) bool { return d.has(steps) })
}

// has reports whether a path may lead somewhere below the type. Nothing is known of a map's keys, or of a missing import.
func (d definition) has(steps []string) bool {
	holder := d.api.Content(d.t)
	if len(steps) == 0 || holder.Ref != "" || len(holder.Variants) > 0 || d.api.Resolve(d.t).Values != nil ||
		holder.Keywords.Has(schema.PreserveUnknown) {
		return true
	}
	step := schema.FoldName(steps[0])
	return slices.ContainsFunc(slices.Concat(holder.Fields, d.api.Members(holder)), func(f *schema.Field) bool {
		return slices.Contains(namesOf(f), step) && definition{d.api, f.Type}.has(steps[1:])
	})
}

// lacksField checks a name that the note's pull request gave a field, and "the maxSails field" near the name of a type.
func (v vocabulary) lacksField(words []string, i int, pulls []int) bool {
	name := schema.FoldName(words[i])
	if v.fields[name] || v.types[words[i]] != nil || !isIdentifier(words[i]) || strings.ContainsAny(words[i], "./-") {
		return false
	}
	if sets.Overlap(v.proposedBy[name], pulls) {
		return true
	}
	isCalledField := slices.Contains(words[max(i-1, 0):min(i+2, len(words))], "field")
	isOfType := func(word string) bool { return v.kinds[word] != nil || isIdentifier(word) && v.types[word] != nil }
	const near = 8 // words
	return isCalledField && slices.ContainsFunc(words[max(i-near, 0):min(i+near+1, len(words))], isOfType)
}
