package campaign

import (
	"slices"
	"strconv"
)

// A sampler draws values in the shape of a JSON Schema. It only guesses: the validators say which are valid.
type sampler struct {
	*pool
	components object
	isTame     bool // no value of another type, and no undeclared field
	prunes     bool // an undeclared field is worth trying only where the schema keeps it
}

// stray values are tried whatever the schema says.
var strays = list{
	nil, nil, true, int64(1), 1.5, "a", list{}, list{nil}, list{"a", int64(1)}, list{object{"a": int64(1)}},
	object{}, object{"a": nil}, object{"a": "a"}, object{"a": object{"b": int64(1)}}, object{"z": list{object{"z": "a"}}},
}

func (s sampler) value(schema object, depth int) any {
	if depth < 0 || !s.isTame && s.chance(4) {
		return pick(s.dice, strays...)
	}
	parts := s.parts(schema, mostNested)
	var types, constants list
	for _, part := range parts {
		types = append(append(types, asList(part["type"])...), part["type"])
		constants = append(constants, asList(part["enum"])...)
		if has(part, "const") {
			constants = append(constants, part["const"])
		}
		switch {
		case part["nullable"] == true && s.chance(20):
			return nil
		case has(part, "default") && s.chance(10):
			return part["default"]
		case part[intOrString] == true:
			types = append(types, "integer", "string")
		}
	}
	if len(constants) > 0 && s.chance(85) {
		return pick(s.dice, constants...)
	}
	if types = slices.DeleteFunc(types, func(t any) bool { return asString(t) == "" }); len(types) == 0 {
		types = list{"string", "number", "object", "array", "stray"}
	}
	switch pick(s.dice, types...) {
	case "string":
		return s.text()
	case "integer":
		return s.integer()
	case "number":
		return s.number()
	case "boolean":
		return s.chance(50)
	case "null":
		return nil
	case "array":
		return s.items(func(i int) any { return s.item(parts, i, depth) })
	case "object":
		return s.object(parts, depth)
	}
	return pick(s.dice, strays...)
}

// mostNested ends the cycle of a schema that an edit has made a part of itself.
const mostNested = 12

// parts returns a schema with some of those that judge the same value.
func (s sampler) parts(schema object, depth int) []object {
	if schema == nil || depth == 0 {
		return nil
	}
	others := append(list{referenced(schema, s.components)}, asList(schema["allOf"])...)
	for _, key := range []string{"anyOf", "oneOf"} {
		if alternatives := asList(schema[key]); len(alternatives) > 0 {
			others = append(others, pick(s.dice, alternatives...))
		}
	}
	optional := list{schema["if"], schema["then"], schema["else"], schema["not"]}
	for _, name := range keys(at(schema, "dependentSchemas")) {
		optional = append(optional, at(schema, "dependentSchemas", name))
	}
	for _, other := range optional {
		if other != nil && s.chance(50) {
			others = append(others, other)
		}
	}
	parts := []object{schema}
	for _, other := range others {
		parts = append(parts, s.parts(asObject(other), depth-1)...)
	}
	return parts
}

// member draws a field or item that some schemas judge.
func (s sampler) member(schemas list, depth int) any {
	if schemas = slices.DeleteFunc(schemas, func(v any) bool { return asObject(v) == nil }); len(schemas) == 0 {
		return pick(s.dice, strays...)
	}
	return s.value(object{"allOf": schemas}, depth-1)
}

func (s sampler) item(parts []object, i, depth int) any {
	var schemas list
	for _, part := range parts {
		if prefix := asList(part["prefixItems"]); i < len(prefix) {
			schemas = append(schemas, prefix[i])
		} else {
			schemas = append(schemas, part["items"], part[pick(s.dice, "contains", "unevaluatedItems")])
		}
	}
	return s.member(schemas, depth)
}

func (s sampler) object(parts []object, depth int) object {
	value, fields := object{}, object{}
	var required, rest list
	isOpen := !s.prunes && !s.isTame && s.chance(30)
	for _, part := range parts {
		for name, field := range at(part, "properties") {
			push(fields, name, field)
		}
		required = append(required, asList(part["required"])...)
		rest = append(rest, part["additionalProperties"], part["unevaluatedProperties"])
		for _, pattern := range keys(at(part, "patternProperties")) {
			rest = append(rest, at(part, "patternProperties", pattern))
		}
		if part[embedded] == true {
			value["apiVersion"], value["kind"] = "v1", "Pod"
		}
		isOpen = isOpen || part[keepsUnknown] == true || !has(part, "type") && len(parts) == 1
	}
	isOpen = isOpen || slices.ContainsFunc(rest, func(r any) bool { return r != nil && r != false })
	other := func() any { return s.member(list{pick(s.dice, rest...)}, depth) }
	if rest = slices.DeleteFunc(rest, func(r any) bool { return asObject(r) == nil }); len(rest) == 0 {
		rest = list{nil}
	}
	for _, name := range keys(fields) {
		if s.chance(60) || slices.Contains(required, any(name)) {
			value[name] = s.member(asList(fields[name]), depth)
		}
	}
	for _, name := range required {
		if !has(value, asString(name)) {
			value[asString(name)] = other()
		}
	}
	for _, part := range parts {
		if has(part, "discriminator") && s.chance(70) {
			value[asString(at(part, "discriminator")["propertyName"])] = pick(s.dice, append(keys(tagsOf(part)), "a")...)
		}
	}
	if isOpen && (len(fields) == 0 || s.chance(60)) {
		for i := range s.count() {
			name := pick(s.dice, "a", "b", "c", "x-a", "xz", "z", "z"+strconv.Itoa(i))
			if !has(fields, name) {
				value[name] = other()
			}
		}
	}
	return value
}
