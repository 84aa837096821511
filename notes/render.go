package notes

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

const nothing = "_Nothing has changed._\n"

// URL returns the pull request's address, or nothing.
func (p PullRequest) URL() string {
	if p.RepoURL == "" || p.Number == 0 {
		return ""
	}
	return p.RepoURL + "/pull/" + strconv.Itoa(p.Number)
}

// AuthorURL returns the address of the author's profile, or nothing.
func (p PullRequest) AuthorURL() string {
	repo, err := url.Parse(p.RepoURL)
	if err != nil || repo.Host == "" || p.Author == "" {
		return ""
	}
	return (&url.URL{Scheme: repo.Scheme, Host: repo.Host, Path: "/" + p.Author}).String()
}

func (p PullRequest) credit() string {
	link := func(text, address string) string {
		if address == "" {
			return text
		}
		return "[" + text + "](" + address + ")"
	}
	if p.Number == 0 {
		return ""
	}
	parts := []string{link("#"+strconv.Itoa(p.Number), p.URL())}
	if p.Author != "" {
		parts = append(parts, link("@"+plain.Markdown(p.Author), p.AuthorURL()))
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// attribution is the note's credit and its SIGs.
func (n Note) attribution() string {
	names := sets.Map(n.SIGs, func(sig string) string { return plain.Markdown(sigName(sig)) })
	if names == nil {
		return n.PullRequest.credit()
	}
	return n.PullRequest.credit() + " [SIG " + plain.Some(names, handful) + "]"
}

// Markdown returns the note with its credit, which ends its first paragraph.
func (n Note) Markdown() string {
	paragraph, _, _ := strings.Cut(n.Text, "\n")
	return paragraph + n.attribution() + n.Text[len(paragraph):]
}

func section[T interface{ Markdown() string }](b *strings.Builder, heading string, entries []T) {
	sectionOr(b, heading, entries, nothing)
}

func sectionOr[T interface{ Markdown() string }](b *strings.Builder, heading string, entries []T, ifEmpty string) {
	b.WriteString("\n" + heading + "\n\n")
	for _, entry := range entries {
		b.WriteString("- " + entry.Markdown() + "\n")
	}
	if len(entries) == 0 {
		b.WriteString(ifEmpty)
	}
}

// Markdown returns the draft in its layout.
func (d *Draft) Markdown() string {
	var b strings.Builder
	if d.Layout == General {
		d.writeGeneral(&b)
	} else {
		d.writeKubernetes(&b)
	}
	if len(d.Metrics) > 0 {
		section(&b, "### Deprecated/changed metrics", d.Metrics)
	}
	if d.Dependencies != nil {
		section(&b, "## Dependencies\n\n### Added", d.Dependencies.Added)
		section(&b, "### Changed", d.Dependencies.Changed)
		section(&b, "### Removed", d.Dependencies.Removed)
	}
	return b.String()
}

func (d *Draft) writeKubernetes(b *strings.Builder) {
	fmt.Fprintf(b, "## Changelog since %s\n", plain.Markdown(d.Old))
	if len(d.Urgent) > 0 {
		section(b, "## Urgent Upgrade Notes\n\n### (No, really, you MUST read this before you upgrade)", d.Urgent)
	}
	b.WriteString("\n## Changes by Kind\n")
	if len(d.Deprecations) > 0 {
		section(b, "### Deprecation", d.Deprecations)
	}
	section(b, "### API Change", d.APIChanges)
}

func (d *Draft) writeGeneral(b *strings.Builder) {
	switch old, new := plain.Markdown(d.OldVersion), plain.Markdown(d.NewVersion); {
	case new == "":
		fmt.Fprintf(b, "## API changes since %s\n", plain.Markdown(d.Old))
	case old == "" || old == new:
		fmt.Fprintf(b, "## API changes in version %s, since %s\n", new, plain.Markdown(d.Old))
	default:
		fmt.Fprintf(b, "## API changes in version %s, since %s\n", new, old)
	}
	for _, s := range d.Sections {
		b.WriteString("\n### " + s.Title + "\n")
		for i, note := range s.Notes {
			switch {
			case i > 0 && note.Group == s.Notes[i-1].Group:
			case note.Group == "":
				b.WriteString("\n")
			default:
				b.WriteString("\n#### " + plain.Markdown(note.Group) + "\n\n")
			}
			b.WriteString("- " + note.Markdown() + "\n")
		}
	}
	if len(d.Sections) == 0 {
		b.WriteString("\n" + nothing)
	}
}

// ReleaseNote returns the fenced block of a pull request's description.
func (d *Draft) ReleaseNote() string {
	lines := sets.Map(slices.Concat(d.APIChanges, d.Deprecations, d.Metrics), func(n Note) string { return n.Text })
	for _, n := range d.Urgent {
		lines = append(lines, "ACTION REQUIRED: "+n.Text)
	}
	return plain.Fence("release-note", cmp.Or(strings.Join(lines, "\n"), "NONE")) + "\n"
}

// entry is a note in the release team's JSON draft.
type entry struct {
	Commit         string   `json:"commit,omitzero"`
	Text           string   `json:"text"`
	Markdown       string   `json:"markdown"`
	Author         string   `json:"author,omitzero"`
	AuthorURL      string   `json:"author_url,omitzero"`
	URL            string   `json:"pr_url,omitzero"`
	Number         int      `json:"pr_number,omitzero"`
	Kinds          []string `json:"kinds"`
	SIGs           []string `json:"sigs,omitempty"`
	ActionRequired bool     `json:"action_required,omitzero"`
	DoNotPublish   bool     `json:"do_not_publish,omitzero"`
}

func (n Note) entry(kind string) entry {
	p := n.PullRequest
	return entry{
		Commit: p.Commit, Text: n.Text, Markdown: n.Markdown(), Author: p.Author, AuthorURL: p.AuthorURL(),
		URL: p.URL(), Number: p.Number, Kinds: []string{kind}, SIGs: n.SIGs, ActionRequired: n.Action != "",
	}
}

// firstSpareKey is above the number of any pull request, and fits in 32 bits.
const firstSpareKey = 1_000_000_001

// JSON returns the draft in the shape of the release team's: an object keyed by pull request.
// Its tools take only numbers for keys, so a note with no pull request gets a spare one.
func (d *Draft) JSON() (string, error) {
	entries := map[string]entry{}
	spare := firstSpareKey
	add := func(kind string, notes []Note) {
		for _, n := range notes {
			key := strconv.Itoa(n.PullRequest.Number)
			if _, taken := entries[key]; taken || n.PullRequest.Number == 0 {
				key = strconv.Itoa(spare)
				spare++
			}
			entries[key] = n.entry(kind)
		}
	}
	add("deprecation", d.Deprecations)
	add("api-change", d.APIChanges)
	add("api-change", d.Metrics)
	return plain.JSON(entries)
}
