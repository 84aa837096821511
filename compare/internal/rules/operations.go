package rules

import (
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

var _ = define(Rule[Facts]{
	ID:     "operation-added",
	Doc:    "An operation, callback, webhook or RPC is new.",
	Kind:   Added,
	Effect: harmless,
	Find:   on(func(o pair.Operation) (Facts, bool) { return Facts{}, o.Old == nil }),
	Say:    always(Words{Detail: "new operation", Several: "new operations", Note: named("Added", "operation").With("to")}),
})

var _ = define(Rule[lapse]{
	ID:     "operation-removed",
	Doc:    "An operation, callback, webhook or RPC is gone. Renaming a placeholder in its path is no change.",
	Kind:   Removed,
	Effect: breaks,
	Breaks: Wire | JSON,
	Find:   on(func(o pair.Operation) (lapse, bool) { return lapseAt(o.Place), o.New == nil }),
	Except: []Exception[lapse]{
		where(sunsetHasCome, func(l lapse) bool { return l.isDue }, harmless),
	},
	Say: func(l lapse) Words {
		return Words{Detail: l.say(), FollowsKind: true, Note: named("Removed", "operation").With("from"), Advice: stopUsing}
	},
})

var _ = define(Rule[Facts]{
	ID:     "operation-id-changed",
	Doc:    "An `operationId` changed or is gone. Requests stay the same, but generated clients name their methods after it.",
	Effect: doubtful,
	Topic:  Tooling,
	Find:   onKeyword(anyDifference, schema.OperationID),
	Except: []Exception[Facts]{where("there was none", Facts.added, harmless)},
	Say:    sayKeyword,
})

var _ = define(Rule[Facts]{
	ID:     "payload-changed",
	Doc:    "A Kubernetes operation takes or returns another type of object.",
	Effect: breaks,
	Find:   on(func(p pair.Payload) (Facts, bool) { return fromTo(p.OldType.Ref, p.NewType.Ref), true }),
	Say: func(f Facts) Words {
		return sayNewType(schema.ShortName(f.Old.Text()), schema.ShortName(f.New.Text()))
	},
})
