package compare

import (
	"cmp"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Rules about how lists and maps merge. One edit often changes several of these keywords,
// so each rule stands back where one above it applies.
var (
	listTypeChanged = define(Rule{
		ID: "list-type-changed", Effect: breaks, breaks: jsonOnly, on: []schema.Keyword{schema.ListType},
		say: func(d delta) string { return "list type " + listBehaviour(d.was) + " → " + listBehaviour(d.now) },
		Doc: "A list's effective type (atomic, set or map) changed. Server-side apply merges it differently, and duplicates may be rejected. " +
			"Declaring the type that a list already had is no change.",
	})
	listKeysChanged = define(Rule{
		ID: "list-keys-changed", Effect: breaks, breaks: jsonOnly, on: []schema.Keyword{schema.ListMapKeys},
		when: func(d delta) bool { return d.same(schema.ListType) },
		say:  func(d delta) string { return "list type " + listBehaviour(d.was) + " → " + listBehaviour(d.now) },
		Doc:  "A list's entries are told apart by other keys, so apply merges other entries and ownership is lost.",
	})
	_ = define(Rule{
		ID: "list-patch-changed", Effect: breaks, breaks: jsonOnly, on: []schema.Keyword{schema.PatchStrategy, schema.PatchMergeKey},
		when: func(d delta) bool {
			return d.same(schema.ListType) && d.same(schema.ListMapKeys) && (d.keyword == schema.PatchStrategy || d.same(schema.PatchStrategy))
		},
		say: func(d delta) string {
			return "patch strategy " + patchBehaviour(d.was) + " → " + patchBehaviour(d.now)
		},
		Doc: "The patch strategy or merge key changed, so the same strategic merge patch, as `kubectl apply` sends it, gives another result.",
	})
	_ = define(Rule{
		ID: "list-map-type-changed", Effect: breaks, breaks: jsonOnly, on: []schema.Keyword{schema.MapType},
		when: func(d delta) bool { return mapBehaviour(d.was) != mapBehaviour(d.now) },
		say:  func(d delta) string { return "map type " + mapBehaviour(d.was) + " → " + mapBehaviour(d.now) },
		Doc:  "A map or struct went from granular to atomic or back (`x-kubernetes-map-type`), so server-side apply replaces what it merged, or the reverse.",
	})
)

func listBehaviour(t *schema.Type) string {
	behaviour := cmp.Or(t.Keywords.Get(schema.ListType).Text(), "atomic")
	if keys := t.Keywords.Get(schema.ListMapKeys); keys != "" {
		behaviour += " on " + spell(keys.Items())
	}
	return behaviour
}

func patchBehaviour(t *schema.Type) string {
	behaviour := cmp.Or(t.Keywords.Get(schema.PatchStrategy).Text(), "none")
	return strings.TrimSuffix(behaviour+" on "+t.Keywords.Get(schema.PatchMergeKey).Text(), " on ")
}

func mapBehaviour(t *schema.Type) string {
	return cmp.Or(t.Keywords.Get(schema.MapType).Text(), "granular")
}
