package apiserver

import (
	"cmp"
	"context"
	"slices"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// A server installs rules whose estimated cost is ten times what it lets them spend on a write. So a rule that
// is true of every value can still reject a large one. This file says what rules may cost, and what they do cost.

// Cost is counted in shares of the limits at run time, so a write fails where either passes 1.
type Cost struct {
	OneRule float64 // the dearest run of a rule
	Total   float64 // all runs in an object
}

func (c *Cost) add(spent float64) {
	c.OneRule = max(c.OneRule, spent/celconfig.PerCallLimit)
	c.Total += spent / celconfig.RuntimeCELCostBudget
}

// Worst returns the share of the limit that is reached first.
func (c Cost) Worst() float64 { return max(c.OneRule, c.Total) }

// AddedCost is the estimate for the rules that a schema gains.
type AddedCost struct {
	Cost
	Path   schema.Path
	Reads  []schema.Path // the strings, lists and maps that those rules read
	Around []schema.Path // the lists and maps that hold the schema, and whose size has a limit
}

// AddedCost returns what the new rules at a path may cost. A list around them without a limit counts as one item.
// It is zero for rules that replace others, if those could pass the limit too and cost at least half as much.
func (c *Change) AddedCost(path schema.Path) AddedCost {
	added := AddedCost{Path: path}
	old, new := c.served[0].at(path), c.served[1].at(path)
	if old == nil || new == nil || !new.hasAny(rulesKey) {
		return added
	}
	gained := new.rulesBeyond(old)
	if len(gained) == 0 {
		return added
	}
	now := new.estimate(gained, len(path) == 0)
	if now.Total == 0 {
		return added
	}
	runs := 1.0
	for depth, step := range path {
		if most := c.served[0].at(path[:depth]).mostElements(); step.Kind != schema.FieldStep && most > 1 {
			runs, added.Around = runs*float64(most), append(added.Around, path[:depth])
		}
	}
	const negligible = 0.01
	if now.OneRule <= 1 && now.Total*runs < negligible {
		return added
	}
	was := old.estimate(old.rulesBeyond(new), len(path) == 0)
	if was.OneRule > 1 && now.OneRule <= 2*was.OneRule {
		return added
	}
	added.Cost = Cost{now.OneRule, max(now.Total-was.Total, 0) * runs}
	for _, part := range old.sizedPartsReadBy(gained, nil) {
		added.Reads = append(added.Reads, slices.Concat(path, part))
	}
	return added
}

// rulesBeyond returns a schema's own rules that another does not have.
func (l *lazySchema) rulesBeyond(other *lazySchema) v1.ValidationRules {
	var beyond v1.ValidationRules
	if own, err := l.decode(); err == nil {
		known := other.rules()
		for _, rule := range own.XValidations {
			if !slices.Contains(known, rule.Rule) {
				beyond = append(beyond, v1.ValidationRule{Rule: rule.Rule, OptionalOldSelf: rule.OptionalOldSelf})
			}
		}
	}
	return beyond
}

// estimate returns the server's estimate for one run of some rules on a schema. It is zero where that refuses them.
func (l *lazySchema) estimate(rules v1.ValidationRules, isRoot bool) (cost Cost) {
	if len(rules) == 0 {
		return cost
	}
	named, err := l.reachedBy(nil, textOfRules(rules))
	if err != nil {
		return cost
	}
	structure, err := structural.NewStructural(named)
	if err != nil {
		return cost
	}
	declared := model.SchemaDeclType(structure, isRoot || structure.XEmbeddedResource)
	if declared == nil {
		return cost
	}
	results, _ := estimate(rules, &validation.CELTypeInfo{Schema: structure, DeclType: declared}) // there are none then
	for _, result := range results {
		cost.add(float64(result.MaxCost))
	}
	return cost
}

// mostElements returns the limit on the size of a list or map, or 0.
func (l *lazySchema) mostElements() int64 {
	own, err := l.decode()
	if err != nil {
		return 0
	}
	return *cmp.Or(own.MaxItems, own.MaxProperties, new(int64))
}

// sizedPartsReadBy returns the paths of the strings, lists and maps that some rules read, at and below one.
func (l *lazySchema) sizedPartsReadBy(rules v1.ValidationRules, path schema.Path) (found []schema.Path) {
	reads := func(rule v1.ValidationRule) bool { return celtree.AccessOf(rule.Rule, path) != celtree.Unseen }
	if !slices.ContainsFunc(rules, reads) {
		return nil
	}
	own := l.open()
	isText := string(own.keywords["type"]) == `"string"` || own.is(intOrStringKey)
	if own.items != nil || own.values != nil || isText && !l.hasAny("enum") {
		found = append(found, path)
	}
	for step, part := range own.parts() {
		found = append(found, part.sizedPartsReadBy(rules, slices.Concat(path, schema.Path{step}))...)
	}
	slices.SortFunc(found, byText)
	return found
}

// CostOf returns what the rules here and below spend on a value that has been read, when it is written again as it is.
func (s *Schema) CostOf(value any) Cost {
	var cost Cost
	s.spend([]any{value}, &cost)
	return cost
}

func (s *Schema) spend(values []any, cost *Cost) {
	if s == nil || len(values) == 0 || !s.hasRules() {
		return
	}
	const budget = celconfig.RuntimeCELCostBudget
	for _, rule := range s.structure.XValidations {
		alone := s.compile(v1.ValidationRules{rule})
		for _, value := range values {
			_, left := alone.Validate(context.Background(), nil, s.structure, value, value, budget)
			cost.add(float64(budget - left))
		}
	}
	items, fields, members := partsOf(values)
	s.Items().spend(items, cost)
	s.Values().spend(members, cost)
	for name, values := range fields {
		s.Field(name).spend(values, cost)
	}
}
