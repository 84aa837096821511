package compare

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/schema"
)

// focus is what one name of Options.Only stands for in one API.
type focus struct {
	name     string
	sites    []Site                  // what is named, and the way there in each named type on that way
	inner    map[string]*schema.Type // the named types that lie inside it
	packages map[string]bool         // in which something is named
}

func focusOn(name string, api *schema.API) *focus {
	f := &focus{name: name, inner: map[string]*schema.Type{}, packages: map[string]bool{}}
	for _, op := range api.Operations {
		if below(name, op.Name) || isBelow(op.Name, name) || namesURL(name, op.Name) {
			pkg, _ := schema.SplitName(op.Name)
			f.packages[pkg] = true
			f.sites = append(f.sites, Site{Type: op.Name})
		}
	}
	for _, r := range api.Resources {
		if inGroup(name, r.APIVersion()) {
			f.packages[r.APIVersion()] = true
		}
	}
	for full, t := range api.Types {
		pkg, short := schema.SplitName(full)
		found := below(name, full) || inGroup(name, pkg)
		for _, path := range pathsIn(name, full, short) {
			found = f.follow(api, t, []Site{{Type: full}}, path) || found
		}
		if found {
			f.packages[pkg] = true
		}
	}
	return f
}

// pathsIn returns the ways to read a name as a path of fields in a type. A path may leave out its kind.
func pathsIn(name, full, short string) [][]string {
	steps := strings.Split(schema.FoldPath(name), ".")
	var paths [][]string
	for _, typeName := range []string{schema.FoldPath(short), schema.FoldPath(full)} {
		size := strings.Count(typeName, ".") + 1
		if size <= len(steps) && Match(strings.Join(steps[:size], "."), typeName) {
			paths = append(paths, steps[size:])
		}
	}
	if len(steps) > 1 && !strings.Contains(steps[0], "*") {
		paths = append(paths, steps)
	}
	return paths
}

// follow goes down a path of fields from a type, and reports whether it leads anywhere. Way is how it got there.
func (f *focus) follow(api *schema.API, t *schema.Type, way []Site, path []string) bool {
	holder := api.Content(t)
	// Nothing is known of the fields of a union or of a missing import.
	isOpaque := way[0].Field != "" && (holder.Ref != "" || len(holder.Variants) > 0)
	if len(path) == 0 || isOpaque {
		f.sites = append(f.sites, way...)
		api.Reach(t, f.inner)
		return true
	}
	if path[0] == "*" && api.Resolve(t).Values != nil {
		return f.follow(api, t, way, path[1:])
	}
	if ref := t.Element().Ref; ref != "" {
		way = append(slices.Clip(way), Site{Type: ref})
	}
	found := false
	for _, field := range api.Members(holder) {
		if Match(path[0], strings.ToLower(field.Name)) {
			further := slices.Clone(way)
			last := &further[len(further)-1]
			last.Field = schema.JoinPath(last.Field, field.Name)
			found = f.follow(api, field.Type, further, path[1:]) || found
		}
	}
	return found
}

func (f *focus) isEmpty() bool { return len(f.packages) == 0 }

// takesIn reports whether a cause lies inside what is named, or is a change to what holds it.
func (f *focus) takesIn(c *group.Cause) bool {
	if lost, ok := c.Match.(pair.Lost); ok {
		return slices.ContainsFunc(lost.APIs, func(api *schema.API) bool { return !focusOn(f.name, api).isEmpty() })
	}
	if change, ok := c.Match.(pair.CopyChange); ok {
		return !focusOn(f.name, change.NewCopy).isEmpty()
	}
	if f.inner[c.Type] != nil {
		return c.Rule.Topic != Supporting || c.Severity > Info
	}
	// Someone who asks about Pod.spec does not need to hear that Pod has a new description or short name.
	matters := c.Field != "" || c.Severity > Info
	if settings := c.At().Enclosing(); settings != nil && settings.Role == schema.Settings {
		return matters && f.packages[settings.Package]
	}
	field := c.Steps.Fields().String()
	return matters && slices.ContainsFunc(f.sites, func(site Site) bool {
		return site.Type == c.Type && (c.Field == "" || isBelow(field, site.Field))
	})
}
