package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/impact"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/internal/suggest"
	"github.com/apidelta/apidelta/schema"
)

// ImpactFormats are the formats of Impact.
var ImpactFormats = []string{"text", "json", "markdown", "github", "gitlab", "sarif", "junit"}

// objectsShown is how many objects text and Markdown list for a cause that does not break them.
const objectsShown = 10

// Impact prints what an upgrade does to some objects.
func Impact(format string, r *impact.Report, o Options) (string, error) {
	switch format {
	case "text":
		return impactText(r, o), nil
	case "json":
		return plain.JSON(r)
	case "markdown":
		return impactMarkdown(r), nil
	case "github":
		return impactForCI(r, o).github()
	case "gitlab":
		return impactForCI(r, o).gitlab()
	case "sarif":
		return impactForCI(r, o).sarif()
	case "junit":
		return impactForCI(r, o).junit()
	}
	return "", errors.New(suggest.Unknown("format", format, ImpactFormats))
}

// sameCause is findings that differ only in their objects.
type sameCause []*impact.Finding

func byCause(findings []*impact.Finding) []sameCause {
	var causes []sameCause
	for i, f := range findings {
		if i == 0 || f.CompareCause(findings[i-1]) != 0 {
			causes = append(causes, nil)
		}
		causes[len(causes)-1] = append(causes[len(causes)-1], f)
	}
	return causes
}

// shown returns the findings to list, and how many are left out. No broken object is.
func (c sameCause) shown() (sameCause, int) {
	if c[0].Outcome.Breaks() || len(c) <= objectsShown+1 {
		return c, 0
	}
	return c[:objectsShown], len(c) - objectsShown
}

func impactText(r *impact.Report, o Options) string {
	t := terminal{color: o.Color}
	t.obstacles(r)
	for _, cause := range byCause(r.Findings) {
		first := cause[0]
		t.outcome(string(first.Outcome), first.Outcome.Breaks(), causeSubject(first), first.Cause)
		shown, more := cause.shown()
		for _, f := range shown {
			name, place := t.paint("", objectName(f)), t.paint(dim, objectPlace(f))
			t.line("  ", name, "  ", place, "  ", t.paint("", particulars(f)))
		}
		if more > 0 {
			t.line("  ", t.paint(dim, fmt.Sprintf("and %d more", more)))
		}
	}
	if len(r.Findings) > 0 {
		t.line()
	}
	t.notices(impactNotices(r))
	t.line(t.paint(bold, impactSummary(r.Summary)))
	if r.Summary.Fails() {
		t.line(t.paint(red, "FAIL"), ": ", sayFailure(r.Summary), ".")
	} else {
		t.line(t.paint(green, "PASS"))
	}
	return t.String()
}

// outcome prints the line of a cause or of an obstacle.
func (t *terminal) outcome(label string, fails bool, subject, message string) {
	style := yellow
	if fails {
		style = red
	}
	t.line(t.paint(style, fmt.Sprintf("%-10s", label)), "  ", t.paint(bold, subject), "  ", t.paint("", message))
}

func impactMarkdown(r *impact.Report) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## Impact of the upgrade from %s to %s\n\n**%s**\n",
		plain.Code(plain.Clip(r.Old, 200)), plain.Code(plain.Clip(r.New, 200)), impactSummary(r.Summary))
	for _, notice := range impactNotices(r) {
		fmt.Fprintf(&b, "\n> %s\n", plain.Markdown(plain.Clip(notice, 300)))
	}
	markdownObstacles(&b, r)
	left := len(r.Findings)
	for _, cause := range byCause(r.Findings) {
		first := cause[0]
		fmt.Fprintf(&b, "\n**%s** %s: %s\n\n",
			first.Outcome, plain.Code(plain.Clip(causeSubject(first), 300)), plain.Markdown(plain.Clip(first.Cause, 300)))
		shown, more := cause.shown()
		for _, f := range shown {
			if b.Len() > markdownLimit-longestItem {
				return b.String() + fmt.Sprintf("\n_%s did not fit in a comment. `--format json` has them all._\n",
					plain.Count(left, "more finding"))
			}
			detail := strings.TrimSuffix(objectPlace(f)+", "+particulars(f), ", ")
			fmt.Fprintf(&b, "- %s %s\n", plain.Code(plain.Clip(objectName(f), 300)), plain.Markdown(plain.Clip(detail, 300)))
			left--
		}
		if more > 0 {
			fmt.Fprintf(&b, "- and %d more\n", more)
			left -= more
		}
	}
	return b.String()
}

// causeSubject names what a cause is about, as in "keda.sh/v1alpha1 ScaledJob.spec.rollout".
func causeSubject(f *impact.Finding) string {
	return f.APIVersion + " " + strings.TrimSuffix(f.Kind+"."+f.Field, ".")
}

func objectName(f *impact.Finding) string {
	return strings.TrimPrefix(f.Namespace+"/"+cmp.Or(f.Name, "(no name)"), "/")
}

func objectPlace(f *impact.Finding) string {
	return schema.Position{File: f.File, Line: f.Line}.String()
}

// particulars is what a finding says beyond its cause.
func particulars(f *impact.Finding) string {
	var parts []string
	if f.Path != f.Field {
		parts = append(parts, "at "+f.Path)
	}
	if f.Value != "" {
		parts = append(parts, "is "+plain.Clip(string(f.Value), 80))
	}
	if len(f.Differs) > 0 {
		parts = append(parts, f.Use+" differs in "+plain.Some(f.Differs, 5))
	}
	if f.Ratcheted != nil {
		parts = append(parts, ratcheting(*f.Ratcheted))
	}
	return strings.Join(parts, "; ")
}

func ratcheting(spares bool) string {
	if spares {
		return "ratcheting spares a stored copy"
	}
	return "a stored copy cannot be updated either"
}

// impactSummary is the closing sentence, as in "12 objects: 2 rejected, 1 defaulted; 1 already invalid".
func impactSummary(s impact.Summary) string {
	var counts []string
	for _, outcome := range impact.Outcomes {
		if n := *s.Count(outcome); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	text := plain.Count(s.Objects, "object") + ": " + cmp.Or(strings.Join(counts, ", "), "none affected")
	if s.Blocked > 0 {
		text = "Blocked by " + plain.Count(s.Blocked, "obstacle") + ". " + text
	}
	if s.Unjudged > 0 {
		text += fmt.Sprintf("; %d not judged, since no server could serve their CRD", s.Unjudged)
	}
	if s.AlreadyInvalid > 0 {
		text += fmt.Sprintf("; %d already invalid", s.AlreadyInvalid)
	}
	if s.Unknown > 0 {
		text += fmt.Sprintf("; %d of an unknown kind", s.Unknown)
	}
	return text
}

func impactNotices(r *impact.Report) []string {
	notices := slices.Clone(r.Notices)
	for _, f := range r.Faults {
		place := strings.TrimSpace(schema.Position{File: f.File, Line: f.Line}.String() + " " + f.Path)
		notices = append(notices, "Already invalid: "+place+": "+plain.Clip(f.Cause, 120))
	}
	if r.Summary.Unknown > 0 {
		kinds := plain.Some(slices.Sorted(maps.Keys(r.Summary.UnknownKinds)), 5)
		notices = append(notices, "Not judged, since neither side has the kind: "+kinds+".")
	}
	return notices
}

func impactForCI(r *impact.Report, o Options) ciReport {
	ci := ciReport{notices: impactNotices(r), summary: impactSummary(r.Summary), version: o.Version}
	ci.rules = sets.Map(impact.Outcomes, func(o impact.Outcome) ciRule { return ciRule{string(o), o.Meaning(), o.Meaning()} })
	ci.addObstacles(r.Obstacles)
	for _, f := range r.Findings {
		subject := strings.TrimSpace(f.Kind + " " + objectName(f) + " " + f.Path)
		message := f.APIVersion + " " + subject + ": " + f.Message
		if f.Ratcheted != nil {
			message += " (" + ratcheting(*f.Ratcheted) + ")"
		}
		e := ciEntry{
			rule:        string(f.Outcome),
			level:       compare.Warning,
			group:       plain.Line(f.APIVersion),
			subject:     plain.Line(subject),
			brief:       plain.Line(f.Message),
			message:     plain.Line(message),
			fingerprint: fingerprintOf(string(f.Outcome), f.APIVersion, subject, f.Cause),
		}
		if f.Outcome.Breaks() {
			e.level, e.fails = compare.Breaking, true
		}
		if f.Line > 0 {
			e.file, e.line = f.File, f.Line
		}
		ci.entries = append(ci.entries, e)
	}
	return ci
}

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
