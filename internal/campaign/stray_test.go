package campaign

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An excuse is what docs/proofs.md says of a value that the receiver refuses. A later one goes further.
type excuse int

const (
	noExcuse  excuse = iota
	byWarning        // readers are taken to bear it, and the report must warn of that
	neverSent
)

// excuse returns neverSent where a part of a value has another type than its schemas imply, or a field that
// they say nothing of, and either:
//   - the receiver declares it. Otherwise every new optional field of an open object would be a break.
//   - its object now matches two alternatives of a oneOf. A client sends only the fields of the one that it means.
//
// So it does for a response that matches two named objects of a oneOf, and for a field that the sender withholds.
// It returns byWarning for a new field in a closed object of a response, and for a field that a request's
// receiver has as readOnly, or a response's as writeOnly. So it does where only one side has a discriminator,
// and for a tag that is a type's name, where a mapping now has another.
func (d *document) excuse(value any, own []located, receiver *document, theirs []located) excuse {
	if value == nil && receiver.meansNull(theirs) {
		return neverSent
	}
	theirsMatched := receiver.expand(theirs, value, true)
	own, theirs = d.expand(own, value, true), receiver.expand(theirs, value, false)
	if lacksImpliedType(value, own, theirs) || d.response && receiver.matchesTwice(receiver.ofNamedObjects(theirs), value) {
		return neverSent
	}
	found := noExcuse
	if anyHas(theirs, "discriminator") != anyHas(own, "discriminator") ||
		slices.ContainsFunc(theirs, func(l located) bool { return hasNameForTag(l.schema, value) }) {
		found = byWarning
	}
	for name, field := range asObject(value) {
		ownFields, theirFields := fieldSchemas(own, name), fieldSchemas(theirs, name)
		isKnown := len(ownFields) > 0 || slices.ContainsFunc(own, func(l located) bool { return demands(l.schema, name) })
		if !isKnown && (declarations(theirs, name) > 0 || anyHas(own, "oneOf") && receiver.matchesTwice(theirs, value)) {
			return neverSent
		}
		if slices.ContainsFunc(ownFields, d.withholds) {
			return neverSent
		}
		isGained := d.response && declarations(own, name) > declarations(theirsMatched, name) &&
			slices.ContainsFunc(theirs, func(l located) bool { return receiver.shutsOut(l, name, value) })
		isWithheld := slices.ContainsFunc(receiver.expand(theirFields, field, false), d.withholds) || slices.ContainsFunc(theirFields, d.withholds)
		if isGained || isWithheld {
			found = max(found, byWarning)
		}
		found = max(found, d.excuse(field, ownFields, receiver, theirFields))
	}
	for i, item := range asList(value) {
		found = max(found, d.excuse(item, itemSchemas(own, i), receiver, itemSchemas(theirs, i)))
	}
	return found
}

func (d *document) withholds(field located) bool {
	if d.response {
		return field.schema["writeOnly"] == true
	}
	return field.schema["readOnly"] == true
}

// ofNamedObjects returns those of some schemas whose oneOf has only references to objects.
func (d *document) ofNamedObjects(schemas []located) []located {
	isOther := func(alternative any) bool {
		return !has(asObject(alternative), "$ref") || typeOf(referenced(asObject(alternative), d.components)) != "object"
	}
	return slices.DeleteFunc(slices.Clone(schemas), func(l located) bool { return slices.ContainsFunc(asList(l.schema["oneOf"]), isOther) })
}

func (d *document) matchesTwice(schemas []located, value any) bool {
	return slices.ContainsFunc(schemas, func(l located) bool {
		others := func(part subschema) bool { return part.keyword != "oneOf" || !d.matches(part.located, value) }
		return len(slices.DeleteFunc(subschemas(l), others)) > 1
	})
}

// shutsOut reports whether a schema is closed, and nothing that it heeds lets a field in.
func (d *document) shutsOut(l located, name string, value any) bool {
	heeded := []located{l}
	if l.schema["additionalProperties"] != false {
		// What a not has evaluated counts for nothing.
		heeded = slices.DeleteFunc(d.expand(heeded, value, true), func(part located) bool {
			return strings.Contains(strings.TrimPrefix(part.pointer, l.pointer)+"/", "/not/")
		})
	}
	isClosed := l.schema["additionalProperties"] == false || l.schema["unevaluatedProperties"] == false
	return isClosed && !slices.ContainsFunc(heeded, func(l located) bool { return len(namedSchemas(l, name)) > 0 })
}

// meansNull reports whether a schema says nullable next to a $ref, or an old response in a part of its allOf.
// Validators ignore both.
func (d *document) meansNull(schemas []located) bool {
	return d.dialect == in30 && slices.ContainsFunc(schemas, func(l located) bool {
		return has(l.schema, "$ref") && l.schema["nullable"] == true || d.response && d.hasNullablePart(l.schema)
	})
}

func (d *document) hasNullablePart(s object) bool {
	if has(s, "$ref") {
		return d.hasNullablePart(referenced(s, d.components))
	}
	return slices.ContainsFunc(asList(s["allOf"]), func(part any) bool {
		return asObject(part)["nullable"] == true && !has(asObject(part), "type") || d.hasNullablePart(asObject(part))
	})
}

// lacksImpliedType takes a schema with fields or items, and no type, for what the receiver says it is.
func lacksImpliedType(value any, own, theirs []located) bool {
	states := func(kind string) bool {
		return slices.ContainsFunc(theirs, func(l located) bool {
			return slices.Contains(append(asList(l.schema["type"]), l.schema["type"]), any(kind))
		})
	}
	isObject := states("object") && anyHas(own, "properties", "required", "additionalProperties")
	isList := states("array") && anyHas(own, "items")
	fits := isObject && asObject(value) != nil || isList && asList(value) != nil
	return !anyHas(own, "type", "enum", "const") && (isObject || isList) && !fits
}

func anyHas(schemas []located, keywords ...string) bool {
	return slices.ContainsFunc(schemas, func(l located) bool {
		return slices.ContainsFunc(keywords, func(keyword string) bool { return has(l.schema, keyword) })
	})
}

func declarations(schemas []located, name string) (count int) {
	for _, l := range schemas {
		if has(at(l.schema, "properties"), name) {
			count++
		}
	}
	return count
}

func demands(s object, name string) bool {
	return slices.Contains(asList(s["required"]), any(name)) || strings.Contains(compact(s["dependentRequired"]), strconv.Quote(name))
}

// A subschema judges the same value as its parent.
type subschema struct {
	located
	keyword string
}

func (s subschema) isAlternative() bool { return s.keyword == "oneOf" || s.keyword == "anyOf" }

func subschemas(l located) []subschema {
	var all []subschema
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		for i := range asList(l.schema[key]) {
			part := subschema{l.at(key, strconv.Itoa(i)), key}
			if key == "oneOf" && has(l.schema, "discriminator") {
				part.pointer, part.keyword = l.at("anyOf").pointer+"/"+strconv.Itoa(i), "anyOf" // as newCompiler has it
			}
			all = append(all, part)
		}
	}
	for _, key := range []string{"not", "if", "then", "else"} {
		if has(l.schema, key) {
			all = append(all, subschema{located: l.at(key)})
		}
	}
	for name := range at(l.schema, "dependentSchemas") {
		all = append(all, subschema{located: l.at("dependentSchemas", name)})
	}
	return all
}

// expand adds to some schemas all that judge the same value, perhaps without the alternatives that it does not match.
func (d *document) expand(schemas []located, value any, onlyMatching bool) []located {
	var all []located
	for _, l := range schemas {
		var parts []located
		if has(l.schema, "$ref") {
			parts = append(parts, located{referenced(l.schema, d.components), documentURL + asString(l.schema["$ref"])})
		}
		if len(parts) == 0 || d.dialect == in31 { // 3.0 ignores what stands beside a reference
			all = append(all, l)
			for _, part := range subschemas(l) {
				if !part.isAlternative() || !onlyMatching || d.matches(part.located, value) && !d.refusesTag(part.schema, value) {
					parts = append(parts, part.located)
				}
			}
		}
		all = append(all, d.expand(parts, value, onlyMatching)...)
	}
	return all
}

// namedSchemas returns what one schema has for a field under properties, patternProperties or additionalProperties.
func namedSchemas(l located, name string) []located {
	var named []located
	if has(at(l.schema, "properties"), name) {
		named = append(named, l.at("properties", name))
	}
	for pattern := range at(l.schema, "patternProperties") {
		if regexp.MustCompile(pattern).MatchString(name) {
			named = append(named, l.at("patternProperties", pattern))
		}
	}
	if len(named) == 0 && saysSomething(at(l.schema, "additionalProperties")) {
		named = append(named, l.at("additionalProperties"))
	}
	return named
}

func saysSomething(s object) bool {
	for keyword, value := range s {
		if keyword != "default" && (keyword != "nullable" || value != false) {
			return true
		}
	}
	return false
}

func fieldSchemas(schemas []located, name string) []located {
	var named, unevaluated []located
	for _, l := range schemas {
		named = append(named, namedSchemas(l, name)...)
		if saysSomething(at(l.schema, "unevaluatedProperties")) {
			unevaluated = append(unevaluated, l.at("unevaluatedProperties"))
		}
	}
	if len(named) == 0 {
		return unevaluated
	}
	return named
}

func itemSchemas(schemas []located, i int) []located {
	var all []located
	for _, l := range schemas {
		if i < len(asList(l.schema["prefixItems"])) {
			all = append(all, l.at("prefixItems", strconv.Itoa(i)), l.at("contains"))
		} else {
			all = append(all, l.at("items"), l.at("contains"), l.at("unevaluatedItems"))
		}
	}
	return all
}
