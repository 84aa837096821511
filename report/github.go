package report

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
)

// githubLimit is how many annotations of one level GitHub shows for a step. It drops the rest in silence.
const githubLimit = 10

var (
	githubLevels   = [...]string{ciError: "error", ciWarning: "warning", ciNote: "notice"}
	githubData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// github prints workflow commands, which GitHub Actions shows as annotations.
func (r ciReport) github() (string, error) {
	var byLevel [len(githubLevels)][]ciEntry
	for _, notice := range r.notices {
		byLevel[ciNote] = append(byLevel[ciNote], ciEntry{rule: "apidelta", level: ciNote, message: plain.Line(notice)})
	}
	for _, e := range r.entries {
		byLevel[e.level] = append(byLevel[e.level], e)
	}
	var b strings.Builder
	for _, entries := range byLevel {
		if len(entries) > githubLimit {
			entries = append(entries[:githubLimit-1], gather(entries[githubLimit-1:]))
		}
		for _, e := range entries {
			annotate(&b, e)
		}
	}
	return b.String() + r.summary + "\n", nil
}

// gather makes one entry that lists several.
func gather(entries []ciEntry) ciEntry {
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i], _, _ = strings.Cut(e.message, "\n")
		if e.line > 0 {
			lines[i] = fmt.Sprintf("%s:%d: %s", plain.Line(e.file), e.line, lines[i])
		}
	}
	title := fmt.Sprintf("%d more", len(entries))
	return ciEntry{rule: title, level: entries[0].level, message: strings.Join(lines, "\n")}
}

func annotate(b *strings.Builder, e ciEntry) {
	fmt.Fprintf(b, "::%s ", githubLevels[e.level])
	if e.file != "" {
		fmt.Fprintf(b, "file=%s,", githubProperty.Replace(plain.Line(e.file)))
	}
	if e.line > 0 {
		fmt.Fprintf(b, "line=%d,", e.line)
	}
	title := e.rule
	if e.severity != "" {
		title += " (" + e.severity + ")"
	}
	fmt.Fprintf(b, "title=%s::%s\n", title, githubData.Replace(e.message))
}
