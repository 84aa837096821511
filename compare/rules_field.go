package compare

// Rules about a field as a whole. fields.go and tombstones.go apply them.
var (
	fieldAdded = define(Rule{
		ID: "field-added", Kind: Added, Effect: harmless,
		Doc: "An optional field is new. Clients that do not know it carry on as before. " +
			"It is a warning where unknown fields were kept, and narrows where `additionalProperties` gave its name another type.",
	})
	requiredFieldAdded = define(Rule{
		ID: "required-field-added", Kind: Added, Effect: narrows, breaks: jsonOnly,
		Doc: "A type that already existed has a new field that must be set, so existing manifests and requests are rejected. " +
			"It is a warning in an object whose schema gives the field a default.",
	})
	fieldRemoved = define(Rule{
		ID: "field-removed", Kind: Removed, Effect: breaks, breaks: wireAndJSON,
		Doc: "A field is gone. Clients that set it are ignored or rejected, and those that read it get nothing. " +
			"In protobuf, nothing keeps its number from being used again.",
	})
	fieldTombstoned = define(Rule{
		ID: "field-tombstoned", Kind: Tombstoned, Effect: breaks, breaks: jsonOnly,
		Doc: "A field is gone, and a tombstone comment or `reserved` statement guards its number. " +
			"It is a warning if the field was alpha by its feature gate or its description, unless that gate was on by default.",
	})
	fieldRenamed = define(Rule{
		ID: "field-renamed", Kind: Renamed, Effect: breaks, breaks: jsonOnly,
		Doc: "A field keeps its protobuf number under another JSON name. JSON and YAML that use the old name lose their value.",
	})
	protoNameChanged = define(Rule{
		ID: "proto-name-changed", Effect: harmless, breaks: codeOnly,
		Doc: "A field's protobuf name changed, while its number and its JSON name did not. Only generated code sees it.",
	})
	numberChanged = define(Rule{
		ID: "number-changed", Effect: breaks, breaks: wireOnly,
		Doc: "A field or enum value has another protobuf number, so stored data and older peers no longer agree with it.",
	})
	numberReused = define(Rule{
		ID: "number-reused", Kind: Added, Effect: breaks, Always: true, breaks: wireOnly,
		Doc: "A protobuf number passed from one field to another. Stored data decodes into the wrong field, or not at all.",
	})
	tombstoneReused = define(Rule{
		ID: "tombstone-reused", Kind: Added, Effect: breaks, Always: true, breaks: wireAndJSON,
		Doc: "A tombstoned or reserved name or number is in use again. Data written for the old field is read as the new one.",
	})
	tombstoneDeleted = define(Rule{
		ID: "tombstone-deleted", Effect: doubtful, breaks: wireOnly,
		Doc: "A tombstone is gone, so nothing stops the next author from reusing its number. It is breaking for `reserved`, which compilers enforce.",
	})
	fieldRequired = define(Rule{
		ID: "field-required", Effect: narrows, breaks: jsonOnly,
		Doc: "A field that could be left out must now be set, so existing manifests and requests are rejected. " +
			"It is a warning in an object whose schema gives the field a default, and where only a `+optional` marker is gone and no Go source says more.",
	})
	fieldOptional = define(Rule{
		ID: "field-optional", Effect: widens, breaks: jsonOnly,
		Doc: "A required field may now be left out, so readers that rely on it can fail. It is breaking for proto2's `required`, which older parsers enforce.",
	})
	oneofChanged = define(Rule{
		ID: "oneof-changed", Effect: breaks, breaks: wireAndJSON,
		Doc: "A field joined or left a oneof, so setting it clears other fields, or no longer does. " +
			"It is a warning where no existing field gains or loses a rival, since only generated code changes.",
	})
	typeChanged = define(Rule{
		ID: "type-changed", Kind: Retyped, Effect: breaks,
		Doc: "A value has another type. It is info where wire and JSON both stay compatible, as for int32 and uint32. " +
			"A type that only widens is a warning in a request, and one that only narrows is a warning in a response.",
	})
	cardinalityChanged = define(Rule{
		ID: "cardinality-changed", Kind: Retyped, Effect: breaks, breaks: wireAndJSON,
		Doc: "A single value, a list or a map became another of the three. A query parameter that becomes a list of the same values is info.",
	})
	typeSwapped = define(Rule{
		ID: "type-swapped", Kind: Retyped, Effect: harmless, breaks: codeOnly,
		Doc: "A field moved to another named type. It is as severe as the worst difference between the two shapes, which follow it as dotted paths. " +
			"In protobuf that is not generated from Go it is at least a warning, since callers name the type.",
	})
	deprecated = define(Rule{
		ID: "deprecated", Effect: harmless,
		Doc: "Something is newly deprecated, by keyword or in its description. It still works.",
	})
	undeprecated = define(Rule{
		ID: "undeprecated", Effect: harmless,
		Doc: "Something is no longer deprecated.",
	})
	descriptionChanged = define(Rule{
		ID: "description-changed", Effect: harmless,
		Doc: "The wording of a description changed. It is reported only with `--descriptions`.",
	})
)
