package compare

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/example"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
)

// addEvidence looks for a value that each narrowing rejects. Where a rule's verdict depends on
// one, it looks whether or not examples are wanted.
func addEvidence(g *pair.Graph, findings []*rules.Finding, wanted bool) {
	if g.Numbered {
		return
	}
	var finder example.Finder
	for _, f := range findings {
		decides := f.Rule.Confirmed != (rules.Effect{})
		if f.Rule.Example == example.None || !f.At().Use.Has(pair.AsObject|pair.InRequest) || !wanted && !decides {
			continue
		}
		findExample(&finder, f)
		if decides && f.Example != "" {
			f.Effect = f.Rule.Confirmed
		}
	}
}

func findExample(finder *example.Finder, f *rules.Finding) {
	for _, way := range waysIn(f.At()) {
		q, ok := query(way)
		if !ok {
			continue
		}
		q.Reason, q.Keyword = f.Rule.Example, f.Facts().Keyword
		if union, ok := f.Match.(pair.Union); ok && len(union.Gone) > 0 {
			q.Sample = union.Gone[0]
		}
		if found := finder.Find(q); found != "" {
			f.Example, f.ExamplePath = found, way.Path()
			return
		}
	}
}

// waysIn returns a few ways to a place from something that a user sends, shortest first.
func waysIn(p *pair.Place) []pair.Way {
	all := p.Ways()
	if len(all) == 0 {
		var way pair.Way
		for ; p != nil; p = p.Parent {
			way = append(way, p)
		}
		slices.Reverse(way)
		return []pair.Way{way}
	}
	var ways []pair.Way
	for _, way := range all {
		member := slices.IndexFunc(way, func(p *pair.Place) bool { return p.Step.Kind == pair.MemberStep })
		if member < 0 || way[member].Seed == pair.InRequest {
			ways = append(ways, way[member+1:])
		}
	}
	return ways[:min(len(ways), 3)]
}

func query(way pair.Way) (example.Query, bool) {
	var q example.Query
	if len(way) > 0 && way[0].Resource != nil {
		q.Resource, way = way[0].Resource, way[1:]
	}
	if len(way) == 0 {
		return q, false
	}
	root, leaf := way[0], way[len(way)-1]
	q.Old = example.Side{API: root.Graph.OldAPI, Root: root.Old, Leaf: leaf.Old}
	q.New = example.Side{API: root.Graph.NewAPI, Root: root.New, Leaf: leaf.New}
	for _, p := range way[1:] {
		switch p.Step.Kind {
		case pair.PartStep:
			return q, false
		case pair.FieldStep, pair.ItemStep, pair.ValueStep, pair.VariantStep:
			q.Steps = append(q.Steps, example.Step{In: p.Parent.Old, Field: p.Step.Name, Union: p.Step.Kind == pair.VariantStep})
		}
	}
	return q, root.Old != nil && root.New != nil
}
