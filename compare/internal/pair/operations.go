package pair

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// comparesOperations is false where a file was trimmed to its definitions, and so says nothing of what is served.
func (g *Graph) comparesOperations() bool {
	trimmed := g.ListsServed && (len(g.OldAPI.Operations) == 0 || len(g.NewAPI.Operations) == 0)
	return !trimmed && !g.limits.crossDialect
}

func (w *walker) operations() {
	oldVersions, newVersions := servedVersions(w.OldAPI), servedVersions(w.NewAPI)
	for _, both := range w.operationPairs() {
		old, new := both.old, both.new
		op := cmp.Or(new, old)
		if w.unchangedOperation(old, new) || w.followsFromScope(op) {
			continue
		}
		p := w.top(op.Name, operationType(old), operationType(new))
		p.Operation = op
		p.Seed = AsObject
		p.Stability = w.stabilityOf(p, cmp.Or(old, new))
		w.roots = append(w.roots, p)
		switch {
		case old != nil && new != nil:
			w.wording(p)
			w.keywords(p, p.Old, p.New)
			w.relocation(p, old, new)
			w.security(p, old.Security, new.Security)
			w.signature(p, old, new)
			w.members(p, old, new)
		case old == nil && followsFromParent(new, w.OldAPI, oldVersions):
		case new == nil && followsFromParent(old, w.NewAPI, newVersions):
		default:
			w.note(Operation{p})
		}
	}
}

func (w *walker) unchangedOperation(old, new *schema.Operation) bool {
	if old == nil || new == nil {
		return false
	}
	sameMember := func(a, b *schema.Member) bool { return a.Key == b.Key && w.unchangedMember(a, b) }
	return old.Name == new.Name && old.Description == new.Description && slices.Equal(old.Keywords, new.Keywords) &&
		slices.EqualFunc(old.Security, new.Security, slices.Equal) &&
		slices.EqualFunc(old.Members, new.Members, sameMember)
}

// followsFromScope reports whether an operation's kind changed its scope or is served on one side only.
func (w *walker) followsFromScope(op *schema.Operation) bool {
	old, new := w.OldAPI.Resources[op.Resource], w.NewAPI.Resources[op.Resource]
	return old != nil && new != nil && old.Keywords.Get(schema.Scope) != new.Keywords.Get(schema.Scope)
}

// operationType lets what an operation says of itself be compared as a type's keywords are.
func operationType(op *schema.Operation) *schema.Type {
	if op == nil {
		return nil
	}
	return &schema.Type{Description: op.Description, Keywords: op.Keywords, Pos: op.Pos}
}

// groupVersion is a Kubernetes API version or, without a version, a whole group.
type groupVersion struct{ group, version string }

func servedVersions(api *schema.API) map[groupVersion]bool {
	served := map[groupVersion]bool{}
	for _, r := range api.Resources {
		served[groupVersion{r.Group, ""}] = true
		served[groupVersion{r.Group, r.Version}] = true
	}
	return served
}

// followsFromParent reports whether an operation is missing from the other side because its
// kind, its API version or the operation that calls it back is missing, which is noted instead.
func followsFromParent(op *schema.Operation, other *schema.API, otherVersions map[groupVersion]bool) bool {
	switch {
	case op.Parent != "":
		return other.Operations[op.Parent] == nil
	case op.Resource != "" && other.Resources[op.Resource] == nil:
		return true
	}
	// A subresource such as scale has a kind of its own, in another version.
	return op.Group != "" && !otherVersions[groupVersion{op.Group, op.Version}]
}

func (w *walker) security(p *Place, olds, news []schema.Requirement) {
	if slices.EqualFunc(olds, news, slices.Equal) {
		return
	}
	renamed := make([]schema.Requirement, len(olds))
	for i, requirement := range olds {
		for _, grant := range requirement {
			grant.Scheme = w.newSchemeName(grant.Scheme)
			renamed[i] = append(renamed[i], grant)
		}
	}
	w.note(Security{p, renamed, news})
}

// newSchemeName follows a security scheme that only changed its name, which is never sent.
func (w *walker) newSchemeName(name string) string {
	olds, news := w.OldAPI.Schemes, w.NewAPI.Schemes
	if olds[name] == nil || news[name] != nil {
		return name
	}
	for _, candidate := range sets.Keys(news, nil) {
		if olds[candidate] == nil && schema.Equal(olds[name], news[candidate]) {
			return candidate
		}
	}
	return name
}
