package apiserver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	celtypes "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// A server limits the estimated cost of each CEL rule, and of all in one schema. It learns the cost by compiling.
// This file has it compile as few rules as show that the total is within its limit.

const (
	ruleBudget   = validation.StaticEstimatedCostLimit
	schemaBudget = validation.StaticEstimatedCRDCostLimit
)

// placedRule is a rule, and the schema that has it.
type placedRule struct {
	v1.ValidationRule
	at   *validation.CELSchemaContext
	path schema.Path
}

// fitsBudget reports whether a schema's rules surely fit the total, given that each fits its own limit.
func fitsBudget(text jsontext.Value) (fits bool) {
	defer func() { _ = recover() }() // as in validateDefinition; the schema is then in doubt
	root, err := decodeSchema(text)
	if err != nil {
		return false
	}
	rules := rulesIn(root, validation.RootCELContext(root), nil)

	// The longest rules take longest to compile, so they count at their limit for as long as that fits.
	slices.SortStableFunc(rules, func(a, b placedRule) int { return len(b.Rule) - len(a.Rule) })
	longest := rules[:min(len(rules), schemaBudget/ruleBudget)]
	total := costOf(rules[len(longest):])
	for _, rule := range longest {
		total += rule.limit()
	}
	for i := len(longest) - 1; i >= 0 && total > schemaBudget; i-- {
		total += costOf(longest[i:i+1]) - longest[i].limit()
	}
	return total <= schemaBudget
}

func (r placedRule) limit() float64 {
	if r.MessageExpression != "" {
		return 2 * ruleBudget
	}
	return ruleBudget
}

func rulesIn(s *apiextensions.JSONSchemaProps, at *validation.CELSchemaContext, path schema.Path) []placedRule {
	then := func(step schema.Step) schema.Path { return append(slices.Clip(path), step) }
	var rules []placedRule
	if info, _ := at.TypeInfo(); len(s.XValidations) > 0 && info != nil { // without it, the server counts none either
		for _, rule := range info.Schema.XValidations {
			rules = append(rules, placedRule{rule, at, path})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field := new(s.Properties[name])
		rules = append(rules, rulesIn(field, at.ChildPropertyContext(field, name), then(schema.ToField(name)))...)
	}
	if s.Items != nil && s.Items.Schema != nil {
		rules = append(rules, rulesIn(s.Items.Schema, at.ChildItemsContext(s.Items.Schema), then(schema.ToItems))...)
	}
	if values := s.AdditionalProperties; values != nil && values.Schema != nil {
		rules = append(rules, rulesIn(values.Schema, at.ChildAdditionalPropertiesContext(values.Schema), then(schema.ToValues))...)
	}
	return rules
}

// costOf returns the server's estimate for some rules. It is a float, since a product can overflow.
func costOf(rules []placedRule) float64 {
	bySchema := map[*validation.CELSchemaContext]v1.ValidationRules{}
	for _, rule := range rules {
		bySchema[rule.at] = append(bySchema[rule.at], rule.ValidationRule)
	}
	total := 0.0
	for at, own := range bySchema {
		info, _ := at.TypeInfo() // it gave the rules
		results, err := estimate(own, info)
		if err != nil {
			return 2 * schemaBudget
		}
		for _, result := range results {
			runs := result.MaxCardinality
			if at.MaxCardinality != nil {
				runs = *at.MaxCardinality
			}
			total += float64(result.MaxCost)*float64(runs) + float64(result.MessageExpressionMaxCost)
		}
	}
	return total
}

// estimates holds compiled rules by their text and the sizes that they see. Kinds repeat their types.
var estimates memo.Map[string, []cel.CompilationResult]

func estimate(rules v1.ValidationRules, info *validation.CELTypeInfo) ([]cel.CompilationResult, error) {
	text := textOfRules(rules)
	key := fmt.Sprint(string(text), info.DeclType.MinSerializedSize, sizesIn(info.DeclType, text))
	return estimates.Do(key, func() ([]cel.CompilationResult, error) {
		holder := *info.Schema
		holder.XValidations = rules
		base := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
		return cel.Compile(&holder, info.DeclType, celconfig.PerCallLimit, base, cel.NewExpressionsEnvLoader())
	})
}

// sizesIn spells a type and its greatest size, with those of all its parts that some rules may name.
func sizesIn(t *celtypes.DeclType, rules mentions) string {
	if t == nil {
		return ""
	}
	parts := []string{t.TypeName(), fmt.Sprint(t.MaxElements), sizesIn(t.KeyType, rules), sizesIn(t.ElemType, rules)}
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		if rules.include(name) {
			parts = append(parts, name, sizesIn(t.Fields[name].Type, rules))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}
