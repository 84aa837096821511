package compare_test

import (
	"strings"

	"github.com/apidelta/apidelta/internal/fixture"
)

// Each row of the verdict table in docs/compatibility.md has a case here or in the CRD cases,
// followed by its harmless twin.
func kubernetesVerdicts() []verdict {
	field := func(schema string, more ...string) files {
		return fixture.Swagger("v1", `"properties": {"a": `+schema+`}`, more...)
	}
	message := func(spec string, more ...string) files { return fixture.Generated("v1", spec, more...) }
	const (
		text    = `{"type": "string"}`
		list    = `{"type": "array", "items": {"$ref": "#Item"}`
		item    = `"@Item": {"type": "object", "properties": {"name": {"type": "string"}, "port": {"type": "integer"}}}`
		merged  = `, "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "name"`
		keyed   = `, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]`
		gadget  = `"@Gadget": {"type": "object", "x-kubernetes-group-version-kind": [{"group": "kit", "version": "v1", "kind": "Gadget"}]}`
		meta    = ".k8s.io.apimachinery.pkg.apis.meta.v1."
		oneText = "optional string a = 1;"
	)
	none, two := fixture.Swagger("v1", `"properties": {}`), `"properties": {"a": `+text+`, "b": `+text+`}`
	served := func(path, operation string) files {
		swagger := field(text, item)
		swagger["api/openapi-spec/swagger.json"] = strings.Replace(swagger["api/openapi-spec/swagger.json"], `"paths": {}`,
			`"parameters": {"pretty": {"name": "pretty", "in": "query", "type": "string"}}, "paths": {"`+path+`": {"get": {`+operation+
				`"x-kubernetes-group-version-kind": {"group": "kit", "version": "v1", "kind": "Widget"}}}}`, 1)
		return swagger
	}
	returns := func(name string) string {
		return `"responses": {"200": {"schema": {"$ref": "#/definitions/io.k8s.api.kit.v1.` + name + `"}}}, `
	}
	enums := func(values string) files {
		one := `{"type": "string", "description": "Mode.\n\nPossible enum values: - x"` + values + `}`
		return fixture.Swagger("v1", `"properties": {"a": `+one+`, "b": `+one+`}`)
	}
	return []verdict{
		{"optional field added", none, field(text), "info field-added WidgetSpec.a"},
		{"field removed", field(text), none, "breaking field-removed WidgetSpec.a"},
		{"field removed in alpha", fixture.Swagger("v1alpha1", `"properties": {"a": `+text+`}`), fixture.Swagger("v1alpha1", `"properties": {}`), "warning field-removed WidgetSpec.a"},
		{"fields reordered", fixture.Swagger("v1", two), fixture.Swagger("v1", `"properties": {"b": `+text+`, "a": `+text+`}`), ""},
		{"alpha type that a stable kind reaches",
			message("optional .k8s.io.api.kit.v1alpha1.WidgetSpec a = 1;").With(fixture.Generated("v1alpha1", oneText)),
			message("optional .k8s.io.api.kit.v1alpha1.WidgetSpec a = 1;").With(fixture.Generated("v1alpha1", "")), "breaking field-removed WidgetSpec.a"},
		{"kind added", none, fixture.Swagger("v1", `"properties": {}`, gadget), "info resource-added Gadget"},
		{"kind no longer served", field(text, gadget), field(text), "breaking resource-unserved Gadget"},
		{"kind deleted", message("").With(fixture.Generated("v1beta1", "")), message(""), "breaking resource-deleted Widget; info type-removed WidgetSpec"},
		{"kind deleted that was not served", none.With(message("")).With(fixture.Generated("v1beta1", "")), none.With(message("")),
			"warning resource-deleted Widget; info type-removed WidgetSpec"},
		{"new type's fields are not listed", none, field(`{"$ref": "#Item"}`, item), "info type-added Item; info field-added WidgetSpec.a"},
		{"deprecated beside a $ref", field(`{"$ref": "#Item"}`, item), field(`{"$ref": "#Item", "description": "An item. Deprecated: use b."}`, item), "info deprecated WidgetSpec.a"},
		{"mention of another's deprecation", field(text), field(`{"type": "string", "description": "Replaces the deprecated b field."}`), ""},
		{"no longer deprecated", field(`{"type": "string", "description": "DEPRECATED."}`), field(`{"type": "string", "description": "Back."}`), "info undeprecated WidgetSpec.a"},
		{"wording, on request", field(text), field(`{"type": "string", "description": "New."}`), "info description-changed WidgetSpec.a"},

		{"renamed", message(oneText), message("optional string b = 1;"), "breaking field-renamed WidgetSpec.a"},
		{"renamed on both surfaces", field(text).With(message(oneText)),
			fixture.Swagger("v1", `"properties": {"b": `+text+`}`).With(message("optional string b = 1;")), "breaking field-renamed WidgetSpec.a"},
		{"protobuf name alone", field(text).With(message(oneText)), field(text).With(message("optional string b = 1;")), "info proto-name-changed WidgetSpec.a"},
		{"number changed", message(oneText), message("optional string a = 2;"), "breaking number-changed WidgetSpec.a"},
		{"live number given to another, in alpha", fixture.Generated("v1alpha1", oneText), fixture.Generated("v1alpha1", "optional int32 b = 1;"),
			"breaking number-reused WidgetSpec.b; warning field-removed WidgetSpec.a"},
		{"numbers swapped", message(oneText + "optional string b = 2;"), message("optional string a = 2; optional string b = 1;"),
			"breaking number-reused WidgetSpec.a; breaking number-reused WidgetSpec.b"},
		{"scalar retyped on both surfaces", field(text).With(message(oneText)), field(`{"type": "integer"}`).With(message("optional int64 a = 1;")), "breaking type-changed WidgetSpec.a"},
		{"int32 to int64", field(`{"type": "integer", "format": "int32"}`), field(`{"type": "integer", "format": "int64"}`), "breaking type-changed WidgetSpec.a"},
		{"int32 to uint32", message("optional int32 a = 1;"), message("optional uint32 a = 1;"), "info type-changed WidgetSpec.a"},
		{"Time to MicroTime", message("optional " + meta + "Time a = 1;"), message("optional " + meta + "MicroTime a = 1;"), "breaking type-changed WidgetSpec.a"},
		{"made a list", message(oneText), message("repeated string a = 1;"), "breaking cardinality-changed WidgetSpec.a"},
		{"reference respelled", message("optional k8s.io.api.kit.v1.Widget a = 1;"), message("optional .k8s.io.api.kit.v1.Widget a = 1;"), ""},
		{"missing import respelled", message("optional k8s.io.api.core.v1.Pod a = 1;"), message("optional .k8s.io.api.core.v1.Pod a = 1;"), ""},
		{"swap that loses a field", field(`{"$ref": "#Item"}`, item, `"@Less": {"type": "object", "properties": {"name": {"type": "string"}}}`),
			field(`{"$ref": "#Less"}`, item, `"@Less": {"type": "object", "properties": {"name": {"type": "string"}}}`),
			"breaking type-swapped WidgetSpec.a; breaking field-removed WidgetSpec.a.port"},
		{"swap of one shape", field(`{"$ref": "#Item"}`, item), field(`{"$ref": "#Twin"}`, strings.Replace(item, "Item", "Twin", 1)),
			"info type-removed Item; info type-added Twin; info type-swapped WidgetSpec.a"},
		{"field of an inlined struct", fixture.Swagger("v1", two).With(message("optional Common common = 1;", "message Common { optional string a = 1; optional string b = 2; }")),
			field(text).With(message("optional Common common = 1;", "message Common { optional string a = 1; }")), "breaking field-removed WidgetSpec.b"},

		{"newly required", field(text), fixture.Swagger("v1", `"required": ["a"], "properties": {"a": `+text+`}`), "breaking field-required WidgetSpec.a"},
		{"new and required", none, fixture.Swagger("v1", `"required": ["a"], "properties": {"a": `+text+`}`), "breaking required-field-added WidgetSpec.a"},
		{"no longer required", fixture.Swagger("v1", `"required": ["a"], "properties": {"a": `+text+`}`), field(text), "warning field-optional WidgetSpec.a"},
		{"+optional to +required", message("// +optional\n" + oneText), message("// +required\n" + oneText), "breaking field-required WidgetSpec.a"},
		{"+required first declared", message(oneText), message("// +required\n" + oneText), "info validation-declared WidgetSpec.a"},
		{"markers first declared", message(oneText + "\noptional int32 b = 2;"),
			message("// +k8s:optional\n" + oneText + "\n// +k8s:alpha(since: \"1.36\")=+k8s:minimum=0\noptional int32 b = 2;"), "info validation-declared WidgetSpec.a"},
		{"marker's bound tightened", message("// +k8s:minimum=0\noptional int32 a = 1;"), message("// +k8s:minimum=1\noptional int32 a = 1;"), "breaking bound-tightened WidgetSpec.a"},
		{"marker graduates", message("// +k8s:alpha(since: \"1.36\")=+k8s:minimum=0\noptional int32 a = 1;"), message("// +k8s:minimum=0\noptional int32 a = 1;"), ""},
		{"enum imposed", field(text), field(`{"type": "string", "enum": ["x"]}`), "breaking enum-imposed WidgetSpec.a"},
		{"enums switched on in the generator", enums(""), enums(`, "enum": ["x"]`), ""},
		{"enum value removed", field(`{"enum": ["x", "y"]}`), field(`{"enum": ["x"]}`), "breaking enum-value-removed WidgetSpec.a"},
		{"enum value added", field(`{"enum": ["x"]}`), field(`{"enum": ["y", "x"]}`), "warning enum-value-added WidgetSpec.a"},
		{"enum reordered", field(`{"enum": ["x", "y"]}`), field(`{"enum": ["y", "x"]}`), ""},
		{"gate dropped", message("// +featureGate=Shiny\n" + oneText), message(oneText), "info feature-gate-changed WidgetSpec.a"},

		{"list made a map", field(list+"}", item), field(list+keyed+"}", item), "breaking list-type-changed WidgetSpec.a"},
		{"list declares that it is atomic", field(list+"}", item), field(list+`, "x-kubernetes-list-type": "atomic"}`, item), ""},
		{"merged list declares that it is a map", field(list+merged+"}", item), field(list+merged+keyed+"}", item), ""},
		{"merged scalars declare that they are a set", message("// +patchStrategy=merge\nrepeated string a = 1;"), message("// +patchStrategy=merge\n// +listType=set\nrepeated string a = 1;"), ""},
		{"merged list declares that it is atomic", field(list+merged+"}", item), field(list+merged+`, "x-kubernetes-list-type": "atomic"}`, item), "breaking list-type-changed WidgetSpec.a"},
		{"list gains a key", field(list+keyed+"}", item), field(list+strings.Replace(keyed, `"name"`, `"port", "name"`, 1)+"}", item), "breaking list-keys-changed WidgetSpec.a"},
		{"patch strategy added", field(list+keyed+"}", item), field(list+keyed+merged+"}", item), "breaking list-patch-changed WidgetSpec.a"},
		{"patch strategy of a string", field(`{"type": "string"` + merged + `}`), field(text), ""},
		{"struct made atomic", message(oneText), message(oneText, "").With(files{"kit/v1/generated.proto": strings.Replace(message(oneText)["kit/v1/generated.proto"],
			"message WidgetSpec", "// +structType=atomic\nmessage WidgetSpec", 1)}), "breaking list-map-type-changed WidgetSpec"},
		{"map declares that it is granular", field(`{"type": "object"}`), field(`{"type": "object", "x-kubernetes-map-type": "granular"}`), ""},

		{"default changed", field(`{"default": "x"}`), field(`{"default": "y"}`), "breaking default-changed WidgetSpec.a"},
		{"default removed", message("// +default=1\noptional int32 a = 1;"), message("optional int32 a = 1;"), "breaking default-changed WidgetSpec.a"},
		{"default first declared", field(text), field(`{"type": "string", "default": "x"}`), "warning default-declared WidgetSpec.a"},
		{"zero default and allOf wrapper", field(`{"$ref": "#Item"}`, item), field(`{"allOf": [{"$ref": "#Item"}], "default": {}}`, item), ""},
		{"unknown keyword", field(text), field(`{"type": "string", "x-kubernetes-novelty": true}`), "warning keyword-changed WidgetSpec.a"},

		{"scope changed", served("/apis/kit/v1/widgets", ""), served("/apis/kit/v1/namespaces/{namespace}/widgets", ""),
			"breaking scope-changed Widget"},
		{"parameter moved to #/parameters", served("/w", `"parameters": [{"name": "pretty", "in": "query", "type": "string"}], `),
			served("/w", `"parameters": [{"$ref": "#/parameters/pretty"}], `), ""},
		{"another object returned", served("/w", returns("Widget")), served("/w", returns("Item")), "breaking payload-changed GET /w responses.200"},
	}
}

func tombstoneVerdicts() []verdict {
	const (
		live    = "optional string a = 1;\n"
		liveGo  = "A string 'json:\"a,omitempty\" protobuf:\"bytes,1,opt,name=a\"'\n"
		extra   = "optional string old = 2;\n"
		extraGo = "Old string 'json:\"old,omitempty\" protobuf:\"bytes,2,opt,name=old\"'\n"
		kind    = "\n// Widget is a kind.\ntype Widget struct{ TypeMeta 'json:\",inline\"' }"
		stone   = "// Old is gone.\n// " + extraGo
	)
	in := func(version, message, source string, more ...string) files {
		return fixture.Generated(version, live+message).With(fixture.GoTypes(version, liveGo+source, more...))
	}
	side := func(message, source string, more ...string) files { return in("v1", message, source, more...) }
	gated := side("// +featureGate=Shiny\n"+extra, extraGo)
	gates := func(on string) files {
		return files{"test/compatibility_lifecycle/reference/versioned_feature_list.yaml": "- name: Shiny\n  versionedSpecs:\n  - {default: " + on + ", preRelease: Beta, version: '1.30'}\n"}
	}
	beta := func(markers string) files {
		return side("", "").With(in("v1beta1", "", "", markers+"\n\n// Widget is a kind.\ntype Widget struct{ TypeMeta 'json:\",inline\"' }"))
	}
	release := func(minor string) files {
		return side("", "", "// +k8s:prerelease-lifecycle-gen:introduced=1."+minor+"\ntype Widget struct{ TypeMeta 'json:\",inline\"' }")
	}
	mode := func(marker, values string) files {
		return side("optional string mode = 2;", "Mode Mode 'json:\"mode,omitempty\" protobuf:\"bytes,2,opt,name=mode\"'", marker+"\ntype Mode string\nconst ("+values+")")
	}
	return []verdict{
		{"tombstoned", side(extra, extraGo), side("", stone), "breaking field-tombstoned WidgetSpec.old"},
		{"tombstoned by marker", side(extra, extraGo), side("", "// +k8s:deprecated=old,protobuf=2"), "breaking field-tombstoned WidgetSpec.old"},
		{"tombstoned by name alone", side(extra, extraGo), side("", "// +k8s:deprecated=old"), "breaking field-tombstoned WidgetSpec.old"},
		{"tombstoned, alpha by gate", gated, side("", stone), "warning field-tombstoned WidgetSpec.old"},
		{"tombstoned, alpha by description", side("// This is an alpha field.\n"+extra, extraGo), side("", stone), "warning field-tombstoned WidgetSpec.old"},
		{"tombstoned, gate off by default", gated.With(gates("false")), side("", stone), "warning field-tombstoned WidgetSpec.old"},
		{"tombstoned, gate on by default", gated.With(gates("true")), side("", stone), "breaking field-tombstoned WidgetSpec.old"},
		{"tombstoned, gate gone from the list", side("// +featureGate=Old\n"+extra, extraGo).With(gates("false")), side("", stone), "breaking field-tombstoned WidgetSpec.old"},
		{"tombstoned, alpha level by description", side("// This is an alpha-level field.\n"+extra, extraGo), side("", stone), "warning field-tombstoned WidgetSpec.old"},
		{"scope changed in Go", side("", "", "// +genclient\n"+kind), side("", "", "// +genclient\n// +genclient:nonNamespaced\n"+kind), "breaking scope-changed Widget"},
		{"removed with no tombstone", gated, side("", ""), "breaking field-removed WidgetSpec.old"},
		{"tombstone copied into a version that never had the field", side("", ""), side("", stone), ""},
		{"tombstoned number reused, in alpha", in("v1alpha1", "", stone), in("v1alpha1", "optional int32 b = 2;", ""), "breaking tombstone-reused WidgetSpec.b"},
		{"tombstoned name reused", side("", stone), side("optional string old = 3;", stone), "breaking tombstone-reused WidgetSpec.old"},
		{"next number used", side("", stone), side("optional string b = 3;", stone), "info field-added WidgetSpec.b"},
		{"tombstone deleted", side("", stone), side("", ""), "warning tombstone-deleted WidgetSpec.old"},
		{"tombstone reworded", side("", stone), side("", "// +k8s:deprecated=old,protobuf=2"), ""},
		{"commented-out field whose number is live", side("", "// Later int 'json:\"later\" protobuf:\"varint,1,opt,name=later\"'"), side("", ""), ""},
		{"Go on one side only", side("", stone), fixture.Generated("v1", live), ""},
		{"JSON tag renamed", side(extra, extraGo), side(extra, strings.Replace(extraGo, `json:"old`, `json:"new`, 1)), "breaking field-renamed WidgetSpec.old"},
		{"omitempty dropped", side(extra, extraGo), side(extra, strings.Replace(extraGo, ",omitempty", "", 1)), "breaking field-required WidgetSpec.old"},
		{"+enum loses a constant", mode("// +enum", `A Mode = "a"; B Mode = "b"`), mode("// +enum", `A Mode = "a"`), "breaking enum-value-removed WidgetSpec.mode"},
		{"+enum first declared", mode("", `A Mode = "a"`), mode("// +enum", `A Mode = "a"`), "info validation-declared WidgetSpec.mode"},
		{"beta removed when due, by default steps", beta("// +k8s:prerelease-lifecycle-gen:introduced=1.20"), release("26"), "warning resource-deleted Widget; info type-removed WidgetSpec"},
		{"beta removed early", beta("// +k8s:prerelease-lifecycle-gen:introduced=1.20\n// +k8s:prerelease-lifecycle-gen:deprecated=1.24"), release("26"),
			"breaking resource-deleted Widget; info type-removed WidgetSpec"},
	}
}
