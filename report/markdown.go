package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
)

// markdownLimit leaves room below the 65,536 characters that GitHub allows a comment.
const (
	markdownLimit = 60_000
	longestItem   = 6_000
)

func renderMarkdown(r *compare.Report, _ Options) (string, error) {
	var b strings.Builder
	fmt.Fprintf(&b, "## API changes from %s to %s\n\n**%s**\n",
		plain.Code(clip(r.Old.Source, 200)), plain.Code(clip(r.New.Source, 200)), summary(r))
	for i, notice := range r.Notices {
		if i == 10 {
			fmt.Fprintf(&b, "\n> And %d more notices.\n", len(r.Notices)-i)
			break
		}
		fmt.Fprintf(&b, "\n> %s\n", plain.Markdown(clip(notice, 300)))
	}
	left := 0
	for _, part := range []struct {
		title  string
		folded bool
		has    func(*compare.Change) bool
	}{
		{"Breaking", false, func(c *compare.Change) bool { return !c.Accepted && c.Severity == compare.Breaking }},
		{"Warnings", false, func(c *compare.Change) bool { return !c.Accepted && c.Severity == compare.Warning }},
		{"Accepted", true, func(c *compare.Change) bool { return c.Accepted }},
		{"Info", true, func(c *compare.Change) bool { return !c.Accepted && c.Severity == compare.Info }},
	} {
		changes := slices.DeleteFunc(slices.Clone(r.Changes), func(c *compare.Change) bool { return !part.has(c) })
		switch {
		case len(changes) == 0:
		case left > 0:
			left += len(changes)
		case part.folded:
			fmt.Fprintf(&b, "\n<details>\n<summary>%s (%d)</summary>\n", part.title, len(changes))
			left = markdownSections(&b, outline(changes))
			b.WriteString("\n</details>\n")
		default:
			fmt.Fprintf(&b, "\n### %s\n", part.title)
			left = markdownSections(&b, outline(changes))
		}
	}
	if left > 0 {
		fmt.Fprintf(&b, "\n_%s did not fit in a comment. `--format json` and `--format html` have them all._\n", plain.Count(left, "more change"))
	}
	markdownNewAPI(&b, r)
	fmt.Fprintf(&b, "\n<sub>Read: %s.</sub>\n", whatWasRead(r.New))
	return b.String(), nil
}

// markdownSections writes as many rows as fit, and returns the number of changes left out.
func markdownSections(b *strings.Builder, sections []*section) (left int) {
	for _, s := range sections {
		heading := "\n**" + plain.Markdown(clip(s.heading, 200)) + "**\n\n"
		for _, r := range s.rows {
			item := heading + markdownItem(r)
			if left > 0 || b.Len()+len(item) > markdownLimit {
				left += r.count
				continue
			}
			b.WriteString(item)
			heading = ""
		}
	}
	return left
}

func markdownItem(r *row) string {
	var blocks []string
	if r.Words.Rewrite != "" {
		blocks = append(blocks,
			"Was: "+plain.Markdown(clip(r.Old.Text(), 1000)),
			"Now: "+plain.Markdown(clip(r.New.Text(), 1000)))
	}
	if r.Accepted {
		blocks = append(blocks, "Accepted: "+plain.Markdown(r.Reason))
	} else if r.Help != "" {
		blocks = append(blocks, markdownBlock("", r.Help))
	}
	if !r.Accepted {
		blocks = append(blocks, markdownExample(r.Change)...)
	}
	subject := r.subject(func(name string) string { return plain.Code(clip(name, 500)) })
	detail := plain.Markdown(clip(strings.ReplaceAll(r.detail(), "  (", " ("), 1000))
	item := strings.TrimSuffix(fmt.Sprintf("- %s %s: %s", r.Kind, subject, detail), ": ") + "\n"
	for _, block := range blocks {
		if len(item)+len(block) < longestItem {
			item += "\n" + indent(block, "  ") + "\n"
		}
	}
	return item
}

// markdownBlock fences text, unless it holds what a careless renderer could take for markup.
func markdownBlock(language, text string) string {
	if !strings.Contains(text, "<") {
		return plain.Fence(language, text)
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = plain.Markdown(strings.TrimSpace(line))
	}
	return strings.Join(lines, "<br>")
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
