# Edits of a request's body in OpenAPI 3.1, in the form of crd.yaml. Each is also made the other way round
# in a response, where it must get the same verdict.
- schema: {type: string}
  harmless:
  - [{enum: [a, b]}, {pattern: "^[a-z]$"}]
  - [{pattern: '^\d{3}$'}, {pattern: "^[0-9]+$", maxLength: 3}]
  - [{pattern: '^[\u0041-\u005a]+$'}, {pattern: '^\S+$'}]
  - [{pattern: '^(?=.*\d)(?=.*[a-z]).{8,}$'}, {pattern: '^(?=.*\d).{6,}$'}]
  - [{pattern: '^(a)\1$'}, {pattern: '^(a)\1$', not: {const: 1}}]
  - [{enum: [aa]}, {pattern: '^(a)\1$'}]
  - [{format: uuid}, {format: uuid, maxLength: 36}]
  - [{format: date-time}, {format: date-time, minLength: 1}]
  - [{maxLength: 3}, {not: {minLength: 4}}]
  - [{not: {enum: [a, b]}}, {not: {enum: [a]}}]
  breaking:
  - [{pattern: "^[a-z]+$"}, {pattern: "^(?!admin$)[a-z]+$"}]
  - [{pattern: "^[a-z]+$"}, {pattern: "^[a-z]+(?<!a)$"}]
  - [{pattern: "^[a-z]{2}$"}, {pattern: '^([a-z])\1$'}]
  - [{pattern: '^\s$'}, {pattern: '^[ \t\n\f\r]$'}]
  - [{pattern: '^[^\n]$'}, {pattern: '^.$'}]
  - [{pattern: "^a{60}$"}, {pattern: "^(?!x)(a+)+b$"}]
  - [{}, {format: email}]
  - [{not: {enum: [a]}}, {not: {enum: [a, b]}}]
  undecided:
  - [{pattern: "^a{9}$"}, {pattern: "^(?:a|){300}(?<=b)$"}]
  - [{pattern: '^(a+)+(?=b)\1$', minLength: 40}, {pattern: '^(a+)+(?=c)\1$', minLength: 40}]
  - [{format: shade}, {format: color}]
- schema: {}
  harmless:
  - [{type: integer, minimum: 1}, {type: integer, exclusiveMinimum: 0.5}]
  - [{type: integer}, {type: integer, multipleOf: 0.5}]
  - [{anyOf: [{type: integer, maximum: 0}, {type: integer, minimum: 5}]}, {oneOf: [{type: integer, maximum: 0}, {type: integer, minimum: 5}]}]
  - [{anyOf: [{type: integer, minimum: 0}, {type: integer, minimum: 5}]}, {anyOf: [{type: integer, minimum: 0}, {type: integer, minimum: 9}]}]
  - [{type: array, maxItems: 1}, {type: array, maxItems: 1, uniqueItems: true}]
  - [{type: array, uniqueItems: true, items: {type: boolean}}, {type: array, uniqueItems: true, items: {type: boolean}, maxItems: 2}]
  - [{type: array, contains: {const: 1}}, {type: array, contains: {const: 1}, minItems: 1}]
  - [{type: array, items: {type: string}}, {type: array, prefixItems: [{type: string}], items: {type: string}}]
  breaking:
  - [{anyOf: [{type: integer, maximum: 5}, {type: integer, minimum: 5}]}, {oneOf: [{type: integer, maximum: 5}, {type: integer, minimum: 5}]}]
  - [{type: [string, "null"]}, {type: string}]
  - [{type: [string, "null"], format: date}, {type: string, format: date}]
  - [{type: array}, {type: array, uniqueItems: true}]
  - [{type: array}, {type: array, contains: {const: 1}}]
  - [{type: array, prefixItems: [{type: string}]}, {type: array, prefixItems: [{type: string}], items: false}]
  - [{type: array, prefixItems: [{type: string}, {type: string}]}, {type: array, prefixItems: [{type: string}, {type: string, minLength: 1}]}]
- schema: {type: object, properties: {a: {type: string}, b: {type: integer}}}
  harmless:
  - [{additionalProperties: false}, {additionalProperties: false, maxProperties: 2}]
  - [{required: [b]}, {required: [b], dependentRequired: {a: [b]}}]
  - [{dependentRequired: {a: [b]}}, {if: {required: [a]}, then: {required: [b]}}]
  - [{additionalProperties: false}, {additionalProperties: false, propertyNames: {maxLength: 1}}]
  - [{additionalProperties: false}, {unevaluatedProperties: false}]
  - [{additionalProperties: {type: string, maxLength: 3}}, {additionalProperties: {type: string, maxLength: 3}, patternProperties: {"^x-": {type: string}}}]
  - [{oneOf: [{required: [a]}, {required: [b]}]}, {oneOf: [{required: [a]}, {required: [b]}], minProperties: 1}]
  breaking:
  - [{}, {additionalProperties: false}]
  - [{}, {maxProperties: 2}]
  - [{}, {dependentRequired: {a: [b]}}]
  - [{}, {propertyNames: {pattern: "^[a-z]+$"}}]
  - [{}, {patternProperties: {"^x-": {type: string}}}]
  - [{}, {unevaluatedProperties: false}]
  - [{if: {properties: {a: {const: x}}, required: [a]}, then: {required: [b]}},
     {if: {properties: {a: {enum: [x, z]}}, required: [a]}, then: {required: [b]}}]
