package report

import (
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
)

// ciReport is what the formats for CI systems need of any command's result.
type ciReport struct {
	rules   []sarifRule
	entries []ciEntry
	notices []string
	summary string
}

// ciEntry is one finding. Its texts are already harmless.
type ciEntry struct {
	rule           string
	level          string // as SARIF names it
	fails          bool
	group, subject string
	brief, message string
	file           string // empty if it has no place
	line           int
	fingerprint    string
}

func fingerprintOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:8])
}

func (r ciReport) github() string {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, e := range r.entries {
		fmt.Fprintf(&b, "::%s ", e.level)
		if e.file != "" {
			fmt.Fprintf(&b, "file=%s,line=%d,", property.Replace(plain.Line(e.file)), e.line)
		}
		fmt.Fprintf(&b, "title=%s::%s\n", e.rule, data.Replace(e.message))
	}
	for _, notice := range r.notices {
		fmt.Fprintf(&b, "::notice title=apidelta::%s\n", data.Replace(plain.Line(notice)))
	}
	return b.String() + r.summary + "\n"
}

func (r ciReport) sarif(version string) (string, error) {
	run := sarifRun{Invocations: []sarifInvocation{{Successful: true}}}
	run.Tool.Driver = sarifDriver{Name: "apidelta", Version: version, Rules: r.rules}
	for _, notice := range r.notices {
		run.Invocations[0].Notices = append(run.Invocations[0].Notices, sarifNotice{"note", sarifMessage(notice)})
	}
	for _, e := range r.entries {
		result := sarifResult{
			RuleID:       e.rule,
			RuleIndex:    slices.IndexFunc(r.rules, func(rule sarifRule) bool { return rule.ID == e.rule }),
			Level:        e.level,
			Message:      sarifMessage(e.message),
			Fingerprints: map[string]string{"apidelta/v1": e.fingerprint},
		}
		if e.file != "" {
			var location sarifLocation
			location.Physical.Artifact.URI = (&url.URL{Path: e.file}).String()
			location.Physical.Region.StartLine = max(e.line, 1)
			result.Locations = []sarifLocation{location}
		}
		run.Results = append(run.Results, result)
	}
	return plain.JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (r ciReport) junit() (string, error) {
	suite := junitSuite{Name: "apidelta", Output: plain.Lines(strings.Join(r.notices, "\n"))}
	for _, e := range r.entries {
		test := junitCase{Class: e.group, Name: e.subject + " " + e.rule, File: plain.Line(e.file), Line: e.line}
		if e.fails {
			test.Failure = &junitOutcome{e.brief, e.rule, e.message}
			suite.Failures++
		} else {
			test.Output = e.message
		}
		suite.Cases = append(suite.Cases, test)
	}
	if len(suite.Cases) == 0 {
		suite.Cases = []junitCase{{Class: "apidelta", Name: "no changes"}}
	}
	suite.Tests = len(suite.Cases)
	data, err := xml.MarshalIndent(junitSuites{Tests: suite.Tests, Failures: suite.Failures, Suite: suite}, "", "  ")
	return xml.Header + string(data) + "\n", err
}
