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
		op := cmp.Or(new, old)
		if p.unchangedOperation(old, new) || p.followsFromScope(op) {
			continue
		}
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

// followsFromScope reports whether an operation's kind changed its scope or is served on one side only.
func (p *pairing) followsFromScope(op *schema.Operation) bool {
	old, new := p.old.Resources[op.Resource], p.new.Resources[op.Resource]
	return old != nil && new != nil && old.Keywords.Get(schema.Scope) != new.Keywords.Get(schema.Scope)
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
