package group

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/prove"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Merge makes one cause of what several files or surfaces say of one edit, and gives each its API version.
func Merge(causes []*Cause, old, new *schema.Release) []*Cause {
	causes = mergeSurfaces(mergeCopies(mergeRegenerated(causes)))
	versions := apiVersions(old, new)
	for _, c := range causes {
		c.APIVersion = c.listedUnder(versions)
	}
	return causes
}

// mergeBy merges each cause into the first with the same key. One without a key stays by itself.
func mergeBy[K comparable](causes []*Cause, keyOf func(*Cause) (K, bool), merge func(first, other *Cause)) []*Cause {
	firsts := make(map[K]*Cause, len(causes))
	return slices.DeleteFunc(causes, func(c *Cause) bool {
		key, ok := keyOf(c)
		if !ok {
			return false
		}
		if first := firsts[key]; first != nil {
			merge(first, c)
			return true
		}
		firsts[key] = c
		return false
	})
}

// absorb adds where another cause was seen. Tidy drops the repeats.
func (c *Cause) absorb(other *Cause) {
	c.Surfaces = append(c.Surfaces, other.Surfaces...)
	c.Extent = c.with(other.Extent)
	c.Paths = append(c.Paths, other.Paths...)
	c.Locations = append(c.Locations, other.Locations...)
	if c.Evidence.Proof != prove.ByExample && other.Evidence.Proof == prove.ByExample && len(c.Also) == 0 {
		c.Evidence.Witness, c.ExampleRoot = other.Evidence.Witness, other.ExampleRoot
	}
}

// copyKey is equal for the findings that several files, media types or heirs of a type show alike.
type copyKey struct {
	surface schema.Surface
	site    Site
	within  schema.StepKind
	inCase  schema.Step
	rule    *rules.About
	facts   rules.Facts
	stone   schema.Tombstone // without its place and wording
	gist    rules.Statement
}

func (c *Cause) copyKey() (copyKey, bool) {
	key := copyKey{surface: c.Surfaces[0], site: c.Site, within: c.Within, inCase: c.At().Case(), rule: c.Rule}
	stated := c.Facts()
	key.facts = rules.Facts{Old: stated.Old, New: stated.New}
	if !c.graph().Numbered && stated.Tombstone == nil {
		key.gist = c.Gist()
		return key, true
	}
	// These facts point into their own copy of a message, or of a tombstone.
	key.facts.Keyword, key.facts.Kind = stated.Keyword, c.Kind
	if stone := stated.Tombstone; stone != nil {
		key.stone = schema.Tombstone{Name: stone.Name, First: stone.First, Last: stone.Last}
	}
	return key, true
}

func mergeCopies(causes []*Cause) []*Cause {
	return mergeBy(causes, (*Cause).copyKey, func(first, other *Cause) {
		if other.Outranks(&first.Verdict) {
			*first, *other = *other, *first
		}
		first.absorb(other)
	})
}

// mergeSurfaces makes one cause of what protobuf and OpenAPI each say of one edit.
func mergeSurfaces(causes []*Cause) []*Cause {
	fromProto := sets.Filter(causes, func(c *Cause) bool { return c.Surfaces[0] == schema.Proto })
	if fromProto == nil {
		return causes
	}
	fromOpenAPI := sets.ByKey(sets.Without(causes, fromProto), (*Cause).ownEdit)
	var merged []*Cause
	for _, c := range fromProto {
		var twins []*Cause
		for _, edit := range c.Edits() {
			twins = append(twins, fromOpenAPI[edit]...)
			delete(fromOpenAPI, edit)
		}
		if len(twins) > 0 {
			c.join(twins)
			merged = append(merged, twins...)
		}
	}
	return sets.Without(causes, merged)
}

// join merges into a protobuf cause what OpenAPI says of the same edit.
func (c *Cause) join(twins []*Cause) {
	proto, twin := *c, twins[0]
	c.takeVerdict(twin)
	c.NotInJSON, c.OnlyMarker = false, proto.OnlyMarker
	// A struct that only one type inlines goes by that type's name, as its users know it.
	c.Type = twin.Type
	if slices.ContainsFunc(twins, func(other *Cause) bool { return other.Type != twin.Type }) {
		c.Type = proto.Type
	}
	c.embedders = append(proto.embedders, proto.Type)
	c.Resource = cmp.Or(twin.Resource, c.Resource)
	// OpenAPI's paths are those that are served, but after a rename they would hold the new name too.
	if len(twin.Paths) > 0 && proto.Kind != rules.Renamed {
		c.Paths = nil
	}
	for _, twin := range twins {
		if proto.Kind == rules.Renamed {
			twin.Paths = nil
		}
		c.absorb(twin)
	}
}

// takeVerdict lets the surface whose verdict stands tell of an edit.
func (c *Cause) takeVerdict(twin *Cause) {
	standing, isTwins := verdict.AcrossSurfaces(c.Verdict, twin.Verdict)
	if !isTwins {
		c.Verdict, c.Remedy = standing, standing.Statement
		return
	}
	proto := *c
	*c = *twin
	c.Number, c.ProtoName, c.Broken = proto.Number, proto.ProtoName, rules.JSON
	c.Paths, c.Locations, c.Surfaces = proto.Paths, proto.Locations, proto.Surfaces
	if proto.Remedy.Help() != "" {
		c.Remedy = proto.Remedy
	}
	if len(proto.Gates) > 0 {
		c.Gates = proto.Gates
	}
}

// mergeRegenerated is for a stale generated.proto, whose Go is compared too. It drops what both comparisons found.
func mergeRegenerated(causes []*Cause) []*Cause {
	if !slices.ContainsFunc(causes, (*Cause).IsUngenerated) {
		return causes
	}
	shown, goneFromGo := map[Edit]rules.Severity{}, map[Site]bool{}
	for _, c := range causes {
		if !c.IsUngenerated() && c.graph().Numbered {
			shown[c.ownEdit()] = c.Severity
		} else if c.IsUngenerated() && c.Edit().Kind == rules.Removed {
			goneFromGo[c.Site] = true
		}
	}
	return slices.DeleteFunc(causes, func(c *Cause) bool {
		if c.IsUngenerated() {
			return c.Severity <= shown[c.ownEdit()]
		}
		// A field that has left Go has lost its JSON name and its enum too, which are no edits of their own.
		return c.graph().Numbered && goneFromGo[c.Site] && c.Edit().Kind != rules.Removed
	})
}

// IsUngenerated reports whether the edit was made in Go, and is not in the generated.proto or the CRD.
func (c *Cause) IsUngenerated() bool { return pair.IsUngenerated(c.Match) }
