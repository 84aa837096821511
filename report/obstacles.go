package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/impact"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

const noObstacle = "The new CRDs can be applied."

func obstacleLabel(o *impact.Obstacle) string {
	if o.Blocks {
		return "blocked"
	}
	return "caution"
}

func obstaclePlace(o *impact.Obstacle) string {
	return strings.TrimSpace(schema.Position{File: o.File, Line: o.Line}.String() + "  " + o.Rule)
}

// sayFailure completes "FAIL: ".
func sayFailure(s impact.Summary) string {
	breaks := "breaks " + plain.Count(s.Broken, "object")
	switch {
	case s.Blocked == 0:
		return "the upgrade " + breaks
	case s.Broken == 0:
		return "the upgrade is blocked"
	}
	return "the upgrade is blocked, and " + breaks
}

func (t *terminal) obstacles(r *impact.Report) {
	if r.Summary.CRDs > 0 && len(r.Obstacles) == 0 {
		t.line(t.paint(green, noObstacle))
	}
	for _, o := range r.Obstacles {
		t.outcome(obstacleLabel(o), o.Blocks, o.Subject, o.Message)
		t.block(dim, plain.Line(obstaclePlace(o)))
		t.block("", o.Help)
	}
	if len(r.Obstacles) > 0 {
		t.line()
	}
}

func markdownObstacles(b *strings.Builder, r *impact.Report) {
	if r.Summary.CRDs > 0 && len(r.Obstacles) == 0 {
		b.WriteString("\n" + noObstacle + "\n")
	}
	for i, o := range r.Obstacles {
		if b.Len() > markdownLimit/2 {
			fmt.Fprintf(b, "\n_%s did not fit in a comment._\n", plain.Count(len(r.Obstacles)-i, "more obstacle"))
			return
		}
		fmt.Fprintf(b, "\n**%s** %s: %s\n", obstacleLabel(o), plain.Code(plain.Clip(o.Subject, 300)), plain.Markdown(plain.Clip(o.Message, 1000)))
		if o.Help != "" {
			b.WriteString("\n" + markdownBlock("", plain.Clip(o.Help, 2000)) + "\n")
		}
	}
}

func (ci *ciReport) addObstacles(obstacles []*impact.Obstacle) {
	for _, o := range obstacles {
		if !slices.ContainsFunc(ci.rules, func(rule ciRule) bool { return rule.id == o.Rule }) {
			const meaning = "Something stands in the way of the new CRDs."
			ci.rules = append(ci.rules, ciRule{o.Rule, meaning, meaning})
		}
		e := ciEntry{
			rule: o.Rule, level: compare.Warning, fails: o.Blocks, file: o.File, line: o.Line,
			group: "CRDs", subject: plain.Line(o.Subject), brief: plain.Line(o.Message),
			message:     strings.TrimSpace(plain.Line(o.Subject+": "+o.Message) + "\n" + plain.Lines(o.Help)),
			fingerprint: fingerprintOf(o.Rule, o.Subject, o.Message),
		}
		if o.Blocks {
			e.level = compare.Breaking
		}
		ci.entries = append(ci.entries, e)
	}
}
