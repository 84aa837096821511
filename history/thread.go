package history

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// address is a type or operation, or a field of one.
type address struct {
	compare.Site
	document string // empty unless a release has several
}

func (c change) address() address {
	at := address{Site: compare.Site{Type: c.Type, Field: c.Field}}
	if len(c.Documents) > 0 {
		at.document = c.Documents[0]
	}
	return at
}

// in returns the address of a field of a type in the same document.
func (a address) in(typeName, field string) address {
	return address{compare.Site{Type: typeName, Field: field}, a.document}
}

// thread is the changes of one kind or field, from which its Life is told.
type thread struct {
	address
	changes []change       // oldest first; never empty
	paths   []compare.Path // where users met any of them

	// These are set where the field lies in a type that was swapped for another.
	swaps *swaps
	inner string // the field's path in those types
}

// threadsOf sorts changes by what they happened to.
func threadsOf(changes []change, known *census) []*thread {
	threads := sets.Map(sets.GroupBy(sets.Filter(changes, change.isEvent), change.address), func(own []change) *thread {
		slices.SortStableFunc(own, inOrderOfLife)
		return &thread{address: own[0].address(), changes: own, paths: pathsOf(own)}
	})
	return joinAcrossSwaps(threads, swapsIn(changes), known)
}

// inOrderOfLife sorts changes by release. Within one, a field goes, comes back, and only then changes.
func inOrderOfLife(a, b change) int {
	rank := func(c change) int {
		switch kind := c.kind(); {
		case ends(kind):
			return 0
		case kind == compare.Added:
			return 1
		}
		return 2
	}
	return cmp.Or(cmp.Compare(a.release, b.release), cmp.Compare(rank(a), rank(b)))
}

// isEvent leaves out what users meet no difference in.
func (c change) isEvent() bool {
	switch c.Context.Topic {
	case compare.Housekeeping, compare.Declaring, compare.Gating:
		return false
	case compare.Supporting, compare.Tooling:
		return c.Severity > compare.Info
	}
	// What is to replace a version moves on with each newer one.
	return !c.Context.WholeFile && c.Keyword != schema.ReplacedBy
}

func pathsOf(changes []change) []compare.Path {
	return sets.Unique(sets.FlatMap(changes, func(c change) []compare.Path { return c.Paths }))
}

// standIn returns one of the thread's changes as if it had happened at a site and some paths.
func standIn(c change, site compare.Site, paths []compare.Path) *compare.Change {
	moved := *c.Change
	moved.Type, moved.Field, moved.Paths = site.Type, site.Field, paths
	return &moved
}

func (t *thread) isWanted(only []string) bool {
	return slices.ContainsFunc(t.changes, func(c change) bool {
		return isWanted(standIn(c, t.Site, t.paths), only) || isWanted(standIn(c, c.address().Site, nil), only)
	})
}

func (t *thread) life(known *census) *Life {
	exists := t.existence(known)
	first := t.changes[0]
	if t.swaps != nil {
		first = t.swaps.changes[0]
	}
	life := &Life{
		Type: t.Type, Field: t.Field, APIVersion: first.APIVersion, Document: t.document,
		Subject: standIn(first, t.Site, t.lastPath(exists, known)).Subject(),
		Events:  t.events(exists, known),
	}
	last := t.changes[len(t.changes)-1]
	life.Stability = last.stabilityIn(known.releases[last.release])
	// A field graduates by its gate, which is no event.
	if final := exists.last(); final > last.release && last.isGated() {
		if field := known.typeAt(t.address, final); field != nil {
			version := last.Stability
			if last.Kind != compare.Added {
				version = schema.StabilityOf(last.Type) // the change's own may have been that of the gate
			}
			life.Stability = lowered(version, known.releases[final].GatingOf(field).Stage)
		}
	}
	for i, e := range life.Events {
		if e.Stability == life.Stability {
			life.Events[i].Stability = ""
		}
	}
	return life
}

// stabilityIn counts a new field as no further along than its gate. A comparison goes by the old side, which lacks the field.
func (c change) stabilityIn(release *schema.Release) schema.Stability {
	stability := cmp.Or(c.Stability, schema.Stable)
	if c.Kind != compare.Added || c.Field == "" || c.Context.After == nil {
		return stability
	}
	stated := schema.Stability(c.Context.After.Keywords.Get(schema.StatedStability).Text())
	if c.isGated() {
		stated = release.GatingWithGates(c.Gates, c.Context.After).Stage
	}
	return lowered(stability, stated)
}

// isGated reports whether the change is to a field of an API that has feature gates.
func (c change) isGated() bool {
	return c.Field != "" && len(c.Paths) > 0 && c.Paths[0].Kind != ""
}

func lowered(stability, to schema.Stability) schema.Stability {
	if to != "" && to.Rank() < stability.Rank() {
		return to
	}
	return stability
}

// existence says in which releases users can meet the field: its type has it, and some kind still leads there.
func (t *thread) existence(known *census) existence {
	exists := known.declared(t.address)
	if t.swaps != nil {
		exists = t.swaps.declared(t.inner, known)
	}
	if len(t.paths) == 0 || t.paths[0].Kind == "" {
		return exists
	}
	met := make(existence, len(exists))
	for release := range exists {
		leadsThere := func(p compare.Path) bool { return known.served(p)[release] }
		met[release] = exists[release] && slices.ContainsFunc(t.paths, leadsThere)
	}
	return met
}

// lastPath picks a path that led to the field to the last, so that none is named by a kind that it outlived.
func (t *thread) lastPath(exists existence, known *census) []compare.Path {
	last := exists.last()
	for _, p := range t.paths {
		if last < 0 || p.Kind == "" || known.served(p)[last] {
			return []compare.Path{p}
		}
	}
	return nil
}

// events tells of each change, and of the field's coming and going with what holds it.
func (t *thread) events(exists existence, known *census) []Event {
	var events []Event
	alive := false
	dormant := t.changes[0].kind() != compare.Added // it will come when its parent does
	rest := t.changes
	for release := range exists {
		isDue := len(rest) > 0 && rest[0].release == release
		isAdded := isDue && rest[0].kind() == compare.Added
		if dormant && !isAdded && exists.begins(release) {
			events = append(events, known.arrival(t.address, release))
			alive, dormant = true, false
		}
		for ; len(rest) > 0 && rest[0].release == release; rest = rest[1:] {
			event := rest[0].event(known.releases[release])
			events = append(events, event)
			if event.Begins() || event.Ends() {
				alive, dormant = event.Begins(), false
			}
		}
		if alive && exists.ends(release) {
			events = append(events, impliedEvent(known.releases, release, false))
			alive, dormant = false, true
		}
	}
	return events
}

// kind differs from the change's own for a parameter, response or protobuf enum value. To a report
// those are changes of what holds them, and here each has a life of its own.
func (c change) kind() compare.Kind {
	mayBeMember := c.Context.Operation || c.Context.PlainProto
	switch {
	case c.Context.Topic == compare.Deprecation:
		return Deprecated
	case c.Kind != compare.Changed || c.Field == "" || !mayBeMember:
		return c.Kind
	case c.Context.Before == nil && c.Context.After != nil:
		return compare.Added
	case c.Context.Before != nil && c.Context.After == nil:
		return compare.Removed
	}
	return compare.Changed
}

func (c change) event(release *schema.Release) Event {
	return Event{
		Release: release.Label, Kind: c.kind(), Severity: c.Severity, Rule: c.Rule, Number: c.Number,
		Keyword: c.Keyword, Old: c.Old, New: c.New, Variants: c.Variants, Detail: c.Words.Detail,
		Stability: c.stabilityIn(release),
	}
}

// impliedEvent tells of a coming or going that is no change of its own.
func impliedEvent(releases []*schema.Release, release int, comes bool) Event {
	event := Event{Release: releases[release].Label, Kind: compare.Removed, Severity: compare.Info, Detail: "with its parent"}
	if release == 0 {
		event.Kind, event.Detail = Present, ""
	} else if comes {
		event.Kind = compare.Added
	}
	return event
}
