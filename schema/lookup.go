package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
)

// maxInlining bounds how deep one struct is looked for inside another.
const maxInlining = 8

// Members returns the fields that an object has in JSON, those of its inlined structs included.
// For a list or map they are the fields of what it holds.
func (a *API) Members(t *Type) []*Field { return a.members(t, maxInlining) }

func (a *API) members(t *Type, depth int) []*Field {
	var fields []*Field
	for _, f := range a.Content(t).Fields {
		if f.Inline && depth > 0 {
			fields = append(fields, a.members(f.Type, depth-1)...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}

// Content returns the definition of what t is or, below its lists and maps, holds.
func (a *API) Content(t *Type) *Type { return a.Resolve(a.Resolve(t).Element()) }

// At returns the type at a path below t, or nil. Case does not matter.
// Where the path enters a union or a missing import, it returns that.
func (a *API) At(t *Type, path Path) *Type {
	for _, step := range path.Fields() {
		if t == nil {
			break
		}
		holder := a.Content(t)
		t = nil
		for _, f := range a.Members(holder) {
			if f.Name == step.Name || t == nil && strings.EqualFold(f.Name, step.Name) {
				t = f.Type
			}
		}
		if t == nil && (holder.Ref != "" || len(holder.Variants) > 0) {
			return holder
		}
	}
	return t
}

// FoldPath returns a path without what users need not type exactly: its case and its [].
func FoldPath(path string) string { return strings.ToLower(strings.ReplaceAll(path, "[]", "")) }

// Has reports whether any surface of the release has a type, or with a path a field of it.
func (r *Release) Has(typeName string, path ...Step) bool {
	return slices.ContainsFunc(r.APIs, func(api *API) bool { return api.At(api.Types[typeName], path) != nil })
}

// Resources returns the kinds of all the release's surfaces. Those of one surface are in no fixed order.
func (r *Release) Resources() []*Resource {
	return sets.FlatMap(r.APIs, func(api *API) []*Resource { return slices.Collect(maps.Values(api.Resources)) })
}
