package report

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
)

// ANSI styles.
const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	yellow = "33"
	green  = "32"
)

var severityStyles = map[compare.Severity]string{compare.Breaking: red, compare.Warning: yellow, compare.Info: dim}

// terminal collects lines. All text passes through paint, which makes it harmless.
type terminal struct {
	strings.Builder
	color bool
	given advice
}

func (t *terminal) paint(style, text string) string {
	text = plain.Line(text)
	if !t.color || style == "" || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (t *terminal) line(parts ...string) {
	line := strings.TrimRight(strings.Join(parts, ""), " ")
	// GitHub Actions obeys a line of a log that starts with two colons.
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", `\::`, 1)
	}
	t.WriteString(withoutLogCommands(line) + "\n")
}

func (t *terminal) notices(notices []string) {
	for _, notice := range notices {
		t.line(t.paint(yellow, notice))
	}
}

// block prints text below a row.
func (t *terminal) block(style, text string) {
	for line := range strings.Lines(text) {
		t.line("      ", t.paint(style, strings.TrimSuffix(line, "\n")))
	}
}

func renderText(r *compare.Report, o Options) (string, error) {
	t := terminal{color: o.Color, given: advice{}}
	for _, s := range outline(r.Changes) {
		t.line(t.paint(bold, s.heading))
		for _, row := range s.rows {
			t.row(row, o)
		}
	}
	if o.NewAPI {
		t.newAPI(r)
	}
	if len(r.Changes) > 0 {
		t.line()
	}
	t.notices(r.Notices)
	old, new := whatWasRead(r.Old), whatWasRead(r.New)
	switch {
	case old == "" && new == "":
	case old == new:
		t.line(t.paint(dim, "Read on each side: "+new))
	default:
		t.line(t.paint(dim, "Read from "+r.Old.Source+": "+old))
		t.line(t.paint(dim, "Read from "+r.New.Source+": "+new))
	}
	t.line(t.paint(bold, summary(r)))
	if o.FailOn != compare.Ignore {
		if n := len(r.Failures(o.FailOn)); n > 0 {
			t.line(t.paint(red, "FAIL"), ": ", plain.Count(n, "change"), ` to fix, or to accept with --accept "REASON". See "apidelta rules RULE" for why.`)
		} else {
			t.line(t.paint(green, "PASS"))
		}
	}
	return t.String(), nil
}

func (t *terminal) row(r *row, o Options) {
	detail := t.paint(dim, r.detail())
	if !r.Context.IsSummary {
		detail = r.subject(plain.Line) + "  " + detail
	}
	t.line("  ", t.paint(severityStyles[r.urgency()], fmt.Sprintf("%-8s", r.Severity)), fmt.Sprintf("  %-10s  ", r.Kind), detail)
	if r.Words.Rewrite != "" {
		old, new := rewriteOf(r.Change)
		t.block("", "- "+plain.Line(old)+"\n+ "+plain.Line(new))
	}
	if r.Accepted {
		t.block(green, "accepted: "+r.Reason)
		return
	}
	failing := o.FailOn != compare.Ignore && r.Fails(o.FailOn)
	if place, ok := placeOf(r.Change); ok && failing {
		t.block(dim, plain.Line(fmt.Sprintf("%s:%d", place.Path, place.Line))+"  "+r.Rule)
	}
	if o.FailOn != compare.Ignore || r.Severity == compare.Breaking {
		t.block("", t.given.fresh(r.Change))
	}
	for _, part := range briefExample(r.Change) {
		t.block(dim, plain.Line(part.Caption))
		if part.Value != "" {
			t.block("", indent(part.Value, "  "))
		}
	}
}

func indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix)
}
