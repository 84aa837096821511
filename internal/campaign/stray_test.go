package campaign

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// isNeverSent reports whether docs/proofs.md assumes that a sender has no such value. A part of it then has
// another type than its schemas imply, or a field that they say nothing of, and either:
//   - the receiver declares it. Otherwise every new optional field of an open object would be a break.
//   - its object matches an alternative of a oneOf. A client sends only the fields of the one that it means.
//
// A closed object of a response may also gain fields, which its readers are taken to ignore.
// So are readOnly fields in a request, and writeOnly ones in a response.
func (d *document) isNeverSent(value any, own []located, receiver *document, theirs []located) bool {
	if value == nil && receiver.meansNull(theirs) {
		return true
	}
	own, theirs = d.expand(own, value, true), receiver.expand(theirs, value, false)
	if lacksImpliedType(value, own, theirs) {
		return true
	}
	inOneOf := anyHas(own, "oneOf")
	isClosed := slices.ContainsFunc(theirs, func(l located) bool {
		return l.schema["additionalProperties"] == false || l.schema["unevaluatedProperties"] == false
	})
	for name, field := range asObject(value) {
		ownFields, theirFields := fieldSchemas(own, name), fieldSchemas(theirs, name)
		isKnown := len(ownFields) > 0 || slices.ContainsFunc(own, func(l located) bool { return demands(l.schema, name) })
		isStray := !isKnown && (declares(theirs, name) || inOneOf)
		isGained := d.response && isClosed && declares(own, name) && len(theirFields) == 0
		isWithheld := slices.ContainsFunc(receiver.expand(theirFields, field, false), func(l located) bool {
			return l.schema[map[bool]string{false: "readOnly", true: "writeOnly"}[d.response]] == true
		})
		if isStray || isGained || isWithheld || d.isNeverSent(field, ownFields, receiver, theirFields) {
			return true
		}
	}
	for i, item := range asList(value) {
		if d.isNeverSent(item, itemSchemas(own, i), receiver, itemSchemas(theirs, i)) {
			return true
		}
	}
	return false
}

// meansNull reports whether a schema says nullable next to a $ref, or an old response in a part of its allOf.
// Validators ignore both, and the first gets a warning.
func (d *document) meansNull(schemas []located) bool {
	return d.dialect == in30 && slices.ContainsFunc(schemas, func(l located) bool {
		addsNull := func(part any) bool { return asObject(part)["nullable"] == true && !has(asObject(part), "type") }
		return has(l.schema, "$ref") && l.schema["nullable"] == true || d.response && slices.ContainsFunc(asList(l.schema["allOf"]), addsNull)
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

func declares(schemas []located, name string) bool {
	return slices.ContainsFunc(schemas, func(l located) bool { return has(at(l.schema, "properties"), name) })
}

func demands(s object, name string) bool {
	return slices.Contains(asList(s["required"]), any(name)) || strings.Contains(compact(s["dependentRequired"]), strconv.Quote(name))
}

// A subschema judges the same value as its parent.
type subschema struct {
	located
	isAlternative bool
}

func subschemas(l located) []subschema {
	var all []subschema
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		for i := range asList(l.schema[key]) {
			all = append(all, subschema{l.at(key, strconv.Itoa(i)), key != "allOf"})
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
				if !part.isAlternative || !onlyMatching || d.matches(part.located, value) {
					parts = append(parts, part.located)
				}
			}
		}
		all = append(all, d.expand(parts, value, onlyMatching)...)
	}
	return all
}

func fieldSchemas(schemas []located, name string) []located {
	var named, unevaluated []located
	for _, l := range schemas {
		before := len(named)
		if has(at(l.schema, "properties"), name) {
			named = append(named, l.at("properties", name))
		}
		for pattern := range at(l.schema, "patternProperties") {
			if regexp.MustCompile(pattern).MatchString(name) {
				named = append(named, l.at("patternProperties", pattern))
			}
		}
		if len(named) == before && len(at(l.schema, "additionalProperties")) > 0 {
			named = append(named, l.at("additionalProperties"))
		}
		if len(at(l.schema, "unevaluatedProperties")) > 0 {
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
