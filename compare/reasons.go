package compare

import (
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/verdict"
	"github.com/apidelta/apidelta/internal/plain"
)

// This file words the reasons that package verdict has recorded.

// reasonsOf leaves out the steps that led back to the rule's own severity.
func reasonsOf(c *group.Cause) []Reason {
	if c.Severity == c.Rule.Effect.Object {
		return nil
	}
	return c.Reasons
}

// inDetail has the steps that a change's Detail tells of, where they had the last word.
var inDetail = map[verdict.Step]string{
	verdict.ByServing:   "not served",
	verdict.ByOwnGate:   "an alpha field",
	verdict.ByGateAbove: "below an alpha field",
	verdict.ByBufIgnore: "ignored by buf.yaml",
	verdict.ByLevel:     "allowed at this level of compatibility",
}

// remarksOn returns what a reader must know to weigh a change: whose it is, and what decided it.
func remarksOn(c *group.Cause) []string {
	var remarks []string
	if c.Severity > Info && c.At().Vendored() != "" {
		remarks = append(remarks, "from "+c.At().Vendored())
	}
	if c.IsUngenerated() && c.At().Graph.CRDSources {
		remarks = append(remarks, "not in its CRD")
	}
	if c.Forbidden != "" {
		return append(remarks, "fails "+string(c.Forbidden))
	}
	return append(remarks, inDetail[c.LastStep()])
}

// sayWhy gives the reasons that the rest of a change's line does not.
func sayWhy(c *group.Cause) string {
	reasons := reasonsOf(c)
	if len(reasons) == 0 || goesWithoutSaying(c, reasons[len(reasons)-1]) {
		return ""
	}
	if last := reasons[len(reasons)-1]; last.Step == verdict.ByRoutine {
		return c.Severity.String() + " because " + last.Because
	}
	// If the severity ends up lower than the rule's, a step that raised it on the way explains nothing, and the reverse.
	isLowered := c.Severity < c.Rule.Effect.Object
	var causes []string
	before := c.Rule.Effect.Object
	for _, r := range reasons {
		isUndone := r.Severity != before && isLowered != (r.Severity < before)
		if before = r.Severity; !isUndone && !goesWithoutSaying(c, r) {
			causes = append(causes, strings.ReplaceAll(r.Because, "`", ""))
		}
	}
	if causes == nil {
		return ""
	}
	return c.Severity.String() + " because " + plain.List(causes)
}

// goesWithoutSaying reports whether a report shows a reason in another way.
func goesWithoutSaying(c *group.Cause, r Reason) bool {
	switch r.Step {
	case verdict.ByProof:
		return sayProof(c.Evidence.Witness, c.Severity) != ""
	case verdict.ByDirection:
		return c.Direction != "" && r.Severity > c.Rule.Effect.Object
	case verdict.ByContents, verdict.ByFixture, verdict.ByGeneration, verdict.ByStaleCRD, verdict.ByRelease:
		return true
	}
	return inDetail[r.Step] != "" || c.Forbidden != ""
}
