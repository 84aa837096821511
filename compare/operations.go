package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

func (p *pairing) operations() {
	// A file trimmed to its definitions says nothing of what is served.
	if p.new.Family.Generated() && (len(p.old.Operations) == 0 || len(p.new.Operations) == 0) {
		if len(p.old.Operations)+len(p.new.Operations) > 0 {
			p.notice("Only one side has paths, so operations were not compared.")
		}
		return
	}
	oldVersions, newVersions := servedPrefixes(p.old), servedPrefixes(p.new)
	for _, key := range sortedKeys(p.old.Operations, p.new.Operations) {
		old, new := p.old.Operations[key], p.new.Operations[key]
		if p.unchangedOperation(old, new) {
			continue
		}
		op := cmp.Or(new, old)
		n := p.top(op.Name, operationType(old), operationType(new))
		n.operation, n.seed, n.stability = op, asObject, cmp.Or(old, new).Stability
		switch {
		case old == nil && !p.followsFromParent(new, p.old, oldVersions) && !p.movedToAnotherDocument(key):
			p.report(operationAdded, n, "new operation")
		case new == nil && !p.followsFromParent(old, p.new, newVersions) && !p.movedToAnotherDocument(key):
			p.report(operationRemoved, n, "removed")
		case old != nil && new != nil:
			p.wording(n, n.old, n.new)
			p.keywords(n, n.old, n.new)
			p.security(n, old.Security, new.Security)
			p.members(n, old, new)
		}
		p.roots = append(p.roots, n)
	}
}

func (p *pairing) unchangedOperation(old, new *schema.Operation) bool {
	return old != nil && new != nil && old.Description == new.Description && slices.Equal(old.Keywords, new.Keywords) &&
		slices.EqualFunc(old.Security, new.Security, slices.Equal) &&
		slices.EqualFunc(old.Members, new.Members, func(a, b *schema.Member) bool { return a.Key == b.Key && p.unchangedMember(a, b) })
}

func operationType(op *schema.Operation) *schema.Type {
	if op == nil {
		return nil
	}
	return &schema.Type{Description: op.Description, Keywords: op.Keywords, Pos: op.Pos}
}

// servedPrefixes returns the discovery paths of a Kubernetes API's groups and versions.
func servedPrefixes(api *schema.API) map[string]bool {
	prefixes := map[string]bool{}
	for _, r := range api.Resources {
		prefixes["GET /apis/"+r.Group+"/"], prefixes["GET /apis/"+r.APIVersion()+"/"] = true, true
	}
	return prefixes
}

// followsFromParent reports whether an operation is missing from the other side because its
// kind, its API version or the operation that calls it back is missing, which is reported instead.
func (p *pairing) followsFromParent(op *schema.Operation, other *schema.API, otherPrefixes map[string]bool) bool {
	switch {
	case op.Parent != "":
		return other.Operations[op.Parent] == nil
	case !other.Family.Generated():
		return false
	case op.Resource != "" && other.Resources[op.Resource] == nil:
		return true
	}
	// A subresource such as scale has a kind of its own, in another version.
	_, path, _ := strings.Cut(op.Name, " ")
	parts := strings.SplitAfter(path, "/")
	return len(parts) > 3 && parts[1] == "apis/" && !otherPrefixes["GET "+strings.Join(parts[:4], "")]
}

func (p *pairing) movedToAnotherDocument(key string) bool {
	return p.new.Family == schema.REST && p.movedOperations[key]
}

func (p *pairing) members(n *node, old, new *schema.Operation) {
	for _, was := range old.Members {
		now := memberKeyed(new, was.Key)
		if now != nil || was.Role != schema.ResponseHeader || memberKeyed(new, "responses."+was.Status) != nil {
			p.member(n, was, now)
		}
	}
	for _, now := range new.Members {
		if memberKeyed(old, now.Key) == nil && (now.Role != schema.ResponseHeader || memberKeyed(old, "responses."+now.Status) != nil) {
			p.member(n, nil, now)
		}
	}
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
