package campaign

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A protoPlace is where an edit is made.
type protoPlace struct {
	message object
	name    string // of the field
	target
}

// Numbers and names stay, and so do most types: what such changes break is no matter of validation.
var protoEdits = []struct {
	name   string
	weight int
	apply  func(g protoGrammar, p protoPlace) (string, bool)
}{
	{"set", 8, func(g protoGrammar, p protoPlace) (string, bool) { return g.setRule(p.target), true }},
	{"set", 2, func(g protoGrammar, p protoPlace) (string, bool) { return g.setMessageRule(p.message), true }},
	{"drop", 12, protoGrammar.drop},
	{"nudge", 20, protoGrammar.nudge},
	{"swap", 14, protoGrammar.swap},
	{"add a field", 5, protoGrammar.addField},
	{"change presence", 4, protoGrammar.changePresence},
	{"make CEL of", 8, protoGrammar.ruleToCEL},
	{"move CEL to the message", 10, protoGrammar.moveCELUp},
	{"rewrite a predefined rule", 6, protoGrammar.rewritePredefined},
	{"change the file's", 1, protoGrammar.changeFile},
}

func editProto(d dice, file object) string {
	g := protoGrammar{d, file}
	for {
		e := pick(d, protoEdits...)
		if d.IntN(20) >= e.weight {
			continue
		}
		message := at(file, "messages", pick(d, keys(at(file, "messages"))...))
		name := pick(d, keys(at(message, "fields"))...)
		if detail, ok := e.apply(g, protoPlace{message, name, pick(d, targetsOf(at(message, "fields", name))...)}); ok {
			return strings.TrimSpace(e.name + " " + detail)
		}
	}
}

// A setting is one rule that is written.
type setting struct {
	in         object
	key, label string
}

func (g protoGrammar) anySetting(p protoPlace) (setting, bool) {
	var all []setting
	add := func(prefix string, rules object) {
		for _, key := range keys(rules) {
			if at(rules, key) == nil {
				all = append(all, setting{rules, key, prefix + key})
			}
		}
	}
	rules := at(p.field, p.path...)
	add("", rules)
	add(p.set+".", at(rules, p.set))
	add("message.", at(p.message, "rules"))
	add("oneof.", at(p.message, "oneof"))
	if len(all) == 0 {
		return setting{}, false
	}
	return pick(g.dice, all...), true
}

func (g protoGrammar) drop(p protoPlace) (string, bool) {
	s, ok := g.anySetting(p)
	delete(s.in, s.key)
	return s.label, ok
}

func (g protoGrammar) nudge(p protoPlace) (string, bool) {
	s, ok := g.anySetting(p)
	if !ok {
		return "", false
	}
	condition := func() string { return g.condition(p.set, p.item, "this") }
	if strings.HasPrefix(s.label, "message.") {
		condition = func() string { return g.messageCondition(p.message) }
	}
	rewrite := func(quoted any) string { return strconv.Quote(g.rewrite(unquote(quoted), condition)) }
	items := asList(s.in[s.key])
	switch text := asString(s.in[s.key]); {
	case s.key == "cel":
		asObject(items[0])["expression"] = rewrite(asObject(items[0])["expression"])
	case s.key == "cel_expression":
		items[0] = rewrite(items[0])
	case s.key == "oneof":
		g.nudgeOneof(asObject(items[0]), p.name)
	case len(items) > 1 && g.chance(60):
		s.in[s.key] = items[1:]
	case len(items) > 0:
		push(s.in, s.key, g.mutateText(asString(items[0])))
	default:
		s.in[s.key] = g.mutateText(text)
	}
	return s.label, true
}

func unquote(quoted any) string {
	text, err := strconv.Unquote(asString(quoted))
	must(err)
	return text
}

func (g protoGrammar) mutateText(text string) string {
	switch {
	case text == "true" || text == "false":
		return strconv.FormatBool(text == "false")
	case strings.HasPrefix(text, `"`):
		return strconv.Quote(pick(g.dice, g.mutate(unquote(text)), g.mutate(unquote(text)), unquote(text)+"b"))
	}
	return g.mutate(text)
}

func (g protoGrammar) nudgeOneof(rule object, name string) {
	names := asList(rule["fields"])
	switch i := slices.Index(names, any(strconv.Quote(name))); {
	case i < 0:
		push(rule, "fields", strconv.Quote(name))
	case len(names) > 1 && g.chance(60):
		rule["fields"] = slices.Delete(names, i, i+1)
	default:
		rule["required"] = g.mutateText(asString(rule["required"]))
	}
}

// similarRules take the same values, and mean nearly the same.
var similarRules = [][]string{
	{"lt", "lte"}, {"gt", "gte"}, {"in", "not_in"}, {"prefix", "suffix", "contains", "not_contains", "const"},
	{"len", "min_len", "max_len"}, {"max_len", "max_bytes"}, {"min_len", "min_bytes"}, {"len", "len_bytes"}, {"lt_now", "gt_now"},
	{"ip", "ipv4", "ipv6", "address"}, {"hostname", "address", "host_and_port"}, {"uri", "uri_ref"}, {"uuid", "tuuid"},
	{"ip_prefix", "ipv4_prefix", "ip_with_prefixlen", "ipv4_with_prefixlen"},
}

func (g protoGrammar) swap(p protoPlace) (string, bool) {
	s, ok := g.anySetting(p)
	if s.key == "const" && g.chance(50) {
		s.in["in"] = list{take(s.in, s.key)}
		return s.label + " for in", true
	}
	for _, i := range g.Perm(len(similarRules)) {
		if other := pick(g.dice, similarRules[i]...); ok && other != s.key && slices.Contains(similarRules[i], s.key) {
			s.in[other] = take(s.in, s.key)
			return s.label + " for " + other, true
		}
	}
	return "", false
}

func (g protoGrammar) addField(p protoPlace) (string, bool) {
	fields := at(p.message, "fields")
	if len(fields) == len(protoNames) {
		return "", false
	}
	name := protoNames[len(fields)]
	fields[name] = g.field()
	if oneofs := asList(at(p.message, "rules")["oneof"]); len(oneofs) > 0 && g.chance(60) {
		g.nudgeOneof(asObject(oneofs[0]), name)
	}
	return "", true
}

func (g protoGrammar) changePresence(p protoPlace) (string, bool) {
	if len(targetsOf(p.field)) > 1 {
		return "", false
	}
	p.field["label"] = g.label()
	return "", true
}

// celForms say in CEL what a standard rule does, or nearly.
var celForms = map[string]string{
	"lt": "this < V", "lte": "this <= V", "gt": "this > V", "gte": "this >= V", "const": "this == V", "in": "this in [V]", "not_in": "!(this in [V])",
	"min_len": "size(this) >= V", "max_len": "size(this) <= V", "max_bytes": "size(this) <= V", "min_bytes": "size(bytes(this)) >= V", "len": "size(this) == V",
	"min_items": "size(this) >= V", "max_items": "size(this) <= V", "max_pairs": "size(this) <= V", "unique": "this.unique()",
	"pattern": "this.matches(V)", "prefix": "this.startsWith(V)", "email": "this.isEmail()", "hostname": "this.isHostname()", "ip": "this.isIp()", "uri": "this.isUri()",
}

func (g protoGrammar) ruleToCEL(p protoPlace) (string, bool) {
	s, _ := g.anySetting(p)
	if celForms[s.key] == "" {
		return "", false
	}
	var values []string
	for _, value := range append(asList(s.in[s.key]), s.in[s.key]) {
		if text := asString(value); text != "" {
			values = append(values, text)
		}
	}
	g.addCEL(p.rules(), strings.Replace(celForms[s.key], "V", strings.Join(values, ", "), 1))
	if g.chance(70) {
		delete(s.in, s.key)
	}
	return s.label, true
}

var thisWord = regexp.MustCompile(`\bthis\b`)

func (g protoGrammar) moveCELUp(p protoPlace) (string, bool) {
	rules := at(p.field, "rules")
	if !has(rules, "cel") {
		return "", false
	}
	for _, rule := range asList(take(rules, "cel")) {
		expression := thisWord.ReplaceAllString(unquote(asObject(rule)["expression"]), "this."+p.name)
		g.addCEL(ensure(p.message, "rules"), pick(g.dice, expression, "!has(this."+p.name+") || ("+expression+")"))
	}
	return "", true
}

func (g protoGrammar) rewritePredefined(protoPlace) (string, bool) {
	rules, name := at(g.file, "predefined"), pick(g.dice, slices.Sorted(maps.Keys(predefinedRules))...)
	if !has(rules, name) {
		return "", false
	}
	rules[name] = g.rewrite(asString(rules[name]), func() string { return g.predefined(name) })
	return "", true
}

func (g protoGrammar) changeFile(protoPlace) (string, bool) {
	switch what := pick(g.dice, "syntax", "spelling", "enum"); what {
	case "syntax":
		g.file[what] = pick(g.dice, "proto3", "2023")
		return what, true
	default:
		g.file[what] = g.file[what] != true
		return what, true
	}
}
