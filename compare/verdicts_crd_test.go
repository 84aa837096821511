package compare_test

import "github.com/apidelta/apidelta/internal/fixture"

func crdVerdicts() []verdict {
	field := func(schema string) files { return fixture.CRD("{type: object, properties: {a: " + schema + "}}") }
	ruled := func(fields, rules string) files {
		return fixture.CRD("{type: object, properties: {" + fields + "}, x-kubernetes-validations: [" + rules + "]}")
	}
	version := func(name, settings string) string { return fixture.Version(name, settings, "{type: object}") }
	with := func(settings string) files { return fixture.CRDWith("", version("v1", "storage: true, "+settings)) }
	const a, ab = "a: {type: integer}", "a: {type: integer}, b: {type: integer}"
	v1 := version("v1", "storage: true")
	return []verdict{
		{"maximum lowered", field("{type: integer, maximum: 9}"), field("{type: integer, maximum: 8}"), "breaking bound-tightened Widget.spec.a"},
		{"maximum raised", field("{type: integer, maximum: 8}"), field("{type: integer, maximum: 9}"), "warning bound-loosened Widget.spec.a"},
		{"maximum past 2^53", field("{maximum: 9007199254740993}"), field("{maximum: 9007199254740992}"), "breaking bound-tightened Widget.spec.a"},
		{"bound made exclusive", field("{type: number, minimum: 1}"), field("{type: number, minimum: 1, exclusiveMinimum: true}"), "breaking bound-tightened Widget.spec.a"},
		{"bound respelled", field("{type: integer, minimum: 1, default: 1, minLength: 0}"), field("{type: integer, minimum: 0.0, exclusiveMinimum: true, default: 1.0}"), ""},
		{"words of YAML 1.1", field(`{enum: ["on", "no", "="], nullable: true}`), field("{enum: [on, no, =], nullable: yes}"), ""},
		{"enum lifted", field("{type: string, enum: [x]}"), field("{type: string}"), "warning enum-lifted Widget.spec.a"},
		{"pattern added", field("{type: string}"), field("{type: string, pattern: ^a}"), "breaking pattern-added Widget.spec.a"},
		{"pattern removed", field("{type: string, pattern: ^a}"), field("{type: string}"), "warning pattern-removed Widget.spec.a"},
		{"pattern widened", field("{type: string, pattern: '^[a-c]+$'}"), field("{type: string, pattern: '^[a-z]+$'}"), "warning pattern-changed Widget.spec.a"},
		{"pattern narrowed", field("{type: string, pattern: '^[a-z]{1,63}$'}"), field("{type: string, pattern: '^[a-z]{1,32}$'}"), "breaking pattern-changed Widget.spec.a"},
		{"format added", field("{type: string}"), field("{type: string, format: date-time}"), "breaking format-changed Widget.spec.a"},
		{"int64 stated", field("{type: integer}"), field("{type: integer, format: int64}"), ""},
		{"null forbidden", field("{type: string, nullable: true}"), field("{type: string}"), "breaking null-forbidden Widget.spec.a"},
		{"null allowed", field("{type: string}"), field("{type: string, nullable: true}"), "warning null-allowed Widget.spec.a"},
		{"int-or-string narrowed", field("{x-kubernetes-int-or-string: true}"), field("{type: string}"), "breaking type-changed Widget.spec.a"},
		{"int-or-string respelled", field("{x-kubernetes-int-or-string: true}"), field("{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}"), ""},
		{"unknown fields pruned", field("{type: object, x-kubernetes-preserve-unknown-fields: true}"), field("{type: object}"), "breaking unknown-fields-pruned Widget.spec.a"},
		{"unknown fields kept", field("{type: object}"), field("{type: object, x-kubernetes-preserve-unknown-fields: true}"), "warning unknown-fields-kept Widget.spec.a"},
		{"map made a struct", field("{type: object, additionalProperties: {type: string}}"), field("{type: object}"), "breaking cardinality-changed Widget.spec.a"},
		{"embedded resource", field("{type: object}"), field("{type: object, x-kubernetes-embedded-resource: true}"), "breaking constraint-added Widget.spec.a"},
		{"one of two fields must be set", ruled(ab, ""), fixture.CRD("{type: object, properties: {" + ab + "}, oneOf: [{required: [a]}, {required: [b]}]}"), "breaking constraint-added Widget.spec"},
		{"required with a default", field("{type: integer, default: 1}"), fixture.CRD("{type: object, required: [a], properties: {a: {type: integer, default: 1}}}"), "warning field-required Widget.spec.a"},
		{"empty default matters in a CRD", field("{type: object, default: {}}"), field("{type: object}"), "breaking default-changed Widget.spec.a"},

		{"CEL rule added", ruled(a, ""), ruled(a, "{rule: self.a > 0}"), "breaking cel-rule-added Widget.spec"},
		{"made immutable", field("{type: string}"), field("{type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}"), "breaking cel-rule-added Widget.spec.a"},
		{"CEL rule about a new field", ruled(a, ""), ruled(ab, "{rule: '!has(self.b) || has(self.a)'}"), "warning cel-rule-added Widget.spec; info field-added Widget.spec.b"},
		{"CEL rule rewritten", ruled(a, "{rule: self.a > 0}"), ruled(a, "{rule: self.a > 1}"), "warning cel-rule-changed Widget.spec"},
		{"CEL literal respaced", ruled(a, `{rule: "self.a == 'x  y'"}`), ruled(a, `{rule: "self.a == 'x y'"}`), "warning cel-rule-changed Widget.spec"},
		{"CEL rule traded for an unrelated one", ruled(ab, "{rule: self.a > 0}"), ruled(ab, "{rule: self.b > 0}"), "breaking cel-rule-added Widget.spec; warning cel-rule-removed Widget.spec"},
		{"CEL rule respaced, with a new message", ruled(a, "{rule: self.a>0}"), ruled(a, "{rule: self.a > 0, message: positive}"), ""},

		{"scope changed in alpha", fixture.CRDWith("scope: Cluster", version("v1alpha1", "storage: true")), fixture.CRDWith("scope: Namespaced", version("v1alpha1", "storage: true")), "breaking scope-changed Widget"},
		{"version no longer served", fixture.CRDWith("", v1, version("v1beta1", "storage: false")), fixture.CRDWith("", v1, version("v1beta1", "served: false")), "breaking resource-unserved Widget"},
		{"version added", fixture.CRDWith("", v1), fixture.CRDWith("", v1, version("v2", "storage: false")), "info resource-added Widget"},
		{"new version is stored", fixture.CRDWith("", v1), fixture.CRDWith("", version("v1", "storage: false"), version("v2", "storage: true")), "warning storage-version-new Widget; info resource-added Widget"},
		{"existing version is stored", fixture.CRDWith("", v1, version("v2", "storage: false")), fixture.CRDWith("", version("v1", "storage: false"), version("v2", "storage: true")), "info storage-version-changed Widget"},
		{"version deprecated", with("deprecated: false"), with("deprecated: true, deprecationWarning: use v2"), "info deprecated Widget"},
		{"deprecation warning reworded", with("deprecated: true, deprecationWarning: old"), with("deprecated: true, deprecationWarning: new"), "info deprecation-warning-changed Widget"},
		{"short name removed", fixture.CRDWith("names: {kind: Widget, shortNames: [w, wd]}", v1), fixture.CRDWith("names: {kind: Widget, shortNames: [w]}", v1), "breaking resource-feature-removed Widget"},
		{"selectable field added", with(""), with("selectableFields: [{jsonPath: .spec.a}]"), "info resource-feature-added Widget"},
		{"status subresource removed", with("subresources: {status: {}}"), with(""), "breaking status-subresource-changed Widget"},
		{"printer column added", with(""), with("additionalPrinterColumns: [{name: Age, type: date, jsonPath: .metadata.creationTimestamp}]"), "info printer-columns-changed Widget"},
		{"conversion webhook dropped", fixture.CRDWith("conversion: {strategy: Webhook}", v1), fixture.CRDWith("", v1), "breaking conversion-changed Widget"},
		{"one change in two versions", fixture.CRDWith("", fixture.Version("v1", "storage: true", "{properties: {"+ab+"}}"), fixture.Version("v1beta1", "storage: false", "{properties: {"+ab+"}}")),
			fixture.CRDWith("", fixture.Version("v1", "storage: true", "{properties: {"+a+"}}"), fixture.Version("v1beta1", "storage: false", "{properties: {"+a+"}}")), "breaking field-removed Widget.spec.b"},
		{"apiextensions v1beta1 to v1, in a List",
			files{"old.yml": "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\nspec: {group: kit.io, version: v1, names: {kind: Widget, plural: widgets}, " +
				"preserveUnknownFields: false, validation: {openAPIV3Schema: {properties: {spec: {type: object}}}}}"},
			files{"new.json": `{"kind": "List", "items": [{"kind": "CustomResourceDefinition", "spec": {"group": "kit.io", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [` +
				`{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"kind": {"type": "string"}, "spec": {"type": "object"}}}}}]}}]}`}, ""},
		{"anchors and merge keys", fixture.CRD("{properties: {a: {type: string, maxLength: 1}, b: {type: string, maxLength: 2}}}"),
			fixture.CRD("{properties: {a: &text {type: string, maxLength: 1}, b: {<<: *text, maxLength: 2}}}"), ""},
	}
}
