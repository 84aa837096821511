package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// swaps is the series of named types that one field, the holder, has had. Say that Pod.spec goes from A to B.
// Changes then name one and the same field A.size, Pod.spec.size and B.size, and its life has to join them.
type swaps struct {
	holder  address
	changes []change // oldest first; Old and New name the types

	// Fields that made the same swap at the same time share the series.
	holders []address
	paths   map[compare.Path]bool // to any of them, folded
}

func swapsIn(changes []change) []*swaps {
	type swap struct {
		old, new schema.Value
		release  int
	}
	var all []*swaps
	byHolder, bySwap := map[address]*swaps{}, map[swap]*swaps{}
	for _, c := range changes {
		if c.Context.Topic != compare.Swapping {
			continue
		}
		key := swap{c.Old, c.New, c.release}
		series := cmp.Or(byHolder[c.address()], bySwap[key])
		switch {
		case series == nil:
			series = &swaps{holder: c.address(), changes: []change{c}, paths: map[compare.Path]bool{}}
			byHolder[series.holder] = series
			all = append(all, series)
		case series.changes[len(series.changes)-1].release < c.release:
			series.changes = append(series.changes, c)
		}
		bySwap[key] = series
		series.holders = append(series.holders, c.address())
		for _, p := range c.Paths {
			p.Path = schema.ParsePath(p.Path).Fields().String()
			series.paths[p.Place()] = true
		}
	}
	return all
}

// typeIn returns the holder's type in a release.
func (s *swaps) typeIn(release int) string {
	name := s.changes[0].Old.Text()
	for _, c := range s.changes {
		if c.release <= release {
			name = c.New.Text()
		}
	}
	return name
}

// types returns all of the holder's types.
func (s *swaps) types() []string {
	later := sets.Map(s.changes, func(c change) string { return c.New.Text() })
	return sets.Unique(append([]string{s.typeIn(0)}, later...))
}

// declared says which releases have the holder, and a field in its type of the time.
func (s *swaps) declared(field string, known *census) existence {
	exists := known.follow(func(release int) address { return s.holder.in(s.typeIn(release), field) })
	for release, held := range known.declared(s.holder) {
		exists[release] = exists[release] && held
	}
	return exists
}

// leadsThrough reports whether a path goes through a holder.
func (s *swaps) leadsThrough(p compare.Path) bool {
	fields := schema.ParsePath(p.Path).Fields()
	for depth := range fields {
		p.Path = fields[:depth].String()
		if s.paths[p.Place()] {
			return true
		}
	}
	return false
}

// carries reports whether a change to one of the types happened while the holder had it.
func (s *swaps) carries(c change, known *census) bool {
	held := known.declared(s.holder)
	before, after := c.release-1, c.release
	return held[before] && held[after] && s.typeIn(before) == c.Type && s.typeIn(after) == c.Type
}

// alwaysHolds reports whether a type is there only while the holder has it, as when it was renamed.
func (s *swaps) alwaysHolds(typeName string, known *census) bool {
	for release, exists := range known.declared(s.holder.in(typeName, "")) {
		if exists && s.typeIn(release) != typeName {
			return false
		}
	}
	return true
}

// joint is the threads that tell of one field in a series of swaps.
type joint struct {
	*swaps
	inner    string    // the field's path in the types
	compared []*thread // those below a holder, of the differences between two types
	declared []*thread // those in the types
}

// joinAcrossSwaps returns the threads, with one for each field of a swapped type.
func joinAcrossSwaps(threads []*thread, all []*swaps, known *census) []*thread {
	var joined []*thread
	replaced := map[*thread]bool{}
	for _, j := range jointsOf(threads, all) {
		t, sources := j.join(known)
		covered := sets.Filter(sources, func(source *thread) bool { return j.tellsAllOf(source, known) })
		parts := slices.Concat(j.compared, covered)
		if len(parts) == 0 && len(sources) < 2 {
			continue // it would only repeat a thread that stays
		}
		joined = append(joined, t)
		for _, part := range parts {
			replaced[part] = true
		}
		for _, source := range sources {
			source.paths = slices.DeleteFunc(source.paths, j.leadsThrough)
		}
	}
	threads = slices.DeleteFunc(threads, func(t *thread) bool { return replaced[t] })
	return append(threads, joined...)
}

func jointsOf(threads []*thread, all []*swaps) []*joint {
	byHolder, byType := map[address]*swaps{}, map[address][]*swaps{}
	for _, series := range all {
		for _, holder := range series.holders {
			byHolder[holder] = series
		}
		for _, name := range series.types() {
			at := series.holder.in(name, "")
			byType[at] = append(byType[at], series)
		}
	}
	type key struct {
		*swaps
		inner string
	}
	var joints []*joint
	byKey := map[key]*joint{}
	jointAt := func(series *swaps, inner string) *joint {
		k := key{series, inner}
		if byKey[k] == nil {
			byKey[k] = &joint{swaps: series, inner: inner}
			joints = append(joints, byKey[k])
		}
		return byKey[k]
	}
	for _, t := range threads {
		if series, inner := t.holderIn(byHolder); series != nil {
			j := jointAt(series, inner)
			j.compared = append(j.compared, t)
		} else if t.Field != "" {
			for _, series := range byType[t.in(t.Type, "")] {
				j := jointAt(series, t.Field)
				j.declared = append(j.declared, t)
			}
		}
	}
	return joints
}

// holderIn returns the swaps of the nearest holder that the thread was compared below, and its path from there.
func (t *thread) holderIn(byHolder map[address]*swaps) (series *swaps, inner string) {
	if !slices.ContainsFunc(t.changes, func(c change) bool { return c.Context.Swapped }) {
		return nil, ""
	}
	path := t.changes[0].Context.Path
	for end := range slices.Backward(path) {
		if series := byHolder[t.in(t.Type, path[:end].String())]; series != nil {
			return series, strings.TrimLeft(path[end:].String(), ".[]*")
		}
	}
	return nil, ""
}

// join makes one thread. The sources are the declared threads that it has changes of.
func (j *joint) join(known *census) (t *thread, sources []*thread) {
	t = &thread{swaps: j.swaps, inner: j.inner}
	t.address = j.holder.in(j.holder.Type, schema.JoinPath(j.holder.Field, j.inner))
	for _, part := range j.compared {
		t.address = part.address
		t.changes = append(t.changes, part.changes...)
	}
	for _, part := range j.declared {
		carried := sets.Filter(part.changes, func(c change) bool { return j.carries(c, known) })
		if len(carried) > 0 {
			t.changes = append(t.changes, carried...)
			sources = append(sources, part)
		}
	}
	slices.SortStableFunc(t.changes, inOrderOfLife)
	t.paths = slices.DeleteFunc(pathsOf(t.changes), j.avoids)
	return t, sources
}

func (s *swaps) avoids(p compare.Path) bool { return !s.leadsThrough(p) }

// tellsAllOf reports whether a declared thread has nothing to tell that the joined one does not.
func (j *joint) tellsAllOf(t *thread, known *census) bool {
	if slices.ContainsFunc(t.changes, func(c change) bool { return !j.carries(c, known) }) {
		return false
	}
	isOnlyMetHere := len(t.paths) > 0 && !slices.ContainsFunc(t.paths, j.avoids)
	return isOnlyMetHere || j.alwaysHolds(t.Type, known)
}
