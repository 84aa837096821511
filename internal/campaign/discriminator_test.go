package campaign

import (
	"maps"
	"slices"
	"strings"
)

const tagName = "k"

// discriminator makes a schema a union of new components, which a tag tells apart.
func (g grammar) discriminator(p place) any {
	if has(p.schema, "anyOf") || has(p.schema, "oneOf") {
		return nil
	}
	union, isMapped, mapping := pick(g.dice, "oneOf", "oneOf", "anyOf"), g.chance(70), object{}
	for _, tag := range []string{"a", "b", "c"}[:pick(g.dice, 2, 2, 3)] {
		alternative, field := g.typed("object", 0), object{"type": "string"}
		ref := g.addComponent(alternative)
		if isMapped {
			mapping[tag] = ref["$ref"]
		} else {
			tag = componentName(ref)
		}
		if g.chance(60) {
			field["enum"] = list{tag}
		}
		ensure(alternative, "properties")[tagName] = field
		push(alternative, "required", tagName)
		push(p.schema, union, ref)
	}
	if isMapped {
		return object{"propertyName": tagName, "mapping": mapping}
	}
	return object{"propertyName": tagName}
}

// retag changes which tag selects which alternative.
func (g grammar) retag(p place) (string, bool) {
	discriminator, tags := at(p.schema, "discriminator"), tagsOf(p.schema)
	if discriminator == nil || len(tags) == 0 {
		return "", false
	}
	tag, other := pick(g.dice, keys(tags)...), pick(g.dice, "a", "b", "ab")
	how := pick(g.dice, "drop", "point", "spell out", "shorten", "rename the property")
	switch how {
	case "drop":
		delete(at(discriminator, "mapping"), tag)
	case "point":
		ensure(discriminator, "mapping")[other] = tags[tag]
	case "spell out":
		discriminator["mapping"] = tags
	case "shorten":
		ensure(discriminator, "mapping")[tag] = componentName(object{"$ref": tags[tag]})
	default:
		discriminator["propertyName"] = pick(g.dice, fieldNames...)
	}
	return how, true
}

func componentName(ref object) string {
	return strings.TrimPrefix(asString(ref["$ref"]), componentPrefix)
}

func alternativesOf(s object) list { return slices.Concat(asList(s["oneOf"]), asList(s["anyOf"])) }

// tagsOf returns the reference for each tag. An alternative that no mapping names goes by its own name.
func tagsOf(s object) object {
	tags := object{}
	for tag, ref := range at(s, "discriminator", "mapping") {
		tags[tag] = componentPrefix + componentName(object{"$ref": ref})
	}
	mapped := slices.Collect(maps.Values(tags))
	for _, alternative := range alternativesOf(s) {
		if ref := asObject(alternative); has(ref, "$ref") && !slices.Contains(mapped, ref["$ref"]) {
			tags[componentName(ref)] = ref["$ref"]
		}
	}
	return tags
}

// hasNameForTag reports whether a value's tag is the name of an alternative that the mapping gives another.
// By the specification the name still selects it, and to kin-openapi it does not.
func hasNameForTag(s object, value any) bool {
	tag := asString(asObject(value)[asString(at(s, "discriminator")["propertyName"])])
	tags := tagsOf(s)
	return tag != "" && !has(tags, tag) && slices.Contains(slices.Collect(maps.Values(tags)), any(componentPrefix+tag))
}

// refusesTag reports whether an object's tag selects no alternative that it matches. Only kin-openapi looks at tags.
func (d *document) refusesTag(s object, value any) bool {
	if d.kin == nil || !has(s, "discriminator") || asObject(value) == nil {
		return false
	}
	ref := asString(tagsOf(s)[asString(asObject(value)[asString(at(s, "discriminator")["propertyName"])])])
	return ref == "" || !d.matches(located{pointer: documentURL + ref}, value)
}

// withImpliedTags spells out each mapping, since kin-openapi selects only by one that is.
func withImpliedTags(doc object) object {
	doc = clone(doc)
	for _, p := range restPlaces(restGrammar(dice{}, doc), doc) {
		if has(p.schema, "discriminator") {
			at(p.schema, "discriminator")["mapping"] = tagsOf(p.schema)
		}
	}
	return doc
}

// isSoundDiscriminator holds a discriminator to what OpenAPI demands of it.
func isSoundDiscriminator(s object) bool {
	var refs list
	for _, alternative := range alternativesOf(s) {
		refs = append(refs, asObject(alternative)["$ref"])
	}
	isForeign := func(ref any) bool { return !slices.Contains(refs, ref) }
	return has(at(s, "discriminator"), "propertyName") && has(s, "oneOf") != has(s, "anyOf") && !slices.Contains(refs, nil) &&
		!slices.ContainsFunc(slices.Collect(maps.Values(tagsOf(s))), isForeign)
}
