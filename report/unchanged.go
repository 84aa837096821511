package report

import (
	"slices"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// comparison tells which fields are the same on both sides. It asks the schemas themselves, since a
// report can be narrowed by flags, and has only so many of the paths to a change.
type comparison struct {
	old, new map[rootName][]definition
	pairs    memo.Cache[[2]*schema.API, *apiPair]
}

// rootName names a kind, or else a type.
type rootName struct{ apiVersion, kind, typeName string }

// definition is a type as one surface has it.
type definition struct {
	api *schema.API
	t   *schema.Type
}

// apisOf allows for a report that was read from JSON, and so has no releases.
func apisOf(release *schema.Release) []*schema.API {
	if release == nil {
		return nil
	}
	return release.APIs
}

func definitionsOf(release *schema.Release) map[rootName][]definition {
	all := map[rootName][]definition{}
	for _, api := range apisOf(release) {
		for name, t := range api.Types {
			root := rootName{typeName: name}
			all[root] = append(all[root], definition{api, t})
		}
		for _, r := range api.Resources {
			if t := api.Types[r.Type]; t != nil {
				root := rootName{apiVersion: r.APIVersion(), kind: r.Kind}
				all[root] = append(all[root], definition{api, t})
			}
		}
	}
	return all
}

// shape is one place, as one surface has it. Old is nil where only the new side does.
type shape struct {
	*apiPair
	old, new   *schema.Type
	redeclared bool // the field has another presence, number or oneof
}

// shapes is one place on every surface.
type shapes []shape

// shapesOf returns none where two documents have a type of that name, as there is no telling which is meant.
func (c *comparison) shapesOf(root rootName) shapes {
	var all shapes
	seen := map[schema.Family]bool{}
	for _, new := range c.new[root] {
		for _, old := range c.old[root] {
			if old.api.Family != new.api.Family {
				continue
			}
			if seen[new.api.Family] {
				return nil
			}
			seen[new.api.Family] = true
			both := c.pairs.Get([2]*schema.API{old.api, new.api}, func() *apiPair { return &apiPair{oldAPI: old.api, newAPI: new.api} })
			all = append(all, shape{apiPair: both, old: old.t, new: new.t})
		}
	}
	return all
}

// fields returns the shapes of the fields that the new side has.
func (all shapes) fields() map[string]shapes {
	fields := map[string]shapes{}
	for _, s := range all {
		olds := map[string]*schema.Field{}
		if s.old != nil {
			for _, f := range s.oldAPI.Members(s.old) {
				olds[f.Name] = f
			}
		}
		for _, f := range s.newAPI.Members(s.new) {
			field := shape{apiPair: s.apiPair, new: f.Type}
			if old := olds[f.Name]; old != nil {
				field.old = old.Type
				field.redeclared = old.Presence != f.Presence || old.Number != f.Number || old.Oneof != f.Oneof
			}
			fields[f.Name] = append(fields[f.Name], field)
		}
	}
	return fields
}

// definitionName returns the named type that the place is or holds, if any.
func (all shapes) definitionName() string {
	if len(all) == 0 {
		return ""
	}
	return schema.ShortName(all[0].new.Element().Ref)
}

// areSame reports whether nothing but wording differs at the place or anywhere below it.
func (all shapes) areSame() bool {
	return !slices.ContainsFunc(all, shape.differs)
}

func (s shape) differs() bool {
	if s.redeclared || !schema.Equal(s.old, s.new) {
		return true
	}
	return slices.ContainsFunc(referencesOf(s.new), s.leadsToChange)
}

// apiPair is the two sides of one surface. It knows which of their types are affected by a change.
type apiPair struct {
	oldAPI, newAPI *schema.API
	affected       map[string]bool // those that differ or lead to one that does; nil until it is needed
}

func (p *apiPair) leadsToChange(typeName string) bool {
	if p.affected == nil {
		p.findAffected()
	}
	return p.affected[typeName]
}

func (p *apiPair) findAffected() {
	p.affected = map[string]bool{}
	var queue []string
	users := map[string][]string{}
	for name, t := range p.newAPI.Types {
		if !schema.Equal(p.oldAPI.Types[name], t) {
			queue = append(queue, name)
		}
		for _, used := range referencesOf(t) {
			users[used] = append(users[used], name)
		}
	}
	for i := 0; i < len(queue); i++ {
		if name := queue[i]; !p.affected[name] {
			p.affected[name] = true
			queue = append(queue, users[name]...)
		}
	}
}

// referencesOf returns the named types that a type uses, without following them.
func referencesOf(t *schema.Type) []string {
	var names []string
	schema.VisitReferences(t, map[*schema.Type]bool{}, func(name string) { names = append(names, name) })
	return names
}
