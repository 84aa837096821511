package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// admits reports whether everyone who met one of the held requirements meets one of the needed.
func admits(needed, held []schema.Requirement) bool {
	if len(needed) == 0 || len(held) == 0 {
		return len(needed) == 0
	}
	isRefused := func(grants schema.Requirement) bool {
		return !slices.ContainsFunc(needed, func(need schema.Requirement) bool { return len(sets.Without(need, grants)) == 0 })
	}
	return !slices.ContainsFunc(held, isRefused)
}

// credentials is a difference in what an operation needs, or in a security scheme.
type credentials struct {
	Facts
	open bool // the operation needs none
}

func credentialsOf(s pair.Security) credentials {
	return credentials{fromTo(spellNeeds(s.OldNeeds), spellNeeds(s.NewNeeds)), len(s.NewNeeds) == 0}
}

func onScheme(test func(Facts) bool) finders[credentials] {
	return on(func(k pair.Keyword) (credentials, bool) {
		return credentials{Facts: factsOf(k)}, isAbout(k, schema.Credential, schema.Flows) && test(factsOf(k))
	})
}

func sayCredentials(c credentials) Words {
	if c.Keyword != "" {
		return sayKeyword(c.Facts).withAdvice(phrase("Stop using "+codeAll(c.losses())+" for ", ""))
	}
	return Words{
		Detail: "needs " + c.New.Text() + ", was " + c.Old.Text(),
		Note:   changedFromTo("credentials", code(c.Old), code(c.New)),
		Advice: phrase("Call ", " with "+code(c.New)),
	}
}

var _ = define(Rule[credentials]{
	ID: "security-tightened",
	Doc: "Credentials that were enough no longer are: a scheme or scope is newly needed, " +
		"an alternative is gone, or a scheme is sent differently.",
	Effect: breaks,
	Find: each(
		on(func(s pair.Security) (credentials, bool) { return credentialsOf(s), !admits(s.NewNeeds, s.OldNeeds) }),
		onScheme(Facts.lost),
	),
	Say: sayCredentials,
})

var _ = define(Rule[credentials]{
	ID:     "security-loosened",
	Doc:    "An operation accepts fewer or other credentials as well.",
	Effect: harmless,
	Find: each(
		on(func(s pair.Security) (credentials, bool) {
			return credentialsOf(s), admits(s.NewNeeds, s.OldNeeds) && !admits(s.OldNeeds, s.NewNeeds)
		}),
		onScheme(Facts.lostNothing),
	),
	Except: []Exception[credentials]{
		where("it now needs none", func(c credentials) bool { return c.open }, doubtful),
	},
	Say: sayCredentials,
})

// spellNeeds writes requirements as the JSON report gives them.
func spellNeeds(requirements []schema.Requirement) string {
	var alternatives []string
	for _, requirement := range requirements {
		var grants []string
		for _, grant := range requirement {
			// A scheme is not named by itself where one of its scopes is.
			isItsScope := func(other schema.Grant) bool { return other.Scheme == grant.Scheme && other.Scope != "" }
			if grant.Scope != "" {
				grants = append(grants, grant.Scheme+":"+grant.Scope)
			} else if !slices.ContainsFunc(requirement, isItsScope) {
				grants = append(grants, grant.Scheme)
			}
		}
		alternatives = append(alternatives, strings.Join(grants, " and "))
	}
	return cmp.Or(strings.Join(alternatives, " or "), "no credentials")
}
