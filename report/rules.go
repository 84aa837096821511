package report

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
)

// RuleFormats are the formats of Rules.
var RuleFormats = []string{"text", "markdown", "json"}

// Rules prints rules. In text, one rule is explained in full and several are listed.
func Rules(format string, rules []compare.Rule) (string, error) {
	var b strings.Builder
	switch {
	case format == "json":
		return plain.JSON(rules)
	case format == "markdown":
		b.WriteString(rulesPreamble)
		for _, r := range rules {
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", r.ID, r.Kind, saySeverity(r), r.Doc)
		}
	case len(rules) == 1:
		r := rules[0]
		fmt.Fprintf(&b, "%s\n\n%s\n\nKind:      %s\nSeverity:  %s\n", r.ID, r.Doc, r.Kind, saySeverity(r))
	default:
		for _, r := range rules {
			fmt.Fprintf(&b, "%-28s %-9s %s\n", r.ID, r.Effect.Object, firstSentence(r.Doc))
		}
	}
	return b.String(), nil
}

func saySeverity(r compare.Rule) string {
	text := r.Effect.Object.String()
	if r.Always {
		text += ", in alpha too"
	}
	if r.Effect.Request != r.Effect.Object {
		text += fmt.Sprintf("; %s in a request", r.Effect.Request)
	}
	if r.Effect.Response != r.Effect.Object {
		text += fmt.Sprintf("; %s in a response", r.Effect.Response)
	}
	return text
}

const rulesPreamble = `# Rules

This page is the output of ` + "`apidelta rules --format markdown`" + `.

The severity is that of a beta or stable Kubernetes object or protobuf message. In alpha, breaking
drops to warning unless the row says otherwise. [Compatibility](compatibility.md) explains both.

| Rule | Kind | Severity | What it means |
|---|---|---|---|
`
