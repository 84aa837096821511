package impact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// kindID is how an object names its kind.
type kindID struct{ apiVersion, kind string }

func (id kindID) group() string {
	if group, _, ok := strings.Cut(id.apiVersion, "/"); ok {
		return group
	}
	return ""
}

// kind is a kind in one version, and the API that describes it.
type kind struct {
	*schema.Resource
	api *schema.API
}

func (k *kind) id() kindID         { return kindID{k.APIVersion(), k.Kind} }
func (k *kind) root() *schema.Type { return k.api.Types[k.Type] }

// deprecation returns what the API says of the version's deprecation, if it is deprecated.
func (k *kind) deprecation() (text string, deprecated bool) {
	if k.Keywords.Has(schema.Deprecated) {
		return k.Keywords.Get(schema.DeprecationWarning).Text(), true
	}
	return k.root().Deprecation()
}

// catalog is what one release serves.
type catalog struct {
	release   *schema.Release
	kinds     map[kindID]*kind
	byName    map[string][]*kind // every group and version of a kind, the one to prefer first
	storage   map[*schema.CRD]*kind
	ambiguous map[string]error // by GroupKind, for each CRD with copies that differ
}

// catalogOf takes each kind from the API that says most of it, among those that the other release has too.
func catalogOf(release, other *schema.Release) catalog {
	families := []schema.Family{schema.KubernetesV3, schema.KubernetesV2, schema.CRDs}
	if slices.ContainsFunc(other.APIs, func(api *schema.API) bool { return api.Family == schema.KubernetesV3 }) {
		families = []schema.Family{schema.KubernetesV2, schema.KubernetesV3, schema.CRDs}
	}
	c := catalog{
		release: release, kinds: map[kindID]*kind{}, byName: map[string][]*kind{},
		storage: map[*schema.CRD]*kind{}, ambiguous: map[string]error{},
	}
	for _, family := range families {
		for _, api := range release.APIs {
			if api.Family == family {
				c.add(api)
				c.noteCopies(api)
			}
		}
	}
	for _, k := range c.kinds {
		c.byName[k.Kind] = append(c.byName[k.Kind], k)
	}
	for _, versions := range c.byName {
		slices.SortFunc(versions, preference)
	}
	return c
}

func (c catalog) add(api *schema.API) {
	for _, resource := range api.Resources {
		k := &kind{resource, api}
		if k.Served {
			c.kinds[k.id()] = k
		}
		if k.Keywords.Has(schema.Storage) {
			c.storage[k.CRD] = k
		}
	}
}

// noteCopies finds the CRDs of which nobody can tell which copy would be installed.
func (c catalog) noteCopies(api *schema.API) {
	for groupKind, copies := range api.Copies {
		files := map[schema.Value]string{}
		for _, crd := range copies {
			for _, resource := range crd.Resources {
				files[resource.CRD.Manifest] = c.release.Relative(resource.Pos.File)
			}
		}
		if len(files) > 1 {
			c.ambiguous[groupKind] = fmt.Errorf("%s defines %s differently in %s; choose one with --include",
				c.release.Label, groupKind, plain.Some(slices.Sorted(maps.Values(files)), 3))
		}
	}
}

// preference puts the most stable and recent version first, and one that its CRD deprecates last.
func preference(a, b *kind) int {
	return cmp.Or(
		cmp.Compare(a.Keywords.Get(schema.Deprecated), b.Keywords.Get(schema.Deprecated)),
		version.CompareKubeAwareVersionStrings(b.Version, a.Version),
		cmp.Compare(a.Group, b.Group),
	)
}

// versionsOf returns the served versions of a kind in its group, the one to prefer first.
func (c catalog) versionsOf(id kindID) []*kind {
	return slices.DeleteFunc(slices.Clone(c.byName[id.kind]), func(k *kind) bool { return k.Group != id.group() })
}

// successor returns the version to use in place of another, or nil. Built-in kinds have also moved between groups.
func (c catalog) successor(old *kind) *kind {
	candidates := c.versionsOf(old.id())
	if len(candidates) == 0 && old.CRD == nil {
		candidates = slices.DeleteFunc(slices.Clone(c.byName[old.Kind]), func(k *kind) bool { return k.CRD != nil })
	}
	if len(candidates) == 0 || candidates[0].id() == old.id() {
		return nil
	}
	return candidates[0]
}

// deprecatesKind reports whether all that serves a kind is deprecated. The flag of a CRD's only version
// says nothing of versions to come, so a description must then say it.
func (c catalog) deprecatesKind(k *kind) bool {
	versions := c.versionsOf(k.id())
	_, isDescribed := k.root().Deprecation()
	return (isDescribed || len(versions) > 1) && !slices.ContainsFunc(versions, func(other *kind) bool {
		_, isDeprecated := other.deprecation()
		return !isDeprecated
	})
}

// storedAs returns the version whose schema also prunes a kind's objects, or nil.
// Without a conversion webhook, an object is stored as it is, under the storage version's schema.
func (c catalog) storedAs(k *kind) *kind {
	stored := c.storage[k.CRD]
	if stored == nil || stored.Resource == k.Resource || c.release.ConverterOf(k.CRD) != schema.NoConverter {
		return nil
	}
	return stored
}
