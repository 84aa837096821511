package pair

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// asSent returns an operation with the members that stand against those of another: without the ones
// that either side is told to ignore, and with an object as its keys where the other side has any of them.
func asSent(op, other *schema.Operation) *schema.Operation {
	sent := *op
	sent.Members = nil
	for _, m := range op.Members {
		counterpart := memberKeyed(other, m.Key)
		switch {
		case m.Ignored || counterpart != nil && counterpart.Ignored, m.InPart && counterpart == nil:
		case m.Spread != nil && counterpart == nil && sendsAny(other, m.Spread):
			sent.Members = append(sent.Members, m.Spread...)
		default:
			sent.Members = append(sent.Members, m)
		}
	}
	return &sent
}

func sendsAny(op *schema.Operation, keys []*schema.Member) bool {
	isKey := func(m *schema.Member) bool {
		return slices.ContainsFunc(keys, func(key *schema.Member) bool { return key.Key == m.Key })
	}
	return slices.ContainsFunc(op.Members, func(m *schema.Member) bool {
		return isKey(m) || slices.ContainsFunc(m.Spread, isKey)
	})
}

// withoutMootStyle returns what a member says of itself, less the separator of a list where the old
// member was a single value, which had none to lose.
func (w *walker) withoutMootStyle(said *schema.Type, old, new *schema.Member) *schema.Type {
	if !new.OnlySeparates || old.Keywords.Has(schema.Style) ||
		w.OldAPI.Resolve(old.Content[0].Type).Kinds.Overlaps(schema.Array|schema.Object) {
		return said
	}
	plain := *said
	plain.Keywords = slices.Clone(said.Keywords)
	plain.Keywords.Set(schema.Style, "")
	return &plain
}

// Placeholders is an operation whose path has the same placeholders in another order.
type Placeholders struct {
	*Place
	OldOrder, NewOrder []string
}

// placeholders notes names that traded places. Only such names count, since a new one is never sent.
func (w *walker) placeholders(p *Place, old, new *schema.Operation) {
	olds, news := old.Placeholders, new.Placeholders
	for i, name := range olds[:min(len(olds), len(news))] {
		if name != news[i] && slices.Contains(news, name) && slices.Contains(olds, news[i]) {
			w.note(Placeholders{p, olds, news})
			return
		}
	}
}

// Signature is a REST operation that has other parameters, or has them in another order.
type Signature struct {
	*Place
	OldParameters, NewParameters []*schema.Member
}

func (w *walker) signature(p *Place, old, new *schema.Operation) {
	if !w.Directed || old.Reversed {
		return
	}
	olds, news := parametersOf(old), parametersOf(new)
	if !slices.EqualFunc(olds, news, func(a, b *schema.Member) bool { return a.Key == b.Key }) {
		w.note(Signature{p, olds, news})
	}
}

func parametersOf(op *schema.Operation) []*schema.Member {
	return sets.Filter(op.Members, func(m *schema.Member) bool { return m.Role == schema.Parameter && !m.Ignored && !m.InPart })
}

// charsetOf returns the charset that a media type states, which is none for UTF-8.
func charsetOf(media string) string {
	_, rest, _ := strings.Cut(media, ";charset=")
	charset, _, _ := strings.Cut(rest, ";")
	if charset == "utf-8" {
		return ""
	}
	return charset
}
