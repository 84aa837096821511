package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// security compares the sets of credentials that let a caller in.
func (p *pairing) security(n *node, olds, news []schema.Requirement) {
	if slices.EqualFunc(olds, news, slices.Equal) {
		return
	}
	olds = p.withRenamedSchemes(olds)
	// admits reports whether everyone who met one of these requirements meets one of those.
	admits := func(those, these []schema.Requirement) bool {
		if len(those) == 0 || len(these) == 0 {
			return len(those) == 0
		}
		return !slices.ContainsFunc(these, func(held schema.Requirement) bool {
			return !slices.ContainsFunc(those, func(needed schema.Requirement) bool { return len(without(needed, held)) == 0 })
		})
	}
	before, after := sayRequirements(olds), sayRequirements(news)
	switch {
	case !admits(news, olds):
		p.report(securityTightened, n, "needs "+after+", was "+before).values(before, after)
	case !admits(olds, news):
		if f := p.report(securityLoosened, n, "needs "+after+", was "+before).values(before, after); len(news) == 0 {
			f.effect = doubtful
		}
	}
}

// withRenamedSchemes respells the schemes that only changed their name, which is never sent.
func (p *pairing) withRenamedSchemes(requirements []schema.Requirement) []schema.Requirement {
	renamed := make([]schema.Requirement, len(requirements))
	for i, requirement := range requirements {
		for _, grant := range requirement {
			if old := p.old.Schemes[grant.Scheme]; old != nil && p.new.Schemes[grant.Scheme] == nil {
				for _, name := range sortedKeys(p.new.Schemes, nil) {
					if p.old.Schemes[name] == nil && schema.Equal(old, p.new.Schemes[name]) {
						grant.Scheme = name
						break
					}
				}
			}
			renamed[i] = append(renamed[i], grant)
		}
	}
	return renamed
}

func sayRequirements(requirements []schema.Requirement) string {
	var alternatives []string
	for _, requirement := range requirements {
		// A scheme goes without saying beside one of its scopes.
		var items []string
		for _, grant := range requirement {
			hasScope := func(other schema.Grant) bool { return other.Scheme == grant.Scheme && other.Scope != "" }
			if grant.Scope != "" {
				items = append(items, grant.Scheme+":"+grant.Scope)
			} else if !slices.ContainsFunc(requirement, hasScope) {
				items = append(items, grant.Scheme)
			}
		}
		alternatives = append(alternatives, strings.Join(items, " and "))
	}
	return cmp.Or(strings.Join(alternatives, " or "), "no credentials")
}
