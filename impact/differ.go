package impact

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// differs reports whether the upgrade could change anything for a kind's objects.
func (u *Upgrade) differs(old *kind) bool {
	new := u.new.kinds[old.id()]
	if new == nil || changesScope(old, new) || u.new.ambiguous[old.GroupKind()] != nil {
		return true
	}
	if _, isNew := newlyDeprecatedKind(old, new); isNew {
		return true
	}
	for _, keyword := range []schema.Keyword{schema.StatusSubresource, schema.ScaleSubresource} {
		if old.Keywords.Get(keyword) != new.Keywords.Get(keyword) {
			return true
		}
	}
	if stored := u.new.storedAs(new); stored != nil && typesDiffer(cmp.Or(u.old.storedAs(old), old), stored) {
		return true
	}
	return typesDiffer(old, new) || u.differAsWritten(old, new)
}

// differAsWritten finds what a server would tell apart in two CRDs, though the model does not.
func (u *Upgrade) differAsWritten(old, new *kind) bool {
	if old.CRD == nil || new.CRD == nil || old.CRD.Manifest == new.CRD.Manifest {
		return false
	}
	change, err := u.server.Change(u.old.endpointOf(old), u.new.endpointOf(new))
	return err == nil && len(change.Differences()) > 0
}

func (c catalog) endpointOf(k *kind) apiserver.Endpoint {
	return apiserver.Endpoint{CRD: k.CRD, Version: k.Version, Storage: cmp.Or(c.storedAs(k), k).Version}
}

// typesDiffer compares two kinds through their references. Of descriptions, only a new deprecation counts.
func typesDiffer(old, new *kind) bool {
	seen := map[string]bool{}
	var differ func(a, b *schema.Type) bool
	differ = func(a, b *schema.Type) bool {
		if a == nil || b == nil {
			return a != b
		}
		if _, isNew := newlyDeprecated(a, b); isNew {
			return true
		}
		if a.Ref != "" && !seen[a.Ref] {
			seen[a.Ref] = true
			x, y := old.api.Types[a.Ref], new.api.Types[b.Ref]
			return !schema.Equal(x, y) || differ(x, y)
		}
		return differ(a.Items, b.Items) || differ(a.Values, b.Values) ||
			slices.ContainsFunc(a.Fields, func(f *schema.Field) bool { return differ(f.Type, b.Field(f.Name).Type) })
	}
	return !schema.Equal(old.root(), new.root()) || differ(old.root(), new.root())
}
