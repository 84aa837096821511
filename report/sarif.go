package report

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

// The part of SARIF 2.1.0 that is written.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitzero"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifInvocation struct {
		Successful bool          `json:"executionSuccessful"`
		Notices    []sarifNotice `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotice struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string             `json:"ruleId"`
		RuleIndex    int                `json:"ruleIndex"`
		Level        string             `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations,omitempty"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification"`
	}
)

var sarifLevels = map[compare.Severity]string{compare.Breaking: "error", compare.Warning: "warning", compare.Info: "note"}

func (r ciReport) sarif() (string, error) {
	run := sarifRun{Invocations: []sarifInvocation{{Successful: true}}}
	run.Tool.Driver = sarifDriver{Name: "apidelta", Version: r.version}
	run.Tool.Driver.Rules = sets.Map(r.rules, func(rule ciRule) sarifRule {
		return sarifRule{rule.id, sarifMessage(firstSentence(rule.doc)), sarifMessage(rule.doc), sarifMessage(rule.help)}
	})
	run.Invocations[0].Notices = sets.Map(r.notices, func(notice string) sarifNotice { return sarifNotice{"note", sarifMessage(notice)} })
	fingerprints := numbering{}
	for _, e := range r.entries {
		fingerprint := fingerprints.next(e.fingerprint)
		result := sarifResult{
			RuleID:    e.rule,
			RuleIndex: slices.IndexFunc(r.rules, func(rule ciRule) bool { return rule.id == e.rule }),
			Level:     sarifLevels[e.level],
			Message:   sarifMessage(e.message),
			Locations: []sarifLocation{sarifLocationOf(e)},
			// GitHub reads only the second name.
			Fingerprints: map[string]string{"apidelta/v1": fingerprint, "primaryLocationLineHash": fingerprint},
		}
		// GitHub ignores this, which is why an accepted change is only a note.
		if e.excuse != "" {
			result.Suppressions = []sarifSuppression{{"external", e.excuse}}
		}
		run.Results = append(run.Results, result)
	}
	return plain.JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifLocationOf marks the start of a line. GitHub needs a location, and all four ends of its region.
func sarifLocationOf(e ciEntry) sarifLocation {
	var location sarifLocation
	line := max(e.line, 1)
	location.Physical.Artifact.URI = (&url.URL{Path: cmp.Or(e.file, ".")}).String()
	location.Physical.Region = sarifRegion{StartLine: line, StartColumn: 1, EndLine: line, EndColumn: 2}
	return location
}

var sarifBraces = strings.NewReplacer("{", "{{", "}", "}}")

// sarifMessage escapes what a viewer would turn into a link, or take for a placeholder such as {3}.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{sarifBraces.Replace(text)}
}

func firstSentence(doc string) string {
	sentence, _, more := strings.Cut(doc, ". ")
	if more {
		return sentence + "."
	}
	return sentence
}
