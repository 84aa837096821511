package report

import (
	"encoding/xml"
	"strings"

	"github.com/apidelta/apidelta/compare"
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

// renderJUnit makes each change a test, which fails if the change stops the gate.
func renderJUnit(r *compare.Report, o Options) (string, error) {
	suite := junitSuite{Name: "apidelta", Output: plain.Lines(strings.Join(r.Notices, "\n"))}
	for _, c := range r.Changes {
		test := junitCase{Class: plain.Line(headingOf(c)), Name: plain.Line(c.Name() + " " + c.Rule)}
		if place, ok := placeOf(c); ok {
			test.File, test.Line = plain.Line(place.Path), place.Line
		}
		switch {
		case c.Fails(o.line()):
			test.Failure = &junitOutcome{plain.Line(c.Message), c.Severity.String(), fullMessage(c)}
			suite.Failures++
		case c.Accepted:
			test.Skipped = &junitOutcome{Message: plain.Line("accepted: " + c.Reason), Text: fullMessage(c)}
			suite.Skipped++
		default:
			test.Output = c.Severity.String() + ": " + fullMessage(c)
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
