package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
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
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification"`
	}
)

func renderSARIF(r *compare.Report, o Options) (string, error) {
	run := sarifRun{Invocations: []sarifInvocation{{Successful: true}}}
	run.Tool.Driver = sarifDriver{Name: "apidelta", Version: o.Version}
	for _, rule := range compare.Rules() {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.ID, sarifText{firstSentence(rule.Doc)}, sarifText{explain(rule)}})
	}
	for _, notice := range r.Notices {
		run.Invocations[0].Notices = append(run.Invocations[0].Notices, sarifNotice{"note", sarifMessage(notice)})
	}
	ids := compare.RuleIDs()
	for _, c := range r.Changes {
		result := sarifResult{
			RuleID:    c.Rule,
			RuleIndex: slices.Index(ids, c.Rule),
			Level:     map[compare.Severity]string{compare.Breaking: "error", compare.Warning: "warning", compare.Info: "note"}[c.Severity],
			Message:   sarifMessage(fullMessage(c)),

			Fingerprints: map[string]string{"apidelta/v1": fingerprint(c)},
		}
		if place, ok := placeOf(c); ok {
			var location sarifLocation
			location.Physical.Artifact.URI = (&url.URL{Path: place.Path}).String()
			location.Physical.Region.StartLine = max(place.Line, 1)
			result.Locations = []sarifLocation{location}
		}
		if c.Accepted {
			result.Suppressions = []sarifSuppression{{"external", c.Reason}}
		}
		run.Results = append(run.Results, result)
	}
	return plain.JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifMessage escapes what a viewer would turn into a link.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

// fingerprint names a change in a way that survives edits to lines and wording.
func fingerprint(c *compare.Change) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{c.Rule, c.Type, c.Field, string(c.Keyword), string(c.Old), string(c.New)}, "\x00")))
	return fmt.Sprintf("%x", sum[:8])
}

func firstSentence(doc string) string {
	sentence, _, more := strings.Cut(doc, ". ")
	if more {
		return sentence + "."
	}
	return sentence
}
