package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// factSheet is a table of what each side says of a changed thing.
type factSheet struct {
	Differing []factRow
	Other     []factRow // with only New, for what both sides say, or the one side that has the thing
	OtherIs   string    // which of those it is
}

type factRow struct {
	Name     string
	Form     factForm
	Old, New []span // none where a side does not say
}

// factForm is how a fact is compared and laid out. It is a class in page.css.
type factForm string

const (
	prose   factForm = "prose"   // a text for people
	literal factForm = "literal" // a value in which every character counts
	list    factForm = "list"    // short values
	lines   factForm = "lines"   // long values, a line each
)

// fact is one thing that one side says.
type fact struct {
	name  string
	form  factForm
	items []string // only one, unless the form is list or lines
}

// factPair is a fact on both sides.
type factPair struct{ old, new fact }

func (p factPair) name() string { return cmp.Or(p.new.name, p.old.name) }

func (p factPair) differs() bool {
	return p.old.form != p.new.form || !slices.Equal(p.old.items, p.new.items)
}

func factSheetOf(c *compare.Change, r *compare.Report) factSheet {
	if c.Context.IsSummary {
		return factSheet{}
	}
	sheet := factSheet{OtherIs: "On both sides"}
	old, new := sideFacts(c, r)
	switch {
	case c.Context.Before == nil:
		old, sheet.OtherIs = new, "New"
	case c.Context.After == nil:
		new, sheet.OtherIs = old, "Old"
	}
	pairs := pairFacts(old, new)
	if own, ok := ownFacts(c, pairs); ok {
		pairs = slices.DeleteFunc(pairs, func(p factPair) bool { return p.name() == own.name() })
		pairs = slices.Insert(pairs, 0, own)
	}
	for _, p := range pairs {
		if p.differs() {
			sheet.Differing = append(sheet.Differing, p.diff())
		} else {
			sheet.Other = append(sheet.Other, p.diff())
		}
	}
	if c.Kind == compare.Tombstoned && c.Context.Tombstone != nil && c.Context.Tombstone.Comment != "" {
		stone := factRow{Name: "tombstone", Form: prose, New: unmarked(c.Context.Tombstone.Comment)}
		sheet.Differing = append(sheet.Differing, stone)
	}
	return sheet
}

// sideFacts returns what each side says of the changed thing.
func sideFacts(c *compare.Change, r *compare.Report) (old, new []fact) {
	before, after := c.Context.Before, c.Context.After
	isChanged := before != nil && after != nil
	// What a definition says must not look lost or new, where only one side refers to it.
	if isChanged && before.Ref != after.Ref {
		before, after = resolveIn(r.Old.Release, before), resolveIn(r.New.Release, after)
	}
	// A union is spelled by its variants, which have a row of their own.
	staysUnion := isChanged && c.Kind != compare.Retyped && len(c.Context.Before.Variants)+len(c.Context.After.Variants) > 0
	if c.Context.Resource == nil && !staysUnion {
		old, new = typeFact(c.Context.Before), typeFact(c.Context.After)
	}
	if isChanged && (c.Context.Topic == compare.Requiring || c.Context.Topic == compare.Relaxing) {
		old = append(old, flagFact("required", c.Context.Topic == compare.Relaxing))
		new = append(new, flagFact("required", c.Context.Topic == compare.Requiring))
	}
	wasNullable, isNullable := before != nil && before.Nullable, after != nil && after.Nullable
	if wasNullable || isNullable {
		old = append(old, flagFact("nullable", wasNullable))
		new = append(new, flagFact("nullable", isNullable))
	}
	return append(old, statedFacts(before, c.Context.Before)...), append(new, statedFacts(after, c.Context.After)...)
}

func resolveIn(release *schema.Release, t *schema.Type) *schema.Type {
	for _, api := range apisOf(release) {
		if api.Types[t.Ref] != nil {
			return api.Resolve(t)
		}
	}
	return t
}

func typeFact(t *schema.Type) []fact {
	if t == nil || t.Kinds == schema.Any && t.Ref == "" && t.Scalar == "" && !t.HasBody() {
		return nil
	}
	return []fact{{"type", literal, []string{t.String()}}}
}

func flagFact(name string, on bool) fact { return fact{name, literal, []string{fmt.Sprint(on)}} }

// statedFacts lists the keywords of a type, and the description of its use or else its own.
func statedFacts(t, use *schema.Type) []fact {
	if t == nil {
		return nil
	}
	facts := []fact{
		{"variants", list, sets.Map(t.Variants, (*schema.Type).String)},
		{"extends", list, sets.Map(sets.Without(t.Bases, []string{""}), schema.ShortName)},
		{"subschemas", list, sets.Map(t.Parts, spellPart)},
		{"enum", list, sets.Map(t.EnumValues(), schema.Value.Readable)},
		{"CEL rules", lines, sets.Map(t.Rules, schema.Validation.String)},
	}
	facts = slices.DeleteFunc(facts, func(f fact) bool { return len(f.items) == 0 })
	for _, setting := range t.Keywords {
		if setting.Keyword != schema.EnumMarker {
			facts = append(facts, valueFact(string(setting.Keyword), setting.Value))
		}
	}
	if description := schema.Wording(cmp.Or(use.Description, t.Description)); description != "" {
		facts = append(facts, fact{"description", prose, []string{description}})
	}
	return facts
}

func valueFact(name string, v schema.Value) fact {
	if v == "" {
		return fact{}
	}
	return fact{name, literal, []string{v.Readable()}}
}

// spellPart gives a subschema's keyword and name, and its type where that has a name, as in "mapping(cat):Cat".
func spellPart(part schema.Subschema) string {
	text := schema.Step{Kind: schema.PartStep, Keyword: part.Keyword, Name: part.Name}.String()
	if part.Type.Ref != "" {
		text += ":" + part.Type.String()
	}
	return text
}

func pairFacts(old, new []fact) []factPair {
	names := sets.Map(slices.Concat(new, old), func(f fact) string { return f.name })
	byName := map[string]factPair{}
	for _, f := range new {
		byName[f.name] = factPair{new: f}
	}
	for _, f := range old {
		byName[f.name] = factPair{old: f, new: byName[f.name].new}
	}
	return sets.Map(sets.Unique(names), func(name string) factPair { return byName[name] })
}

// ownFacts returns the change's own Old and New, unless the types' facts show them already.
func ownFacts(c *compare.Change, pairs []factPair) (factPair, bool) {
	cameOrWent := c.Kind == compare.Added || c.Kind.IsGone()
	if c.Old == c.New || cameOrWent {
		return factPair{}, false
	}
	shown := map[string]bool{}
	for _, p := range pairs {
		if !p.differs() {
			continue
		}
		if p.name() == string(c.Keyword) || p.name() == "type" && c.Kind == compare.Retyped {
			return factPair{}, false
		}
		for _, item := range slices.Concat(p.old.items, p.new.items) {
			shown[item] = true
		}
	}
	isHidden := func(v schema.Value) bool { return !shown[v.Text()] && !shown[v.Readable()] }
	name := cmp.Or(string(c.Keyword), "value")
	own := factPair{valueFact(name, c.Old), valueFact(name, c.New)}
	return own, slices.ContainsFunc(slices.Concat(c.Old.Items(), c.New.Items()), isHidden) || len(shown) == 0
}

func (p factPair) diff() factRow {
	row := factRow{Name: p.name(), Form: cmp.Or(p.new.form, p.old.form)}
	old, new := p.old.items, p.new.items
	mostShared := 12
	if row.Form == lines && p.differs() {
		mostShared = 0
		// One that went and one that came are most likely the same, rewritten.
		gone, fresh := sets.Without(old, new), sets.Without(new, old)
		if len(gone) == 1 && len(fresh) == 1 {
			row.Form, old, new = literal, gone, fresh
		}
	}
	if row.Form == list || row.Form == lines {
		row.Old, row.New = diffItems(old, new, mostShared), diffItems(new, old, mostShared)
	} else {
		row.Old, row.New = diffText(strings.Join(old, ""), strings.Join(new, ""))
	}
	return row
}
