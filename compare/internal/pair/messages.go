package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// ChangedMessage is a protobuf message whose validation rules, or what they apply to, differ.
// That need not show in any match.
type ChangedMessage struct {
	*Place
	Versions protovalidate.Versions
	Fields   []*Place // those of the new side for which they differ

	refusedZeros map[int32]string // the CEL rule that each field fails where it is left out
}

// RefusedZero is a new protobuf field without presence, whose zero fails a CEL rule.
type RefusedZero struct {
	*Place
	Rule string
}

// Messages returns the two sides of a place, if both are messages that protovalidate could judge.
func (p *Place) Messages() (protovalidate.Versions, bool) { return p.Graph.Messages(p.Old, p.New) }

// Messages is the same for two types.
func (g *Graph) Messages(old, new *schema.Type) (protovalidate.Versions, bool) {
	isMessage := func(t *schema.Type) bool { return t.IsPlainProto() && t.Kinds == schema.Object }
	return protovalidate.Versions{
		Old: protovalidate.Message{Type: old, API: g.OldAPI, Other: g.NewAPI},
		New: protovalidate.Message{Type: new, API: g.NewAPI, Other: g.OldAPI},
	}, isMessage(old) && isMessage(new)
}

// validatedFields returns the fields of two objects. Where the rules of a protobuf field differ, it counts as
// required if one of the standard ones refuses the zero that it has when it is left out.
func (w *walker) validatedFields(p *Place) (olds, news []*schema.Field, changed *ChangedMessage) {
	versions, ok := p.Messages()
	if !ok || !versions.Differ() {
		return p.Old.Fields, p.New.Fields, nil
	}
	changed = &ChangedMessage{Place: p, Versions: versions}
	olds, _ = w.withZerosValidated(versions.Reversed())
	news, changed.refusedZeros = w.withZerosValidated(versions)
	return olds, news, changed
}

// withZerosValidated returns the fields of the new version, and the CEL rules that refuse the zeros of the others.
func (w *walker) withZerosValidated(v protovalidate.Versions) ([]*schema.Field, map[int32]string) {
	fields, refused := slices.Clone(v.New.Fields), map[int32]string{}
	for i, f := range fields {
		if f.Presence == schema.Required || !v.FieldDiffers(f) {
			continue
		}
		for _, violation := range slices.Backward(w.validators.LeftOut(v.New, f)) {
			if violation.Name == "cel" || violation.Definition != "" {
				refused[f.Number] = cmp.Or(slices.Concat(violation.ToldAs, []string{violation.Name})...)
			} else if !violation.IsError {
				required := *f
				required.Presence, fields[i] = schema.Required, &required
			}
		}
	}
	return fields, refused
}

// changedMessage gives each field whose rules differ a place, though the model may show no difference in it.
func (w *walker) changedMessage(m *ChangedMessage) {
	places := map[int32]*Place{}
	for child := m.child; child != nil; child = child.older {
		if child.NewField != nil {
			places[child.NewField.Number] = child
		}
	}
	for i, j := range w.partners(m.Old, m.New) {
		if j >= 0 && places[m.New.Fields[j].Number] == nil && m.Versions.FieldDiffers(m.New.Fields[j]) {
			places[m.New.Fields[j].Number] = w.field(m.Place, m.Old.Fields[i], m.New.Fields[j]).Place
		}
	}
	for _, f := range m.New.Fields {
		if !m.Versions.FieldDiffers(f) {
			continue
		}
		at := places[f.Number]
		m.Fields = append(m.Fields, at)
		if rule := m.refusedZeros[f.Number]; rule != "" && at.OldField == nil && at.NewField.Presence != schema.Required {
			w.note(RefusedZero{at, rule})
		}
	}
	w.ChangedMessages = append(w.ChangedMessages, m)
}
