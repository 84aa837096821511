package compare_test

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/internal/fixture"
)

func restVerdicts() []verdict {
	request, response, operation := fixture.Request, fixture.Response, fixture.REST
	query := func(rest string) files { return operation("{parameters: [{name: q, in: query, " + rest + "}]}") }
	secured := func(security, schemes string) files {
		return operation("{security: "+security+"}", "components: {securitySchemes: {"+schemes+"}}")
	}
	const (
		body, reply = "POST /things requestBody", "POST /things responses.200"
		cat         = "Cat: {type: object, properties: {purrs: {type: boolean}}}"
		dog         = "Dog: {type: object, properties: {barks: {type: boolean}}}"
		short       = "Short: {type: string, maxLength: 3}"
		enums       = "A: {type: string, enum: [a]}, B: {type: string, enum: [b]}"
		stamp       = "Stamp: {type: string, readOnly: true}"
		ifA, ifB    = "{if: {required: [a]}, then: {required: [x]}}", "{if: {required: [b]}, then: {required: [y]}}"
		oauth       = "key: {type: oauth2, flows: {clientCredentials: {tokenUrl: /t}"
		key         = "key: {type: apiKey, in: header, name: X-Key}"
		node        = "Node: {type: object, properties: {size: {type: %}, next: {allOf: [{$ref: '@Node'}, {properties: {more: {type: string}}}]}}}"
	)
	empty := operation("{}")
	returning := func(status, schema string) string {
		return status + ": {content: {application/json: {schema: " + schema + "}}}"
	}
	replies := func(all ...string) files { return operation("{responses: {" + strings.Join(all, ", ") + "}}") }
	return []verdict{
		{"request narrowed", request("{type: string}"), request("{type: string, maxLength: 3}"), "breaking bound-tightened " + body},
		{"response narrowed", response("{type: string}"), response("{type: string, maxLength: 3}"), "info bound-tightened " + reply},
		{"request widened", request("{enum: [a]}"), request("{enum: [a, b]}"), "info enum-value-added " + body},
		{"response widened", response("{enum: [a]}"), response("{enum: [a, b]}"), "breaking enum-value-added " + reply},
		{"widened under not", request("{not: {enum: [a]}}"), request("{not: {enum: [a, b]}}"), "breaking enum-value-added " + body + ".not"},
		{"writeOnly in a response", response("{properties: {a: {writeOnly: true}}}"), response("{properties: {}}"), "info field-removed " + reply + ".a"},
		{"required field stops being readOnly", request("{required: [a], properties: {a: {readOnly: true}}}"), request("{required: [a], properties: {a: {}}}"), "breaking access-changed " + body + ".a"},
		{"schema that nothing uses", request("{}", cat), request("{}", "Cat: {type: object}"), "warning field-removed Cat.purrs"},
		{"nullable, respelled", request("{properties: {a: {type: string, nullable: true}, b: {type: [string, 'null']}, c: {$ref: '@Cat', nullable: true}}}", cat),
			request("{properties: {a: {anyOf: [{type: string}, {type: 'null'}]}, b: {type: string, x-nullable: true}, c: {oneOf: [{type: 'null'}, {$ref: '@Cat'}]}}}", cat), ""},
		{"null behind a $ref", request("{anyOf: [{$ref: '@Cat'}, {type: 'null'}]}", cat, "Null: {type: 'null'}"), request("{anyOf: [{$ref: '@Cat'}, {$ref: '@Null'}]}", cat, "Null: {type: 'null'}"), ""},
		{"enum split into named ones", request("{type: string, enum: [a, b]}", enums), request("{oneOf: [{$ref: '@A'}, {$ref: '@B'}]}", enums), ""},
		{"enum split, and a value lost", request("{type: string, enum: [a, b, c]}", enums), request("{oneOf: [{$ref: '@A'}, {$ref: '@B'}]}", enums), "breaking enum-value-removed " + body},
		{"const for enum", request("{enum: [a]}"), request("{const: a}"), ""},
		{"inlined", request("{$ref: '@Cat'}", cat), request("{type: object, properties: {purrs: {type: boolean}}}", cat), ""},
		{"alternatives reordered", request("{oneOf: [{$ref: '@Cat'}, {type: string}]}", cat), request("{oneOf: [{type: string}, {$ref: '@Cat'}]}", cat), ""},
		{"alternative removed", request("{oneOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]}", cat, dog), request("{$ref: '@Cat'}", cat, dog), "breaking variant-removed " + body},
		{"alternative added", request("{$ref: '@Cat'}", cat, dog), request("{anyOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]}", cat, dog), "info variant-added " + body},
		{"alternative that may overlap", request("{$ref: '@Cat'}", cat, dog), request("{oneOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]}", cat, dog), "warning variant-added " + body},
		{"alternative that covers another", request("{oneOf: [{type: string, maxLength: 5}, {type: integer}]}"),
			request("{oneOf: [{type: string, maxLength: 5}, {type: integer}, {type: string}]}"), "breaking variant-added " + body},
		{"alternative renamed", request("{anyOf: [{$ref: '@Cat'}, {type: string}]}", cat), request("{anyOf: [{$ref: '@Puss'}, {type: string}]}", strings.Replace(cat, "Cat", "Puss", 1)),
			"info type-removed Cat; info type-added Puss"},
		{"suggested values beside any string", response("{anyOf: [{type: string}, {enum: [a]}]}"), response("{anyOf: [{type: string}, {enum: [a, b]}]}"), "info enum-value-added " + reply},
		{"discriminator added", request("{oneOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]}", cat, dog), request("{oneOf: [{$ref: '@Cat'}, {$ref: '@Dog'}], discriminator: {propertyName: t}}", cat, dog),
			"warning discriminator-changed " + body},
		{"inherited field is told once", request("{allOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]}", cat, dog), request("{allOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]}", cat, strings.Replace(dog, "boolean", "string", 1)),
			"breaking type-changed Dog.barks"},
		{"base added", request("{allOf: [{$ref: '@Cat'}, {required: [purrs]}]}", cat, dog), request("{allOf: [{$ref: '@Cat'}, {$ref: '@Dog'}, {required: [purrs]}]}", cat, dog),
			"warning base-changed " + body + "; info field-added " + body + ".barks"},
		{"stricter bound of an allOf", request("{allOf: [{maximum: 5}, {maximum: 9}]}"), request("{maximum: 5}"), ""},
		{"cycle through allOf", request("{$ref: '@Node'}", strings.Replace(node, "%", "integer", 1)), request("{$ref: '@Node'}", strings.Replace(node, "%", "string", 1)), "breaking type-changed Node.size"},
		{"looser bound beside a $ref", request("{type: string, maxLength: 9}", short), request("{$ref: '@Short', maxLength: 9}", short), "breaking bound-tightened " + body},
		{"type beside a $ref", request("{$ref: '@N'}", "N: {type: number}"), request("{$ref: '@N', type: integer}", "N: {type: number}"), "breaking type-changed " + body},
		{"required field of a readOnly type", request("{type: object}", stamp), request("{type: object, required: [a], properties: {a: {$ref: '@Stamp'}}}", stamp), "info required-field-added " + body + ".a"},
		{"closed part of an allOf", request("{additionalProperties: false, properties: {a: {}, b: {}}}"),
			request("{allOf: [{additionalProperties: false, properties: {a: {}}}, {properties: {b: {}}}]}"), "breaking constraint-added " + body},
		{"conditions reordered", request("{allOf: [" + ifA + ", " + ifB + ", {not: {}}]}"), request("{allOf: [" + ifB + ", " + ifA + ", {not: {}}]}"), ""},
		{"closed object loses a pattern", request("{additionalProperties: false, patternProperties: {'^x': {}}}"), request("{additionalProperties: false}"), "breaking constraint-added " + body},
		{"null leaves an enum", request("{type: string, nullable: true, enum: [a, null]}"), request("{type: string, nullable: true, enum: [a]}"), "breaking null-forbidden " + body},
		{"base64, respelled", request("{type: string, format: byte}"), request("{type: string, contentEncoding: base64}"), ""},
		{"forty nested unions", diamonds(40, "5"), diamonds(40, "3"), "breaking bound-tightened D40"},
		{"closed", request("{type: object}"), request("{type: object, additionalProperties: false}"), "breaking constraint-added " + body},
		{"multipleOf made finer", request("{multipleOf: 4}"), request("{multipleOf: 2}"), "info constraint-removed " + body},
		{"vendor extension", request("{x-go-type: A, x-example: 1}"), request("{x-go-type: B, x-example: 2}"), "warning extension-changed " + body},

		{"parameter added", empty, query("schema: {type: string}"), "info parameter-added POST /things query.q"},
		{"parameter removed", query("schema: {type: string}"), empty, "breaking parameter-removed POST /things query.q"},
		{"parameter required", query("schema: {}"), query("required: true, schema: {}"), "breaking parameter-required POST /things query.q"},
		{"parameter optional", query("required: true, schema: {}"), query("schema: {}"), "info parameter-optional POST /things query.q"},
		{"parameter made a list", query("schema: {type: string}"), query("schema: {type: array, items: {type: string}}"), "info cardinality-changed POST /things query.q"},
		{"parameter moved to its path", query("schema: {}"), operation("{}", "    parameters: [{name: q, in: query, schema: {}}]"), ""},
		{"header respelled", operation("{parameters: [{name: X-A, in: header}]}"), operation("{parameters: [{name: x-a, in: header}]}"), ""},
		{"style changed", query("schema: {type: array}"), query("explode: false, schema: {type: array}"), "breaking style-changed POST /things query.q"},
		{"success replaced", operation("{responses: {200: {}, 404: {}}}"), operation("{responses: {'201': {}}}"),
			"breaking response-removed " + reply + "; info response-added POST /things responses.201; info response-removed POST /things responses.404"},
		{"status widened to its range", replies(returning("200", "{}")), replies(returning("2XX", "{}")), "info response-added POST /things responses.2XX"},
		{"status overrides its range", replies(returning("2XX", "{type: string}")), replies(returning("2XX", "{type: string}"), returning("200", "{type: integer}")),
			"breaking type-changed " + reply + "; info response-added " + reply},
		{"media type overrides a wildcard", operation("{requestBody: {content: {'*/*': {schema: {}}}}}"),
			operation("{requestBody: {content: {'*/*': {schema: {}}, text/plain: {schema: {maxLength: 1}}}}}"), "breaking bound-tightened " + body + "; info media-type-added " + body},
		{"operation added", empty, operation("{}", "    get: {}"), "info operation-added GET /things"},
		{"OAuth flow removed", secured("[{key: []}]", oauth+", password: {tokenUrl: /t}}}"), secured("[{key: []}]", oauth+"}}"), "breaking security-tightened security scheme key"},
		{"URL scheme removed", files{"a.yaml": "swagger: '2.0'\nhost: example.com\nschemes: [http, https]\npaths: {/a: {get: {}}}"},
			files{"a.yaml": "swagger: '2.0'\nhost: example.com\nschemes: [https]\npaths: {/a: {get: {}}}"}, "breaking server-changed servers"},
		{"callback renamed", operation("{callbacks: {done: {'{$url}': {post: {}}}}}"), operation("{callbacks: {over: {'{$url}': {post: {}}}}}"), ""},
		{"media type replaced", request("{}"), operation("{requestBody: {content: {text/plain: {}}}}"), "breaking media-type-removed " + body + "; info media-type-added " + body},
		{"operationId changed", operation("{operationId: a}"), operation("{operationId: b}"), "warning operation-id-changed POST /things"},
		{"base path changed", operation("{}", "servers: [{url: 'https://example.com/v1'}]"), operation("{}", "servers: [{url: 'https://example.com/v2'}]"), "breaking server-changed servers"},
		{"credentials needed", secured("[]", key), secured("[{key: []}]", key), "breaking security-tightened POST /things"},
		{"scope dropped", secured("[{key: [a, b]}]", key), secured("[{key: [a]}]", key), "info security-loosened POST /things"},
		{"scheme renamed", secured("[{key: []}]", key), secured("[{token: []}]", strings.Replace(key, "key", "token", 1)), ""},
		{"webhook's payload widened", operation("{}", "webhooks: {ping: {post: {requestBody: {content: {application/json: {schema: {enum: [a]}}}}}}}"),
			operation("{}", "webhooks: {ping: {post: {requestBody: {content: {application/json: {schema: {enum: [a, b]}}}}}}}"), "breaking enum-value-added webhook POST ping requestBody"},
		{"callback removed", operation("{callbacks: {done: {'{$url}': {post: {}}}}}"), empty, "breaking operation-removed POST /things callback done POST {$url}"},
		{"Swagger 2.0 against 3.1",
			files{"a.yaml": "swagger: 2.0\npaths:\n  /things:\n    post: {parameters: [{name: b, in: body, schema: {type: string, x-nullable: true}}, {name: q, in: query, type: array, collectionFormat: multi}]}"},
			operation("{parameters: [{name: q, in: query, schema: {type: array}}], requestBody: {content: {application/json: {schema: {type: [string, 'null']}}}}}"), ""},
		{"document split in two", operation("{}", "  /other: {get: {}}"), files{"a.yaml": empty["api.yaml"], "b.yaml": "openapi: 3.1.0\npaths: {/other: {get: {}}}"}, ""},
		{"fragment moved", request("{$ref: 'a.yaml'}").With(files{"a.yaml": "type: string"}), request("{$ref: 'b/c.json'}").With(files{"b/c.json": `{"type": "string"}`}), ""},
	}
}

// diamonds returns a chain of unions, with two ways from each to the next.
func diamonds(depth int, maxLength string) files {
	schemas := []string{fmt.Sprintf("D%d: {type: string, maxLength: %s}", depth, maxLength)}
	for i := range depth {
		schemas = append(schemas, fmt.Sprintf("D%d: {oneOf: [{required: [a], properties: {a: {$ref: '@D%d'}}}, {required: [b], properties: {b: {$ref: '@D%[2]d'}}}]}", i, i+1))
	}
	return fixture.Request("{$ref: '@D0'}", schemas...)
}

func protobufVerdicts() []verdict {
	file := fixture.Proto3
	message := func(body string) files { return file("message M { " + body + " }") }
	enum := func(values string) files { return file("enum E { ZERO = 0; " + values + " }") }
	service := func(rpcs string) files { return file("message M {} service S { " + rpcs + " }") }
	other := func(head, body string) files { return files{"shop.proto": head + " package shop.v1; " + body} }
	const proto2, edition = `syntax = "proto2";`, `edition = "2023";`
	return []verdict{
		{"reserved", message("string a = 1;"), message(`reserved 1; reserved "a";`), "breaking field-tombstoned M.a"},
		{"reserved number used", message("reserved 1 to 3;"), message("reserved 1, 3; string a = 2;"), "breaking tombstone-reused M.a"},
		{"reserved range shrunk", message("reserved 1 to 3;"), message("reserved 1 to 2;"), "breaking tombstone-deleted M"},
		{"reserved range split", message("reserved 1 to max;"), message("reserved 1, 2 to max;"), ""},
		{"json_name changed", message("string a_b = 1;"), message(`string a_b = 1 [json_name = "c"];`), "breaking field-renamed M.aB"},
		{"json_name stated", message("string a_b = 1;"), message(`string a_b = 1 [json_name = "aB"];`), ""},
		{"moved into a oneof together", message("string a = 1; string b = 2;"), message("oneof o { string a = 1; string b = 2; }"), "breaking oneof-changed M.a; breaking oneof-changed M.b"},
		{"moved into a oneof alone", message("string a = 1;"), message("oneof o { string a = 1; }"), "warning oneof-changed M.a"},
		{"made optional", message("string a = 1;"), message("optional string a = 1;"), "info presence-changed M.a"},
		{"map key retyped", message("map<string, int32> a = 1;"), message("map<int32, int32> a = 1;"), "breaking type-changed M.a"},
		{"well-known type swapped", message("google.protobuf.Timestamp a = 1;"), message("google.protobuf.Duration a = 1;"), "breaking type-changed M.a"},
		{"message deleted, and still used", file("message M { N n = 1; } message N {}"), message("N n = 1;"), "breaking type-removed N"},
		{"enum value added", enum(""), enum("A = 1;"), "warning enum-value-added E.A"},
		{"enum value renamed", enum("A = 1;"), enum("B = 1;"), "breaking enum-value-removed E.A"},
		{"enum value renumbered", enum("A = 1;"), enum("A = 2;"), "breaking number-changed E.A"},
		{"alias removed", enum("option allow_alias = true; A = 1; B = 1;"), enum("A = 1;"), "breaking enum-value-removed E.B"},
		{"RPC removed", service("rpc A(M) returns (M);"), service(""), "breaking operation-removed S.A"},
		{"RPC streams", service("rpc A(M) returns (M);"), service("rpc A(M) returns (stream .shop.v1.M) {}"), "breaking streaming-changed S.A response"},
		{"go_package changed", file(`option go_package = "a"; message M {}`), file(`option go_package = "b"; message M {}`), "warning option-changed package shop.v1"},
		{"proto2 default set", other(proto2, "message M { optional int32 a = 1; }"), other(proto2, "message M { optional int32 a = 1 [default = 2]; }"), "breaking default-changed M.a"},
		{"proto2 required relaxed", other(proto2, "message M { required int32 a = 1; }"), other(proto2, "message M { optional int32 a = 1; }"), "breaking field-optional M.a"},
		{"group made a message", other(proto2, "message M { optional group G = 1 {} }"), other(proto2, "message M { message G {} optional G g = 1; }"), "breaking encoding-changed M.g"},
		{"extension retyped", other(proto2, "message M {} extend google.protobuf.FieldOptions { optional int32 x = 5000; }"),
			other(proto2, "message M {} extend google.protobuf.FieldOptions { optional string x = 5000; }"), "breaking type-changed FieldOptions.[shop.v1.x]"},
		{"proto3 to edition 2023", message("string a = 1;"), other(edition, "option features.field_presence = IMPLICIT; message M { string a = 1; }"), ""},
	}
}
