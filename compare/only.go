package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/cause"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/schema"
)

// narrow applies Only and Least.
func narrow(causes []*cause.Cause, old, new *schema.Release, options Options) ([]*cause.Cause, error) {
	named := map[string]bool{}
	causes = slices.DeleteFunc(causes, func(c *cause.Cause) bool {
		wanted := len(options.Only) == 0
		for _, name := range options.Only {
			if factsOf(c).Concerns(name) {
				wanted, named[name] = true, true
			}
		}
		return !wanted || c.Severity < options.Least
	})
	for _, name := range options.Only {
		if named[name] {
			continue
		}
		if err := CheckName(name, old, new); err != nil {
			return nil, err
		}
	}
	return causes, nil
}

// Concerns reports whether the change lies in a group, API version, kind, type or field path.
func (c *Change) Concerns(name string) bool {
	if inGroup(name, c.APIVersion) || below(name, c.Name()) || below(name, schema.JoinPath(c.Type, c.Field)) {
		return true
	}
	return slices.ContainsFunc(c.Paths, func(p Path) bool {
		// What holds the named field concerns it too, unless it is a whole kind that only changed.
		holds := (p.Path != "" || c.Kind != Changed) && below(p.String(), name)
		return inGroup(name, p.APIVersion) || below(name, p.String()) || below(name, p.APIVersion+"."+p.String()) || holds ||
			p.Operation != "" && strings.Contains(p.Operation, " "+name) || p.Path != "" && strings.Contains(name, ".") && below(name, p.Path)
	})
}

// inGroup reports whether name is the API version, its group, or the group's first word.
func inGroup(name, apiVersion string) bool {
	if apiVersion == "" {
		return false
	}
	group, version, ok := strings.Cut(apiVersion, "/")
	if _, isVersion := schema.VersionStability(apiVersion); !ok && isVersion {
		group, version = "core", apiVersion
	}
	word, _, _ := strings.Cut(group, ".")
	return slices.Contains([]string{apiVersion, group, word, group + "/" + version, word + "/" + version}, name)
}

// below reports whether a path is the ancestor itself or lies under it. Case and [] do not matter.
func below(ancestor, path string) bool {
	_, ok := cutAncestor(ancestor, path)
	return ok
}

func cutAncestor(ancestor, path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(schema.FoldPath(path), schema.FoldPath(ancestor))
	return rest, ok && (rest == "" || rest[0] == '.' || rest[0] == ' ')
}

// CheckName returns an error if a name for Options.Only starts with nothing that the releases
// have. A misspelt name would otherwise read as "no changes".
func CheckName(name string, releases ...*schema.Release) error {
	var known []string
	for _, release := range releases {
		for _, api := range release.APIs {
			for _, r := range api.Resources {
				if inGroup(name, r.APIVersion()) {
					return nil
				}
				known = append(known, r.Group)
			}
			for _, op := range api.Operations {
				if below(name, op.Name) || below(op.Name, name) || strings.Contains(op.Name, " "+name) {
					return nil
				}
			}
			for full, t := range api.Types {
				pkg, short := schema.SplitName(full)
				if below(name, full) || inGroup(name, pkg) || hasPath(api, t, full, name) || hasPath(api, t, short, name) ||
					strings.Contains(name, ".") && hasPath(api, t, short, short+"."+name) {
					return nil
				}
				known = append(known, short)
			}
		}
	}
	head, _, _ := strings.Cut(name, ".")
	if slices.Contains(known, head) {
		return fmt.Errorf("%s has no field %q on any side", head, strings.TrimPrefix(name, head+"."))
	}
	return fmt.Errorf("no side has a group, kind or field %q%s", name, suggest.Hint(head, known))
}

// hasPath reports whether a dotted path starts with a type's name and goes on through its fields.
func hasPath(api *schema.API, t *schema.Type, typeName, path string) bool {
	rest, ok := cutAncestor(typeName, path)
	return ok && api.At(t, rest) != nil
}
