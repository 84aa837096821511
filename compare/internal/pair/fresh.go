package pair

import "github.com/apidelta/apidelta/schema"

// Fresh is a field read from Go that is new to the whole API, in an old type or a new one.
// A field that another version of its type already had is not.
type Fresh struct{ *Place }

// freshFields notes them. Names are those of both sides' types.
func (w *walker) freshFields(names []string) {
	var fields []*Place
	for _, m := range w.Matches {
		if f, ok := m.(Field); ok && f.IsNew() && f.NewField.Go != nil && !f.IsBelowSwap() {
			fields = append(fields, f.Place)
		}
	}
	for _, name := range names {
		t := w.NewAPI.Types[name]
		if t == nil || t.Go == nil || t.Role != schema.Definition || w.OldAPI.Types[name] != nil {
			continue
		}
		top := w.top(name, nil, t)
		for _, f := range t.Fields {
			if f.Go != nil {
				fields = append(fields, w.field(top, nil, f).Place)
			}
		}
	}
	if len(fields) == 0 {
		return
	}
	namesakes := map[string][]*schema.Type{}
	for name, t := range w.OldAPI.Types {
		namesakes[schema.ShortName(name)] = append(namesakes[schema.ShortName(name)], t)
	}
	for _, p := range fields {
		holder := p.Enclosing()
		if origin := w.NewAPI.Types[p.NewField.Origin]; origin != nil && origin.Go.Vendored != "" {
			continue
		}
		if holder.Role == schema.Definition && !anyHas(namesakes[schema.ShortName(holder.Name)], p.NewField.Name) {
			w.note(Fresh{p})
		}
	}
}

func anyHas(types []*schema.Type, field string) bool {
	for _, t := range types {
		if t.Field(field) != nil {
			return true
		}
	}
	return false
}
