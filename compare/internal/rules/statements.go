package rules

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// These rules are about what a description states in words. Prose can be misread, so they only warn.

// saidLimit returns the limit in the old description, if a first marker gives another.
func saidLimit(k pair.Keyword) schema.Value {
	if !k.Marker || k.OldValue != "" || !slices.Contains(boundKeywords, k.Name) || isRespelled(k) {
		return ""
	}
	said := k.Was.SaidLimits(k.Name)
	if len(said) == 0 || slices.Contains(said, k.NewValue) {
		return ""
	}
	return said[0]
}

var _ = define(Rule[Facts]{
	ID: "described-limit-changed",
	Doc: "A first marker such as `+k8s:maxItems` gives another limit than the old description did, " +
		"so it does not restate the old rule.",
	Effect: doubtful,
	Find: on(func(k pair.Keyword) (Facts, bool) {
		said := saidLimit(k)
		return Facts{Keyword: k.Name, Old: said, New: k.NewValue}, said != ""
	}),
	Say: func(f Facts) Words {
		return Words{
			Detail: string(f.Keyword) + " " + f.New.Readable() + ", where its description said " + f.Old.Readable(),
			Note:   changedFromTo(plain.Code(string(f.Keyword)), code(f.Old), code(f.New)),
		}
	},
})

var _ = define(Rule[Facts]{
	ID: "described-default-changed",
	Doc: "A description states another default than it did. Kubernetes' own types are defaulted in code, " +
		"so this is often all that shows of the change.",
	Effect: doubtful,
	Topic:  Redefaulting,
	Find: on(func(w pair.Wording) (Facts, bool) {
		// A default that is declared has rules of its own.
		if w.NewField == nil || !w.IsFromGo() || w.Old.Keywords.Get(schema.Default) != w.New.Keywords.Get(schema.Default) {
			return Facts{}, false
		}
		was, saidBefore := w.Old.SaidDefault()
		now, saidNow := w.New.SaidDefault()
		return fromTo(was, now), saidBefore && saidNow && !schema.SameDefault(was, now)
	}),
	Say: func(f Facts) Words {
		return Words{
			Detail: "default " + text(f.Old) + " → " + text(f.New) + ", by its description",
			Note:   changedFromTo("documented default", code(f.Old), code(f.New)),
		}
	},
})
