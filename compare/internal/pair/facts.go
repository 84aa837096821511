package pair

import (
	"slices"

	"github.com/apidelta/apidelta/schema"
)

func sameFacts(old, new *schema.Type) bool {
	return old.Nullable == new.Nullable && slices.Equal(old.Keywords, new.Keywords) &&
		slices.Equal(old.Enum, new.Enum) && slices.Equal(old.Rules, new.Rules)
}

// facts matches what two types say of a value itself, not of what it holds.
func (g *Graph) facts(p *Place, was, now *schema.Type) {
	if sameFacts(was, now) {
		return
	}
	if was.Nullable != now.Nullable {
		g.note(Null{p, was, now})
	}
	// A protobuf enum's values have numbers, and are matched with its body.
	if was.Wire == nil && !g.skipEnums && !slices.Equal(was.Enum, now.Enum) {
		g.note(Enum{p, was, now})
	}
	g.celRules(p, was, now)
	g.keywords(p, was, now)
}

func (g *Graph) keywords(p *Place, was, now *schema.Type) {
	if slices.Equal(was.Keywords, now.Keywords) {
		return
	}
	for _, setting := range now.Keywords.Over(was.Keywords) {
		name := setting.Keyword
		old, new := was.Keywords.Get(name), now.Keywords.Get(name)
		// Of Kubernetes' two dialects, only one states defaults.
		if old != new && (!g.crossDialect || name != schema.Default) {
			g.note(Keyword{p, was, now, name, old, new, setting.Marker})
		}
	}
}

// access matches readOnly and writeOnly alone. They decide whom a change of type can hurt.
func (g *Graph) access(p *Place, was, now *schema.Type) {
	for _, name := range []schema.Keyword{schema.ReadOnly, schema.WriteOnly} {
		if old, new := was.Keywords.Get(name), now.Keywords.Get(name); old != new {
			g.note(Keyword{Place: p, Was: was, Now: now, Name: name, OldValue: old, NewValue: new})
		}
	}
}

// wording matches descriptions, and the deprecation that they may state.
func (g *Graph) wording(p *Place) {
	old, new := p.Old, p.New
	if old.Description == new.Description && old.Keywords.Has(schema.Deprecated) == new.Keywords.Has(schema.Deprecated) {
		return
	}
	w := Wording{Place: p}
	_, w.WasDeprecated = old.Deprecation()
	w.Deprecation, w.IsDeprecated = new.Deprecation()
	g.note(w)
}
