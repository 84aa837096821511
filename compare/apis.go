package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

func ofFamily(r *schema.Release, family schema.Family) []*schema.API {
	return slices.DeleteFunc(slices.Clone(r.APIs), func(api *schema.API) bool { return api.Family != family })
}

func first(apis []*schema.API) *schema.API {
	if len(apis) == 0 {
		return nil
	}
	return apis[0]
}

func surfacesOf(r *schema.Release) []schema.Surface {
	var surfaces []schema.Surface
	for _, api := range r.APIs {
		surfaces = append(surfaces, api.Family.Surface())
	}
	return without(surfaces, nil)
}

// pairAPIs decides which old API is compared with which new one.
func (c *comparison) pairAPIs() ([]*pairing, error) {
	olds, news := surfacesOf(c.oldRelease), surfacesOf(c.newRelease)
	var pairings []*pairing
	for _, surface := range []schema.Surface{schema.OpenAPI, schema.Proto} {
		switch inOld, inNew := slices.Contains(olds, surface), slices.Contains(news, surface); {
		case inOld && inNew && surface == schema.Proto:
			pairings = append(pairings, c.pairProtobuf())
		case inOld && inNew:
			pairings = slices.Concat(pairings, c.pairKubernetes(), c.pairFamily(schema.CRDs), c.pairDocuments())
		case inOld || inNew:
			c.notice("Only the %s side has the %s surface, so it was left out.", map[bool]string{true: "old", false: "new"}[inOld], surface)
		}
	}
	if len(pairings) == 0 {
		return nil, fmt.Errorf("the sides have no surface in common: old has %s and new has %s", sayList(olds), sayList(news))
	}
	return pairings, nil
}

func sayList(surfaces []schema.Surface) string {
	return cmp.Or(strings.Trim(fmt.Sprint(surfaces), "[]"), "none")
}

// pair takes an API that one side lacks as empty there.
func (c *comparison) pair(old, new *schema.API) *pairing {
	family := cmp.Or(old, new).Family
	return &pairing{comparison: c, old: cmp.Or(old, schema.NewAPI(family)), new: cmp.Or(new, schema.NewAPI(family))}
}

func (c *comparison) pairFamily(family schema.Family) []*pairing {
	old, new := first(ofFamily(c.oldRelease, family)), first(ofFamily(c.newRelease, family))
	if old == nil && new == nil {
		return nil
	}
	return []*pairing{c.pair(old, new)}
}

func (c *comparison) pairProtobuf() *pairing {
	p := c.pairFamily(schema.Protobuf)[0]
	var old, new Side
	old.note(p.old)
	new.note(p.new)
	if len(old.Read) > 0 && len(new.Read) > 0 && old.Read[0].GoSources != new.Read[0].GoSources {
		c.blind = true
		c.notice("Only one side has Go sources, so tombstones and +enum values could not all be compared.")
	}
	var stale []string
	for name, t := range p.new.Types {
		if was := p.old.Types[name]; t.Wire != nil && was != nil && was.Wire != nil && len(without(t.Wire.Stale, was.Wire.Stale)) > 0 {
			stale = append(stale, schema.ShortName(name))
		}
	}
	if slices.Sort(stale); stale != nil {
		c.notice("On the new side, Go and generated.proto disagree about %s. Edits that were not generated are not compared; see apidelta validate.", plain.Some(stale, 3))
	}
	return p
}

// pairKubernetes compares swagger.json with swagger.json and group files with group files,
// or one with the other where the sides have no dialect in common.
func (c *comparison) pairKubernetes() []*pairing {
	both := slices.Concat(c.pairFamily(schema.KubernetesV2), c.pairFamily(schema.KubernetesV3))
	whole := slices.DeleteFunc(slices.Clone(both), func(p *pairing) bool { return len(p.old.Files) == 0 || len(p.new.Files) == 0 })
	switch {
	case len(both) < 2 || len(whole) == 2:
	case len(whole) == 1:
		c.notice("Only one side has both swagger.json and OpenAPI 3 files, so only %s was compared.",
			map[bool]string{true: "swagger.json", false: "OpenAPI 3"}[whole[0].old.Family == schema.KubernetesV2])
		both = whole
	case len(both[0].old.Files) > 0 == (len(both[1].old.Files) > 0):
	default:
		p := c.pair(both[0].old, both[1].new)
		if len(p.old.Files) == 0 {
			p = c.pair(both[1].old, both[0].new)
		}
		p.crossDialect, both = true, []*pairing{p}
		c.notice("One side is swagger.json and the other OpenAPI 3, so defaults and operations were not compared.")
	}
	for _, p := range both {
		before, after := p.old.EnumSwitch, p.new.EnumSwitch
		if p.skipEnums = before != after && before != schema.EnumsAsWritten && after != schema.EnumsAsWritten; p.skipEnums {
			c.blind = true
			c.notice("The %s side's OpenAPI was generated without enums, so its enums were not compared.",
				map[bool]string{true: "old", false: "new"}[before == schema.EnumsOff])
		}
	}
	return both
}

// pairDocuments matches REST documents by file name, and the rest by what they declare.
func (c *comparison) pairDocuments() []*pairing {
	olds, news := ofFamily(c.oldRelease, schema.REST), ofFamily(c.newRelease, schema.REST)
	var pairings []*pairing
	paired := map[*schema.API]bool{}
	add := func(old, new *schema.API) {
		pairings = append(pairings, c.pair(old, new))
		paired[old], paired[new] = true, true
	}
	for _, old := range olds {
		for _, new := range news {
			if len(olds) == 1 && len(news) == 1 || c.oldRelease.Relative(old.Files[0]) == c.newRelease.Relative(new.Files[0]) {
				add(old, new)
			}
		}
	}
	// A document may have been renamed, split or joined, so one can stand in several pairs.
	for _, old := range olds {
		if !paired[old] {
			add(old, closest(old, news))
		}
	}
	for _, new := range news {
		if !paired[new] {
			add(closest(new, olds), new)
		}
	}
	if len(pairings) > 1 {
		c.noteMoves(pairings, olds)
	}
	return pairings
}

// noteMoves finds the operations that only passed from one document to another: one old
// document had them, and some pairing compares them with their new selves.
func (c *comparison) noteMoves(pairings []*pairing, olds []*schema.API) {
	c.movedOperations = map[string]bool{}
	for _, p := range pairings {
		for key := range p.old.Operations {
			if p.new.Operations[key] != nil &&
				!slices.ContainsFunc(olds, func(other *schema.API) bool { return other != p.old && other.Operations[key] != nil }) {
				c.movedOperations[key] = true
			}
		}
	}
}

// closest returns the document that shares the most with one, or nil if none shares anything.
func closest(api *schema.API, candidates []*schema.API) *schema.API {
	var best *schema.API
	most := 0
	for _, candidate := range candidates {
		shared := 0
		for key := range api.Operations {
			if candidate.Operations[key] != nil {
				shared++
			}
		}
		for name, t := range api.Types {
			if (len(api.Operations) == 0 || api.Family != schema.REST) && t.Role == schema.Definition && candidate.Types[name] != nil {
				shared++
			}
		}
		if shared > most {
			best, most = candidate, shared
		}
	}
	return best
}
