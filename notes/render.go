package notes

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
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

// Markdown returns the note with its credit.
func (n Note) Markdown() string {
	text := n.Text + n.PullRequest.credit()
	var names []string
	for _, sig := range n.SIGs {
		names = append(names, plain.Markdown(sigName(sig)))
	}
	if names != nil {
		text += " [SIG " + plain.List(names) + "]"
	}
	return text
}

func section[T interface{ Markdown() string }](b *strings.Builder, heading string, entries []T) {
	b.WriteString("\n" + heading + "\n\n")
	for _, entry := range entries {
		b.WriteString("- " + entry.Markdown() + "\n")
	}
	if len(entries) == 0 {
		b.WriteString(nothing)
	}
}

// Markdown returns the draft in the layout of Kubernetes' changelog.
func (d *Draft) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "## Changelog since %s\n", plain.Markdown(d.Old))
	if len(d.Urgent) > 0 {
		section(&b, "## Urgent Upgrade Notes\n\n### (No, really, you MUST read this before you upgrade)", d.Urgent)
	}
	b.WriteString("\n## Changes by Kind\n")
	if len(d.Deprecations) > 0 {
		section(&b, "### Deprecation", d.Deprecations)
	}
	section(&b, "### API Change", d.APIChanges)
	if d.Dependencies != nil {
		section(&b, "## Dependencies\n\n### Added", d.Dependencies.Added)
		section(&b, "### Changed", d.Dependencies.Changed)
		section(&b, "### Removed", d.Dependencies.Removed)
	}
	return b.String()
}

// ReleaseNote returns the fenced block of a pull request's description.
func (d *Draft) ReleaseNote() string {
	var lines []string
	for _, n := range slices.Concat(d.APIChanges, d.Deprecations) {
		lines = append(lines, n.Text)
	}
	for _, n := range d.Urgent {
		lines = append(lines, "ACTION REQUIRED: "+n.Text)
	}
	if lines == nil {
		lines = []string{"NONE"}
	}
	return plain.Fence("release-note", strings.Join(lines, "\n")) + "\n"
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

// JSON returns the draft in the shape of the release team's: an object keyed by pull request.
// Notes with no pull request have the keys note-001 and so on.
func (d *Draft) JSON() (string, error) {
	entries := map[string]entry{}
	uncredited := 0
	for i, n := range slices.Concat(d.Deprecations, d.APIChanges) {
		p := n.PullRequest
		key, kind := strconv.Itoa(p.Number), "api-change"
		if _, taken := entries[key]; taken || p.Number == 0 {
			uncredited++
			key = fmt.Sprintf("note-%03d", uncredited)
		}
		if i < len(d.Deprecations) {
			kind = "deprecation"
		}
		entries[key] = n.entry(kind)
	}
	return plain.JSON(entries)
}
