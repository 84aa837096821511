package report

import (
	"cmp"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
)

// gitlabIssue has all that GitLab reads of a code quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[compare.Severity]string{compare.Breaking: "critical", compare.Warning: "minor", compare.Info: "info"}

func (r ciReport) gitlab() (string, error) {
	issues := make([]gitlabIssue, len(r.entries))
	fingerprints := numbering{}
	for i, e := range r.entries {
		issue := gitlabIssue{
			Description: e.message, CheckName: e.rule,
			Fingerprint: fingerprints.next(e.fingerprint), Severity: gitlabSeverities[e.level],
		}
		issue.Location.Path, issue.Location.Lines.Begin = cmp.Or(e.file, "."), max(e.line, 1)
		issues[i] = issue
	}
	return plain.JSON(issues)
}
