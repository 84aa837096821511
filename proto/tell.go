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

// A report tells of a validation rule as the nearest keyword of JSON Schema, or else as CEL. These are only
// words: no verdict rests on them. Accepted entries hold them, so they must not change.

var keywordsOfRules = map[string][]schema.Keyword{
	"len": {schema.MinLength, schema.MaxLength}, "min_len": {schema.MinLength}, "max_len": {schema.MaxLength},
	"min_items": {schema.MinItems}, "max_items": {schema.MaxItems}, "unique": {schema.UniqueItems},
	"min_pairs": {schema.MinProperties}, "max_pairs": {schema.MaxProperties},
	"gt": {schema.ExclusiveMinimum}, "gte": {schema.Minimum}, "lt": {schema.ExclusiveMaximum}, "lte": {schema.Maximum},
}

var (
	leastSizes = []schema.Keyword{schema.MinLength, schema.MinItems, schema.MinProperties}
	operators  = map[string]string{"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
	byteCounts = map[string]string{"len_bytes": "==", "min_bytes": ">=", "max_bytes": "<="}
	textTests  = []string{"pattern", "prefix", "suffix", "contains"}
)

// tell adds a rule to a type, given its values and all the rules of its group. It returns what it told it as.
func tell(t *schema.Type, group string, values, all options) []string {
	switch rule := values[0]; {
	case operators[rule.name] != "" && rule.number() != nil:
		return tellBound(t, rule, all)
	case rule.name == "const" || rule.name == "in":
		return tellChoices(t, group, all)
	case rule.name == "strict" || rule.name == "skip":
		return tellAsKeyword(t, schema.OptionPrefix+schema.Keyword(rule.name), rule.value)
	case rule.value == schema.False:
		return nil
	case slices.Contains(textTests, rule.name):
		return tellPattern(t, rule, all)
	case keywordsOfRules[rule.name] != nil && operators[rule.name] == "":
		return tellLimit(t, rule)
	case byteCounts[rule.name] != "":
		return tellAsRule(t, fmt.Sprintf("size(bytes(self)) %s %s", byteCounts[rule.name], rule.value))
	case rule.name == "not_contains":
		return tellAsRule(t, fmt.Sprintf("!self.contains(%s)", rule.value))
	case rule.value == schema.True && (group == "string" || group == "bytes") && !strings.HasPrefix(rule.name, "("):
		return tellAsKeyword(t, schema.Format, schema.Quote(strings.Replace(rule.name, "uri_ref", "uri-reference", 1)))
	case rule.name == "not_in" && scalarKinds[group] != schema.Any:
		return tellAsRule(t, "self != "+string(rule.json()))
	}
	var told []string
	for _, rule := range values {
		told = append(told, tellCustom(t, rule)...)
	}
	return told
}

func tellAsKeyword(t *schema.Type, keyword schema.Keyword, value schema.Value) []string {
	t.Keywords.Set(keyword, value)
	return []string{string(keyword)}
}

func tellAsRule(t *schema.Type, rule string) []string {
	if added := (schema.Validation{Rule: rule}); !slices.Contains(t.Rules, added) {
		t.Rules = append(t.Rules, added)
	}
	return []string{rule}
}

// tellCustom tells of a CEL expression as itself, and of any other rule as a call.
func tellCustom(t *schema.Type, rule option) []string {
	switch rule.name {
	case "cel":
		text := celtree.OneLine(rule.fields.get("expression").Text())
		t.Rules = append(t.Rules, schema.Validation{Rule: text, Message: rule.fields.get("message").Text()})
		return []string{text}
	case "cel_expression":
		return tellAsRule(t, celtree.OneLine(rule.value.Text()))
	}
	return tellAsRule(t, fmt.Sprintf("%s(self, %s)", strings.Trim(rule.name, "()"), rule.json()))
}

func tellLimit(t *schema.Type, rule option) []string {
	var told []string
	for _, keyword := range keywordsOfRules[rule.name] {
		if rule.value != "0" || !slices.Contains(leastSizes, keyword) {
			told = append(told, tellAsKeyword(t, keyword, rule.value)...)
		}
	}
	return told
}

// dropLeastOfOne takes away a limit that only says that a field is set, and reports whether there was one.
func dropLeastOfOne(ks *schema.Keywords) bool {
	for _, least := range leastSizes {
		if ks.Get(least) == "1" {
			ks.Set(least, "")
			return true
		}
	}
	return false
}

// tellBound tells of one end of a range. A lower end above the upper one makes a single rule with it.
func tellBound(t *schema.Type, rule option, all options) []string {
	lows, highs := all.takeAll("gt", "gte"), all.takeAll("lt", "lte")
	if len(lows) == 1 && len(highs) == 1 {
		if low, high := lows[0].number(), highs[0].number(); low != nil && high != nil && low.Cmp(high) > 0 {
			return tellAsRule(t, fmt.Sprintf("self %s %s || self %s %s",
				operators[lows[0].name], schema.RatValue(low), operators[highs[0].name], schema.RatValue(high)))
		}
	}
	return tellAsKeyword(t, keywordsOfRules[rule.name][0], schema.RatValue(rule.number()))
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

// tellChoices lists the only values allowed.
func tellChoices(t *schema.Type, group string, all options) []string {
	allowed := all.takeAll("const")
	if len(allowed) == 0 {
		allowed = all.takeAll("in")
	}
	var values []schema.Value
	for _, choice := range allowed {
		values = append(values, choice.json())
	}
	slices.Sort(values)
	values = slices.Compact(values)
	if scalarKinds[group] == schema.Any { // they are not spelled as the type's values are
		return tellAsKeyword(t, schema.Choices, schema.ListOf(values))
	}
	t.Enum = nil
	for _, value := range values {
		t.Enum = append(t.Enum, schema.EnumValue{Value: value})
	}
	return []string{schema.ToldAsEnum}
}

// tellPattern tells of what a string must match or hold. A type has one pattern, so any more become rules.
func tellPattern(t *schema.Type, rule option, all options) []string {
	pattern := regexp.QuoteMeta(rule.value.Text())
	switch rule.name {
	case "pattern":
		pattern = rule.value.Text()
	case "prefix":
		pattern = "^" + pattern
	case "suffix":
		pattern += "$"
	}
	if earlier := textTests[:slices.Index(textTests, rule.name)]; len(all.takeAll(earlier...)) > 0 {
		return tellAsRule(t, fmt.Sprintf("self.matches(%s)", schema.Quote(pattern)))
	}
	return tellAsKeyword(t, schema.Pattern, schema.Quote(pattern))
}

// tellIgnored says that an element's zero is spared its rules, if it has any.
func tellIgnored(t *schema.Type, ignored bool) {
	t.Keywords.Flag(schema.OptionPrefix+"ignore", ignored && len(t.Keywords)+len(t.Enum)+len(t.Rules) > 0)
}

// tellExclusion says that one of the fields at most is set or, if required, exactly one.
func tellExclusion(t *schema.Type, fields []string, required bool) []string {
	var tests []string
	for _, name := range slices.Sorted(slices.Values(fields)) {
		tests = append(tests, fmt.Sprintf("(has(self.%s) ? 1 : 0)", jsonName(name)))
	}
	count := strings.Join(tests, " + ")
	told := tellAsRule(t, count+" <= 1")
	if required {
		told = append(told, tellAsRule(t, count+" >= 1")...)
	}
	return told
}
