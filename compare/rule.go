package compare

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// Rule is one sort of change: what it is called, why it matters and how severe it is.
type Rule struct {
	ID     string `json:"id"`
	Doc    string `json:"doc"`
	Kind   Kind   `json:"kind"`
	Effect Effect `json:"severity"` // for a beta or stable API; Doc names the exceptions
	Always bool   `json:"always"`   // breaking in alpha too

	// A rule about keywords lists them, and says whether a difference in one is its own.
	on   []schema.Keyword
	when func(delta) bool
	say  func(delta) string // delta.String when nil

	breaks     []Break
	summarised bool // all its findings for one keyword make one change
}

var (
	allRules     []*Rule
	keywordRules = map[schema.Keyword][]*Rule{}
)

func define(r Rule) *Rule {
	if r.Kind == "" {
		r.Kind = Changed
	}
	allRules = append(allRules, &r)
	for _, keyword := range r.on {
		keywordRules[keyword] = append(keywordRules[keyword], &r)
	}
	return &r
}

// Rules returns every rule, sorted by ID.
func Rules() []Rule {
	rules := make([]Rule, len(allRules))
	for i, r := range allRules {
		rules[i] = *r
	}
	slices.SortFunc(rules, func(a, b Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules
}

// RuleIDs returns the ID of every rule, sorted.
func RuleIDs() []string {
	var ids []string
	for _, r := range Rules() {
		ids = append(ids, r.ID)
	}
	return ids
}

var (
	wireAndJSON = []Break{Wire, JSON}
	wireOnly    = []Break{Wire}
	jsonOnly    = []Break{JSON}
	codeOnly    = []Break{Code}
)

// RuleNamed returns the rule with an ID.
func RuleNamed(id string) (Rule, bool) {
	if i := slices.IndexFunc(allRules, func(r *Rule) bool { return r.ID == id }); i >= 0 {
		return *allRules[i], true
	}
	return Rule{}, false
}
