# Edits of one schema in a CRD's spec, model-labelled. Each is [old, new], and each side is merged into the
# group's schema. A side that is a string is one CEL rule; `rule` and `rules` stand for x-kubernetes-validations.
# A harmless edit must pass the gate. A breaking one must fail it with an example, and an undecided one without.
- schema: {type: integer}
  harmless:
  - [self <= 10, self <= 20]
  - [self < 11, self <= 10]
  - [self >= 1 && self <= 5, "self in [1, 2, 3, 4, 5]"]
  - [{minimum: 1}, {minimum: 1, rule: self != 0}]
  - [{minimum: 0, maximum: 65535}, {format: int32, minimum: 0, maximum: 65535}]
  - [{}, {format: int64}]
  - [{enum: [2, 4]}, {enum: [2, 4], multipleOf: 2}]
  - [{multipleOf: 6}, {multipleOf: 3}]
  - [{multipleOf: 4}, self % 2 == 0]
  - [self % 4 == 0, {multipleOf: 2}]
  - [{minimum: 0, maximum: 100}, self * 2 + 1 <= 201]
  - [{enum: [1, 3]}, self % 2 == 1]
  - [self == oldSelf, self >= oldSelf]
  - [self > oldSelf, oldSelf <= self]
  - [self == oldSelf, "!(self != oldSelf)"]
  - [{minimum: 0}, {minimum: 0, rule: oldSelf >= 0}]
  - [self > 0, "self > 0 ? true : false"]
  - [{minimum: 1, maximum: 3}, {minimum: 1, maximum: 3, not: {enum: [0, 4]}}]
  - [{minimum: 1}, {anyOf: [{minimum: 10}, {maximum: 9}]}]
  breaking:
  - [self <= 10, self < 10]
  - [{}, {format: int32}]
  - [{multipleOf: 3}, {multipleOf: 6}]
  - [{minimum: 0}, self % 2 == 0]
  - [self % 2 == 0, self % 4 == 0]
  - [{minimum: 0, maximum: 100}, self != 37]
  - [{minimum: 0, maximum: 100}, self * self < 50]
  - [{minimum: 0}, self + 1 > 0]
  - [self >= oldSelf, self == oldSelf]
  - [self >= oldSelf, self > oldSelf]
  - [{maximum: 10}, {maximum: 10, exclusiveMaximum: true}]
  - [{oneOf: [{maximum: 5}, {minimum: 10}]}, {oneOf: [{maximum: 50}, {minimum: 10}]}]
  - [{not: {enum: [1]}}, {not: {enum: [1, 2]}}]
  - [{not: {minimum: 10}}, {not: {minimum: 5}}]
  - [self <= 10, {x-kubernetes-validations: [{rule: "oldSelf.hasValue() || self <= 5", optionalOldSelf: true}]}]
  - [{nullable: true}, {nullable: true, enum: [1, 2]}]
  - [{nullable: true, enum: [1]}, {enum: [1], rule: self == 2}]
  - [{nullable: true}, {}]
- schema: {type: number}
  harmless:
  - [{minimum: 0, maximum: 1}, self >= 0.0 && self <= 1.0]
  - [self > 0.5, {minimum: 0, exclusiveMinimum: true}]
  breaking:
  - [{minimum: 0, exclusiveMinimum: true}, {minimum: 1}]
  - [self < 1.0, self <= 0.99]
  - [{minimum: 0, maximum: 1}, self * 2.0 <= 1.0]
- schema: {type: string, maxLength: 64}
  harmless:
  - [{pattern: "^[a-z]+$"}, {pattern: "^[a-z][a-z]*$"}]
  - [{pattern: "^(0|[1-9][0-9]*)$"}, {pattern: '^\d+$'}]
  - [{pattern: "^[a-z]+$"}, {pattern: "(?i)^[A-Z]+$"}]
  - [{pattern: "^[a-z]+$"}, {pattern: "^[a-z]{1,64}$"}]
  - [{pattern: "^https://"}, "self.startsWith('http')"]
  - [{pattern: "^[a-z]+$"}, "!self.contains('/') && self != '' && !self.endsWith('-')"]
  - ["self.startsWith('/')", {minLength: 1}]
  - [size(self) > 0, "self != ''"]
  - [{minLength: 1}, self.size() > 0]
  - [{}, size(self) <= 64]
  - ["self == 'a' || self == 'b'", {enum: [a, b]}]
  - [{enum: [a, b]}, self == self.lowerAscii()]
  - [{enum: [1s, 5m]}, "duration(self) <= duration('1h')"]
  - ["duration(self) >= duration('1m')", "duration(self) >= duration('30s')"]
  - ["duration(self) <= duration('60m')", "duration(self) <= duration('1h')"]
  - ["quantity(self).isLessThan(quantity('1Gi'))", "quantity(self).compareTo(quantity('2Gi')) <= 0"]
  - ["isURL(self) && url(self).getScheme() == 'https'", "isURL(self) && url(self).getScheme() in ['http', 'https']"]
  - ["url(self).getScheme() == 'https'", isURL(self)]
  - [isIP(self), isIP(self) || isCIDR(self)]
  - [isIP(self) && ip(self).family() == 4, isIP(self)]
  - ["self.split('/').size() == 2", "self.split('/').size() <= 3"]
  - ["self.lowerAscii() == 'a'", "self.lowerAscii() in ['a', 'b']"]
  - [int(self) > 5, int(self) > 0]
  - [{format: uuid}, {format: uuid, minLength: 32}]
  - [{format: uuid4}, {format: uuid}]
  - [{format: date}, {format: date, maxLength: 10}]
  - [{enum: ["2020-01-01"]}, {enum: ["2020-01-01"], format: date}]
  - [{pattern: "^[a-z]{1,8}$"}, {pattern: "^[a-z]{1,8}$", format: k8s-short-name}]
  - [{}, {format: password}]
  - [{format: uuid, rule: self == oldSelf}, {rule: self == oldSelf}]
  - [{format: datetime, rule: self == oldSelf}, {rule: self == oldSelf}]
  - [{format: datetime, rule: self == oldSelf}, {format: date-time, rule: self == oldSelf}]
  - [{format: duration, rule: self == oldSelf}, {format: duration, allOf: [{format: duration}], rule: self == oldSelf}]
  - [{enum: [1s, 2s], rule: self >= oldSelf}, {enum: [1s, 2s], format: duration, rule: self >= oldSelf}]
  - [self == oldSelf, "self == oldSelf || oldSelf == ''"]
  - [self == oldSelf, size(self) >= size(oldSelf)]
  - [self == oldSelf, self.startsWith(oldSelf)]
  - [{enum: [A, B]}, {enum: [A, B, C], rule: "oldSelf != 'C' || self == 'C'"}]
  - [{rule: "self.startsWith('a') && self.endsWith('z')"}, {rules: ["self.startsWith('a')", "self.endsWith('z')"]}]
  - ["!format.dns1123Label().validate(self).hasValue()", "self == '*' || !format.dns1123Label().validate(self).hasValue()"]
  - [{format: duration, rule: "self >= duration('1m')"}, {format: duration, rule: "self > duration('1s')"}]
  breaking:
  - [{pattern: "[a-z]+"}, {pattern: "^[a-z]+$"}]
  - [{pattern: "^[a-z]*$"}, {pattern: "^[a-z]+$"}]
  - [{pattern: "^.*$"}, {pattern: '^[\x00-\x7f]*$'}]
  - [{}, {pattern: "^.*$"}]
  - [{pattern: "^[a-z]+$"}, {pattern: "^[a-z]{1,63}$"}]
  - [{pattern: "^[a-z]+$"}, "self != 'default'"]
  - [{pattern: "^[a-z-]+$"}, "!self.contains('--')"]
  - [{pattern: "^a|b$"}, {pattern: "^(a|b)$"}]
  - [{}, self == self.lowerAscii()]
  - [{}, self.trim() == self]
  - [{}, isURL(self)]
  - [isIP(self), isIP(self) && ip(self).family() == 4]
  - [isIP(self) || isCIDR(self), isCIDR(self)]
  - ["duration(self) <= duration('2h')", "duration(self) <= duration('1h')"]
  - ["duration(self) >= duration('1s')", "duration(self) > duration('1s')"]
  - [{pattern: "^[0-9]+(s|m|h)$"}, {pattern: "^[0-9]+(s|m|h)$", rule: "duration(self) >= duration('1s')"}]
  - [isQuantity(self), "isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))"]
  - ["self.split('/').size() <= 3", "self.split('/').size() <= 2"]
  - [{}, "self.split('.').all(part, size(part) <= 10)"]
  - [{}, "!format.dns1123Label().validate(self).hasValue()"]
  - [{}, {format: date-time}]
  - [{format: uuid}, {format: uuid4}]
  - [{format: duration, rule: self == oldSelf}, {rule: self == oldSelf}]
  - [{format: byte, rule: self == oldSelf}, {rule: self == oldSelf}]
  - [{format: duration, rule: self == oldSelf}, {allOf: [{format: duration}], rule: self == oldSelf}]
  - [{enum: [5s, 10s], rule: self >= oldSelf}, {enum: [5s, 10s], format: duration, rule: self >= oldSelf}]
  - [{format: date-time}, {format: date-time, rule: self >= oldSelf}]
  - [{format: email}, {format: email, maxLength: 5}]
  - [{enum: [A, B]}, {enum: [A, B], rule: "oldSelf != 'B' || self == 'B'"}]
  - ["self == oldSelf || oldSelf == ''", self == oldSelf]
  - [{}, self.startsWith(oldSelf)]
  - [{}, "self < 'm'"]
  - [self == oldSelf, {x-kubernetes-validations: [{rule: "oldSelf.hasValue() && self == oldSelf.value()", optionalOldSelf: true}]}]
- schema: {type: string}
  harmless:
  - [{pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"}, {pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", maxLength: 63}]
  - [{maxLength: 253, pattern: '^[a-z]+(\.[a-z]+)*$'}, {maxLength: 4096, pattern: '^[a-z.]{1,253}$'}]
  breaking:
  - [{}, {maxLength: 32768}]
  - [{pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'}, {maxLength: 253}]
  undecided:
  - [{}, {maxLength: 1048576}]
  - [{pattern: "^[ab]*a[ab]{40}$"}, {pattern: "^[ab]*a[ab]{39}[ab]$|c"}]
- schema: {x-kubernetes-int-or-string: true}
  harmless:
  - ["type(self) == int ? self > 0 : self.endsWith('%')", "type(self) == string ? size(self) > 0 : self >= 0"]
  - [{pattern: "^[0-9]+%$"}, "type(self) == int || self.matches('^[0-9]+%?$')"]
  breaking:
  - [{}, "type(self) == int ? self >= 0 : true"]
  - [{}, self > 0]
  - [{}, {pattern: "^[0-9]+%$"}]
- schema:
    type: object
    properties:
      a: {type: string, maxLength: 9}
      b: {type: string, maxLength: 9}
      min: {type: integer, minimum: 0, maximum: 1000}
      max: {type: integer, minimum: 0, maximum: 1000}
      flag: {type: boolean}
      type: {type: string, enum: [A, B]}
      tls: {type: object, properties: {mode: {type: string}}}
  harmless:
  - [has(self.a) != has(self.b), has(self.a) || has(self.b)]
  - [has(self.a) != has(self.b), {oneOf: [{required: [a]}, {required: [b]}]}]
  - [{oneOf: [{required: [a]}, {required: [b]}]}, "[has(self.a), has(self.b)].exists_one(x, x)"]
  - [{oneOf: [{required: [a]}, {required: [b]}]}, {anyOf: [{required: [a]}, {required: [b]}]}]
  - [{oneOf: [{required: [a]}, {required: [b]}]}, {oneOf: [{required: [b]}, {required: [a]}], minProperties: 1}]
  - [{not: {required: [a, b]}}, "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) <= 1"]
  - [has(self.a), {required: [a]}]
  - ["self.a != ''", {required: [a], properties: {a: {minLength: 1}}}]
  - [{}, {maxProperties: 7}]
  - [{}, {required: [a], properties: {a: {default: x}}}]
  - [{}, {required: [c], properties: {c: {type: string, default: x}}}]
  - [{properties: {a: {default: x}}}, {properties: {a: {default: x}}, rule: has(self.a)}]
  - [self.min < self.max, self.max >= self.min]
  - [self.min < self.max, self.max - self.min >= 1]
  - [{required: [min, max]}, self.min + self.max <= 2000]
  - [{required: [a, b]}, size(self.a) + size(self.b) <= 18]
  - [{required: [a, b]}, "size(self.a + '-' + self.b) <= 19"]
  - ["!has(self.a) || self.a == 'x'", "self.?a.orValue('x') == 'x'"]
  - ["has(self.tls) && has(self.tls.mode)", "self.?tls.?mode.hasValue()"]
  - ["has(self.type) && self.type == 'A' ? has(self.a) : true", "!has(self.type) || self.type != 'A' || has(self.a)"]
  - [{}, {properties: {c: {type: string}}, rule: "!(has(self.a) && has(self.c))"}]
  - [{}, {properties: {c: {type: boolean, default: false}}, rule: "!self.c || has(self.a)"}]
  - [{}, {properties: {c: {type: string}}, rule: "has(self.c) == has(oldSelf.c)"}]
  - [{}, {properties: {c: {type: string, rule: self == oldSelf}}}]
  - [{}, {properties: {tls: {properties: {ca: {type: string}}}}, rule: "!has(self.tls) || !has(self.tls.ca) || has(self.a)"}]
  - [{required: [type]}, {required: [type], properties: {type: {enum: [A, B, C]}, c: {type: string}}, rule: "(self.type == 'C') == has(self.c)"}]
  - [has(self.a) != has(self.b), {properties: {c: {type: string}}, rule: "[has(self.a), has(self.b), has(self.c)].filter(x, x).size() == 1"}]
  - [{oneOf: [{required: [a]}, {required: [b]}]}, {properties: {c: {type: string}}, oneOf: [{required: [a]}, {required: [b]}, {required: [c]}]}]
  - [self == oldSelf, {properties: {a: {rule: self == oldSelf}}}]
  - [self == oldSelf, has(self.a) == has(oldSelf.a)]
  - [{properties: {a: {rule: self == oldSelf}}}, "!has(self.a) || !has(oldSelf.a) || self.a == oldSelf.a"]
  - [{properties: {min: {rule: self > 0}}}, "!has(self.min) || self.min >= 1"]
  - [{rule: "!has(self.flag) || self.flag"}, {properties: {flag: {enum: [true]}}}]
  - [{anyOf: [{required: [a]}, {required: [b]}]}, {anyOf: [{required: [a]}, {required: [b]}, {required: [min]}]}]
  - [{}, {allOf: [{properties: {a: {maxLength: 20}}}]}]
  - [{anyOf: [{properties: {a: {maxLength: 3}}}, {required: [b]}]}, {anyOf: [{}, {required: [b]}]}]
  breaking:
  - [has(self.a) || has(self.b), has(self.a) != has(self.b)]
  - [{anyOf: [{required: [a]}, {required: [b]}]}, {oneOf: [{required: [a]}, {required: [b]}]}]
  - [{oneOf: [{required: [a]}, {required: [b]}]}, {oneOf: [{required: [a]}, {required: [b]}, {required: [min]}]}]
  - [{oneOf: [{required: [a, min]}, {required: [b]}]}, {oneOf: [{required: [a]}, {required: [b]}]}]
  - [{anyOf: [{required: [a]}, {required: [b]}]}, {anyOf: [{required: [a], properties: {a: {minLength: 2}}}, {required: [b]}]}]
  - [{not: {required: [a, b]}}, {not: {required: [a]}}]
  - [{}, {maxProperties: 6}]
  - [{maxProperties: 2}, {maxProperties: 2, properties: {c: {type: string, default: x}}}]
  - [{not: {required: [a, b]}}, {not: {required: [a, b]}, properties: {a: {default: x}}}]
  - [{rule: "!has(self.a) || !has(self.b)"}, {rule: "!has(self.a) || !has(self.b)", properties: {a: {default: x}}}]
  - [{rule: "!has(self.tls) || !has(self.tls.mode) || has(self.a)"},
     {rule: "!has(self.tls) || !has(self.tls.mode) || has(self.a)", properties: {tls: {properties: {mode: {default: x}}}}}]
  - [{properties: {a: {rule: self == oldSelf}}}, {properties: {a: {rule: self == oldSelf, default: x}}}]
  - [{}, {properties: {c: {type: boolean, default: true}}, rule: "!self.c || has(self.a)"}]
  - [{}, {properties: {c: {type: string}}, rule: "self.c != 'x'"}]
  - [self.min <= self.max, self.min < self.max]
  - [{required: [min, max]}, self.min + self.max <= 1999]
  - [{required: [a, b]}, size(self.a) + size(self.b) <= 17]
  - [{required: [a, b]}, self.a != self.b]
  - [{}, "!has(self.tls.mode)"]
  - [{}, self == oldSelf]
  - [{properties: {a: {rule: self == oldSelf}}}, has(self.a) == has(oldSelf.a)]
  - [{}, {properties: {tls: {rule: self == oldSelf}}}]
  - [{}, "!has(self.flag) || !has(oldSelf.flag) || !oldSelf.flag || self.flag"]
  - [{properties: {a: {nullable: true}}, required: [a]}, {properties: {a: {nullable: true}}, required: [a], rule: has(self.a)}]
- schema:
    type: array
    maxItems: 16
    items: {type: string, maxLength: 9}
  harmless:
  - [{minItems: 1}, size(self) > 0]
  - [{items: {pattern: "^[a-z]+$"}}, "self.all(x, x != '*')"]
  - ["self.all(x, size(x) > 0)", {items: {minLength: 1}}]
  - ["self.all(x, x != 'a')", "!self.exists(y, y == 'a')"]
  - ["self.all(x, x != 'a')", "!('a' in self)"]
  - ["self.all(x, x in ['a', 'b'])", "sets.contains(['a', 'b', 'c'], self)"]
  - ["self.exists_one(x, x == 'a')", {minItems: 1}]
  - ["self.filter(x, x == 'a').size() <= 1", "self.filter(x, x == 'a').size() <= 2"]
  - ["self.filter(x, x.startsWith('a')).size() <= 1", "self.filter(x, x == 'ab').size() <= 1"]
  - [{x-kubernetes-list-type: set}, {x-kubernetes-list-type: set, rule: "self.all(x, self.exists_one(y, x == y))"}]
  - [{x-kubernetes-list-type: set, items: {enum: [a, b, c]}}, {x-kubernetes-list-type: set, items: {enum: [a, b, c]}, maxItems: 3}]
  - [{maxItems: 1}, {maxItems: 1, rule: "self.all(x, self.exists_one(y, x == y))"}]
  - ["size(self) > 0 && self.all(x, x == 'a')", "self[0] == 'a'"]
  - [self == oldSelf, size(self) >= size(oldSelf)]
  - [self == oldSelf, "oldSelf.all(x, x in self)"]
  - ["oldSelf.all(x, x in self)", "sets.contains(self, oldSelf)"]
  breaking:
  - [{}, {maxItems: 8}]
  - [{x-kubernetes-list-type: set}, {x-kubernetes-list-type: set, maxItems: 12}]
  - [{}, {x-kubernetes-list-type: set}]
  - [{}, "!('*' in self && size(self) > 1)"]
  - [{}, "self[0] != 'a'"]
  - [{minItems: 2}, "self[0] != self[1]"]
  - ["self.exists(x, x == 'a')", "self.exists_one(x, x == 'a')"]
  - ["self.exists(x, x == 'a')", "self.all(x, x == 'a')"]
  - ["self.all(x, x == 'a')", "self.exists(x, x == 'a')"]
  - ["self.filter(x, x == 'a').size() <= 12", "self.filter(x, x == 'a').size() <= 11"]
  - [{}, "oldSelf.all(x, x in self)"]
  - [{}, self == oldSelf]
  - [size(self) == size(oldSelf), self == oldSelf]
  - [{}, self.isSorted()]
  - [{}, "self.join(',').size() < 12"]
- schema:
    type: array
    maxItems: 8
    items:
      type: object
      required: [name]
      properties: {name: {type: string, maxLength: 9}, port: {type: integer, minimum: 0, maximum: 100}}
  harmless:
  - ["self.all(a, self.exists_one(b, a.name == b.name))", "self.all(x, self.filter(y, y.name == x.name).size() == 1)"]
  - [{items: {required: [name, port]}, rule: "self.all(a, self.exists_one(b, a.name == b.name))"},
     {items: {required: [name, port]}, rule: "self.all(a, self.exists_one(b, a.name == b.name && a.port == b.port))"}]
  - [&keyed {x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}, {<<: *keyed, rule: "self.all(a, self.exists_one(b, a.name == b.name))"}]
  - ["self.all(a, has(a.port))", {items: {required: [name, port]}}]
  - [{items: {rule: has(self.port)}}, "self.all(a, has(a.port))"]
  - [{}, {items: {properties: {tls: {type: boolean}}}, rule: "self.filter(a, has(a.tls)).size() <= 1"}]
  - [{}, "self.map(a, a.name).all(name, size(name) < 10)"]
  - [*keyed, {<<: *keyed, items: {properties: {name: {rule: self == oldSelf}}}}]
  - [{<<: *keyed, rule: self == oldSelf}, {<<: *keyed, items: {properties: {port: {rule: self == oldSelf}}}}]
  breaking:
  - [{items: {required: [name, port]}, rule: "self.all(a, self.exists_one(b, a.name == b.name && a.port == b.port))"},
     {items: {required: [name, port]}, rule: "self.all(a, self.exists_one(b, a.name == b.name))"}]
  - [{}, *keyed]
  - [*keyed, {<<: *keyed, maxItems: 7}]
  - [*keyed, {<<: *keyed, items: {properties: {port: {rule: self == oldSelf}}}}]
  - [{}, "self.all(a, a.port > 0)"]
  - [{rule: "self.filter(a, has(a.port)).size() <= 1"},
     {rule: "self.filter(a, has(a.port)).size() <= 1", items: {properties: {port: {default: 80}}}}]
  - [{}, "oldSelf.all(a, self.exists(b, a.name == b.name))"]
  undecided:
  - [{items: {required: [name, port]}}, {items: {required: [name, port]}, rule: "self.map(a, a.port).sum() <= 100"}]
- schema: {type: object, maxProperties: 8, additionalProperties: {type: string, maxLength: 9}}
  harmless:
  - ["self.all(k, k.matches('^[a-z]+$'))", "self.all(key, key.matches('^[a-z0-9]+$'))"]
  - ["self.all(k, k.startsWith('x-'))", "!('app' in self)"]
  - ["'app' in self", {minProperties: 1}]
  - ["'app' in self", has(self.app)]
  - [{}, "self.all(k, size(self[k]) <= 9)"]
  - [{}, size(self) <= 8]
  - ["self.all(k, self[k] != '')", {additionalProperties: {minLength: 1}}]
  - ["self.all(k, v, v != '')", "self.all(k, size(self[k]) > 0)"]
  - ["self.all(k, k in ['a', 'b'])", {maxProperties: 2}]
  - [{}, "!('a' in self) || size(self['a']) < 10"]
  breaking:
  - [{}, {maxProperties: 7}]
  - [{}, "!('app' in self)"]
  - [{}, "self.all(k, size(k) <= 63)"]
  - [{}, "self.all(k, self[k] != k)"]
  - [{}, {additionalProperties: {minLength: 1}}]
  - ["self.all(k, k == 'a')", {additionalProperties: {minLength: 1}}]
  - [{}, {additionalProperties: {rule: self == oldSelf}}]
  - [{}, "oldSelf.all(k, k in self)"]
  - ["oldSelf.all(k, k in self)", "oldSelf.all(k, k in self && self[k] == oldSelf[k])"]
  - [{}, self == oldSelf]
- schema: {type: object}
  harmless:
  - [{x-kubernetes-preserve-unknown-fields: true},
     {x-kubernetes-preserve-unknown-fields: true, properties: {a: {x-kubernetes-preserve-unknown-fields: true, nullable: true}}}]
  - [{}, {x-kubernetes-preserve-unknown-fields: true}]
  - [{}, {additionalProperties: {type: string}}]
  breaking:
  - [{x-kubernetes-preserve-unknown-fields: true}, {}]
  - [{x-kubernetes-preserve-unknown-fields: true}, {additionalProperties: {type: string}}]
  - [{x-kubernetes-preserve-unknown-fields: true}, {x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}]
  - [{x-kubernetes-preserve-unknown-fields: true}, {x-kubernetes-preserve-unknown-fields: true, maxProperties: 3}]
  - [{additionalProperties: {type: string}}, {properties: {a: {type: string}}}]
  - [{x-kubernetes-preserve-unknown-fields: true}, {x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true}]
- schema:
    type: array
    maxItems: 8
    items: {type: object, properties: {tags: {type: array, maxItems: 4, items: {type: boolean}}}}
  harmless:
  - [{}, "(size(self) > 0 && has(self[0].tags) ? size(self[0].tags) : 0) +
      (size(self) > 1 && has(self[1].tags) ? size(self[1].tags) : 0) +
      (size(self) > 2 && has(self[2].tags) ? size(self[2].tags) : 0) +
      (size(self) > 3 && has(self[3].tags) ? size(self[3].tags) : 0) +
      (size(self) > 4 && has(self[4].tags) ? size(self[4].tags) : 0) +
      (size(self) > 5 && has(self[5].tags) ? size(self[5].tags) : 0) +
      (size(self) > 6 && has(self[6].tags) ? size(self[6].tags) : 0) +
      (size(self) > 7 && has(self[7].tags) ? size(self[7].tags) : 0) <= 32"]
  breaking:
  - [{}, "(size(self) > 0 && has(self[0].tags) ? size(self[0].tags) : 0) +
      (size(self) > 1 && has(self[1].tags) ? size(self[1].tags) : 0) +
      (size(self) > 2 && has(self[2].tags) ? size(self[2].tags) : 0) +
      (size(self) > 3 && has(self[3].tags) ? size(self[3].tags) : 0) +
      (size(self) > 4 && has(self[4].tags) ? size(self[4].tags) : 0) +
      (size(self) > 5 && has(self[5].tags) ? size(self[5].tags) : 0) +
      (size(self) > 6 && has(self[6].tags) ? size(self[6].tags) : 0) +
      (size(self) > 7 && has(self[7].tags) ? size(self[7].tags) : 0) <= 5"]
- schema:
    type: object
    properties:
      mode: {type: string, enum: [Auto, Manual], default: Auto}
      count: {type: integer, format: int32}
      max-surge: {x-kubernetes-int-or-string: true}
      namespace: {type: string, maxLength: 63}
      tags: {type: array, maxItems: 4, items: {type: string, maxLength: 9}}
      until: {type: string, format: date-time}
  harmless:
  - [{}, "self.mode in ['Auto', 'Manual']"]
  - [{}, "size(self.mode) > 0 && self.mode.matches('^[A-Z]')"]
  - ["self.mode == 'Auto' || has(self.count)", "self.mode == 'Manual' ? has(self.count) : true"]
  - [{properties: {count: {minimum: 1}}}, "self.?count.orValue(1) > 0"]
  - [{}, "!has(self.count) || self.count + 1 > self.count"]
  - [{}, "!has(self.__namespace__) || size(self.__namespace__) < 64"]
  - ["!has(self.max__dash__surge)", {not: {required: [max-surge]}}]
  - [{}, "!has(self.tags) || self.tags.all(t, size(t) < 10) && size(self.tags) <= 4"]
  - ["has(self.tags) && size(self.tags) > 0", {required: [tags], properties: {tags: {minItems: 1}}}]
  - [self.mode == oldSelf.mode, {properties: {mode: {rule: self == oldSelf}}}]
  - [{properties: {mode: {rule: self == oldSelf}}}, "oldSelf.mode != 'Manual' || self.mode == 'Manual'"]
  - [{properties: {until: {rule: self == oldSelf}}}, {properties: {until: {rule: self >= oldSelf}}}]
  - [{}, {properties: {extra: {type: object, default: {}, properties: {size: {type: integer, default: 1}}}}, rule: self.extra.size > 0}]
  - [{}, {properties: {extra: {type: array, maxItems: 4, items: {type: string, maxLength: 9}}}, rule: "!has(self.extra) || !has(self.tags) || self.extra.all(x, x in self.tags)"}]
  - [self.mode == oldSelf.mode, {x-kubernetes-validations: [{rule: "!oldSelf.hasValue() || self.mode == oldSelf.value().mode", optionalOldSelf: true}]}]
  - [{}, {properties: {mode: {enum: [Auto, Manual, Mixed]}}, rule: "self.mode == 'Mixed' ? self.count > 0 : true"}]
  breaking:
  - [{}, "self.mode == 'Auto' || has(self.count)"]
  - [{}, "!has(self.max__dash__surge) || self.max__dash__surge != 0"]
  - [{}, "!has(self.__namespace__) || self.__namespace__ != 'default'"]
  - [{}, "!has(self.until) || self.until > timestamp('2000-01-01T00:00:00Z')"]
  - [{}, {properties: {extra: {type: object, default: {}, properties: {size: {type: integer}}}}, rule: self.extra.size > 0}]
  - [{}, {properties: {mode: {enum: [Auto, Manual, Mixed]}}, rule: "self.mode == 'Mixed' || self.count > 0"}]
  - [{}, self.mode == oldSelf.mode]
