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
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", r.ID, r.Kind, saySeverity(r), explain(r))
		}
	case len(rules) == 1:
		writeRule(&b, rules[0])
	default:
		for _, r := range rules {
			fmt.Fprintf(&b, "%-28s %-9s %s\n", r.ID, r.Effect.Object, firstSentence(r.Doc))
		}
	}
	return b.String(), nil
}

func writeRule(b *strings.Builder, r compare.Rule) {
	fmt.Fprintf(b, "%s\n\n%s\n\nKind:      %s\nSeverity:  %s\n", r.ID, r.Doc, r.Kind, sayEffect(r.Effect))
	for _, e := range r.Exceptions {
		fmt.Fprintf(b, "Except:    where %s: %s\n", e.Where, sayEffect(e.Effect))
	}
	if r.Always {
		b.WriteString("In alpha:  the same\n")
	} else {
		b.WriteString("In alpha:  at most warning\n")
	}
	b.WriteString("\nA schema that no operation uses gives at most a warning, and --released lowers to info what was never released.\n" +
		"A severity for this rule in the settings takes the place of all the above.\n")
}

// explain returns a rule's Doc with its exceptions.
func explain(r compare.Rule) string {
	text := r.Doc
	for _, e := range r.Exceptions {
		if e.ByProof {
			text += " Provable."
		} else {
			text += " Where " + e.Where + ": " + sayEffect(e.Effect) + "."
		}
	}
	return text
}

func saySeverity(r compare.Rule) string {
	if r.Always {
		return sayEffect(r.Effect) + ", in alpha too"
	}
	return sayEffect(r.Effect)
}

func sayEffect(e compare.Effect) string {
	text := e.Object.String()
	if e.Request != e.Object {
		text += fmt.Sprintf("; %s in a request", e.Request)
	}
	if e.Response != e.Object {
		text += fmt.Sprintf("; %s in a response", e.Response)
	}
	return text
}

const rulesPreamble = `# Rules

This page is the output of ` + "`apidelta rules --format markdown`" + `.

The severity is that of a beta or stable Kubernetes object or protobuf message. In alpha, breaking
drops to warning unless the row says otherwise. Of the exceptions, the first that applies holds. [Compatibility](compatibility.md) explains both.
*Provable* means that a change which is [proved harmless](proofs.md) is info, or a warning if objects may hold new values.

| Rule | Kind | Severity | What it means |
|---|---|---|---|
`
