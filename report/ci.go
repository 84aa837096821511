package report

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

// ciReport is what the formats for CI systems need of any command's result.
type ciReport struct {
	rules   []ciRule
	entries []ciEntry
	notices []string
	summary string
	version string // of the tool
}

type ciRule struct{ id, doc, help string }

// ciEntry is one finding. Its texts are already harmless.
type ciEntry struct {
	rule           string
	severity       string           // in the command's own words, where the rule does not say it
	level          compare.Severity // how loudly a CI system tells of it
	fails          bool
	excuse         string // why it is accepted
	group, subject string
	brief, message string
	file           string // empty if it has no place
	line           int    // 0 if the file as it now stands has none for it
	fingerprint    string
}

// forCI makes a format of a comparison out of one that any result has.
func forCI(render func(ciReport) (string, error)) func(*compare.Report, Options) (string, error) {
	return func(r *compare.Report, o Options) (string, error) {
		ci := ciReport{notices: r.Notices, summary: summary(r), version: o.Version}
		ci.rules = sets.Map(compare.Rules(), func(rule compare.Rule) ciRule { return ciRule{rule.ID, rule.Doc, explain(rule)} })
		ci.entries = sets.Map(r.Changes, func(c *compare.Change) ciEntry { return ciEntryOf(c, o) })
		return render(ci)
	}
}

func ciEntryOf(c *compare.Change, o Options) ciEntry {
	e := ciEntry{
		rule: c.Rule, severity: c.Severity.String(), level: compare.Info,
		fails: c.Fails(o.line()), excuse: plain.Line(c.Reason),
		group: plain.Line(headingOf(c)), subject: plain.Line(c.Name()),
		brief: plain.Line(c.Message), message: fullMessage(c),
		fingerprint: fingerprint(c),
	}
	if c.Fails(min(o.line(), compare.Breaking)) {
		e.level = compare.Breaking
	} else if c.Fails(compare.Warning) {
		e.level = compare.Warning
	}
	place, _ := placeOf(c)
	e.file = place.Path
	// A line of the old side would point at something else in the new file.
	if place.Side == "new" {
		e.line = place.Line
	}
	return e
}

// fingerprint names a change in a way that survives edits to lines and wording.
func fingerprint(c *compare.Change) string {
	return fingerprintOf(c.Rule, c.Type, c.Field, string(c.Keyword), string(c.Old), string(c.New))
}

func fingerprintOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:8])
}

// numbering tells equal names apart. Readers take two entries with one name for one, or for a flaky test.
type numbering map[string]int

// next returns a name as it is the first time, and with a count after that.
func (n numbering) next(name string) string {
	n[name]++
	if n[name] == 1 {
		return name
	}
	return fmt.Sprintf("%s:%d", name, n[name])
}
