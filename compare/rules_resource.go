package compare

import "github.com/apidelta/apidelta/schema"

// Rules about types and kinds as a whole. resources.go applies them.
var (
	typeAdded = define(Rule{
		ID: "type-added", Kind: Added, Effect: harmless,
		Doc: "A named type is new. Its fields are not listed.",
	})
	typeRemoved = define(Rule{
		ID: "type-removed", Kind: Removed, Effect: harmless, breaks: codeOnly,
		Doc: "A named type is gone. It is info where another change explains that, such as the removal of the field that used it. " +
			"A type that stood alone is a warning, or breaking in protobuf that is not generated from Go. One that is still referred to is breaking.",
	})
	resourceAdded = define(Rule{
		ID: "resource-added", Kind: Added, Effect: harmless,
		Doc: "A kind is new, or is newly served in an API version.",
	})
	resourceUnserved = define(Rule{
		ID: "resource-unserved", Kind: Removed, Effect: breaks,
		Doc: "A kind is no longer served in an API version, so its clients get 404. " +
			"It is a warning for a beta version at or after the release that its lifecycle markers name for removal.",
	})
	resourceDeleted = define(Rule{
		ID: "resource-deleted", Kind: Removed, Effect: breaks, breaks: wireAndJSON,
		Doc: "A kind's definition is gone from an API version, so objects stored in it no longer decode. " +
			"It is a warning if that version was already not served, or is beta and due for removal.",
	})
	storageVersionNew = define(Rule{
		ID: "storage-version-new", Effect: doubtful,
		Doc: "A version that is new is also the storage version, while an older one is served. After a rollback, stored objects cannot be read.",
	})
	_ = define(Rule{
		ID: "storage-version-changed", Effect: harmless, on: []schema.Keyword{schema.Storage}, when: delta.added,
		say: func(delta) string { return "is now the storage version" },
		Doc: "Objects are now stored in another of the existing versions.",
	})
	_ = define(Rule{
		ID: "scope-changed", Effect: breaks, Always: true, on: []schema.Keyword{schema.Scope, schema.Group}, when: delta.rewritten,
		Doc: "A kind went from namespaced to cluster-wide or back, or its Go package names another group. Every URL, reference and RBAC rule for it changes.",
	})
	_ = define(Rule{
		ID: "resource-feature-added", Effect: harmless, on: resourceFeatures,
		when: func(d delta) bool { return !d.lost() },
		Doc:  "A kind gained a short name, category, selectable field or the scale subresource.",
	})
	_ = define(Rule{
		ID: "resource-feature-removed", Effect: breaks, on: resourceFeatures, when: delta.lost,
		Doc: "A kind lost or changed a name (plural, singular, list kind or short name), category, selectable field or the scale subresource, " +
			"so commands and requests that use it fail.",
	})
	_ = define(Rule{
		ID: "status-subresource-changed", Effect: breaks, on: []schema.Keyword{schema.StatusSubresource},
		Doc: "The status subresource is gone, so updates through `/status` fail. Adding it is a warning: ordinary updates stop writing the status.",
	})
	_ = define(Rule{
		ID: "printer-columns-changed", Effect: harmless, on: []schema.Keyword{schema.PrinterColumns},
		Doc: "The columns of `kubectl get` changed. They are meant for people, so this is info.",
	})
	_ = define(Rule{
		ID: "deprecation-warning-changed", Effect: harmless, on: []schema.Keyword{schema.DeprecationWarning},
		when: func(d delta) bool { return d.same(schema.Deprecated) },
		Doc:  "The warning that a deprecated version returns has another text.",
	})
	_ = define(Rule{
		ID: "conversion-changed", Effect: doubtful, on: []schema.Keyword{schema.Conversion},
		Doc: "A CRD's conversion strategy or review versions changed. Dropping the webhook is breaking, since versions are then only relabelled.",
	})
)

var resourceFeatures = []schema.Keyword{
	schema.Plural, schema.Singular, schema.ListKind, schema.ShortNames, schema.Categories, schema.SelectableFields, schema.ScaleSubresource,
}
