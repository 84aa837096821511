package report

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

// githubLimit is how many annotations of one level GitHub shows for a step. It drops the rest in silence.
const githubLimit = 10

// longestAnnotation leaves room below the 4,096 characters at which GitHub cuts a message off.
const longestAnnotation = 4_000

// withoutLogCommands defuses the older form of workflow command, which GitHub Actions obeys anywhere in a line of a log.
// The escape leaves a pattern its meaning.
func withoutLogCommands(text string) string { return strings.ReplaceAll(text, "##[", `#\x23[`) }

var (
	githubLevels   = map[compare.Severity]string{compare.Breaking: "error", compare.Warning: "warning", compare.Info: "notice"}
	githubData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// github prints workflow commands, which GitHub Actions shows as annotations.
func (r ciReport) github() (string, error) {
	notices := sets.Map(r.notices, func(notice string) ciEntry {
		return ciEntry{rule: "apidelta", level: compare.Info, message: plain.Line(notice)}
	})
	byLevel := sets.ByKey(append(notices, r.entries...), func(e ciEntry) compare.Severity { return e.level })
	var b strings.Builder
	for _, level := range severityOrder {
		entries := byLevel[level]
		if len(entries) > githubLimit {
			entries = append(entries[:githubLimit-1], gather(entries[githubLimit-1:]))
		}
		for _, e := range entries {
			annotate(&b, e)
		}
	}
	return b.String() + r.summary + "\n", nil
}

// gather makes one entry that lists as many as fit, and counts the rest.
func gather(entries []ciEntry) ciEntry {
	var b strings.Builder
	for i, e := range entries {
		line, _, _ := strings.Cut(e.message, "\n")
		if e.line > 0 {
			line = fmt.Sprintf("%s:%d: %s", plain.Line(e.file), e.line, line)
		}
		line = plain.Clip(withoutLogCommands(line), 400)
		rest := fmt.Sprintf("And %d more, which the other formats list.", len(entries)-i)
		if b.Len()+len(line)+len(rest) >= longestAnnotation {
			b.WriteString(rest)
			break
		}
		b.WriteString(line + "\n")
	}
	title := fmt.Sprintf("%d more", len(entries))
	return ciEntry{rule: title, level: entries[0].level, message: strings.TrimSuffix(b.String(), "\n")}
}

func annotate(b *strings.Builder, e ciEntry) {
	fmt.Fprintf(b, "::%s ", githubLevels[e.level])
	if e.file != "" {
		fmt.Fprintf(b, "file=%s,", githubProperty.Replace(withoutLogCommands(plain.Line(e.file))))
	}
	if e.line > 0 {
		fmt.Fprintf(b, "line=%d,", e.line)
	}
	title := e.rule
	if e.severity != "" {
		title += " (" + e.severity + ")"
	}
	fmt.Fprintf(b, "title=%s::%s\n", title, githubData.Replace(plain.Clip(withoutLogCommands(e.message), longestAnnotation)))
}
