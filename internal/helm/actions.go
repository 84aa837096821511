package helm

import (
	"regexp"
	"strings"
	"sync"
)

// These edits of a template keep every line at its number.

var (
	action    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\{\{.*?\}\}`) })
	condition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(\{\{-?\s*if) [^}\n]*?( -)?\}\}`) })
	section   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(metadata|spec|---|\s{1,4}(?:conversion|versions|validation|names|scope|group))\b`)
	})
)

// WithoutActions leaves of a template what its author wrote as YAML, which shows where each key stands.
func WithoutActions(text string) string {
	return action().ReplaceAllStringFunc(text, func(found string) string {
		return strings.Repeat("\n", strings.Count(found, "\n"))
	})
}

// withoutConditions makes each `if` at the left margin true. Those stand around whole manifests.
func withoutConditions(text string) string {
	var forced strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "{{") {
			line = condition().ReplaceAllString(line, "$1 true$2}}")
		}
		forced.WriteString(line)
	}
	return forced.String()
}

// withoutActionsAt takes the actions out of a line of a CRD's metadata or conversion webhook, which often
// call for a required value or a missing dependency's helper. It leaves any other line as it is.
func withoutActionsAt(text string, line int) string {
	lines := strings.SplitAfter(text, "\n")
	if line < 1 || line > len(lines) {
		return text
	}
	sections := section().FindAllString(strings.Join(lines[:line], ""), -1)
	if len(sections) == 0 {
		return text
	}
	if last := strings.TrimSpace(sections[len(sections)-1]); last != "metadata" && last != "conversion" {
		return text
	}
	standIn := "unset"
	if failed := strings.TrimSpace(lines[line-1]); strings.HasPrefix(failed, "{{") || strings.Contains(failed, "nindent") {
		standIn = ""
	}
	lines[line-1] = action().ReplaceAllString(lines[line-1], standIn)
	return strings.Join(lines, "")
}
