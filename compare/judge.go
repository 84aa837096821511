package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// origin is what merging and folding need to know of where a change came from.
type origin struct {
	rule     *Rule
	family   schema.Family
	unused   bool
	embedded []string         // the types in whose JSON this type's fields stand
	context  string           // in a CRD, what tells one embedded type from another
	renamed  string           // the new name of a renamed field
	declared []schema.Keyword // of the changes that were summarised in this one
}

// judge gives every finding its severity and turns it into a change.
func (p *pairing) judge() []*Change {
	if len(p.findings) == 0 {
		return nil
	}
	p.spread()
	p.countAnchors()
	for _, f := range p.findings {
		p.addExample(f)
		f.severity = p.severityOf(f)
		if f.rule != typeSwapped {
			noteWorst(f.at, f)
		}
	}
	embedders := embeddersOf(p.old, p.new)
	changes := make([]*Change, 0, len(p.findings))
	for _, f := range p.findings {
		if f.rule == typeSwapped {
			p.judgeSwap(f)
		}
		if f.severity != Ignore {
			c := p.change(f)
			c.embedded = embedders(c.Type)
			changes = append(changes, c)
		}
	}
	return changes
}

func (p *pairing) severityOf(f *finding) Severity {
	if f.at.outerUse == 0 {
		return Ignore // it lies in a fragment that nothing on both sides uses
	}
	if set, ok := p.options.Severities[f.rule.ID]; ok {
		return set
	}
	u := f.at.use
	// Becoming readOnly or writeOnly does not excuse itself.
	if f.access != nil {
		f.effect, u = accessEffect(*f.access), f.at.outerUse
	}
	severity := f.effect.severity(u)
	if f.at.stability == schema.Alpha && !f.rule.Always {
		return min(severity, Warning)
	}
	return severity
}

// noteWorst tells the swapped fields above a finding about it. It stops at named types,
// whose changes would be there without the swap.
func noteWorst(n *node, f *finding) {
	for ; n != nil && n.owner == "" && (n.worst == nil || n.worst.severity < f.severity); n = n.parent {
		n.worst = f
		for _, user := range n.users {
			noteWorst(user, f)
		}
	}
}

func (p *pairing) judgeSwap(f *finding) {
	before, after := f.at.old.String(), f.at.new.String()
	if before == after {
		before, after = f.at.old.Ref, f.at.new.Ref
	}
	f.detail = before + " → " + after
	worst := f.at.worst
	if worst == nil {
		f.detail += ", of the same shape"
		return
	}
	if _, set := p.options.Severities[f.rule.ID]; !set {
		f.severity = max(f.severity, worst.severity)
	}
	if worst.severity > Info {
		_, field, _ := p.label(worst.at)
		f.breaks = worst.breaks
		switch {
		case worst.kind == Removed || worst.kind == Tombstoned:
			f.detail += ", which loses " + field
		case worst.at == f.at:
			f.detail += ", whose rules differ"
		default:
			f.detail += ", which differs in " + field
		}
	}
}

// label names a place by the type that declares it and the path from there.
func (p *pairing) label(n *node) (top *node, field, within string) {
	var places []*node
	for top = n; top.parent != nil; top = top.parent {
		places = append(places, top)
		if base := p.inheritedFrom(top); base != nil {
			top = base
			break
		}
	}
	slices.Reverse(places)
	field, within = spellSteps(places)
	return top, field, within
}

// inheritedFrom returns the type that a field comes from through allOf, if the change is that type's own.
func (p *pairing) inheritedFrom(n *node) *node {
	old, new := n.oldField, n.newField
	if old == nil && new == nil || old != nil && new != nil && old.Origin != new.Origin {
		return nil
	}
	base := p.named[cmp.Or(old, new).Origin]
	if base == nil || old == nil && base.old.Field(new.Name) != nil || new == nil && base.new.Field(old.Name) != nil {
		return nil
	}
	return base
}

func (p *pairing) change(f *finding) *Change {
	n := f.at
	top, field, within := p.label(n)
	c := &Change{
		Rule: f.rule.ID, Kind: f.kind, Severity: f.severity,
		Type: top.owner, Field: field, Stability: n.stability,
		Keyword: f.keyword, Old: f.old, New: f.new,
		Surfaces: []schema.Surface{p.new.Family.Surface()},
		Paths:    []Path{},
		Help:     f.help, Detail: f.detail,
		Before: n.old, After: n.new, Tombstone: f.tombstone,
		PlainProto: p.new.Family == schema.Protobuf && (top.operation != nil || isPlainProto(n.enclosing())),
		Resource:   n.resource, Operation: top.operation != nil,
		origin: origin{rule: f.rule, family: p.new.Family, unused: n.use&reached == 0},
	}
	if within != "" && c.Detail != "" {
		c.Detail = map[bool]string{true: "values: ", false: "items: "}[strings.HasSuffix(within, "*")] + c.Detail
	}
	if p.options.Examples {
		c.Example, c.ExamplePath = f.example, f.examplePath
	}
	p.describeField(c, n)
	if request, response := f.effect.severity(n.use&^inResponse), f.effect.severity(n.use&^inRequest); n.use&asObject == 0 && request != response {
		c.Direction = map[bool]string{true: "request", false: "response"}[request > response]
	}
	if p.new.Family == schema.Protobuf && (f.severity > Info || slices.Equal(f.breaks, codeOnly)) {
		c.Breaks = f.breaks
	}
	for above := n.parent; above != nil; above = above.parent {
		c.Swapped = c.Swapped || above.swapped
	}
	for _, a := range p.approaches(n) {
		c.Paths = append(c.Paths, a.path())
	}
	if top.operation != nil && top.operation.Resource != "" {
		c.APIVersion, _ = schema.SplitName(top.operation.Resource)
	}
	c.Locations = p.locations(f)
	return c
}

// describeField adds what the nearest field says of itself.
func (p *pairing) describeField(c *Change, n *node) {
	for n.parent != nil && n.step.kind != fieldStep && n.step.kind != memberStep {
		n = n.parent
	}
	f := cmp.Or(n.newField, n.oldField)
	if f == nil {
		return
	}
	c.Parent = n.parent.new
	if c.Number = f.Number; f.ProtoName != f.Name && (n.oldField == nil || n.oldField.ProtoName == f.ProtoName) {
		c.ProtoName = f.ProtoName
	}
	if c.Kind == Renamed {
		c.renamed = strings.TrimSuffix(c.Field, n.step.name) + f.Name
	}
	if c.Kind != Changed && p.new.Family != schema.REST {
		c.Gates = f.Type.Gates()
	}
	if p.new.Family == schema.CRDs {
		c.context = embeddingContext(n, c)
	}
}

// embeddingContext is equal for the places where CRDs repeat one Go type or one of its fields.
// It is the fields of a changed object, the description of a field, or else the field's siblings.
func embeddingContext(n *node, c *Change) string {
	f := cmp.Or(n.newField, n.oldField)
	names := func(t *schema.Type) string {
		var names []string
		for _, f := range t.Fields {
			names = append(names, f.Name)
		}
		slices.Sort(names)
		return strings.Join(names, ",")
	}
	switch own := f.Type.Element(); {
	case c.Keyword == celKeyword && len(own.Fields) > 1:
		return names(own)
	case f.Type.Description != "":
		return f.Name + " " + schema.Wording(f.Type.Description)
	case strings.Count(c.Field, ".") > 1:
		return f.Name + " " + names(n.parent.new)
	}
	// Right below spec, a name is too little to go by, except in the versions of one kind.
	return schema.ShortName(c.Type) + "." + c.Field
}

func (p *pairing) locations(f *finding) []Location {
	locations := []Location{}
	add := func(side string, release *schema.Release, pos schema.Position) {
		if l := (Location{side, release.Relative(pos.File), pos.Line, path.Join(release.Root, pos.File)}); pos.File != "" && !slices.Contains(locations, l) {
			locations = append(locations, l)
		}
	}
	n := f.at
	for n.parent != nil && (n.old == anything || n.new == anything) {
		n = n.parent
	}
	if n.old != nil {
		add("old", p.oldRelease, n.old.Pos)
	}
	switch {
	case n.new != nil:
		add("new", p.newRelease, n.new.Pos)
	case f.tombstone != nil && f.rule != tombstoneDeleted:
		add("new", p.newRelease, f.tombstone.Pos)
	case n.parent != nil && n.parent.new != nil:
		add("new", p.newRelease, n.parent.new.Pos) // where it is missing from
	}
	if f.rule == tombstoneReused {
		if slices.Contains(n.parent.old.Tombstones(), *f.tombstone) {
			add("old", p.oldRelease, f.tombstone.Pos)
		} else {
			add("new", p.newRelease, f.tombstone.Pos)
		}
	}
	return locations
}

// embeddersOf returns a function that lists the types that inline a type, directly or not.
func embeddersOf(apis ...*schema.API) func(string) []string {
	direct := map[string][]string{}
	for _, api := range apis {
		if api.Family != schema.Protobuf {
			continue
		}
		for name, t := range api.Types {
			for _, f := range t.Fields {
				if f.Inline {
					direct[f.Type.Ref] = append(direct[f.Type.Ref], name)
				}
			}
		}
	}
	return func(name string) []string {
		all := without(direct[name], nil)
		for i := 0; i < len(all); i++ {
			all = append(all, without(direct[all[i]], all)...)
		}
		slices.Sort(all)
		return all
	}
}
