package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/schema"
)

// Versions compares two API versions of one release, such as apps/v1beta2 and apps/v1, as a
// client that moves from one to the other meets them. Protobuf numbers play no part.
func Versions(release *schema.Release, from, to string, options Options) (*Report, error) {
	old := &schema.Release{Label: from, Dir: release.Dir, Root: release.Root, Notices: release.Notices}
	new := &schema.Release{Label: to, Dir: release.Dir, Root: release.Root}
	for _, api := range release.APIs {
		before, after := resourcesIn(api, from), resourcesIn(api, to)
		if len(before) > 0 && len(after) > 0 {
			old.APIs = append(old.APIs, project(api, before, after[0]))
			new.APIs = append(new.APIs, project(api, after, after[0]))
		}
	}
	if len(old.APIs) > 0 {
		return Releases(old, new, options)
	}
	known := sets.Map(release.Resources(), (*schema.Resource).APIVersion)
	for _, version := range []string{from, to} {
		if !slices.ContainsFunc(known, func(other string) bool { return inGroup(version, other) && isVersioned(version) }) {
			return nil, fmt.Errorf("%s has no API version %q%s", release.Label, version, suggest.Hint(version, known))
		}
	}
	return nil, fmt.Errorf("no surface of %s has both %s and %s", release.Label, from, to)
}

func isVersioned(name string) bool {
	return schema.IsVersion(name[strings.LastIndexByte(name, '/')+1:])
}

func resourcesIn(api *schema.API, apiVersion string) []*schema.Resource {
	// Protobuf alone may know only the first word of a group.
	group, version, _ := strings.Cut(apiVersion, "/")
	word, _, _ := strings.Cut(group, ".")
	var found []*schema.Resource
	for _, id := range sets.Keys(api.Resources, nil) {
		r := api.Resources[id]
		isNamed := isVersioned(apiVersion) && inGroup(apiVersion, r.APIVersion())
		if isNamed || api.GuessesKinds && r.APIVersion() == word+"/"+version {
			found = append(found, r)
		}
	}
	return found
}

// project returns the part of an API that some resources reach, as if they were in another's version.
func project(api *schema.API, resources []*schema.Resource, as *schema.Resource) *schema.API {
	from, _ := schema.SplitName(resources[0].Type)
	to, _ := schema.SplitName(as.Type)
	p := projection{
		source: api, result: schema.NewAPI(api.Family, api.Files...),
		from: from + ".", to: to + ".", copies: map[*schema.Type]*schema.Type{},
	}
	for _, r := range resources {
		moved := &schema.Resource{
			Group: as.Group, Version: as.Version, Kind: r.Kind,
			Type: p.include(r.Type), Served: true, Keywords: slices.Clone(r.Keywords), Pos: r.Pos,
		}
		for _, own := range []schema.Keyword{schema.Storage, schema.Deprecated, schema.DeprecationWarning} {
			moved.Keywords.Set(own, "")
		}
		p.result.Resources[moved.Type] = moved
	}
	return p.result
}

type projection struct {
	source, result *schema.API
	from, to       string
	copies         map[*schema.Type]*schema.Type
}

// include copies a named type, and returns its new name.
func (p projection) include(name string) string {
	moved := name
	if short, ok := strings.CutPrefix(name, p.from); ok {
		moved = p.to + short
	}
	if t := p.source.Types[name]; t != nil && p.copies[t] == nil {
		p.result.Types[moved] = p.copy(t)
		p.copies[t].Name, p.copies[t].Description = moved, ""
	}
	return moved
}

func (p projection) copy(source *schema.Type) *schema.Type {
	if source == nil || p.copies[source] != nil {
		return p.copies[source]
	}
	t := new(*source)
	p.copies[source] = t
	t.Ref, t.Items, t.Values = p.include(t.Ref), p.copy(t.Items), p.copy(t.Values)
	if t.Wire != nil {
		t.Wire = &schema.Wire{Package: t.Wire.Package, Generated: true, GoSources: t.Wire.GoSources}
	}
	t.Fields = nil
	for _, f := range source.Fields {
		field := *f
		field.Type, field.Number, field.ProtoName = p.copy(f.Type), 0, cmp.Or(f.Name, f.ProtoName)
		t.Fields = append(t.Fields, &field)
	}
	return t
}
