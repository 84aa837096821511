package pair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// members matches the parameters, bodies, responses and headers of an operation.
func (w *walker) members(p *Place, old, new *schema.Operation) {
	w.placeholders(p, old, new)
	old, new = asSent(old, new), asSent(new, old)
	for _, was := range old.Members {
		now := memberKeyed(new, was.Key)
		if now == nil && was.Role == schema.Response {
			now = fallback(new, was.Status, !was.IsSuccess())
		}
		if now != nil || !goesWithItsResponse(was, new) {
			w.member(p, was, now)
		}
		if now != nil && now.Key != was.Key {
			w.headers(p, old, new, was, now, was.IsSuccess() || was.Status == "default")
		}
	}
	// Where default was the only response, it stood for success too.
	defaultIsSuccess := !slices.ContainsFunc(old.Members, (*schema.Member).IsSuccess)
	for _, now := range new.Members {
		if memberKeyed(old, now.Key) != nil || goesWithItsResponse(now, old) {
			continue
		}
		w.member(p, nil, now)
		if now.Role == schema.Response {
			w.newStatus(p, old, new, now, defaultIsSuccess)
		}
	}
}

// newStatus compares a response with the old one that covered its status, as which clients read it.
func (w *walker) newStatus(p *Place, old, new *schema.Operation, now *schema.Member, defaultIsSuccess bool) {
	was := fallback(old, now.Status, defaultIsSuccess || now.IsError())
	if was == nil {
		return
	}
	// An error is often listed with no more than its words or an example, or only with some media types.
	stated, promised := *now, *was
	if now.IsError() && was.Status == "default" && !defaultIsSuccess {
		stated.Content = sets.Filter(now.Content, func(c schema.Content) bool { return c.Type.Written != nil })
		promised.Content = sets.Filter(was.Content, func(c schema.Content) bool { return contentFor(c.Media, stated.Content) != nil })
		stated.Content = sets.Filter(stated.Content, func(c schema.Content) bool { return contentFor(c.Media, promised.Content) != nil })
	}
	// What it shares with the response that still covers the rest is told of there.
	rest := memberKeyed(new, was.Key)
	isRepeat := rest != nil && slices.EqualFunc(rest.Content, now.Content, func(a, b schema.Content) bool {
		return a.Media == b.Media && a.Type.Ref != "" && schema.Equal(a.Type, b.Type)
	})
	if len(stated.Content) > 0 && !isRepeat {
		w.member(p, &promised, &stated)
	}
	w.headers(p, old, new, was, now, !now.IsError() || was.Status != "default" && len(now.Content) > 0)
}

// headers matches those of an old response with those of a new one that has another status.
// Unless that is meant to list all its headers, one that it lacks is no loss.
func (w *walker) headers(p *Place, old, new *schema.Operation, was, now *schema.Member, listsAll bool) {
	for _, header := range old.Members {
		if header.Role != schema.ResponseHeader || header.Status != was.Status {
			continue
		}
		renamed := *header
		renamed.Name = strings.Replace(header.Name, was.Status, now.Status, 1)
		if counterpart := memberKeyed(new, strings.ToLower(renamed.Name)); counterpart != nil || listsAll {
			w.member(p, &renamed, counterpart)
		}
	}
}

// goesWithItsResponse reports whether a member is a header of a response that the other side lacks.
func goesWithItsResponse(m *schema.Member, other *schema.Operation) bool {
	return m.Role == schema.ResponseHeader && other.Response(m.Status) == nil
}

// fallback returns the response that covers a status code which has none of its own.
func fallback(op *schema.Operation, status string, orDefault bool) *schema.Member {
	class := status[:min(len(status), 1)] + "XX"
	if m := op.Response(class); m != nil || !orDefault {
		return m
	}
	return op.Response("default")
}

func memberKeyed(op *schema.Operation, key string) *schema.Member {
	return sets.Find(op.Members, func(m *schema.Member) bool { return m.Key == key })
}

func memberType(m *schema.Member) *schema.Type {
	if m == nil {
		return nil
	}
	return &schema.Type{Keywords: m.Keywords, Pos: m.Pos}
}

// unchangedMember spares most of Kubernetes' ten thousand members a place in the graph.
func (w *walker) unchangedMember(old, new *schema.Member) bool {
	if old == nil || new == nil || old.Name != new.Name {
		return false
	}
	if old.Required != new.Required || !slices.Equal(old.Keywords, new.Keywords) {
		return false
	}
	return slices.EqualFunc(old.Content, new.Content, func(a, b schema.Content) bool {
		sameKind := w.ListsServed && a.Type.Ref != "" && a.Type.Ref == b.Type.Ref
		return a.Media == b.Media && (sameKind || unchangedScalar(a.Type, b.Type) && sameText(a.Type, b.Type))
	})
}

func (w *walker) member(op *Place, old, new *schema.Member) {
	if w.unchangedMember(old, new) {
		return
	}
	m := cmp.Or(new, old)
	p := w.below(op, schema.Step{Kind: schema.MemberStep, Name: m.Name}, memberType(old), memberType(new))
	p.Textual = (m.Role == schema.Parameter || m.Role == schema.ResponseHeader) && !isJSON(old) && !isJSON(new)
	p.Seed = w.useOf(m, op.Operation)
	if old == nil || new == nil || old.Required != new.Required {
		w.note(Member{p, old, new})
	}
	if old != nil && new != nil {
		w.wording(p)
		w.keywords(p, p.Old, w.withoutMootStyle(p.New, old, new))
		w.contents(p, old.Content, new.Content)
	}
}

// isJSON reports whether a member is sent as JSON, in which a string differs from the number that it spells.
func isJSON(m *schema.Member) bool {
	return m != nil && len(m.Content) > 0 && strings.HasSuffix(m.Content[0].Media, "json")
}

func (w *walker) useOf(m *schema.Member, op *schema.Operation) Use {
	sentByCaller := m.Role == schema.Parameter || m.Role == schema.RequestBody
	switch {
	case w.Numbered && sentByCaller:
		return AsObject | Called
	case w.Numbered:
		return AsObject | Answered
	case sentByCaller != op.Reversed:
		return InRequest
	}
	return InResponse
}

// contents matches a member's schemas by their media types.
func (w *walker) contents(p *Place, olds, news []schema.Content) {
	var compared [][2]*schema.Type
	payload := func(old, new *schema.Type) {
		if both := [2]*schema.Type{old, new}; !slices.Contains(compared, both) {
			compared = append(compared, both)
			w.payload(p, old, new)
		}
	}
	media := Media{Place: p}
	for _, old := range olds {
		new := contentFor(old.Media, news)
		// A client that took anything may still get what a narrower response type gives.
		if new == nil && p.Seed == InResponse {
			new = contentWithin(old.Media, news)
		}
		if new == nil {
			media.Lost = append(media.Lost, old.Media)
			continue
		}
		payload(old.Type, new.Type)
		if p.Seed == InResponse && !Covers(old.Media, new.Media) {
			w.note(MediaRange{p, old.Media, new.Media})
		}
	}
	for _, new := range news {
		old := contentFor(new.Media, olds)
		if new.Media == "" || old != nil && old.Media == new.Media {
			continue
		}
		media.Gained = append(media.Gained, new.Media)
		// It takes over from the wildcard that served it.
		if old != nil {
			payload(old.Type, new.Type)
		}
	}
	if len(media.Lost)+len(media.Gained) > 0 {
		w.note(media)
	}
}

func (w *walker) payload(member *Place, old, new *schema.Type) {
	if w.Directed {
		w.payloads = append(w.payloads, WholeValue{member, old, new})
	}
	if !w.ListsServed || old.Ref == "" || new.Ref == "" {
		w.descend(member, schema.Step{}, old, new)
		return
	}
	// Kubernetes' objects are compared as kinds, not once for each verb.
	if old.Ref != new.Ref && w.NewAPI.Types[old.Ref] != nil {
		w.note(Payload{member, old, new})
	}
}

// contentFor returns the entry that serves a media type: its own, or else a wildcard's.
func contentFor(media string, contents []schema.Content) *schema.Content {
	var found *schema.Content
	for i, c := range contents {
		if c.Media == media {
			return &contents[i]
		}
		if Covers(c.Media, media) && (found == nil || len(c.Media) > len(found.Media)) {
			found = &contents[i]
		}
	}
	return found
}

// contentWithin returns the first entry that a media range takes in.
func contentWithin(mediaRange string, contents []schema.Content) *schema.Content {
	if i := slices.IndexFunc(contents, func(c schema.Content) bool { return Covers(mediaRange, c.Media) }); i >= 0 {
		return &contents[i]
	}
	return nil
}

// Covers reports whether a media range, such as text/* or one without parameters, takes in a media type.
func Covers(mediaRange, media string) bool {
	if prefix, wild := strings.CutSuffix(mediaRange, "/*"); wild {
		return prefix == "*" || strings.HasPrefix(media, prefix+"/")
	}
	bare, _, _ := strings.Cut(media, ";")
	return mediaRange == media || mediaRange == bare && charsetOf(media) == ""
}
