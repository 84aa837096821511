package pair

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// gap is a field of one version of a kind that does not survive a trip through another.
type gap struct {
	in, other *schema.Resource
	way       []hop        // from the kind to the field
	theirs    *schema.Type // its type in the other version; nil where that lacks it
	converter schema.Converter

	byPath, byType gapKey // either shows that two releases have the same gap
	isOld          bool   // the old side had it
	isExplained    bool   // the field seems only to have moved, or field-not-stored tells of it
}

type gapKey struct{ place, types string }

// hop is a step from an object, list or map.
type hop struct {
	holder *schema.Type
	step   schema.Step
	field  *schema.Field // nil for a step to items or values
}

// gapsAmong compares each version of a kind with each other. Known has the keys of the old side's gaps.
func gapsAmong(release *schema.Release, api *schema.API, versions []*schema.Resource, known map[gapKey]bool) []gap {
	var all []gap
	for i, a := range versions {
		for _, b := range versions[i+1:] {
			if a.Version == b.Version {
				continue
			}
			there, back := trip{api: api, in: a, other: b, known: known}, trip{api: api, in: b, other: a, known: known}
			there.run(release)
			back.run(release)
			// Both trips see a difference of types, and one of them is enough.
			back.gaps = slices.DeleteFunc(back.gaps, func(g gap) bool { return g.theirs != nil })
			there.explainBy(back.gaps)
			back.explainBy(there.gaps)
			all = slices.Concat(all, there.gaps, back.gaps)
		}
	}
	return all
}

// trip finds the gaps on the way from one version to another.
type trip struct {
	api       *schema.API
	in, other *schema.Resource
	converter schema.Converter
	known     map[gapKey]bool
	seen      map[[2]string]bool // pairs of named types
	gaps      []gap
}

func (t *trip) run(release *schema.Release) {
	t.seen, t.converter = map[[2]string]bool{}, schema.WebhookConverter
	if t.in.CRD != nil {
		t.converter = release.ConverterOf(t.in.CRD)
	}
	t.follow(nil, t.api.Types[t.in.Type], t.api.Types[t.other.Type])
}

func (t *trip) follow(way []hop, ours, theirs *schema.Type) {
	a, b := t.api.Resolve(ours), t.api.Resolve(theirs)
	names := [2]string{a.Name, b.Name}
	isUnknown := a.Ref != "" || b.Ref != ""
	if isUnknown || a.Name != "" && a.Name == b.Name {
		return
	}
	if differInType(a, b) {
		t.note(way, ours, theirs)
		return
	}
	if t.seen[names] {
		return
	}
	t.seen[names] = a.Name != "" && b.Name != ""
	then := func(step schema.Step, f *schema.Field) []hop { return append(way[:len(way):len(way)], hop{a, step, f}) }
	if a.Items != nil && b.Items != nil {
		t.follow(then(schema.ToItems, nil), a.Items, b.Items)
	}
	if a.Values != nil && b.Values != nil {
		t.follow(then(schema.ToValues, nil), a.Values, b.Values)
	}
	if len(a.Fields) == 0 {
		return
	}
	others := t.api.Members(b)
	for _, f := range t.api.Members(a) {
		isInEveryKind := len(way) == 0 && slices.Contains([]string{"apiVersion", "kind", "metadata"}, f.Name)
		if isInEveryKind || f.Undeclared || f.Go != nil && f.Go.Hidden {
			continue
		}
		next := then(schema.ToField(f.Name), f)
		switch same := sets.Find(others, func(other *schema.Field) bool { return other.Name == f.Name && !other.Undeclared }); {
		case same != nil:
			t.follow(next, f.Type, same.Type)
		case b.Values != nil:
			t.follow(next, f.Type, b.Values)
		case !b.Keywords.Has(schema.PreserveUnknown):
			t.note(next, f.Type, nil)
		}
	}
}

// differInType reports whether one of two types has values that the other cannot hold at all.
func differInType(a, b *schema.Type) bool {
	if a.Kinds == schema.Any || b.Kinds == schema.Any {
		return false
	}
	width := func(t *schema.Type) string { return cmp.Or(t.Scalar, t.Keywords.Get(schema.Format).Text(), "int64") }
	return a.Kinds != b.Kinds || a.Kinds == schema.Integer && width(a) != width(b)
}

func (t *trip) note(way []hop, ours, theirs *schema.Type) {
	if len(way) == 0 {
		return
	}
	g := gap{in: t.in, other: t.other, way: way, theirs: theirs, converter: t.converter}
	var path, belowNamed schema.Path
	var named string
	for _, h := range way {
		if h.holder.Name != "" {
			named, belowNamed = schema.ShortName(h.holder.Name), nil
		}
		path, belowNamed = append(path, h.step), append(belowNamed, h.step)
	}
	var types string
	if theirs != nil {
		types = min(ours.String(), theirs.String()) + " " + max(ours.String(), theirs.String())
	}
	g.byPath, g.byType = gapKey{path.String(), types}, gapKey{named + " " + belowNamed.String(), types}
	g.isOld = t.known[g.byPath] || t.known[g.byType]
	g.isExplained = theirs == nil && t.converter != schema.WebhookConverter && t.other.Keywords.Has(schema.Storage)
	t.gaps = append(t.gaps, g)
}

// explainBy marks the new gaps whose fields a converter can put elsewhere, since the other version has a place to spare.
func (t *trip) explainBy(spare []gap) {
	if t.converter == schema.NoConverter || !slices.ContainsFunc(t.gaps, func(g gap) bool { return !g.isOld }) {
		return
	}
	names, newNames := map[string]bool{}, map[string]bool{}
	for _, g := range spare {
		if g.theirs == nil {
			t.addNames(names, g.field(), map[*schema.Type]bool{})
		}
		if g.theirs == nil && !g.isOld {
			t.addNames(newNames, g.field(), map[*schema.Type]bool{})
		}
	}
	hasMoved := func(f *schema.Field) bool {
		return names[f.Name] || sets.Any(newNames, func(name string, _ bool) bool { return AddsWord(name, f.Name) || AddsWord(f.Name, name) })
	}
	for i, g := range t.gaps {
		if g.theirs != nil || g.isOld || g.isExplained {
			continue
		}
		inner := t.api.Members(g.field().Type)
		isWrapper := 2*len(slices.DeleteFunc(slices.Clone(inner), hasMoved)) < len(inner)
		t.gaps[i].isExplained = hasMoved(g.field()) || isWrapper || slices.ContainsFunc(spare, g.isRenamedTo)
	}
}

// AddsWord reports whether a name is another with more words, as timeoutSeconds is timeout.
func AddsWord(longer, name string) bool {
	rest, ok := strings.CutPrefix(longer, name)
	return ok && rest != "" && unicode.IsUpper(rune(rest[0]))
}

func (g gap) field() *schema.Field { return g.way[len(g.way)-1].field }

// addNames adds the names of a field and of all those below it.
func (t *trip) addNames(names map[string]bool, f *schema.Field, seen map[*schema.Type]bool) {
	names[f.Name] = true
	if !seen[f.Type] {
		seen[f.Type] = true
		for _, below := range t.api.Members(f.Type) {
			t.addNames(names, below, seen)
		}
	}
}

// isRenamedTo reports whether the other version's newly lone field stands in the same object, with the same type and number.
func (g gap) isRenamedTo(other gap) bool {
	sameStep := func(a, b hop) bool { return a.step == b.step }
	if other.theirs != nil || other.isOld || !slices.EqualFunc(g.way[:len(g.way)-1], other.way[:len(other.way)-1], sameStep) {
		return false
	}
	return g.field().Number == other.field().Number && g.field().Type.String() == other.field().Type.String()
}
