package notes

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// inVersions spells a kind's API versions, with the word that leads to them in a phrase.
func inVersions(p plain.Phrase, f *fact) string {
	return " " + cmp.Or(p.Preposition, "in") + " " + sayVersions(f.apiVersions)
}

// sayOfKind tells of a change to a kind as a whole.
func (w writer) sayOfKind(f *fact) plain.Phrase {
	p, versions := f.Words.Note.Right(inVersions(f.Words.Note, f)), sayVersions(f.apiVersions)
	switch was := successor(w.old, f.Context.Resource); {
	case f.Context.Topic == compare.Deprecation:
		return sayDeprecation(p, f)
	case f.Kind == compare.Removed:
		return w.sayRemoval(p, f)
	case f.Kind != compare.Added || !f.Context.Resource.Served:
		return p.Then(".")
	case was == nil:
		p = plain.NewPhrase("Added ", " to "+versions).Noun("kind")
		return withPurposeApart(p, f.Context.Resource.Kind, f.Context.After)
	case schema.StabilityOf(f.Context.Resource.Version).Rank() > schema.StabilityOf(was.Version).Rank():
		return plain.NewPhrase("Promoted ", " to "+versions+".")
	case !serves(w.new, was):
		return plain.NewPhrase("Added ", " to "+versions+", in place of "+plain.Code(was.Version)+".")
	}
	return plain.NewPhrase("Users can now use ", " in "+versions+" too.")
}

func (w writer) sayRemoval(p plain.Phrase, f *fact) plain.Phrase {
	leftover := plain.NewPhrase("Deleted the definition of ", " in "+sayVersions(f.apiVersions))
	switch w.servingOfAll(f) {
	case unserved:
		return leftover.ThenEither(", where it was not served.", ", where they were not served.")
	case superseded:
		return leftover.Then(", which " + plain.Code(successor(w.old, f.Context.Resource).Version) + " had replaced.")
	}
	return p.Then(w.useInstead(f) + ".")
}

// serving is whether clients could use a version of a kind in the old release.
type serving uint8

const (
	served serving = iota
	unserved
	superseded // nothing says, but it was a deprecated alpha version of a stable kind
)

// servingOfAll takes a kind for served unless its versions all agree that it was not.
func (w writer) servingOfAll(f *fact) serving {
	state := w.servingOf(f.Context.Resource)
	if slices.ContainsFunc(f.kinds, func(r *schema.Resource) bool { return w.servingOf(r) != state }) {
		return served
	}
	return state
}

// servingOf goes by a CRD or a server's OpenAPI. Go and protobuf keep a kind for years after servers have dropped it.
func (w writer) servingOf(kind *schema.Resource) serving {
	state := served
	for _, api := range w.old.APIs {
		for _, r := range api.Resources {
			switch {
			case r.Type != kind.Type:
			case !r.Served:
				state = unserved
			case api.ListsServed || r.CRD != nil:
				return served
			case r.IsPastRemoval(w.old):
				state = unserved
			case r.Removal == 0 && w.isSuperseded(r, api.Types[r.Type]):
				state = superseded
			}
		}
	}
	return state
}

func (w writer) isSuperseded(r *schema.Resource, t *schema.Type) bool {
	if t == nil || schema.StabilityOf(r.Version) != schema.Alpha {
		return false
	}
	_, isDeprecated := t.Deprecation()
	return isDeprecated && schema.StabilityOf(successor(w.old, r).Version) == schema.Stable
}

func serves(release *schema.Release, kind *schema.Resource) bool {
	return slices.ContainsFunc(release.Resources(), func(r *schema.Resource) bool { return r.Type == kind.Type && r.Served })
}

func (w writer) adviseOnKind(p plain.Phrase, f *fact) plain.Phrase {
	p = p.Right(inVersions(p, f))
	if f.Kind != compare.Removed {
		return p.Then(".")
	}
	p = p.Then(w.useInstead(f) + ".")
	// An API server migrates the objects of its own kinds.
	if f.Context.Resource.CRD != nil && successor(w.new, f.Context.Resource) != nil && !defines(w.new, f.Context.Resource) {
		return p.Then(" If objects were ever stored in that version, migrate them first, " +
			"and drop it from the CRD's `status.storedVersions`.")
	}
	return p
}

func (w writer) useInstead(f *fact) string {
	// A generated file that is stale may still have the version that went.
	if next := successor(w.new, f.Context.Resource); next != nil && !slices.Contains(f.apiVersions, next.APIVersion()) {
		return "; use " + plain.Code(next.APIVersion()) + " instead"
	}
	return ""
}

func defines(release *schema.Release, r *schema.Resource) bool {
	return slices.ContainsFunc(release.APIs, func(api *schema.API) bool { return api.Resources[r.ID()] != nil })
}

// successor returns the most stable and newest version in which a release serves a kind, or nil.
func successor(release *schema.Release, r *schema.Resource) *schema.Resource {
	served := sets.Filter(release.Resources(), func(other *schema.Resource) bool {
		return other.Kind == r.Kind && other.Served &&
			(other.Group == r.Group || schema.Unversioned(other.Type) == schema.Unversioned(r.Type))
	})
	if len(served) == 0 {
		return nil
	}
	return slices.MaxFunc(served, func(a, b *schema.Resource) int {
		return cmp.Or(
			cmp.Compare(schema.StabilityOf(a.Version).Rank(), schema.StabilityOf(b.Version).Rank()),
			schema.CompareNames(a.Version, b.Version))
	})
}
