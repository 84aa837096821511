package group

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Describe makes a cause of each verdict of one graph.
func Describe(g *pair.Graph, verdicts []verdict.Verdict) []*Cause {
	if len(verdicts) == 0 {
		return nil
	}
	inlinedBy, known := inlinedBy(g), exposure{}
	return sets.Map(verdicts, func(v verdict.Verdict) *Cause {
		c := describe(v)
		c.Internal = visibilityOf(v.Finding).isInternal(known)
		c.embedders = embeddersOf(c.Type, inlinedBy)
		return c
	})
}

func describe(v verdict.Verdict) *Cause {
	at := v.At()
	label, ways := at.Label(), at.Ways()
	c := &Cause{
		Verdict: v, Remedy: v.Statement,
		Site: Site{label.Top.Owner, label.Path.String()}, Steps: label.Path, Within: label.Within,
		Resource: at.Resource, Operation: label.Top.Operation,
		Surfaces:  []schema.Surface{at.Graph.NewAPI.Family.Surface()},
		Extent:    extentOf(at.Graph.Scope),
		Paths:     pathsTo(v, ways),
		Locations: locationsOf(v.Finding),

		ExampleRoot: exampleRootOf(v, ways),
	}
	if at.Graph.Numbered && (v.Severity > rules.Info || v.Breakage == rules.Code) {
		c.Broken = v.Breakage
	}
	if field := at.NearestField(); field != nil {
		c.describeField(field)
	}
	return c
}

func (c *Cause) describeField(p *pair.Place) {
	f := p.Field()
	c.Parent = p.Parent.New
	c.Number = f.Number
	if f.ProtoName != f.Name && (p.OldField == nil || p.OldField.ProtoName == f.ProtoName) {
		c.ProtoName = f.ProtoName
	}
	if c.Kind == rules.Renamed {
		c.renamed = c.Steps.Renamed(f.Name).String()
	}
	if c.Kind != rules.Changed && p.Graph.Gated {
		c.Gates = f.Type.Gates()
	}
	if p.Graph.WrittenOut {
		c.repeated = c.repetitionAt(p)
	}
	if holder := p.Parent.Enclosing(); holder != nil && holder.Wire != nil && holder.Wire.Generated {
		// The generator takes a field's JSON name, and its Go name only where it has none, as FieldsV1.Raw.
		c.NotInJSON = f.Go != nil && f.Go.Hidden || f.NameGuessed && f.Name != "" && unicode.IsUpper(rune(f.Name[0]))
		c.OnlyMarker = c.At() == p && isRemarked(p, c.Rule.Topic)
	}
}

// isRemarked reports whether a field is required or optional by another comment, and nothing else about it differs.
// A server enforces +k8s:required, so that is more than a comment.
func isRemarked(p *pair.Place, topic rules.Topic) bool {
	old, new := p.OldField, p.NewField
	if old == nil || new == nil || topic != rules.Requiring && topic != rules.Relaxing {
		return false
	}
	return old.Presence != new.Presence && new.Presence != schema.Unstated &&
		new.Type.Keywords.Get(schema.PresenceMarker) != `"required"` &&
		slices.Equal(strings.Fields(old.Source), strings.Fields(new.Source))
}

func locationsOf(f *rules.Finding) []Location {
	at := f.At()
	for at.Parent != nil && !at.IsWritten() {
		at = at.Parent
	}
	var locations []Location
	add := func(side string, release *schema.Release, pos schema.Position) {
		if pos.File != "" {
			locations = append(locations, Location{side, release.Relative(pos.File), pos.Line, path.Join(release.Root, pos.File)})
		}
	}
	inOld := func(pos schema.Position) { add("old", at.Graph.OldRelease, pos) }
	inNew := func(pos schema.Position) { add("new", at.Graph.NewRelease, pos) }

	if at.Old != nil {
		inOld(at.Old.Pos)
	}
	stone := f.Facts().Tombstone
	switch {
	case at.New != nil:
		inNew(at.New.Pos)
	case stone != nil && at.OldField != nil:
		inNew(stone.Pos) // which stands in the field's place
	case at.Parent != nil && at.Parent.New != nil:
		inNew(at.Parent.New.Pos) // where it is missing from
	}
	switch {
	case stone == nil || at.New == nil:
	case slices.Contains(at.Parent.Old.Tombstones(), *stone):
		inOld(stone.Pos)
	default:
		inNew(stone.Pos)
	}
	return locations
}

// inlinedBy returns, for each struct, the types that have its fields as their own in JSON.
func inlinedBy(g *pair.Graph) map[string][]string {
	if !g.Numbered {
		return nil
	}
	holders := map[string][]string{}
	for _, api := range []*schema.API{g.OldAPI, g.NewAPI} {
		for name, t := range api.Types {
			for _, f := range t.Fields {
				if f.Inline {
					holders[f.Type.Ref] = append(holders[f.Type.Ref], name)
				}
			}
		}
	}
	return holders
}

// embeddersOf lists the types that inline a type, directly or not.
func embeddersOf(name string, inlinedBy map[string][]string) []string {
	all := sets.Unique(inlinedBy[name])
	for i := 0; i < len(all); i++ {
		all = append(all, sets.Without(inlinedBy[all[i]], all)...)
	}
	return sets.Sorted(all)
}
