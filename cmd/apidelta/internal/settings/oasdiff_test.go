package settings

import (
	"slices"
	"testing"

	"github.com/apidelta/apidelta/compare"
)

func TestChecksOfOasdiffLeadToRules(t *testing.T) {
	for _, row := range oasdiffChecks {
		if !slices.Contains(compare.RuleIDs(), row.rule) {
			t.Errorf("there is no rule %s", row.rule)
		}
	}
	for id, want := range map[string]string{
		"request-property-max-length-decreased": "bound-tightened",
		"response-property-became-optional":     "field-optional",
		"new-required-request-parameter":        "parameter-required",
		"response-body-one-of-added":            "variant-added",
		"enum-value-adde":                       "",
	} {
		if got := ruleForOasdiff(id); got != want {
			t.Errorf("%s leads to %q, not %q", id, got, want)
		}
	}
}
