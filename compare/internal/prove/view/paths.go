package view

import (
	"cmp"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// This file finds the parts of a CRD's value that a rule may have to be careful of.

func below(step schema.Step, paths []schema.Path) []schema.Path {
	longer := make([]schema.Path, len(paths))
	for i, path := range paths {
		longer[i] = slices.Concat(schema.Path{step}, path)
	}
	return longer
}

// comparedByMeaning returns the parts of a value that can be equal in CEL though their JSON differs.
func (v Value) comparedByMeaning() []schema.Path {
	if !v.r.Schemas.Prunes() {
		return nil
	}
	return v.r.Schemas.comparedByMeaning(v.Type())
}

func (s *Schemas) comparedByMeaning(t *schema.Type) []schema.Path {
	if found, known := s.byMeaning[t]; known || t == nil || t.Kinds == schema.Any {
		return found
	}
	var found []schema.Path
	if isUnordered(t) || t.TypeByFormat() != "" || isLooselyCompared(t) {
		found = append(found, nil)
	}
	for _, f := range t.Fields {
		found = append(found, below(schema.ToField(f.Name), s.comparedByMeaning(f.Type))...)
	}
	found = append(found, below(schema.ToItems, s.comparedByMeaning(t.Items))...)
	found = append(found, below(schema.ToValues, s.comparedByMeaning(t.Values))...)
	if s.byMeaning == nil {
		s.byMeaning = map[*schema.Type][]schema.Path{}
	}
	s.byMeaning[t] = found
	return found
}

// isLooselyCompared reports whether an object can have a key that a server's == counts, but does not look for
// in the other object: an unknown field, or one that is null.
func isLooselyCompared(t *schema.Type) bool {
	mayBeNull := func(f *schema.Field) bool { return f.Type.Nullable }
	return t.Kinds == schema.Object && t.DeclaresFields() &&
		(t.Values != nil || t.Keywords.Has(schema.PreserveUnknown) || slices.ContainsFunc(t.Fields, mayBeNull))
}

// Unordered returns the lists in a value that are equal in any order.
func (v Value) Unordered() []schema.Path {
	isOrdered := func(path schema.Path) bool { return !isUnordered(path.In(v.Type())) }
	return slices.DeleteFunc(slices.Clone(v.comparedByMeaning()), isOrdered)
}

// Reread returns the parts of a value that the two sides prune, default or type differently.
func (v Value) Reread() []schema.Path {
	return v.r.Schemas.reread(v.site.shapes[From], v.site.shapes[To])
}

func (s *Schemas) reread(from, to shape) []schema.Path {
	if s.readAlike(from, to) {
		return nil
	}
	entries := [2]shape{s.entryShape(From, from), s.entryShape(To, to)}
	if !sameOutline(from, to) || entries[From].dropped != entries[To].dropped {
		return []schema.Path{nil}
	}
	var found []schema.Path
	follow := func(step schema.Step, from, to shape) {
		paths := s.reread(from, to)
		if s.defaultOf(From, from) != s.defaultOf(To, to) {
			paths = []schema.Path{nil}
		}
		// A key that goes changes the size of a map.
		if step == schema.ToValues && from.resolved.Nullable != to.resolved.Nullable {
			found = append(found, nil)
		}
		found = append(found, below(step, paths)...)
	}
	for _, name := range s.keys(&site{shapes: [2]shape{from, to}}) {
		follow(schema.ToField(name), s.fieldShape(From, from, name), s.fieldShape(To, to, name))
	}
	follow(schema.ToValues, entries[From], entries[To])
	follow(schema.ToItems, s.itemShape(From, from), s.itemShape(To, to))
	return found
}

// IsBelowNewDefault reports whether a value, or the one that it replaces, may be there on one side alone.
func (v Value) IsBelowNewDefault() bool { return v.site.belowDefault }

// keepsDefaults reports whether a type has each default that an earlier one had below it.
func keepsDefaults(from, to *schema.Type) bool {
	if from == nil {
		return true
	}
	if to == nil {
		to = anything
	}
	losesOne := func(f *schema.Field) bool {
		was, now := f.Type.Keywords.Get(schema.Default), cmp.Or(schema.ToField(f.Name).From(to), anything)
		return was != "" && was != now.Keywords.Get(schema.Default) || !keepsDefaults(f.Type, now)
	}
	return !slices.ContainsFunc(from.Fields, losesOne) && keepsDefaults(from.Items, to.Items) && keepsDefaults(from.Values, to.Values)
}
