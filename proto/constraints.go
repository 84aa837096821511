package proto

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// constraints is what the validation rules of one value say beyond its keywords.
type constraints struct {
	t           *schema.Type
	required    bool
	refusesZero bool // the zero value breaks a rule
	skipsZero   bool // the zero value is not validated
	isEnum      bool
}

// readConstraints turns the rules of protovalidate or protoc-gen-validate into the keywords of t.
// A rule that no keyword says becomes a CEL rule, so that a change of it is still judged.
func readConstraints(t *schema.Type, rules options) constraints {
	c := constraints{t: t}
	ignore := rules.get("ignore").Text()
	if ignore == "IGNORE_ALWAYS" || rules.get("skipped") == schema.True {
		return c
	}
	c.skipsZero = ignore != "" && ignore != "IGNORE_UNSPECIFIED" || rules.get("ignore_empty") == schema.True
	c.required = rules.get("required") == schema.True
	rules.takeAll("ignore", "skipped", "ignore_empty", "required")
	for len(rules) > 0 {
		if name := rules[0].name; slices.Contains(valueKinds, name) || scalarKinds[name] != schema.Any {
			c.readValueRules(name, rules.take(name))
			continue
		}
		addCustomRule(t, rules[0])
		rules = rules[1:]
	}
	return c
}

// valueKinds name the groups of rules that are not for a scalar.
var valueKinds = []string{"enum", "repeated", "map", "message", "any", "duration", "timestamp", "field_mask"}

var sizeKeywords = map[string][]schema.Keyword{
	"len": {schema.MinLength, schema.MaxLength}, "min_len": {schema.MinLength}, "max_len": {schema.MaxLength},
	"min_items": {schema.MinItems}, "max_items": {schema.MaxItems},
	"min_pairs": {schema.MinProperties}, "max_pairs": {schema.MaxProperties},
}

var byteCounts = map[string]string{"len_bytes": "==", "min_bytes": ">=", "max_bytes": "<="}

func (c *constraints) readValueRules(kind string, rules options) {
	c.isEnum = kind == "enum"
	c.readRange(&rules)
	c.readChoices(kind, &rules)
	c.readTexts(&rules)
	c.readElements(&rules)
	for _, rule := range rules {
		switch name, on := rule.name, rule.value == schema.True; {
		case name == "example":
		case name == "strict" || name == "skip":
			c.t.Keywords.Set(schema.OptionPrefix+schema.Keyword(name), rule.value)
		case rule.value == schema.False:
		case name == "required":
			c.required = on
		case name == "ignore_empty":
			c.skipsZero = on
		case name == "unique":
			c.t.Keywords.Flag(schema.UniqueItems, on)
		case sizeKeywords[name] != nil:
			c.limitSize(rule)
		case byteCounts[name] != "":
			addRule(c.t, fmt.Sprintf("size(bytes(self)) %s %s", byteCounts[name], rule.value))
			c.refusesZero = c.refusesZero || name != "max_bytes" && rule.value != "0"
		case on && c.t.Items == nil && (kind == "string" || kind == "bytes") && !strings.HasPrefix(name, "("):
			c.t.Keywords.Set(schema.Format, schema.Quote(cmp.Or(formatNames[name], name)))
			c.refusesZero = true
		default:
			addCustomRule(c.t, rule)
		}
	}
}

// formatNames has JSON Schema's names for the formats that it spells differently.
var formatNames = map[string]string{"uri_ref": "uri-reference"}

func (c *constraints) limitSize(rule option) {
	for _, keyword := range sizeKeywords[rule.name] {
		isLeast := keyword == schema.MinLength || keyword == schema.MinItems || keyword == schema.MinProperties
		if isLeast && rule.value == "0" {
			continue
		}
		c.t.Keywords.Set(keyword, rule.value)
		c.refusesZero = c.refusesZero || isLeast
	}
}

// bound is one end of a range.
type bound struct {
	keyword  schema.Keyword
	operator string
	limit    *big.Rat
}

func (b bound) admits(n *big.Rat) bool {
	order := n.Cmp(b.limit)
	return order == 0 && strings.HasSuffix(b.operator, "=") ||
		order > 0 && strings.HasPrefix(b.operator, ">") || order < 0 && strings.HasPrefix(b.operator, "<")
}

var boundRules = []struct {
	name string
	bound
}{
	{"gt", bound{keyword: schema.ExclusiveMinimum, operator: ">"}},
	{"gte", bound{keyword: schema.Minimum, operator: ">="}},
	{"lt", bound{keyword: schema.ExclusiveMaximum, operator: "<"}},
	{"lte", bound{keyword: schema.Maximum, operator: "<="}},
}

// readRange reads the bounds of a number, or of a duration or timestamp in seconds.
func (c *constraints) readRange(rules *options) {
	var bounds []bound
	for _, known := range boundRules {
		for _, rule := range rules.takeAll(known.name) {
			if known.limit = rule.number(); known.limit == nil {
				addCustomRule(c.t, rule)
			} else {
				bounds = append(bounds, known.bound)
			}
		}
	}
	zero := new(big.Rat)
	// A lower bound above the upper one allows what lies outside the two.
	if len(bounds) == 2 && bounds[0].limit.Cmp(bounds[1].limit) > 0 {
		low, high := bounds[0], bounds[1]
		addRule(c.t, fmt.Sprintf("self %s %s || self %s %s",
			low.operator, schema.RatValue(low.limit), high.operator, schema.RatValue(high.limit)))
		c.refusesZero = !low.admits(zero) && !high.admits(zero)
		return
	}
	for _, b := range bounds {
		c.t.Keywords.Set(b.keyword, schema.RatValue(b.limit))
		c.refusesZero = c.refusesZero || !b.admits(zero)
	}
}

// number returns a number, or the seconds of a duration or timestamp. It is nil for infinity.
func (o option) number() *big.Rat {
	if o.value != "" {
		return o.value.Rat()
	}
	seconds, nanos := cmp.Or(o.fields.get("seconds"), "0").Rat(), cmp.Or(o.fields.get("nanos"), "0").Rat()
	if seconds == nil || nanos == nil {
		return nil
	}
	return seconds.Add(seconds, nanos.Quo(nanos, big.NewRat(1e9, 1)))
}

// readChoices reads the values that are listed as the only ones, and those that are ruled out.
func (c *constraints) readChoices(kind string, rules *options) {
	isZero := func(o option) bool { return o.json().IsGoZero() }
	allowed, refused := rules.takeAll("const", "in"), rules.takeAll("not_in")
	if len(allowed) > 0 && !slices.ContainsFunc(allowed, isZero) || slices.ContainsFunc(refused, isZero) {
		c.refusesZero = true
	}
	var values []schema.Value
	for _, choice := range allowed {
		values = append(values, choice.json())
	}
	slices.Sort(values)
	values = slices.Compact(values)
	switch {
	case len(values) == 0:
	case scalarKinds[kind] == schema.Any: // they are not spelled as the type's values are
		c.t.Keywords.Set(schema.Choices, schema.ListOf(values))
	default:
		for _, value := range values {
			c.t.Enum = append(c.t.Enum, schema.EnumValue{Value: value})
		}
	}
	for _, choice := range refused {
		if scalarKinds[kind] == schema.Any {
			addCustomRule(c.t, choice)
		} else {
			addRule(c.t, "self != "+string(choice.json()))
		}
	}
}

var textPatterns = []struct{ name, before, after string }{{"prefix", "^", ""}, {"suffix", "", "$"}, {"contains", "", ""}}

// readTexts reads what a string must match or hold. A type has one pattern, so any more become rules.
func (c *constraints) readTexts(rules *options) {
	var patterns []string
	for _, rule := range rules.takeAll("pattern") {
		patterns = append(patterns, rule.value.Text())
	}
	for _, known := range textPatterns {
		for _, rule := range rules.takeAll(known.name) {
			patterns = append(patterns, known.before+regexp.QuoteMeta(rule.value.Text())+known.after)
		}
	}
	for i, pattern := range patterns {
		if i == 0 {
			c.t.Keywords.Set(schema.Pattern, schema.Quote(pattern))
		} else {
			addRule(c.t, fmt.Sprintf("self.matches(%s)", schema.Quote(pattern)))
		}
		matchesZero, _ := regexp.MatchString(pattern, "") // one that does not compile matches nothing
		c.refusesZero = c.refusesZero || !matchesZero
	}
	for _, rule := range rules.takeAll("not_contains") {
		addRule(c.t, fmt.Sprintf("!self.contains(%s)", rule.value))
	}
}

// readElements reads the rules for a list's items, and for a map's keys and values.
func (c *constraints) readElements(rules *options) {
	constrain := func(element *schema.Type, rules options) {
		found := readConstraints(element, rules)
		element.Keywords.Flag(schema.OptionPrefix+"ignore", found.skipsZero && found.refusesZero)
	}
	if c.t.Items != nil {
		constrain(c.t.Items, rules.take("items"))
	}
	if c.t.Values == nil {
		return
	}
	constrain(c.t.Values, rules.take("values"))
	if keyRules := rules.take("keys"); len(keyRules) > 0 {
		keys := &schema.Type{Kinds: scalarKinds[c.t.Scalar], Pos: c.t.Pos}
		constrain(keys, keyRules)
		c.t.Parts = append(c.t.Parts, schema.Subschema{Keyword: schema.PropertyNames, Type: keys})
	}
}

func addRule(t *schema.Type, rule string) { t.Rules = append(t.Rules, schema.Validation{Rule: rule}) }

// addCustomRule adds a CEL expression. Any other rule stands as a call that nothing can see into.
func addCustomRule(t *schema.Type, rule option) {
	switch rule.name {
	case "cel":
		t.Rules = append(t.Rules, schema.Validation{
			Rule:    celtree.OneLine(rule.fields.get("expression").Text()),
			Message: rule.fields.get("message").Text(),
		})
	case "cel_expression":
		addRule(t, celtree.OneLine(rule.value.Text()))
	default:
		addRule(t, fmt.Sprintf("%s(self, %s)", strings.Trim(rule.name, "()"), rule.json()))
	}
}
