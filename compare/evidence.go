package compare

import (
	"slices"

	"github.com/apidelta/apidelta/internal/example"
	"github.com/apidelta/apidelta/schema"
)

// reasonFor says what sort of value could show a finding, if any.
func reasonFor(f *finding) (example.Reason, bool) {
	switch f.rule {
	case fieldRequired, requiredFieldAdded:
		return example.Missing, true
	case fieldRemoved:
		return example.Present, true
	case nullForbidden:
		return example.Null, true
	case typeChanged, cardinalityChanged, formatChanged, enumImposed, enumValueRemoved, variantRemoved:
		return example.Other, true
	case boundTightened:
		return example.Bound, true
	case patternAdded, patternChanged:
		return example.Pattern, true
	case listTypeChanged, listKeysChanged:
		return example.Duplicate, true
	case unknownFieldsPruned:
		return example.Undeclared, true
	case constraintAdded:
		return map[schema.Keyword]example.Reason{
			schema.UniqueItems: example.Duplicate, schema.Closed: example.Undeclared, schema.MultipleOf: example.Bound,
		}[f.keyword], true
	}
	return 0, false
}

// addExample looks for a value that a narrowing rejects. For a rewritten pattern it always
// looks, since what it finds changes the verdict.
func (p *pairing) addExample(f *finding) {
	if !p.options.Examples && f.rule != patternChanged || p.new.Family == schema.Protobuf {
		return
	}
	reason, ok := reasonFor(f)
	if !ok || f.at.use&(asObject|inRequest) == 0 {
		return
	}
	for _, places := range p.waysIn(f.at) {
		q, ok := p.query(places)
		if !ok {
			continue
		}
		q.Reason, q.Keyword, q.Sample = reason, f.keyword, f.variant
		if f.example = p.examples.Find(q); f.example == "" {
			continue
		}
		f.examplePath, _ = spellSteps(places)
		if f.rule == patternChanged {
			f.effect.Object, f.effect.Request = Breaking, Breaking
		}
		return
	}
}

// waysIn returns a few ways to a place from something that a user sends, shortest first.
func (p *pairing) waysIn(n *node) [][]*node {
	var ways [][]*node
	approaches := p.approaches(n)
	for _, a := range approaches {
		if member := slices.IndexFunc(a.places, func(n *node) bool { return n.step.kind == memberStep }); member < 0 {
			ways = append(ways, a.places)
		} else if a.places[member].seed == inRequest {
			ways = append(ways, a.places[member+1:])
		}
	}
	if len(approaches) == 0 {
		var places []*node
		for ; n != nil; n = n.parent {
			places = append(places, n)
		}
		slices.Reverse(places)
		return [][]*node{places}
	}
	return ways[:min(len(ways), 3)]
}

func (p *pairing) query(places []*node) (example.Query, bool) {
	if len(places) == 0 {
		return example.Query{}, false
	}
	resource := places[0].resource
	if resource != nil {
		places = places[1:]
	}
	root, leaf := places[0], places[len(places)-1]
	q := example.Query{
		Old:      example.Side{API: p.old, Root: root.old, Leaf: leaf.old},
		New:      example.Side{API: p.new, Root: root.new, Leaf: leaf.new},
		Resource: resource,
	}
	for _, n := range places[1:] {
		switch n.step.kind {
		case partStep:
			return q, false
		case fieldStep, itemStep, valueStep, variantStep:
			q.Steps = append(q.Steps, example.Step{In: n.parent.old, Field: n.step.name, Union: n.step.kind == variantStep})
		}
	}
	return q, root.old != nil && root.new != nil
}
