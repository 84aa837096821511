package history

import (
	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// existence says of each release whether it has something.
type existence []bool

func (e existence) begins(release int) bool { return e[release] && (release == 0 || !e[release-1]) }

func (e existence) ends(release int) bool { return !e[release] && release > 0 && e[release-1] }

// last returns the last release that has it, or -1.
func (e existence) last() int {
	last := len(e) - 1
	for last >= 0 && !e[last] {
		last--
	}
	return last
}

// kindName is a kind in one API version.
type kindName struct{ apiVersion, kind string }

// census knows what each release has. A comparison is silent on the fields of a type that came or went.
type census struct {
	releases []*schema.Release

	kinds         []map[kindName]string // for each release, the type of each kind that it serves
	operationKeys map[string]string     // by name, which changes with that of a placeholder
	formerNames   map[arrival]string    // of the fields that came by being renamed

	members memo.Cache[*schema.Type, map[string]*schema.Type] // by name, for the objects looked into so far
	paths   memo.Cache[compare.Path, existence]               // those asked about so far
}

// arrival is the coming of a field in a release.
type arrival struct {
	address
	release int
}

func newCensus(releases []*schema.Release, changes []change) *census {
	known := &census{releases: releases, operationKeys: map[string]string{}, formerNames: map[arrival]string{}}
	// Protobuf keeps a kind that is no longer served, so only the changes tell.
	withdrawn := map[kindName]bool{}
	for i, release := range releases {
		for ; len(changes) > 0 && changes[0].release == i; changes = changes[1:] {
			c := changes[0]
			if c.Context.Resource != nil && len(c.Variants) == 0 && (c.Kind == compare.Added || c.Kind == compare.Removed) {
				withdrawn[kindName{c.Context.Resource.APIVersion(), c.Context.Resource.Kind}] = c.Kind == compare.Removed
			}
			if c.Kind == compare.Renamed {
				renamed := c.address().in(c.Type, c.Context.Path.Renamed(c.New.Text()).String())
				known.formerNames[arrival{renamed, i}] = c.Old.Text()
			}
		}
		known.count(release, withdrawn)
	}
	return known
}

func (known *census) count(release *schema.Release, withdrawn map[kindName]bool) {
	kinds := map[kindName]string{}
	for _, api := range release.APIs {
		for _, r := range api.Resources {
			if name := (kindName{r.APIVersion(), r.Kind}); !withdrawn[name] {
				kinds[name] = r.Type
			}
		}
		for key, operation := range api.Operations {
			known.operationKeys[operation.Name] = key
		}
	}
	known.kinds = append(known.kinds, kinds)
}

// arrival tells how a field came that was not added by itself.
func (known *census) arrival(at address, release int) Event {
	event := impliedEvent(known.releases, release, true)
	if former, ok := known.formerNames[arrival{at, release}]; ok {
		event.Detail = "renamed from " + former
	} else if at.Field == "" {
		event.Detail = ""
	}
	return event
}

// declared says which releases declare a type, an operation or a field.
func (known *census) declared(at address) existence {
	return known.follow(func(int) address { return at })
}

// typeAt returns a field's type in a release, from the surface that knows its gates if one does.
func (known *census) typeAt(at address, release int) *schema.Type {
	var found *schema.Type
	for _, api := range known.releases[release].APIs {
		if t := api.At(api.Types[at.Type], schema.ParsePath(at.Field)); t != nil && (found == nil || t.Gates() != nil) {
			found = t
		}
	}
	return found
}

// served says which releases serve a kind with that path.
func (known *census) served(p compare.Path) existence {
	addressIn := func(release int) address {
		return address{}.in(known.kinds[release][kindName{p.APIVersion, p.Kind}], p.Path)
	}
	return known.paths.Get(p, func() existence { return known.follow(addressIn) })
}

// follow looks up an address in each release. Not every step of a path is a field that can be looked
// up, as a parameter is not. So a release counts if it gets as far along the path as any does.
func (known *census) follow(addressIn func(release int) address) existence {
	reaches := make([]reach, len(known.releases))
	furthest := 1
	for i, release := range known.releases {
		reaches[i] = known.reachIn(release, addressIn(i))
		furthest = max(furthest, reaches[i].steps)
	}
	exists := make(existence, len(reaches))
	for i, r := range reaches {
		exists[i] = r.steps == furthest || r.opaque
	}
	return exists
}

// reach is how much of an address a release has.
type reach struct {
	steps  int  // the type or operation is the first, and each field a further one
	opaque bool // it ends in a union or a missing import, which may well hold the rest
}

func (known *census) reachIn(release *schema.Release, at address) reach {
	var best reach
	for _, api := range release.APIs {
		if api.Operations[known.operationKeys[at.Type]] != nil {
			return reach{steps: 1}
		}
		if t := api.Types[at.Type]; t != nil {
			r := known.walk(api, t, at.Field)
			best = reach{max(best.steps, r.steps), best.opaque || r.opaque}
		}
	}
	return best
}

func (known *census) walk(api *schema.API, t *schema.Type, path string) reach {
	fields := schema.ParsePath(path).Fields()
	for i, field := range fields {
		holder := api.Content(t)
		t = known.membersOf(api, t)[field.Name]
		if t == nil {
			return reach{steps: 1 + i, opaque: holder.Ref != "" || len(holder.Variants) > 0}
		}
	}
	return reach{steps: 1 + len(fields)}
}

// membersOf indexes an object's fields, since all of a large one's may be looked up.
func (known *census) membersOf(api *schema.API, t *schema.Type) map[string]*schema.Type {
	return known.members.Get(t, func() map[string]*schema.Type {
		members := map[string]*schema.Type{}
		for _, f := range api.Members(t) {
			members[f.Name] = f.Type
		}
		return members
	})
}
