package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// change is what the upgrade does to one version of a kind that the old side serves.
type change struct {
	old, new  *kind // new is nil if the version is no longer served
	successor *kind // the version to move to, if there is a better one

	before, after endpoint // after is the successor's, if the version is no longer served
	screens       []*apiserver.Screen
	hasStatus     bool // as a subresource, after the upgrade

	spared             memo.Map[refusal, bool] // by ratcheting
	hasOptionalOldSelf bool                    // some CEL rule runs both with a stored value and without

	isNewlyDeprecated bool
	isKindDeprecated  bool // as a whole, so that no other version helps
	deprecationNotice string
	deprecations      *deprecations // of its fields
}

// endpoint is how a server treats the objects of one version.
type endpoint struct {
	*apiserver.Version
	isCustom       bool
	hasTransitions bool
}

// withStatus returns an endpoint that judges the status with the rest, as the writes to both do together.
func (e endpoint) withStatus() endpoint {
	whole := func(v *apiserver.Version) *apiserver.Version {
		if v == nil {
			return nil
		}
		joined := *v
		joined.HasStatus = false
		return &joined
	}
	e.Version = whole(e.Version)
	e.Storage = whole(e.Storage)
	return e
}

func (e endpoint) create(object map[string]any) apiserver.Result {
	result := e.Create(object)
	if !e.isCustom {
		return result
	}
	stored := result
	if e.Storage != nil {
		stored = e.Load(result.Value)
		result.Pruned = slices.Concat(result.Pruned, stored.Pruned)
	}
	sent := maps.Clone(object)
	if delete(sent, "metadata"); e.HasStatus {
		delete(sent, "status")
	}
	// The server does not tell of a null that it drops.
	result.Pruned = append(result.Pruned, sets.Without(stored.Lost(sent), result.Pruned)...)
	return result
}

// reapply returns what happens when a manifest is sent again, given what its first write stored.
func (e endpoint) reapply(object map[string]any, created apiserver.Result) apiserver.Result {
	return e.Update(object, created.Value.(map[string]any), apiserver.Ratcheted)
}

type changeKey struct {
	kindID
	withStatus bool
}

// changeOf prepares the judging of a kind. WithStatus is for stored objects, whose status a controller has written.
func (u *Upgrade) changeOf(old *kind, withStatus bool) (*change, error) {
	return u.changes.Do(changeKey{old.id(), withStatus}, func() (_ *change, err error) {
		if err := cmp.Or(u.old.ambiguous[old.GroupKind()], u.new.ambiguous[old.GroupKind()]); err != nil {
			return nil, err
		}
		c := &change{old: old, new: u.new.kinds[old.id()], successor: u.new.successor(old)}
		target := cmp.Or(c.new, c.successor, old)
		trust := apiserver.Trust{
			Enums:    old.api.EnumSwitch != schema.EnumsOff && target.api.EnumSwitch != schema.EnumsOff,
			Defaults: old.api.Family == target.api.Family,
		}
		if c.before, err = u.endpointOf(u.old, old, trust); err != nil {
			return nil, err
		}
		if c.after, err = u.endpointOf(u.new, target, trust); err != nil || c.new == nil {
			return c, err
		}
		c.hasStatus = c.after.HasStatus
		if withStatus && c.before.HasStatus {
			c.before, c.after = c.before.withStatus(), c.after.withStatus()
		}
		c.hasOptionalOldSelf = c.new.CRD != nil && strings.Contains(string(c.new.CRD.Manifest), "optionalOldSelf")
		c.deprecationNotice, c.isNewlyDeprecated = newlyDeprecatedKind(old, c.new)
		c.isKindDeprecated = c.isNewlyDeprecated && u.new.deprecatesKind(c.new)
		c.deprecations = newDeprecations(old.api, old.root(), c.new.api, c.new.root())
		c.screens = []*apiserver.Screen{apiserver.NewScreen(c.before.Version, c.after.Version)}
		if c.after.Storage != nil {
			stored := cmp.Or(c.before.Storage, c.before.Version)
			c.screens = append(c.screens, apiserver.NewScreen(stored, c.after.Storage))
		}
		return c, nil
	})
}

func (u *Upgrade) endpointOf(side catalog, k *kind, trust apiserver.Trust) (e endpoint, err error) {
	if k.CRD == nil {
		e.Version, err = apiserver.BuiltIn(k.api, k.Resource, trust)
		return e, err
	}
	if e.Version, err = u.server.Version(k.CRD, k.Version); err != nil {
		return e, k.Pos.Errorf("%v", err)
	}
	e.isCustom, e.hasTransitions = true, e.Root.HasTransitions()
	if stored := side.storedAs(k); stored != nil {
		e.Version = new(*e.Version) // the server shares it
		if e.Storage, err = u.server.Version(k.CRD, stored.Version); err != nil {
			return e, stored.Pos.Errorf("%v", err)
		}
	}
	return e, nil
}

// changesScope reports whether a CRD's kind moves into or out of namespaces, which no server allows in place.
func changesScope(old, new *kind) bool {
	return old.CRD != nil && new.CRD != nil && old.Keywords.Get(schema.Scope) != new.Keywords.Get(schema.Scope)
}

// leavesAlone reports whether the server surely treats an object as it did.
func (c *change) leavesAlone(object map[string]any) bool {
	return !slices.ContainsFunc(c.screens, func(s *apiserver.Screen) bool { return !s.Clears(object) })
}
