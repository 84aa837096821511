package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

func (p *pairing) members(n *node, old, new *schema.Operation) {
	for _, was := range old.Members {
		now := memberKeyed(new, was.Key)
		if now == nil && was.Role == schema.Response {
			now = fallback(new, was.Status, !strings.HasPrefix(was.Status, "2"))
		}
		if now != nil || was.Role != schema.ResponseHeader || memberKeyed(new, "responses."+was.Status) != nil {
			p.member(n, was, now)
		}
	}
	for _, now := range new.Members {
		if memberKeyed(old, now.Key) != nil || now.Role == schema.ResponseHeader && memberKeyed(old, "responses."+now.Status) == nil {
			continue
		}
		p.member(n, nil, now)
		// Where default stood for success too, as the only response, clients read this code as that.
		if was := fallback(old, now.Status, !slices.ContainsFunc(old.Members, isSuccess)); now.Role == schema.Response && was != nil && len(now.Content) > 0 {
			p.member(n, was, now)
		}
	}
}

func isSuccess(m *schema.Member) bool {
	return m.Role == schema.Response && strings.HasPrefix(m.Status, "2")
}

// fallback returns the response that covers a status code which has none of its own.
func fallback(op *schema.Operation, status string, orDefault bool) *schema.Member {
	if m := memberKeyed(op, "responses."+status[:min(len(status), 1)]+"XX"); m != nil || !orDefault {
		return m
	}
	return memberKeyed(op, "responses.default")
}

func memberKeyed(op *schema.Operation, key string) *schema.Member {
	for _, m := range op.Members {
		if m.Key == key {
			return m
		}
	}
	return nil
}

func memberType(m *schema.Member) *schema.Type {
	if m == nil {
		return nil
	}
	return &schema.Type{Keywords: m.Keywords, Pos: m.Pos}
}

// unchangedMember spares most of Kubernetes' ten thousand members a place in the graph.
func (p *pairing) unchangedMember(old, new *schema.Member) bool {
	return old != nil && new != nil && old.Required == new.Required && slices.Equal(old.Keywords, new.Keywords) &&
		slices.EqualFunc(old.Content, new.Content, func(a, b schema.Content) bool {
			return a.Media == b.Media && (unchangedScalar(a.Type, b.Type) || p.new.Family.Generated() && a.Type.Ref != "" && a.Type.Ref == b.Type.Ref)
		})
}

func (p *pairing) member(op *node, old, new *schema.Member) {
	if p.unchangedMember(old, new) {
		return
	}
	m := cmp.Or(new, old)
	n := p.below(op, step{kind: memberStep, name: m.Name}, memberType(old), memberType(new))
	n.textual = m.Role == schema.Parameter || m.Role == schema.ResponseHeader
	switch sent := m.Role == schema.Parameter || m.Role == schema.RequestBody; {
	case p.new.Family == schema.Protobuf:
		n.seed = asObject
	case sent != op.operation.Reversed:
		n.seed = inRequest
	default:
		n.seed = inResponse
	}
	switch {
	case old == nil && m.Role == schema.Response:
		p.report(responseAdded, n, "new response")
	case old == nil && m.Required:
		p.report(parameterRequired, n, "new and required")
	case old == nil:
		p.report(parameterAdded, n, "new and optional")
	case new == nil && m.Role == schema.Response:
		if f := p.report(responseRemoved, n, "removed"); !strings.HasPrefix(m.Status, "2") {
			f.effect = harmless
		}
	case new == nil:
		if f := p.report(parameterRemoved, n, "removed"); !m.Required {
			f.effect.Response = Warning
		}
	default:
		if new.Required && !old.Required {
			p.report(parameterRequired, n, "now required")
		} else if old.Required && !new.Required {
			p.report(parameterOptional, n, "no longer required")
		}
		p.wording(n, n.old, n.new)
		p.keywords(n, n.old, n.new)
		p.contents(n, old.Content, new.Content)
	}
}

func (p *pairing) contents(n *node, olds, news []schema.Content) {
	var compared [][2]*schema.Type
	var lost, gained []schema.Value
	for _, old := range olds {
		new := contentFor(old.Media, news)
		// A client that took anything may still get what a narrower response type gives.
		if new == nil && n.seed == inResponse {
			if i := slices.IndexFunc(news, func(c schema.Content) bool { return covers(old.Media, c.Media) }); i >= 0 {
				new = &news[i]
			}
		}
		if new == nil {
			lost = append(lost, schema.Quote(cmp.Or(old.Media, "plain values")))
			continue
		}
		if pair := [2]*schema.Type{old.Type, new.Type}; !slices.Contains(compared, pair) {
			compared = append(compared, pair)
			p.payload(n, old.Type, new.Type)
		}
		if n.seed == inResponse && !covers(old.Media, new.Media) {
			p.report(mediaTypeRemoved, n, "media type "+old.Media+" → "+new.Media).values(old.Media, new.Media).effect = doubtful
		}
	}
	for _, new := range news {
		if new.Media != "" && !slices.ContainsFunc(olds, func(old schema.Content) bool { return old.Media == new.Media }) {
			gained = append(gained, schema.Quote(new.Media))
			// It takes over from the wildcard that served it.
			if old := contentFor(new.Media, olds); old != nil && !slices.Contains(compared, [2]*schema.Type{old.Type, new.Type}) {
				p.payload(n, old.Type, new.Type)
			}
		}
	}
	if len(lost) > 0 {
		p.report(mediaTypeRemoved, n, "no longer in "+spell(lost)).old = schema.ListOf(lost)
	}
	if len(gained) > 0 {
		p.report(mediaTypeAdded, n, "now also in "+spell(gained)).new = schema.ListOf(gained)
	}
}

func (p *pairing) payload(member *node, old, new *schema.Type) {
	// Kubernetes' objects are judged as kinds, not once for each verb.
	if p.new.Family.Generated() && old.Ref != "" && new.Ref != "" {
		if old.Ref != new.Ref && p.new.Types[old.Ref] != nil {
			p.report(payloadChanged, member, old.String()+" → "+new.String()).values(old.Ref, new.Ref)
		}
		return
	}
	p.descend(member, step{}, old, new)
}

// contentFor returns the entry that serves a media type: its own, or else a wildcard's.
func contentFor(media string, contents []schema.Content) *schema.Content {
	var found *schema.Content
	for i, c := range contents {
		if c.Media == media {
			return &contents[i]
		}
		if covers(c.Media, media) && (found == nil || len(c.Media) > len(found.Media)) {
			found = &contents[i]
		}
	}
	return found
}

// covers reports whether a media range, such as text/* or one without parameters, takes in a media type.
func covers(mediaRange, media string) bool {
	bare, _, _ := strings.Cut(media, ";")
	prefix, wild := strings.CutSuffix(mediaRange, "/*")
	return mediaRange == media || mediaRange == bare || wild && (prefix == "*" || strings.HasPrefix(media, prefix+"/"))
}
