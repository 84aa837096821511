package rules

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

var _ = define(Rule[Facts]{
	ID:     "type-added",
	Doc:    "A named type is new. `--new` lists its fields.",
	Kind:   Added,
	Effect: harmless,
	Topic:  Supporting,
	Find:   on(func(d pair.Definition) (Facts, bool) { return Facts{}, d.Old == nil }),
	Say:    always(Words{Detail: "new type", Several: "new types", Note: named("Added", "type").With("to")}),
})

// deletion is a named type that is gone.
type deletion struct {
	Facts
	stillNeeded bool // the new side refers to it
	stoodAlone  bool // it was an API by itself
	plainProto  bool
}

var _ = define(Rule[deletion]{
	ID:     "type-removed",
	Doc:    "A named type is gone. Mostly another change explains that, such as the removal of the field that used it.",
	Kind:   Removed,
	Effect: harmless,
	Breaks: Code,
	Topic:  Supporting,
	Find: on(func(d pair.Definition) (deletion, bool) {
		if d.New != nil {
			return deletion{}, false
		}
		servesOperations := d.Graph.Directed && len(d.Graph.OldAPI.Operations) > 0
		gone := deletion{stillNeeded: d.StillNeeded, plainProto: d.Old.IsPlainProto()}
		gone.stoodAlone = d.StoodAlone && !isList(d.Old) && !servesOperations
		if gone.stillNeeded || gone.stoodAlone && gone.plainProto {
			gone.Breaks = Wire | JSON
		}
		return gone, true
	}),
	Except: []Exception[deletion]{
		where("it is still referred to", func(d deletion) bool { return d.stillNeeded }, breaks),
		where("it stood alone, in protobuf that is not generated from Go",
			func(d deletion) bool { return d.stoodAlone && d.plainProto }, breaks).
			because("it stood alone"),
		where("it stood alone", func(d deletion) bool { return d.stoodAlone }, doubtful),
	},
	Say: func(d deletion) Words {
		w := Words{Detail: "no longer used", Note: named("Removed", "type").With("from"), Advice: stopUsing}
		if d.stillNeeded {
			w.Detail = "deleted, and still referred to"
		} else if d.stoodAlone {
			w.Detail = "deleted"
		}
		return w
	},
})

// isList reports whether a type is a Kubernetes list, which goes with its kind.
func isList(t *schema.Type) bool { return strings.HasSuffix(t.Name, "List") && t.Field("items") != nil }
