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
func (w *walker) facts(p *Place, was, now *schema.Type) {
	if sameFacts(was, now) {
		return
	}
	if was.Nullable != now.Nullable {
		w.note(Null{p, was, now})
	}
	// A protobuf enum's values have numbers, and are matched with its body.
	if was.Wire == nil && !w.limits.skipEnums && !slices.Equal(was.Enum, now.Enum) {
		w.note(Enum{p, was, now})
	}
	w.celRules(p, was, now)
	w.keywords(p, was, now)
}

func (w *walker) keywords(p *Place, was, now *schema.Type) {
	if slices.Equal(was.Keywords, now.Keywords) {
		return
	}
	for _, setting := range now.Keywords.Over(was.Keywords) {
		name := setting.Keyword
		old, new := was.Keywords.Get(name), now.Keywords.Get(name)
		// Of Kubernetes' two dialects, only one states defaults.
		if old != new && (!w.limits.crossDialect || name != schema.Default) {
			w.note(Keyword{p, was, now, name, old, new, setting.Marker})
		}
	}
}

// access matches readOnly and writeOnly alone. They decide whom a change of type can hurt.
func (w *walker) access(p *Place, was, now *schema.Type) {
	for _, name := range []schema.Keyword{schema.ReadOnly, schema.WriteOnly} {
		if old, new := was.Keywords.Get(name), now.Keywords.Get(name); old != new {
			w.note(Keyword{Place: p, Was: was, Now: now, Name: name, OldValue: old, NewValue: new})
		}
	}
}

// wording matches descriptions, and the deprecation that they may state.
func (w *walker) wording(p *Place) {
	old, new := p.Old, p.New
	if old.Description == new.Description && old.Keywords.Has(schema.Deprecated) == new.Keywords.Has(schema.Deprecated) {
		return
	}
	m := Wording{Place: p}
	_, m.WasDeprecated = old.Deprecation()
	m.Deprecation, m.IsDeprecated = new.Deprecation()
	w.note(m)
}
