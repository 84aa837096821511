package rules

import (
	"cmp"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// These rules are about how lists and maps merge. One edit often changes several of their
// keywords, so a rule reports nothing where one above it already does.

// behaviour is how a list or map merges.
type behaviour struct {
	name string
	keys schema.Value
}

func (b behaviour) String() string {
	if b.keys == "" {
		return b.name
	}
	return b.name + " on " + showAll(b.keys.Items())
}

func (b behaviour) markdown() string {
	if b.keys == "" {
		return plain.Code(b.name)
	}
	return plain.Code(b.name) + " (keyed by " + codeAll(b.keys.Items()) + ")"
}

func listBehaviour(t *schema.Type) behaviour {
	return behaviour{cmp.Or(t.Keywords.Get(schema.ListType).Text(), "atomic"), t.Keywords.Get(schema.ListMapKeys)}
}

func patchBehaviour(t *schema.Type) behaviour {
	return behaviour{cmp.Or(t.Keywords.Get(schema.PatchStrategy).Text(), "none"), t.Keywords.Get(schema.PatchMergeKey)}
}

func mapBehaviour(t *schema.Type) behaviour {
	return behaviour{name: cmp.Or(t.Keywords.Get(schema.MapType).Text(), "granular")}
}

// merging is a list or map that merges in another way.
type merging struct {
	Facts
	was, now behaviour
	inAtomic bool // it lies in a list or map that is replaced whole
}

// onMerging finds the differences that pass a test, and says how each side behaves.
func onMerging(behaviourOf func(*schema.Type) behaviour, test func(pair.Keyword) bool) finders[merging] {
	return on(func(k pair.Keyword) (merging, bool) {
		if !test(k) || isListItems(k.Place) {
			return merging{}, false
		}
		m := merging{factsOf(k), behaviourOf(k.Was), behaviourOf(k.Now), liesInAtomic(k.Place)}
		return m, m.was != m.now
	})
}

func liesInAtomic(p *pair.Place) bool {
	for ; p.Parent != nil; p = p.Parent {
		old, new := p.Parent.Old, p.Parent.New
		behaviourOf := mapBehaviour
		switch p.Step.Kind {
		case schema.ItemStep:
			behaviourOf = listBehaviour
		case schema.FieldStep, schema.ValueStep:
		default:
			continue
		}
		if behaviourOf(old).name == "atomic" && behaviourOf(new).name == "atomic" {
			return true
		}
	}
	return false
}

func sayMerging(what string) func(merging) Words {
	return func(m merging) Words {
		const review = "Review how you apply or patch "
		return Words{
			Detail: what + " " + m.was.String() + " → " + m.now.String(),
			Note:   changedFromTo(what, m.was.markdown(), m.now.markdown()),
			Advice: phrase(review, ", which now merges differently").Several(review, ", which now merge differently"),
		}
	}
}

var _ = define(Rule[merging]{
	ID: "list-type-changed",
	Doc: "A list's effective type (atomic, set or map) changed. Server-side apply merges it differently, " +
		"and duplicates may be rejected. Declaring the type that a list already had is no change.",
	Effect: breaks,
	Proof:  Illustrated,
	Breaks: JSON,
	Find:   onMerging(listBehaviour, func(k pair.Keyword) bool { return isAbout(k, schema.ListType) }),
	Quiet:  quietAbout(schema.ListType, schema.ListMapKeys, schema.PatchStrategy, schema.PatchMergeKey, schema.MapType),
	Say:    sayMerging("list type"),
})

var _ = define(Rule[merging]{
	ID:     "list-keys-changed",
	Doc:    "A list's entries are told apart by other keys, so apply merges other entries and ownership is lost.",
	Effect: breaks,
	Proof:  Illustrated,
	Breaks: JSON,
	Find: onMerging(listBehaviour, func(k pair.Keyword) bool {
		return isAbout(k, schema.ListMapKeys) && k.Same(schema.ListType)
	}),
	Say: sayMerging("list type"),
})

var _ = define(Rule[merging]{
	ID: "list-patch-changed",
	Doc: "The patch strategy or merge key changed, so the same strategic merge patch, " +
		"as `kubectl apply` sends it, gives another result.",
	Effect: breaks,
	Breaks: JSON,
	Find: onMerging(patchBehaviour, func(k pair.Keyword) bool {
		isFirst := isAbout(k, schema.PatchStrategy) || isAbout(k, schema.PatchMergeKey) && k.Same(schema.PatchStrategy)
		return isFirst && k.Same(schema.ListType) && k.Same(schema.ListMapKeys)
	}),
	Say: sayMerging("patch strategy"),
})

var _ = define(Rule[merging]{
	ID: "list-map-type-changed",
	Doc: "A map or struct went from granular to atomic or back (`x-kubernetes-map-type`), " +
		"so server-side apply replaces what it merged, or the reverse.",
	Effect: breaks,
	Breaks: JSON,
	Find:   onMerging(mapBehaviour, func(k pair.Keyword) bool { return isAbout(k, schema.MapType) }),
	Except: []Exception[merging]{
		where("it lies in an atomic list or map, where nothing is merged", func(m merging) bool { return m.inAtomic }, harmless).
			because("nothing is merged there"),
	},
	Say: sayMerging("map type"),
})
