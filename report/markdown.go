package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

// markdownLimit leaves room below the 65,536 characters that GitHub allows a comment.
const (
	markdownLimit = 60_000
	longestItem   = 6_000
)

const didNotFit = "\n_%s did not fit in a comment. `--format json` and `--format html` have them all._\n"

func renderMarkdown(r *compare.Report, _ Options) (string, error) {
	var b strings.Builder
	fmt.Fprintf(&b, "## API changes from %s to %s\n\n**%s**\n",
		plain.Code(plain.Clip(r.Old.Source, 200)), plain.Code(plain.Clip(r.New.Source, 200)), summary(r))
	for i, notice := range r.Notices {
		if i == 10 {
			fmt.Fprintf(&b, "\n> And %d more notices.\n", len(r.Notices)-i)
			break
		}
		fmt.Fprintf(&b, "\n> %s\n", plain.Markdown(plain.Clip(notice, 300)))
	}
	left, given := 0, advice{}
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
		changes := sets.Filter(r.Changes, part.has)
		switch {
		case len(changes) == 0:
		case left > 0:
			left += len(changes)
		case part.folded:
			fmt.Fprintf(&b, "\n<details>\n<summary>%s (%d)</summary>\n", part.title, len(changes))
			left = markdownSections(&b, outline(changes), given)
			b.WriteString("\n</details>\n")
		default:
			fmt.Fprintf(&b, "\n### %s\n", part.title)
			left = markdownSections(&b, outline(changes), given)
		}
	}
	if left > 0 {
		fmt.Fprintf(&b, didNotFit, plain.Count(left, "more change"))
	}
	markdownNewAPI(&b, r)
	fmt.Fprintf(&b, "\n<sub>Read: %s.</sub>\n", whatWasRead(r.New))
	return b.String(), nil
}

// markdownSections writes as many rows as fit, and returns the number of changes left out.
func markdownSections(b *strings.Builder, sections []*section, given advice) (left int) {
	for _, s := range sections {
		heading := "\n**" + plain.Markdown(plain.Clip(s.heading, 200)) + "**\n\n"
		for _, r := range s.rows {
			item := heading + markdownItem(r, given)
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

func markdownItem(r *row, given advice) string {
	var blocks []string
	if r.Words.Rewrite != "" {
		old, new := rewriteOf(r.Change)
		blocks = append(blocks, "Was: "+plain.Markdown(old), "Now: "+plain.Markdown(new))
	}
	if r.Accepted {
		blocks = append(blocks, "Accepted: "+plain.Markdown(r.Reason))
	} else {
		if help := given.fresh(r.Change); help != "" {
			blocks = append(blocks, markdownBlock("", help))
		}
		blocks = append(blocks, markdownExample(r.Change)...)
	}
	subject := r.subject(func(name string) string { return plain.Code(plain.Clip(name, 500)) })
	detail := plain.Markdown(plain.Clip(strings.ReplaceAll(r.detail(), "  (", " ("), 1000))
	item := strings.TrimSuffix(fmt.Sprintf("- %s %s: %s", r.Kind, subject, detail), ": ") + markdownPlaces(r) + "\n"
	for _, block := range blocks {
		if len(item)+len(block) < longestItem {
			item += "\n" + indent(block, "  ") + "\n"
		}
	}
	return item
}

// markdownPlaces gives the file and line of each of a row's changes, with each file once.
func markdownPlaces(r *row) string {
	var files []compare.Location
	lines := map[compare.Location][]string{}
	for _, c := range r.changes {
		if place, ok := placeOf(c); ok {
			file := compare.Location{Side: place.Side, Path: cmp.Or(place.Path, place.File)}
			files = append(files, file)
			if place.Line > 0 {
				lines[file] = append(lines[file], strconv.Itoa(place.Line))
			}
		}
	}
	var places []string
	for _, file := range sets.Unique(files) {
		place := strings.TrimSuffix(file.Path+":"+strings.Join(sets.Unique(lines[file]), ","), ":")
		place = plain.Code(plain.Clip(place, 300))
		if file.Side == "old" {
			place = "the old " + place
		}
		places = append(places, place)
	}
	if places == nil {
		return ""
	}
	return " · " + plain.Some(places, 4)
}

// markdownBlock fences text, unless it holds what a careless renderer could take for markup.
func markdownBlock(language, text string) string {
	if !strings.Contains(text, "<") {
		return plain.Fence(language, text)
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	return strings.Join(sets.Map(lines, func(line string) string { return plain.Markdown(strings.TrimSpace(line)) }), "<br>")
}
