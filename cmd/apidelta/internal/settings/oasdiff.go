package settings

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/suggest"
)

// This file tells those who come from oasdiff what its settings and checks are called here.

// oasdiffKeys has the keys of oasdiff's settings that have an equivalent.
var oasdiffKeys = map[string]string{
	"severity-levels":         "the setting rules",
	"err-ignore":              "the setting accepted",
	"warn-ignore":             "the setting accepted",
	"deprecation-days-stable": "the setting noticeDays",
	"deprecation-days-beta":   "the setting noticeDays",
	"exclude-extensions":      "the setting ignoreExtensions",
	"stability-level":         "the setting stability",
	"unmatch-path":            "the setting stability",
	"fail-on":                 "the flag --fail-on",
	"fail-on-diff":            "the flag --fail-on",
	"level":                   "the flag --severity",
	"match-path":              "the flag --only",
	"format":                  "the flag --format",
}

// refuseOasdiffKeys names the equivalent of a key that was copied from oasdiff's settings.
func (s *Settings) refuseOasdiffKeys(top *document.Node) error {
	for entry := range top.Each {
		if ours := oasdiffKeys[entry.Key]; ours != "" {
			return s.fault(entry, entry.Key+" is a key of oasdiff; use "+ours)
		}
	}
	return nil
}

// OasdiffNotice tells of oasdiff's settings in the current folder or next to these, or is empty if there are none.
func (s *Settings) OasdiffNotice() string {
	for _, dir := range []string{".", filepath.Dir(s.file.Name)} {
		for _, base := range []string{".oasdiff.yaml", ".oasdiff.yml", ".oasdiff.json", "oasdiff.yaml", "oasdiff.yml", "oasdiff.json"} {
			name := filepath.Join(dir, base)
			if data, err := os.ReadFile(name); err == nil {
				return name + " is not read. Settings go in " + Name + sayEquivalents(name, data) + "."
			}
		}
	}
	return ""
}

func sayEquivalents(name string, data []byte) string {
	file, err := files.Decode(name, data)
	if err != nil {
		return ""
	}
	docs, err := document.Parse(file)
	if err != nil || len(docs) == 0 {
		return ""
	}
	var said string
	for entry := range docs[0].Each {
		if ours := oasdiffKeys[entry.Key]; ours != "" {
			said += "; for " + entry.Key + ", use " + ours
		}
	}
	return said
}

// UnknownRule words the error for an ID that no rule has. For a check of oasdiff, it names the rule that takes its place.
func UnknownRule(id string) string {
	rule := ruleForOasdiff(id)
	if rule == "" {
		return suggest.Unknown("rule", id, compare.RuleIDs())
	}
	words := strings.Split(id, "-")
	for _, direction := range []string{"request", "response"} {
		if slices.Contains(words, direction) {
			return id + " is a check of oasdiff; here it is " + rule + ", as in " + rule + ": {" + direction + ": warning}"
		}
	}
	return id + " is a check of oasdiff; here it is " + rule
}

// ruleForOasdiff goes by the parts of a check's ID, since oasdiff has one for each place and direction.
func ruleForOasdiff(id string) string {
	if !regexp.MustCompile(`^(new-|optional-|required-)*(request|response|api|endpoint|webhook|sunset)-`).MatchString(id) {
		return ""
	}
	for _, row := range oasdiffChecks {
		if regexp.MustCompile(row.pattern).MatchString(id) {
			return row.rule
		}
	}
	return ""
}

// oasdiffChecks is tried in order.
var oasdiffChecks = []struct{ pattern, rule string }{
	{`^api-(path-)?removed-`, "operation-removed"},
	{`^webhook-removed`, "operation-removed"},
	{`^(endpoint|webhook)-added`, "operation-added"},
	{`^api-(major-)?version-`, "version-not-bumped"},
	{`^api-operation-id-`, "operation-id-changed"},
	{`^api-tag-`, "operation-tags-changed"},
	{`^api-schema-removed`, "type-removed"},
	{`security-(scope-)?removed|security-component-(added|oauth-scope-added)`, "security-loosened"},
	{`security`, "security-tightened"},
	{`stability`, "stability-changed"},
	{`parameter-removed`, "parameter-removed"},
	{`deprecated(-with-sunset)?$`, "deprecated"},
	{`sunset`, "sunset-changed"},
	{`reactivated$`, "undeprecated"},
	{`enum-value-added`, "enum-value-added"},
	{`enum-value-removed|const-changed`, "enum-value-removed"},
	{`became-enum|const-added`, "enum-imposed"},
	{`const-removed`, "enum-lifted"},
	{`(one|any)-of-added|wrapped-in-one-of`, "variant-added"},
	{`(one|any)-of-removed`, "variant-removed"},
	{`all-of-`, "base-changed"},
	{`discriminator`, "discriminator-changed"},
	{`became-(not-)?(read|write)-only`, "access-changed"},
	{`became-not-nullable`, "null-forbidden"},
	{`became-nullable`, "null-allowed"},
	{`property-became-required`, "field-required"},
	{`property-became-optional`, "field-optional"},
	{`became-required|added-required|^new-required-.*(parameter|header)|^new-request-path`, "parameter-required"},
	{`became-optional`, "parameter-optional"},
	{`default-value-added`, "default-declared"},
	{`default-value-`, "default-changed"},
	{`(contains|schema|required|if|then|else|items|names|properties|pattern-property)-(added|changed)$`, "constraint-added"},
	{`(contains|schema|required|if|then|else|items|names|properties|pattern-property)-removed$`, "constraint-removed"},
	{`pattern-added`, "pattern-added"},
	{`pattern-removed`, "pattern-removed"},
	{`pattern-`, "pattern-changed"},
	{`max.*-decreased|min.*-increased|(max|min).*-set$`, "bound-tightened"},
	{`max.*-increased|min.*-decreased|(max|min).*-unset$`, "bound-loosened"},
	{`content-(encoding|media-type)-`, "format-changed"},
	{`media-type-added`, "media-type-added"},
	{`media-type-`, "media-type-removed"},
	{`type-(changed|compatible|generalized|specialized)|list-of-types`, "type-changed"},
	{`status-added`, "response-added"},
	{`status-removed`, "response-removed"},
	{`^new-required-request-property|required-(write-only-)?property-added`, "required-field-added"},
	{`^new-optional-request-property|property-added`, "field-added"},
	{`property-removed`, "field-removed"},
	{`^new-optional-|added-optional|header-added`, "parameter-added"},
	{`(header|body)-removed`, "parameter-removed"},
}
