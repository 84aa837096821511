package campaign

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A dialect is a set of the three sorts of JSON Schema.
type dialect int

const (
	inCRD dialect = 1 << iota
	in30
	in31

	inREST = in30 | in31
	inAll  = inCRD | inREST
)

// A grammar draws the JSON Schemas of one dialect.
type grammar struct {
	dice
	dialect    dialect
	components object // what a $ref can name
}

// A place is a schema within a document.
type place struct {
	schema object
	shape  object // gives the type and fields of the value; it is another schema for a part of an allOf or the like
	isPart bool
	depth  int // how many levels may still be drawn below it

	parent object // of a property
	name   string
}

var fieldNames = []string{"a", "b", "c", "x-a"}

const (
	keepsUnknown = "x-kubernetes-preserve-unknown-fields"
	intOrString  = "x-kubernetes-int-or-string"
	embedded     = "x-kubernetes-embedded-resource"
	listType     = "x-kubernetes-list-type"
	listKeys     = "x-kubernetes-list-map-keys"
	validations  = "x-kubernetes-validations"
)

// typeOf returns a schema's first type, or the one that it seems meant for, or "any".
func typeOf(s object) string {
	if types := asList(s["type"]); len(types) > 0 {
		return asString(types[0])
	}
	if has(s, "properties") {
		return cmp.Or(asString(s["type"]), "object")
	}
	return cmp.Or(asString(s["type"]), "any")
}

func (g grammar) schema(depth int) object {
	if g.dialect != inCRD && len(g.components) > 0 && g.chance(12) {
		return reference(pick(g.dice, keys(g.components)...))
	}
	kind := pick(g.dice, "string", "string", "string", "integer", "integer", "number", "boolean", "any")
	if depth > 0 && g.chance(55) {
		kind = pick(g.dice, "object", "object", "object", "array", "array", "map")
	}
	return g.typed(kind, depth)
}

func (g grammar) typed(kind string, depth int) object {
	s := object{"type": kind}
	switch {
	case kind == "object":
		for _, name := range fieldNames[:pick(g.dice, 1, 1, 2, 2, 3)] {
			ensure(s, "properties")[pick(g.dice, name, name, name, "x-a")] = g.schema(depth - 1)
		}
	case kind == "map":
		s = object{"type": "object", "additionalProperties": g.schema(depth - 1)}
	case kind == "array":
		s["items"] = g.schema(depth - 1)
	case kind == "any" && g.dialect == inCRD:
		s = object{pick(g.dice, keepsUnknown, intOrString): true}
	case kind == "any":
		s = object{}
	}
	for range pick(g.dice, 0, 1, 1, 1, 2, 2, 3) {
		g.setKeyword(place{schema: s, shape: s, depth: depth})
	}
	return s
}

// part draws a further schema for the value at a place. It seldom contradicts the type.
func (g grammar) part(p place) object {
	s, kind := object{}, typeOf(p.shape)
	switch {
	case g.dialect == inCRD:
	case kind == "any" && g.chance(80), g.chance(2):
		return g.schema(p.depth - 1)
	case kind != "any" && g.chance(40) && (kind != "array" || g.dialect == in31):
		s["type"] = kind
	}
	inner := place{schema: s, shape: p.shape, isPart: true, depth: p.depth - 1}
	if kind == "object" && g.dialect != inCRD && g.chance(50) {
		g.properties(inner)
	}
	for range pick(g.dice, 1, 1, 2) {
		g.setKeyword(inner)
	}
	return s
}

// A keyword is one thing that a schema can say.
type keyword struct {
	name     string
	dialects dialect
	types    string // that it is drawn for; empty for all
	weight   int
	draw     func(g grammar, p place) any // may set others that it needs, and gives nil to stay out
}

// structural keywords cannot stand in a part of a CRD's schema.
var structural = []string{"type", "default", "nullable", "additionalProperties", "description"}

func isStructural(name string) bool {
	return slices.Contains(structural, name) || strings.HasPrefix(name, "x-kubernetes-")
}

// setKeyword adds a keyword or draws it anew, and returns its name.
func (g grammar) setKeyword(p place) string {
	var choices []*keyword
	for i, k := range keywords {
		fits := k.types == "" || strings.Contains(k.types, typeOf(p.shape)) || typeOf(p.shape) == "any" && g.dialect != inCRD && g.chance(10)
		isBarred := g.dialect == inCRD && p.isPart && isStructural(k.name)
		if k.dialects&g.dialect != 0 && fits && !isBarred {
			choices = append(choices, slices.Repeat([]*keyword{&keywords[i]}, k.weight)...)
		}
	}
	for {
		k := pick(g.dice, choices...)
		if value := k.draw(g, p); value != nil {
			p.schema[k.name] = value
			return k.name
		}
	}
}

// keywords is filled in by init, since drawing one can draw others.
var keywords []keyword

// Left out: readOnly and writeOnly in 3.1, where they only annotate, and nullable in 3.1, which has none.
func init() {
	const numbers = "integer number"
	keywords = []keyword{
		{"minimum", inAll, numbers, 4, grammar.bound},
		{"maximum", inAll, numbers, 4, grammar.bound},
		{"exclusiveMinimum", inAll, numbers, 2, exclusive("minimum")},
		{"exclusiveMaximum", inAll, numbers, 2, exclusive("maximum")},
		{"multipleOf", inAll, numbers, 2, oneOf(1, 2, 5, 10, 0.5, 2.5)},
		{"format", inAll, "integer", 1, oneOf("int32", "int64")},
		{"format", inAll, "number", 1, oneOf("float", "double")},

		{"minLength", inAll, "string", 3, oneOf(0, 1, 1, 2, 3)},
		{"maxLength", inAll, "string", 4, oneOf(0, 1, 2, 3, 5, 20, 63)},
		{"pattern", inAll, "string", 4, func(g grammar, _ place) any { return pick(g.dice, patterns...) }},
		{"format", inCRD, "string", 3, oneOf("date", "date-time", "datetime", "duration", "duration", "byte", "uuid", "uuid4", "ipv4", "ipv6", "cidr", "uri", "url", "email", "hostname", "k8s-short-name")},
		{"format", inREST, "string", 3, oneOf("date", "date-time", "byte", "uuid", "ipv4", "ipv6", "uri", "uri-reference", "email", "hostname", "password")},

		{"minItems", inAll, "array", 3, oneOf(0, 1, 1, 2)},
		{"maxItems", inAll, "array", 4, oneOf(0, 1, 2, 3, 8)},
		{"items", inAll, "array", 2, grammar.items},
		{"uniqueItems", inREST, "array", 2, oneOf(true, true, false)},
		{"prefixItems", in31, "array", 5, func(g grammar, _ place) any { return some(g.dice, 2, func() object { return g.schema(0) }) }},
		{"contains", in31, "array", 3, func(g grammar, p place) any { return g.part(place{shape: at(p.shape, "items")}) }},
		{"minContains", in31, "array", 1, oneOf(0, 1, 2)},
		{"maxContains", in31, "array", 1, oneOf(1, 2)},
		{"unevaluatedItems", in31, "array", 4, grammar.rest},
		{listType, inCRD, "array", 7, grammar.listType},

		{"required", inAll, "object", 7, func(g grammar, p place) any { return g.names(p) }},
		{"properties", inAll, "object", 4, grammar.properties},
		{"minProperties", inAll, "object", 1, oneOf(0, 1, 2)},
		{"maxProperties", inAll, "object", 2, oneOf(0, 1, 2, 3)},
		{"additionalProperties", inREST, "object", 7, grammar.rest},
		{"additionalProperties", inCRD, "object", 1, oneOf(true)},
		{"unevaluatedProperties", in31, "object", 5, grammar.rest},
		{"patternProperties", in31, "object", 4, func(g grammar, _ place) any { return object{pick(g.dice, "^x", "^x", "a$", "^[ab]$"): g.schema(0)} }},
		{"propertyNames", in31, "object", 1, func(g grammar, _ place) any { return g.part(place{shape: object{"type": "string"}}) }},
		{"dependentRequired", in31, "object", 2, func(g grammar, p place) any { return object{g.name(p): g.names(p)} }},
		{"dependentSchemas", in31, "object", 2, nested(func(g grammar, p place) any { return object{g.name(p): g.part(p)} })},
		{keepsUnknown, inCRD, "object", 2, oneOf(true)},
		{embedded, inCRD, "object", 1, oneOf(true)},
		{"x-kubernetes-map-type", inCRD, "object", 1, oneOf("atomic", "granular")},

		{"enum", inAll, "string integer number boolean any", 3, grammar.enum},
		{"enum", inAll, "", 1, grammar.enum},
		{"const", in31, "", 2, grammar.value},
		{"default", inCRD, "", 7, grammar.value},
		{"default", inREST, "", 1, grammar.value},
		{"nullable", inCRD | in30, "", 3, oneOf(true, true, true, false)},
		{"type", in31, "", 3, grammar.types},
		{"readOnly", in30, "string", 1, onProperty},
		{"writeOnly", in30, "string", 1, onProperty},
		{validations, inCRD, "", 9, func(g grammar, p place) any { return append(asList(p.schema[validations]), g.rule(p.shape)) }},

		{"allOf", inAll, "", 1, nested(grammar.parts)},
		{"allOf", inREST, "object array", 4, nested(grammar.parts)},
		{"anyOf", inAll, "", 1, nested(grammar.parts)},
		{"oneOf", inAll, "", 1, nested(grammar.parts)},
		{"anyOf", inREST, "any object", 2, nested(grammar.parts)},
		{"oneOf", inREST, "any object", 2, nested(grammar.parts)},
		{"discriminator", inREST, "object", 2, nested(grammar.discriminator)},
		{"not", inAll, "", 1, nested(func(g grammar, p place) any { return g.part(p) })},
		{"if", in31, "", 2, nested(func(g grammar, p place) any {
			p.schema[pick(g.dice, "then", "then", "else")] = g.part(p)
			return g.part(p)
		})},
	}
}

type drawer = func(grammar, place) any

func oneOf(choices ...any) drawer {
	return func(g grammar, _ place) any { return pick(g.dice, choices...) }
}

// nested keeps parts from holding parts without end.
func nested(draw drawer) drawer {
	return func(g grammar, p place) any {
		if p.depth < 0 {
			return nil
		}
		return draw(g, p)
	}
}

func exclusive(bound string) drawer {
	return func(g grammar, p place) any {
		if g.dialect == in31 {
			return g.bound(p)
		}
		if !has(p.schema, bound) {
			p.schema[bound] = g.bound(p)
		}
		return g.chance(85)
	}
}

func onProperty(_ grammar, p place) any {
	if p.parent == nil {
		return nil
	}
	return true
}

func (g grammar) bound(place) any {
	switch {
	case g.chance(15):
		return pick(g.dice, -0.5, 0.5, 1.5, 2.5)
	case g.chance(8) && g.dialect != in30: // kin-openapi rounds these
		return pick[int64](g.dice, math.MaxInt32, 1<<53+1, math.MaxInt64, math.MinInt64)
	}
	return pick(g.dice, -1, 0, 0, 1, 2, 5, 10)
}

func (g grammar) parts(p place) any {
	return some(g.dice, 3, func() object { return g.part(p) })
}

// rest is a schema for the fields or items that no other keyword took.
func (g grammar) rest(place) any {
	if g.chance(65) {
		return g.chance(25)
	}
	return g.schema(0)
}

func (g grammar) name(p place) string {
	if declared := keys(at(p.shape, "properties")); len(declared) > 0 && g.chance(90) {
		return pick(g.dice, declared...)
	}
	return pick(g.dice, fieldNames...)
}

func (g grammar) names(p place) list {
	return some(g.dice, 2, func() string { return g.name(p) })
}

func (g grammar) items(p place) any {
	if p.isPart {
		return g.part(place{shape: at(p.shape, "items"), depth: p.depth})
	}
	return g.schema(p.depth - 1)
}

// properties adds a field. In a part it mostly says more of one that the shape has.
func (g grammar) properties(p place) any {
	name := g.name(p)
	if g.dialect != inCRD && g.chance(50) || !p.isPart {
		name = pick(g.dice, fieldNames...)
	}
	switch field := at(p.shape, "properties", name); {
	case p.isPart && field != nil:
		ensure(p.schema, "properties")[name] = g.part(place{shape: field, depth: p.depth})
	case p.isPart && g.dialect == inCRD:
		return nil
	default:
		ensure(p.schema, "properties")[name] = g.schema(p.depth - 1)
	}
	return p.schema["properties"]
}

func (g grammar) value(p place) any {
	if typeOf(p.shape) == "object" && g.chance(50) {
		return object{}
	}
	shape := normalize(p.shape)
	return sampler{pool: newPool(g.dice, shape), components: normalize(g.components), isTame: true}.value(shape, 3)
}

func (g grammar) enum(p place) any {
	delete(p.schema, "enum")
	values := some(g.dice, 3, func() any { return g.value(p) })
	if g.chance(10) {
		if odd := pick[any](g.dice, nil, nil, "true", "1", 1.5); !slices.Contains(values, odd) {
			values = append(values, odd)
		}
	}
	return values
}

func (g grammar) types(p place) any {
	first, second := typeOf(p.shape), pick(g.dice, "null", "null", "null", "string", "number")
	if first == "any" || first == second {
		return second
	}
	return list{first, second}
}

func (g grammar) listType(p place) any {
	items := at(p.schema, "items")
	delete(p.schema, listKeys)
	if g.chance(20) || items == nil {
		return "atomic"
	}
	fields := keys(at(items, "properties"))
	if len(fields) == 0 {
		return "set"
	}
	key := pick(g.dice, fields...)
	p.schema[listKeys] = list{key}
	if !has(at(items, "properties", key), "default") && !slices.Contains(asList(items["required"]), any(key)) {
		push(items, "required", key)
	}
	return "map"
}

const componentPrefix = "#/components/schemas/"

func reference(name string) object { return object{"$ref": componentPrefix + name} }

func referenced(s, components object) object {
	return at(components, strings.TrimPrefix(asString(s["$ref"]), componentPrefix))
}

// places lists a schema and all those inside it.
func (g grammar) places(p place) []place {
	if p.schema == nil {
		return nil
	}
	all := []place{p}
	below := func(s, shape object, parent object, name string) {
		inPart := p.isPart && (g.dialect == inCRD || !has(s, "type"))
		if !inPart || shape == nil {
			shape = s
		}
		all = append(all, g.places(place{schema: s, shape: shape, isPart: inPart, depth: max(p.depth-1, 0), parent: parent, name: name})...)
	}
	beside := func(s object) {
		shape := p.shape
		if has(s, "type") && typeOf(s) != typeOf(shape) || has(s, "properties") && g.dialect != inCRD {
			shape = s
		}
		all = append(all, g.places(place{schema: s, shape: shape, isPart: true, depth: max(p.depth-1, 0)})...)
	}
	for _, key := range keys(p.schema) {
		content := at(p.schema, key)
		switch key {
		case "properties":
			for _, name := range keys(content) {
				below(at(content, name), at(p.shape, key, name), p.schema, name)
			}
		case "patternProperties":
			for _, name := range keys(content) {
				below(at(content, name), nil, nil, "")
			}
		case "items", "additionalProperties", "contains", "unevaluatedItems", "unevaluatedProperties", "propertyNames":
			below(content, at(p.shape, key), nil, "")
		case "prefixItems":
			for _, item := range asList(p.schema[key]) {
				below(asObject(item), nil, nil, "")
			}
		case "not", "if", "then", "else":
			beside(content)
		case "dependentSchemas":
			for _, name := range keys(content) {
				beside(at(content, name))
			}
		case "allOf", "anyOf", "oneOf":
			for _, part := range asList(p.schema[key]) {
				beside(asObject(part))
			}
		}
	}
	return all
}
