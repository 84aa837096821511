package compare

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// Rules about the values that a type allows. values.go, variants.go and cel.go apply them.
var (
	enumImposed = define(Rule{
		ID: "enum-imposed", Effect: narrows, breaks: jsonOnly,
		Doc: "A value that was free must now be one of a list.",
	})
	enumLifted = define(Rule{
		ID: "enum-lifted", Effect: widens, breaks: jsonOnly,
		Doc: "A value that was one of a list is now free, so readers can meet values that they do not know.",
	})
	enumValueAdded = define(Rule{
		ID: "enum-value-added", Effect: widens, breaks: jsonOnly,
		on: []schema.Keyword{schema.ExtensibleEnum}, when: func(d delta) bool { return !d.lost() && d.old != "" },
		Doc: "An enum has a new value, which readers that handle each value in turn do not know. It is info for `x-extensible-enum`.",
	})
	enumValueRemoved = define(Rule{
		ID: "enum-value-removed", Effect: narrows, breaks: wireAndJSON,
		on: []schema.Keyword{schema.ExtensibleEnum}, when: func(d delta) bool { return d.lost() && d.new != "" },
		Doc: "An enum lost a value, or in protobuf renamed one, so objects and requests that hold it are rejected.",
	})
	nullAllowed = define(Rule{
		ID: "null-allowed", Effect: widens,
		Doc: "A value may now be null, which readers did not have to expect.",
	})
	nullForbidden = define(Rule{
		ID: "null-forbidden", Effect: narrows, on: []schema.Keyword{schema.NullListed},
		when: func(d delta) bool { return d.old == schema.True && d.new == schema.False },
		say:  func(delta) string { return "enum loses null" },
		Doc:  "A value may no longer be null. A request with null is rejected, and in a custom resource the null is dropped.",
	})
	variantAdded = define(Rule{
		ID: "variant-added", Effect: widens,
		Doc: "A `oneOf` or `anyOf` has a new alternative. It also narrows a `oneOf` whose existing values would match the new alternative too.",
	})
	variantRemoved = define(Rule{
		ID: "variant-removed", Effect: narrows,
		Doc: "A `oneOf` or `anyOf` lost an alternative. Alternatives are matched by name, then by shape, never by position.",
	})
	baseChanged = define(Rule{
		ID: "base-changed", Effect: doubtful,
		Doc: "An `allOf` gained or lost a named type, which generated clients often turn into a base class. " +
			"What that does to the fields is reported by itself. A gain is info in a response, and a loss is info in a request.",
	})
	celRuleAdded = define(Rule{
		ID: "cel-rule-added", Effect: narrows,
		Doc: "A CEL rule is new, so objects that were valid may be rejected; `self == oldSelf` makes a field immutable. " +
			"It is a warning where the rule names a field that is itself new.",
	})
	celRuleRemoved = define(Rule{
		ID: "cel-rule-removed", Effect: widens,
		Doc: "A CEL rule is gone, so controllers can meet objects that it kept out.",
	})
	celRuleChanged = define(Rule{
		ID: "cel-rule-changed", Effect: doubtful,
		Doc: "A CEL rule was rewritten. Whether it now rejects more is for a reviewer to judge from the two texts.",
	})
	constraintAdded = define(Rule{
		ID: "constraint-added", Effect: narrows,
		on:   constraints,
		when: func(d delta) bool { return d.gained() && (d.keyword != schema.MultipleOf || !d.divides(d.new, d.old)) },
		say:  sayConstraint,
		Doc: "Values must meet a new condition: `uniqueItems`, `multipleOf`, `additionalProperties: false`, `dependentRequired`, " +
			"or a subschema such as `not`, `if`, `contains` or `propertyNames`.",
	})
	constraintRemoved = define(Rule{
		ID: "constraint-removed", Effect: widens,
		on:   constraints,
		when: func(d delta) bool { return d.lost() && (d.keyword != schema.MultipleOf || !d.divides(d.old, d.new)) },
		say:  sayConstraint,
		Doc:  "Values no longer have to meet one of the conditions that `constraint-added` lists.",
	})
	discriminatorChanged = define(Rule{
		ID: "discriminator-changed", Effect: doubtful, on: []schema.Keyword{schema.Discriminator},
		Doc: "A discriminator or its mapping changed. The same values stay valid, but generated clients may decode them as another type.",
	})
	validationDeclared = define(Rule{
		ID: "validation-declared", Effect: harmless, summarised: true,
		Doc: "A marker such as `+k8s:minimum`, `+enum` or `+required` appears where none was. " +
			"Kubernetes adds these by the hundred to restate what the server already enforced, so they make one change.",
	})
	keywordChanged = define(Rule{
		ID: "keyword-changed", Effect: doubtful, breaks: jsonOnly,
		Doc: "A keyword that has no rule of its own differs. It is shown so that no difference passes in silence.",
	})
	extensionChanged = define(Rule{
		ID: "extension-changed", Effect: doubtful, summarised: true,
		Doc: "A schema's vendor extension (`x-…`) differs. Extensions that only serve documentation, such as examples, are not compared.",
	})
	optionChanged = define(Rule{
		ID: "option-changed", Effect: doubtful, breaks: codeOnly,
		Doc: "A protobuf option such as `go_package` or `jstype`, or a custom one, differs. Encoded messages stay the same. A file option that only comes or goes is info, " +
			"and losing a `google.api.http` route is breaking.",
	})
)

var constraints = []schema.Keyword{
	schema.UniqueItems, schema.MultipleOf, schema.Closed, schema.DependentRequired, schema.Exclusive, schema.Embedded,
}

func sayConstraint(d delta) string {
	switch {
	case d.keyword == schema.Exclusive && d.new == "":
		return "oneOf became anyOf"
	case d.keyword == schema.Exclusive:
		return "anyOf became oneOf"
	}
	return d.String()
}

var bounds = []schema.Keyword{
	schema.Minimum, schema.Maximum, schema.ExclusiveMinimum, schema.ExclusiveMaximum, schema.MinLength, schema.MaxLength,
	schema.MinItems, schema.MaxItems, schema.MinProperties, schema.MaxProperties, schema.MinContains, schema.MaxContains,
}

// Rules about one keyword. keywords.go applies them.
var (
	boundTightened = define(Rule{
		ID: "bound-tightened", Effect: narrows, breaks: jsonOnly, on: bounds,
		when: func(d delta) bool { return d.tightening() > 0 }, say: sayBound,
		Doc: "A minimum rose or a maximum fell, or one is new, so values that were valid are rejected.",
	})
	_ = define(Rule{
		ID: "bound-loosened", Effect: widens, breaks: jsonOnly, on: bounds,
		when: func(d delta) bool { return d.tightening() < 0 }, say: sayBound,
		Doc: "A minimum fell or a maximum rose, or one is gone, so readers can meet values that they did not expect.",
	})
	patternAdded = define(Rule{
		ID: "pattern-added", Effect: narrows, on: []schema.Keyword{schema.Pattern}, when: delta.added,
		Doc: "A string must now match a pattern.",
	})
	_ = define(Rule{
		ID: "pattern-removed", Effect: widens, on: []schema.Keyword{schema.Pattern}, when: delta.removed,
		Doc: "A string no longer has to match a pattern.",
	})
	patternChanged = define(Rule{
		ID: "pattern-changed", Effect: doubtful, on: []schema.Keyword{schema.Pattern}, when: delta.rewritten,
		Doc: "A pattern was rewritten. It is breaking in an object or request once an example is confirmed that only the old pattern accepts.",
	})
	formatChanged = define(Rule{
		ID: "format-changed", Effect: breaks, on: []schema.Keyword{schema.ContentEncoding, schema.ContentMediaType},
		Doc: "A value's `format`, `contentEncoding` or `contentMediaType` changed. A new one narrows, and dropping one widens.",
	})
	_ = define(Rule{
		ID: "default-declared", Effect: Effect{Warning, Warning, Info}, breaks: jsonOnly, on: defaults,
		when: func(d delta) bool { return d.added() && !d.hasImpliedDefault() && !d.respellsDefault() },
		Doc:  "A default is stated for the first time. If the server did not already apply it, objects that leave the field out now mean something else.",
	})
	_ = define(Rule{
		ID: "default-changed", Effect: Effect{Breaking, Warning, Warning}, breaks: wireAndJSON, on: defaults,
		when: func(d delta) bool { return (!d.added() || d.hasImpliedDefault()) && !d.respellsDefault() },
		Doc:  "A default changed or is gone, so objects and requests that leave the field out now mean something else.",
	})
	_ = define(Rule{
		ID: "access-changed", Effect: doubtful, on: []schema.Keyword{schema.ReadOnly, schema.WriteOnly},
		Doc: "A field became `readOnly` or `writeOnly`, or stopped being so. It is breaking where a required field leaves a response or enters a request.",
	})
	unknownFieldsPruned = define(Rule{
		ID: "unknown-fields-pruned", Effect: narrows, on: []schema.Keyword{schema.PreserveUnknown}, when: delta.removed,
		say: func(delta) string { return "unknown fields are no longer kept" },
		Doc: "Fields that the schema does not declare were kept and are now dropped, also from objects that are already stored.",
	})
	_ = define(Rule{
		ID: "unknown-fields-kept", Effect: widens, on: []schema.Keyword{schema.PreserveUnknown}, when: delta.added,
		say: func(delta) string { return "unknown fields are now kept" },
		Doc: "Fields that the schema does not declare are now stored, misspelt ones too.",
	})
	_ = define(Rule{
		ID: "feature-gate-changed", Effect: harmless, on: []schema.Keyword{schema.FeatureGate},
		say: func(d delta) string {
			if d.removed() {
				return "no longer behind gate " + spell(d.old.Items())
			}
			return "now behind gate " + spell(d.new.Items())
		},
		Doc: "A field's `+featureGate` marker is new, different or gone. It goes when the feature graduates.",
	})
	_ = define(Rule{
		ID: "presence-changed", Effect: doubtful, breaks: codeOnly, on: []schema.Keyword{schema.ExplicitPresence},
		when: func(d delta) bool { return d.at.oldField != nil && d.at.oldField.Oneof+d.at.newField.Oneof == "" },
		say: func(d delta) string {
			return map[bool]string{true: "now tells zero from not set", false: "no longer tells zero from not set"}[d.added()]
		},
		Doc: "A protobuf field gained or lost explicit presence (`optional`). Gaining it is info; without it, a zero is not sent.",
	})
	_ = define(Rule{
		ID: "encoding-changed", Effect: doubtful, breaks: wireOnly,
		on:  []schema.Keyword{schema.Delimited, schema.UncheckedUTF8, schema.ClosedEnum, schema.BestEffortJSON, schema.ExtensionRanges},
		say: sayEncoding,
		Doc: "Protobuf treats a message, enum or string differently: UTF-8 checks, open or closed enums, JSON support or extension ranges, " +
			"as after a change of syntax. A change between groups and length-prefixed messages is breaking.",
	})
)

var defaults = []schema.Keyword{schema.Default, schema.DefaultName}

func sayEncoding(d delta) string {
	states, ok := map[schema.Keyword][2]string{
		schema.Delimited:      {"now encoded with a length, not as a group", "now encoded as a group"},
		schema.UncheckedUTF8:  {"now checked for UTF-8", "no longer checked for UTF-8"},
		schema.ClosedEnum:     {"now an open enum", "now a closed enum"},
		schema.BestEffortJSON: {"JSON is now fully supported", "JSON is now supported only at best effort"},
	}[d.keyword]
	if !ok {
		return d.String()
	}
	return states[slices.Index([]schema.Value{"", schema.True}, d.new)]
}
