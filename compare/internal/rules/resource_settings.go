package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

var _ = define(Rule[Facts]{
	ID: "scope-changed",
	Doc: "A kind went from namespaced to cluster-wide or back, or its Go package names another group. " +
		"Every URL, reference and RBAC rule for it changes.",
	Effect: breaks,
	Always: true,
	Find:   onKeyword(Facts.rewritten, schema.Scope, schema.Group),
	Quiet:  quietAbout(schema.Scope, schema.Group), // a side that lacks one does not know it
	Say: func(f Facts) Words {
		w := Words{
			Detail: keywordDetail(f),
			Note:   phrase("Made ", " namespaced"),
			Advice: phrase("Recreate the objects of ", ", and update the references and RBAC rules for them"),
		}
		if f.Keyword == schema.Group {
			w.Note = phrase("Moved ", " from the group "+code(f.Old)+" to "+code(f.New))
		} else if f.New == `"Cluster"` {
			w.Note = phrase("Made ", " cluster-scoped")
		}
		return w
	},
})

var resourceFeatures = []schema.Keyword{
	schema.Plural, schema.Singular, schema.ListKind, schema.ShortNames, schema.Categories,
	schema.SelectableFields, schema.ScaleSubresource,
}

var _ = define(Rule[Facts]{
	ID:     "resource-feature-added",
	Doc:    "A kind gained a short name, category, selectable field or the scale subresource.",
	Effect: harmless,
	Topic:  Extending,
	Find:   onKeyword(Facts.lostNothing, resourceFeatures...),
	Say:    sayKeyword,
})

var _ = define(Rule[Facts]{
	ID: "resource-feature-removed",
	Doc: "A kind lost or changed a name (plural, singular, list kind or short name), category, selectable field " +
		"or the scale subresource, so commands and requests that use it fail.",
	Effect: breaks,
	Topic:  Withdrawing,
	Find:   onKeyword(Facts.lost, resourceFeatures...),
	Say: func(f Facts) Words {
		return sayKeyword(f).withAdvice(phrase("Stop using "+codeAll(f.losses())+" in commands and requests for ", ""))
	},
})

var _ = define(Rule[Facts]{
	ID:     "status-subresource-changed",
	Doc:    "The status subresource is gone, so updates through `/status` fail.",
	Effect: breaks,
	Find:   onKeyword(anyDifference, schema.StatusSubresource),
	Except: []Exception[Facts]{
		where("it is added, so that ordinary updates stop writing the status", Facts.added, doubtful),
	},
	Say: func(f Facts) Words {
		if f.added() {
			return Words{Detail: keywordDetail(f), Note: phrase("Added the status subresource to ", "")}
		}
		return Words{
			Detail: keywordDetail(f),
			Note:   phrase("Removed the status subresource from ", ""),
			Advice: phrase("Write the status of ", " with ordinary updates"),
		}
	},
})

var _ = define(Rule[Facts]{
	ID:     "printer-columns-changed",
	Doc:    "The columns of `kubectl get` changed. They are meant for people, so this is info.",
	Effect: harmless,
	Find:   onKeyword(anyDifference, schema.PrinterColumns),
	Say: func(f Facts) Words {
		return Words{Detail: keywordDetail(f), Note: phrase("Changed the `kubectl get` columns of ", "")}
	},
})

var _ = define(Rule[Facts]{
	ID:     "conversion-changed",
	Doc:    "A CRD's conversion strategy or review versions changed.",
	Effect: doubtful,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		return factsOf(k), isAbout(k, schema.Conversion) && !k.WebhookIsPatchedIn()
	}),
	Quiet: quietAbout(schema.Conversion),
	Except: []Exception[Facts]{
		where("the webhook is dropped, so that versions are only relabelled", Facts.removed, breaks),
	},
	Say: func(f Facts) Words {
		w := sayKeyword(f)
		if f.added() {
			w.Note = phrase("Added a conversion webhook for ", "")
		} else if f.removed() {
			w.Note = phrase("Removed the conversion webhook of ", "")
			w.Advice = phrase("Migrate the stored objects of ", " to the storage version before the webhook goes")
		}
		return w
	},
})
