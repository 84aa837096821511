package campaign

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var crdFormat = format{name: "crd", file: "crd.json", draw: drawCRD, edit: editCRD, print: printJSON, open: install}

// Left out: alpha versions, whose breaks are only warnings, and conversion webhooks, which can do anything.
func drawCRD(d dice) object {
	g := grammar{dice: d, dialect: inCRD}
	fields := object{"spec": g.typed("object", pick(d, 1, 2, 2))}
	root := object{"type": "object", "properties": fields}
	version := object{"name": "v1", "served": true, "storage": true, "schema": object{"openAPIV3Schema": root}}
	if d.chance(25) {
		fields["status"] = g.typed("object", 1)
		if d.chance(50) {
			toggleSubresource(d, version)
		}
	}
	if d.chance(5) {
		fields["metadata"] = object{"type": "object", "properties": object{"name": object{"type": "string", "maxLength": pick(d, 2, 63, 253)}}}
	}
	if d.chance(2) {
		fields["metadata"] = object{"type": "object"}
	}
	if d.chance(15) {
		g.setKeyword(place{schema: root, shape: root})
	}
	doc := normalize(object{
		"apiVersion": "apiextensions.k8s.io/v1",
		"kind":       "CustomResourceDefinition",
		"metadata":   object{"name": "widgets.example.io"},
		"spec":       object{"group": "example.io", "scope": "Cluster", "names": object{"kind": "Widget", "plural": "widgets"}, "versions": list{version}},
	})
	if d.chance(20) {
		addVersion(g, doc)
	}
	return doc
}

func versionsOf(doc object) list { return asList(at(doc, "spec")["versions"]) }
func rootOf(version any) object  { return at(asObject(version), "schema", "openAPIV3Schema") }
func (g grammar) editRoot(root object) string {
	places := g.places(place{schema: root, shape: root, depth: 3})
	if len(places) > 1 && g.chance(80) {
		places = places[1:] // the server allows little at the root
	}
	return g.edit(places)
}

func editCRD(d dice, doc object) string {
	g := grammar{dice: d, dialect: inCRD}
	versions := versionsOf(doc)
	version := asObject(pick(d, versions...))
	switch {
	case len(versions) > 1 && d.chance(25):
		moveStorage(doc, version)
		return "move storage"
	case len(versions) == 1 && d.chance(3):
		addVersion(g, doc)
		return "add a version"
	case d.chance(1):
		ensure(rootOf(version), "properties")["metadata"] = object{"type": "object", "properties": object{"name": g.typed("string", 0)}}
		return "limit the name"
	case d.chance(2), at(rootOf(version), "properties", "status") != nil && d.chance(15):
		return "toggle the subresource " + toggleSubresource(d, version)
	case len(versions) > 1:
		return g.editRoot(rootOf(version)) + " in one version"
	}
	return g.editRoot(rootOf(version))
}

func addVersion(g grammar, doc object) {
	version := clone(asObject(versionsOf(doc)[0]))
	version["name"], version["storage"], version["served"] = "v2", false, g.chance(85)
	if g.chance(70) {
		g.editRoot(rootOf(version))
	}
	push(at(doc, "spec"), "versions", version)
	if g.chance(50) {
		moveStorage(doc, version)
	}
}

func moveStorage(doc, to object) {
	for _, version := range versionsOf(doc) {
		asObject(version)["storage"] = asObject(version)["name"] == to["name"]
	}
}

func toggleSubresource(d dice, version object) string {
	subresources, name := ensure(version, "subresources"), pick(d, "status", "status", "scale")
	switch {
	case has(subresources, name):
		delete(subresources, name)
	case name == "status":
		subresources[name] = object{}
	default:
		subresources[name] = object{"specReplicasPath": ".spec." + pick(d, "a", "b"), "statusReplicasPath": ".status." + pick(d, "a", "b")}
		if d.chance(25) {
			at(subresources, name)["labelSelectorPath"] = ".status.c"
		}
	}
	return name
}

func (g grammar) addDefault(p place) (string, bool) {
	if p.isPart || has(p.schema, "default") {
		return "", false
	}
	p.schema["default"] = g.value(p)
	return "", true
}

// kubernetesStrings are the conditions on a string that only Kubernetes has functions for.
var kubernetesStrings = []string{
	"isURL(self)", "isURL(self) && url(self).getScheme() == 'https'", "!isURL(self) || url(self).getHost() != 'b'", "isIP(self)", "isIP(self) && ip(self).family() == 4",
	"isCIDR(self)", "isQuantity(self)", "quantity(self).compareTo(quantity('1')) CMP 0", "duration(self) CMP duration('1m')",
	"!format.dns1123Label().validate(self).hasValue()", "self.find('[a-z]+') == self",
}

func (g grammar) rule(s object) object {
	if g.chance(70) {
		return object{"rule": g.combine(func() string { return g.condition(s, "self") })}
	}
	if g.chance(20) {
		rule := pick(g.dice, "!oldSelf.hasValue() || self == oldSelf.value()", "oldSelf.hasValue() || "+g.condition(s, "self"), "oldSelf.orValue(self) == self")
		return object{"rule": rule, "optionalOldSelf": true}
	}
	return object{"rule": g.transition(s)}
}

func selector(name string) string { return "." + strings.ReplaceAll(name, "-", "__dash__") }

// condition draws what a rule says of a subject, whose schema is s.
func (g grammar) condition(s object, subject string) string {
	switch kind := typeOf(s); {
	case s[intOrString] == true:
		return g.fill(subject, "type(self) == int ? self CMP NUM : self.endsWith('%')", "type(self) == string", "self != NUM", "self CMP NUM")
	case kind == "array":
		return g.listCondition(s, subject)
	case kind == "object" && len(at(s, "properties")) > 0:
		return g.objectCondition(s, subject)
	case kind == "object" && at(s, "additionalProperties") != nil:
		inner := at(s, "additionalProperties")
		return g.fill(subject, "size(self) CMP NUM", "'a' in self", "self.all(k, k.size() CMP NUM)", "self.all(k, k != 'z')",
			"self.all(k, "+g.condition(inner, subject+"[k]")+")", "!('a' in self) || "+g.condition(inner, subject+"['a']"))
	case s["format"] == "duration":
		return g.fill(subject, conditions["duration"]...)
	case s["format"] == "date" || s["format"] == "date-time":
		return g.fill(subject, conditions["timestamp"]...)
	case s["format"] == "byte":
		return g.fill(subject, conditions["sized"]...)
	case kind == "string" && g.chance(20):
		return g.fill(subject, kubernetesStrings...)
	case conditions[kind] != nil:
		return g.fill(subject, conditions[kind]...)
	}
	return g.fill(subject, "self == self", "self != null")
}

func (g grammar) listCondition(s object, subject string) string {
	items := at(s, "items")
	if !has(s, "maxItems") && g.chance(80) {
		s["maxItems"] = 8 // or few rules fit the server's budget
	}
	switch g.IntN(8) {
	case 0:
		return g.fill(subject, conditions["sized"]...)
	case 1:
		return g.fill(subject, "self.all(x, self.exists_one(y, x == y))", "size(self) < 2 || self[0] != self[1]", "self.all(i, x, i == 0 || x != self[i - 1])")
	case 2:
		return "size(" + subject + ") == 0 || " + g.condition(items, subject+pick(g.dice, "[0]", "[size("+subject+") - 1]"))
	case 3:
		if typeOf(items) == "integer" {
			return g.fill(subject, "self.isSorted()", "self.sum() CMP NUM", "NUM in self", "sets.contains([0, 1, NUM], self)")
		}
		return subject + ".filter(x, " + g.condition(items, "x") + ").size() <= 1"
	}
	return subject + pick(g.dice, ".all", ".all", ".exists", ".exists_one") + "(x, " + g.condition(items, "x") + ")"
}

func (g grammar) objectCondition(s object, subject string) string {
	fields := at(s, "properties")
	name, otherName := pick(g.dice, keys(fields)...), pick(g.dice, keys(fields)...)
	field, other := subject+selector(name), subject+selector(otherName)
	switch g.IntN(8) {
	case 0:
		return pick(g.dice, "has(", "!has(") + field + ")"
	case 1, 2:
		return fmt.Sprintf(pick(g.dice, "has(%s) == has(%s)", "!has(%s) || has(%s)", "!(has(%s) && has(%s))", "has(%s) || has(%s)"), field, other)
	case 3:
		if name != otherName && typeOf(at(fields, name)) == typeOf(at(fields, otherName)) {
			return fmt.Sprintf("!has(%[1]s) || !has(%[2]s) || %[1]s %[3]s %[2]s", field, other, pick(g.dice, "==", "!=", "<="))
		}
		return g.condition(at(fields, name), field)
	case 4:
		return subject + ".?" + selector(name)[1:] + ".optMap(v, " + g.condition(at(fields, name), "v") + ").orValue(" + strconv.FormatBool(g.chance(80)) + ")"
	}
	return "!has(" + field + ") || " + g.condition(at(fields, name), field)
}

func (g grammar) transition(s object) string {
	choices := []string{"self == oldSelf", "self == oldSelf"}
	switch fields := keys(at(s, "properties")); {
	case len(fields) > 0:
		for _, form := range []string{"!has(oldSelf.F) || has(self.F)", "has(self.F) == has(oldSelf.F)", "!has(self.F) || !has(oldSelf.F) || self.F == oldSelf.F"} {
			choices = append(choices, strings.ReplaceAll(form, ".F", selector(pick(g.dice, fields...))))
		}
	case typeOf(s) == "array":
		choices = append(choices, "size(self) >= size(oldSelf)", "oldSelf.all(x, x in self)", "sets.contains(self, oldSelf)", "size(self) == 0 || size(oldSelf) == 0 || self[0] == oldSelf[0]")
	case conditions[typeOf(s)] != nil:
		choices = append(choices, "self CMP oldSelf", "self == oldSelf || "+g.condition(s, "oldSelf"))
	}
	return g.fill("self", choices...)
}

func (g grammar) rewriteRule(p place) (string, bool) {
	rules := asList(p.schema[validations])
	if len(rules) == 0 {
		return "", false
	}
	rule := asObject(pick(g.dice, rules...))
	if g.chance(15) {
		replace(rule, g.rule(p.shape))
	} else {
		rule["rule"] = g.rewrite(asString(rule["rule"]), func() string { return g.condition(p.shape, "self") })
	}
	return "", true
}

// moveRuleUp has a field's parent state one of the field's rules.
func (g grammar) moveRuleUp(p place) (string, bool) {
	rules := asList(p.schema[validations])
	if len(rules) == 0 || p.parent == nil {
		return "", false
	}
	field := selector(p.name)
	rule := "(" + selfWord.ReplaceAllLiteralString(asString(asObject(rules[0])["rule"]), "self"+field) + ")"
	if strings.Contains(rule, "oldSelf") {
		rule = "!has(oldSelf" + field + ") || " + strings.ReplaceAll(rule, "oldSelf", "oldSelf"+field)
	}
	push(p.parent, validations, object{"rule": "!has(self" + field + ") || " + rule})
	if p.schema[validations] = rules[1:]; len(rules) == 1 {
		delete(p.schema, validations)
	}
	return "", true
}

// keywordRules say in CEL what a keyword does, or nearly.
var keywordRules = map[string]string{
	"minimum": "self >= %s", "maximum": "self <= %s", "multipleOf": "self %% %s == 0", "enum": "self in %s", "pattern": "self.matches(%s)",
	"minLength": "size(self) >= %s", "maxLength": "size(self) <= %s", "minItems": "size(self) >= %s", "maxItems": "size(self) <= %s",
	"minProperties": "size(self) >= %s", "maxProperties": "size(self) <= %s",
}

var formatRules = object{"uri": "isURL(self)", "ipv4": "isIP(self)", "ipv6": "isIP(self)", "cidr": "isCIDR(self)", "uuid": "!format.uuid().validate(self).hasValue()"}

func (g grammar) keywordToRule(p place) (string, bool) {
	s := p.schema
	key, ok := g.anyKey(s, func(key string) bool {
		return keywordRules[key] != "" || slices.Contains([]string{"required", "format", listType}, key)
	})
	var rule string
	switch {
	case !ok || p.isPart:
	case key == "required":
		rule = "has(self" + selector(asString(asList(s[key])[0])) + ")"
	case key == "format":
		rule = asString(formatRules[asString(s[key])])
	case key == listType:
		rule = "self.all(x, self.exists_one(y, x == y))"
	default:
		rule = fmt.Sprintf(keywordRules[key], compact(s[key]))
	}
	if rule == "" {
		return "", false
	}
	push(s, validations, object{"rule": rule})
	if g.chance(70) {
		g.cut(s, key)
	}
	return key, true
}
