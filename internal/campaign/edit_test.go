package campaign

import (
	"maps"
	"slices"
	"strconv"
)

// An edit changes a JSON Schema at one place. It returns the keyword concerned, and whether it found anything to do.
type edit struct {
	name     string
	dialects dialect
	weight   int
	apply    func(g grammar, p place) (string, bool)
}

// Most are there to look harmless. A plain narrowing is seldom missed.
var edits = []edit{
	{"set", inAll, 8, func(g grammar, p place) (string, bool) { return g.setKeyword(p), true }},
	{"drop", inAll, 10, grammar.drop},
	{"nudge", inAll, 12, grammar.nudge},
	{"retype", inAll, 2, grammar.retype},
	{"add a field", inAll, 6, grammar.addField},
	{"move into a part", inAll, 3, grammar.moveIn},
	{"move out of a part", inAll, 10, grammar.moveOut},
	{"swap", inAll, 8, grammar.swap},
	{"copy to a part", inAll, 1, grammar.restate},
	{"move a field to allOf", inREST, 5, grammar.hoist},
	{"wrap in", inREST, 2, grammar.wrap},
	{"extract a component", inREST, 1, grammar.extract},
	{"inline a component", inREST, 6, grammar.inline},
	{"retag", inREST, 20, grammar.retag},
	{"add a default", inCRD, 4, grammar.addDefault},
	{"rewrite a rule", inCRD, 20, grammar.rewriteRule},
	{"move a rule up", inCRD, 10, grammar.moveRuleUp},
	{"make a rule of", inCRD, 6, grammar.keywordToRule},
}

// edit makes one edit at one of some places, and returns its kind.
func (g grammar) edit(places []place) string {
	for {
		e := pick(g.dice, edits...)
		if e.dialects&g.dialect == 0 || g.IntN(20) >= e.weight {
			continue
		}
		if keyword, ok := e.apply(g, pick(g.dice, places...)); ok && keyword != "" {
			return e.name + " " + keyword
		} else if ok {
			return e.name
		}
	}
}

// anyKey picks a key of a schema that passes a test.
func (g grammar) anyKey(s object, test func(string) bool) (string, bool) {
	choices := slices.DeleteFunc(keys(s), func(key string) bool { return !test(key) })
	if len(choices) == 0 {
		return "", false
	}
	return pick(g.dice, choices...), true
}

// companions mean nothing, or are invalid, without the keyword.
var companions = map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum", listType: listKeys}

// cut takes a keyword out of a schema, with its companion.
func (g grammar) cut(s object, key string) object {
	taken := object{key: take(s, key)}
	if companion := companions[key]; has(s, companion) && g.dialect != in31 {
		taken[companion] = take(s, companion)
	}
	return taken
}

// isLoose reports whether a schema stays well formed without a keyword.
func (g grammar) isLoose(key string) bool {
	switch key {
	case "type", "properties":
		return g.dialect != inCRD
	case "items":
		return g.dialect == in31
	}
	return true
}

// isMovable reports whether a keyword can stand alone in a part.
func (g grammar) isMovable(key string) bool {
	isFlag := g.dialect != in31 && (key == "exclusiveMinimum" || key == "exclusiveMaximum" || key == "readOnly" || key == "writeOnly")
	return g.isLoose(key) && !isFlag && (g.dialect != inCRD || !isStructural(key))
}

func (g grammar) drop(p place) (string, bool) {
	key, ok := g.anyKey(p.schema, g.isLoose)
	if ok {
		g.cut(p.schema, key)
	}
	return key, ok
}

// nudge changes a keyword's value a little.
func (g grammar) nudge(p place) (string, bool) {
	key, ok := g.anyKey(p.schema, func(key string) bool { return key != "type" && key != "$ref" && key != "format" })
	switch value := p.schema[key].(type) {
	case int64:
		if next := pick(g.dice, value+1, value-1, value*2, value/2); next > 0 || next == 0 && key != "multipleOf" || key == "minimum" || key == "maximum" {
			p.schema[key] = next
		}
	case float64:
		p.schema[key] = pick(g.dice, value+0.5, value*2, value/2)
	case bool:
		p.schema[key] = !value
	case string:
		p.schema[key] = g.mutate(value)
	case list:
		p.schema[key] = g.nudgeList(p, key, value)
	case object:
		if len(value) == 0 || key != "properties" && key != "default" {
			return "", false
		}
		delete(value, pick(g.dice, keys(value)...))
	}
	return key, ok
}

func (g grammar) nudgeList(p place, key string, items list) list {
	if len(items) > 1 && g.chance(60) {
		g.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		return items[pick(g.dice, 0, 1, 1):]
	}
	var more any
	switch key {
	case "required":
		more = g.name(p)
	case "enum":
		shape := maps.Clone(p.shape)
		delete(shape, key)
		more = g.value(place{shape: shape})
	case "allOf", "anyOf", "oneOf":
		more = g.part(p)
	case "prefixItems":
		more = g.schema(0)
	default:
		return items
	}
	if slices.ContainsFunc(items, func(item any) bool { return compact(item) == compact(more) }) {
		return items
	}
	return append(items, more)
}

// retype gives a schema a type that is, or seems, wider.
func (g grammar) retype(p place) (string, bool) {
	from := typeOf(p.schema)
	switch {
	case g.dialect == inCRD && p.isPart:
		return "", false
	case g.chance(25):
		replace(p.schema, g.typed(pick(g.dice, from, "any", "string", "object"), p.depth))
	case from == "integer" && g.chance(60):
		p.schema["type"] = "number"
	case g.dialect == inCRD:
		delete(p.schema, "type")
		p.schema[pick(g.dice, keepsUnknown, intOrString)] = true
	default:
		p.schema["type"] = pick(g.dice, "string", "number", "integer", "object")
	}
	return from, true
}

func (g grammar) addField(p place) (string, bool) {
	name := pick(g.dice, fieldNames...)
	if typeOf(p.shape) != "object" || at(p.schema, "properties", name) != nil || g.dialect == inCRD && p.isPart {
		return "", false
	}
	field := g.schema(1)
	ensure(p.schema, "properties")[name] = field
	if g.dialect == inCRD && g.chance(50) {
		field["default"] = g.value(place{shape: field})
		return "with a default", true
	}
	return "", true
}

func (g grammar) moveIn(p place) (string, bool) {
	key, ok := g.anyKey(p.schema, g.isMovable)
	if ok {
		part := g.cut(p.schema, key)
		push(p.schema, pick(g.dice, "allOf", "allOf", "allOf", "anyOf", "oneOf"), part)
	}
	return key, ok
}

func (g grammar) moveOut(p place) (string, bool) {
	parts := asList(p.schema[pick(g.dice, "allOf", "allOf", "anyOf", "oneOf")])
	if len(parts) == 0 {
		return "", false
	}
	part := asObject(pick(g.dice, parts...))
	key, ok := g.anyKey(part, g.isMovable)
	switch {
	case key == "properties":
		maps.Copy(ensure(p.schema, key), asObject(take(part, key)))
	case ok:
		maps.Copy(p.schema, g.cut(part, key))
	}
	return key, ok
}

// restate says a keyword once more, as a condition that any value of the right type meets already.
func (g grammar) restate(p place) (string, bool) {
	key, ok := g.anyKey(p.schema, g.isMovable)
	if ok {
		part := g.cut(clone(p.schema), key)
		push(p.schema, "allOf", pick(g.dice, part, object{"not": object{"not": part}}))
	}
	return key, ok
}

// lookalikes are keywords that take the same values, and mean nearly the same.
var lookalikes = []struct {
	a, b     string
	dialects dialect
}{
	{"anyOf", "oneOf", inAll}, {"allOf", "anyOf", inAll}, {"allOf", "oneOf", inAll},
	{"additionalProperties", "unevaluatedProperties", in31}, {"items", "unevaluatedItems", in31}, {"items", "contains", in31},
	{"minimum", "exclusiveMinimum", in31}, {"maximum", "exclusiveMaximum", in31}, {"then", "else", in31},
	{"properties", "patternProperties", in31}, {"default", "const", in31},
	{keepsUnknown, "additionalProperties", inCRD}, {keepsUnknown, intOrString, inCRD},
}

func (g grammar) swap(p place) (string, bool) {
	s := p.schema
	if values := asList(s["enum"]); len(values) > 0 && g.dialect == in31 && g.chance(50) {
		s["const"] = pick(g.dice, asList(take(s, "enum"))...)
		return "enum for const", true
	}
	if has(s, "const") && g.chance(50) {
		s["enum"] = list{take(s, "const")}
		return "const for enum", true
	}
	for _, i := range g.Perm(len(lookalikes)) {
		from, to := lookalikes[i].a, lookalikes[i].b
		if has(s, to) {
			from, to = to, from
		}
		if has(s, from) && lookalikes[i].dialects&g.dialect != 0 {
			s[to] = take(s, from)
			return from + " for " + to, true
		}
	}
	return "", false
}

func (g grammar) hoist(p place) (string, bool) {
	if p.parent == nil {
		return "", false
	}
	base := object{"properties": object{p.name: take(at(p.parent, "properties"), p.name)}}
	if g.chance(50) {
		base["type"] = "object"
	}
	if g.chance(40) {
		base = g.addComponent(base)
	}
	push(p.parent, "allOf", base)
	return "", true
}

func (g grammar) wrap(p place) (string, bool) {
	key, inner := pick(g.dice, "allOf", "anyOf", "oneOf"), maps.Clone(p.schema)
	replace(p.schema, object{key: list{inner}})
	switch {
	case g.chance(50):
		push(p.schema, key, g.schema(1))
	case has(inner, "nullable"):
		p.schema["nullable"] = take(inner, "nullable")
	}
	return key, true
}

func (g grammar) addComponent(s object) object {
	name := "T" + strconv.Itoa(len(g.components))
	g.components[name] = s
	return reference(name)
}

func (g grammar) extract(p place) (string, bool) {
	replace(p.schema, g.addComponent(maps.Clone(p.schema)))
	return "", true
}

func (g grammar) inline(p place) (string, bool) {
	target := referenced(p.schema, g.components)
	if target == nil {
		return "", false
	}
	target = clone(target)
	delete(p.schema, "$ref")
	maps.Copy(p.schema, target)
	return "", true
}
