package pair

import (
	"maps"

	"github.com/apidelta/apidelta/schema"
)

// A graph sometimes compares only a part of an API. The model is shared, so each part is an API of its own.

// cloned returns an API whose maps can be edited.
func cloned(whole *schema.API) *schema.API {
	api := *whole
	api.Types = maps.Clone(whole.Types)
	api.Resources = maps.Clone(whole.Resources)
	api.Operations = maps.Clone(whole.Operations)
	return &api
}

// emptyLike returns an API from the same files that declares nothing yet.
func emptyLike(whole *schema.API) *schema.API {
	api := *whole
	api.Types = map[string]*schema.Type{}
	api.Resources = map[string]*schema.Resource{}
	api.Operations = map[string]*schema.Operation{}
	api.Rivals = nil
	return &api
}

func add(api, part *schema.API) {
	if part != nil {
		maps.Copy(api.Types, part.Types)
		maps.Copy(api.Resources, part.Resources)
		maps.Copy(api.Operations, part.Operations)
	}
}

// borrowTypes gives a part the types of the whole that it refers to. They are compared only where it uses them.
func borrowTypes(part, whole *schema.API) {
	used := map[string]*schema.Type{}
	for name := range referencesOf(part, nil) {
		whole.Reach(&schema.Type{Ref: name}, used)
	}
	for name, t := range used {
		if part.Types[name] == nil {
			part.Types[name] = t.AsFragment()
		}
	}
}
