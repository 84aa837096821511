package report

import (
	"cmp"
	"encoding/xml"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
)

type (
	junitSuites struct {
		XMLName  xml.Name   `xml:"testsuites"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Suite    junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Cases    []junitCase `xml:"testcase"`
		Output   string      `xml:"system-out,omitempty"`
	}
	junitCase struct {
		Class   string        `xml:"classname,attr"`
		Name    string        `xml:"name,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Line    int           `xml:"line,attr,omitempty"`
		Failure *junitOutcome `xml:"failure"`
		Skipped *junitOutcome `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitOutcome struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

// junit makes each entry a test, which fails if the entry stops the gate.
func (r ciReport) junit() (string, error) {
	suite := junitSuite{Name: "apidelta", Output: plain.Lines(strings.Join(r.notices, "\n"))}
	names := numbering{}
	for _, e := range r.entries {
		name := names.next(e.subject + " " + e.rule)
		test := junitCase{Class: e.group, Name: name, File: plain.Line(e.file), Line: e.line}
		switch {
		case e.fails:
			test.Failure = &junitOutcome{e.brief, cmp.Or(e.severity, e.rule), e.message}
			suite.Failures++
		case e.excuse != "":
			test.Skipped = &junitOutcome{Message: "accepted: " + e.excuse, Text: e.message}
			suite.Skipped++
		default:
			test.Output = cmp.Or(e.severity, e.rule) + ": " + e.message
		}
		suite.Cases = append(suite.Cases, test)
	}
	// Some CI systems take a report with no tests for a broken one.
	if len(suite.Cases) == 0 {
		suite.Cases = []junitCase{{Class: "apidelta", Name: "no changes"}}
	}
	suite.Tests = len(suite.Cases)
	data, err := xml.MarshalIndent(junitSuites{Tests: suite.Tests, Failures: suite.Failures, Suite: suite}, "", "  ")
	return xml.Header + string(data) + "\n", err
}
