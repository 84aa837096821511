package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/schema"
)

// narrow applies Only.
func narrow(causes []*group.Cause, old, new *schema.Release, options Options) ([]*group.Cause, error) {
	if len(options.Only) == 0 {
		return causes, nil
	}
	var foci memo.Cache[*schema.API, []*focus]
	isInFocus := func(c *group.Cause, api *schema.API) bool {
		focusAll := func() []*focus { return sets.Map(options.Only, func(name string) *focus { return focusOn(name, api) }) }
		return slices.ContainsFunc(foci.Get(api, focusAll), func(f *focus) bool { return f.takesIn(c) })
	}
	unseen := options.Only
	causes = slices.DeleteFunc(causes, func(c *group.Cause) bool {
		concerned, g := sets.Filter(options.Only, factsOf(c).Concerns), c.At().Graph
		unseen = sets.Without(unseen, concerned)
		return concerned == nil && !isInFocus(c, g.OldAPI) && !isInFocus(c, g.NewAPI)
	})
	for _, name := range unseen {
		if err := CheckName(name, old, new); err != nil {
			return nil, err
		}
	}
	return causes, nil
}

// Concerns reports whether the change lies in a group, API version, kind, type or field path.
// In the name, * stands for any text.
func (c *Change) Concerns(name string) bool {
	if inGroup(name, c.APIVersion) || below(name, c.Name()) || below(name, schema.JoinPath(c.Type, c.Field)) {
		return true
	}
	return slices.ContainsFunc(c.Paths, func(p Path) bool {
		// A change to Pod.spec also concerns Pod.spec.overhead. A harmless change to Pod as a whole does not.
		holds := (p.Path != "" || c.Kind != Changed || c.Severity > Info) && isBelow(p.String(), name)
		lacksKind := p.Path != "" && strings.Contains(name, ".") && below(name, p.Path)
		return holds || lacksKind || inGroup(name, p.APIVersion) || namesURL(name, p.Operation) ||
			below(name, p.String()) || below(name, p.APIVersion+"."+p.String())
	})
}

// namesURL reports whether an operation's path starts with a name.
func namesURL(name, operation string) bool { return Match("* "+name+"*", operation) }

// inGroup reports whether name is the API version, its group, or the group's first word.
func inGroup(name, apiVersion string) bool {
	if apiVersion == "" {
		return false
	}
	group, version, ok := strings.Cut(apiVersion, "/")
	if !ok && schema.IsVersion(apiVersion) {
		group, version = "core", apiVersion
	}
	word, _, _ := strings.Cut(group, ".")
	spellings := []string{apiVersion, group, word, group + "/" + version, word + "/" + version}
	return slices.ContainsFunc(spellings, func(spelling string) bool { return Match(name, spelling) })
}

// below reports whether a path fits a glob, or lies under one that does. Case and [] do not matter.
func below(glob, path string) bool {
	if !strings.Contains(glob, "*") {
		return isBelow(glob, path)
	}
	glob, path = schema.FoldPath(glob), schema.FoldPath(path)
	return Match(glob, path) || Match(glob+".*", path) || Match(glob+" *", path)
}

// isBelow is below for an ancestor that is taken to the letter.
func isBelow(ancestor, path string) bool {
	rest, ok := strings.CutPrefix(schema.FoldPath(path), schema.FoldPath(ancestor))
	return ok && (rest == "" || rest[0] == '.' || rest[0] == ' ')
}

// CheckName returns an error if a name for Options.Only starts with nothing that the releases
// have. A misspelt name would otherwise read as "no changes".
func CheckName(name string, releases ...*schema.Release) error {
	var known []string
	for _, release := range releases {
		for _, api := range release.APIs {
			if !focusOn(name, api).isEmpty() {
				return nil
			}
			for _, r := range api.Resources {
				known = append(known, r.Group)
			}
			for full := range api.Types {
				known = append(known, schema.ShortName(full))
			}
		}
	}
	head, _, _ := strings.Cut(name, ".")
	if slices.Contains(known, head) {
		return fmt.Errorf("%s has no field %q on any side", head, strings.TrimPrefix(name, head+"."))
	}
	return fmt.Errorf("no side has a group, kind or field %q%s", name, suggest.Hint(head, known))
}
