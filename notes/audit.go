package notes

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Written is a note that someone wrote.
type Written struct {
	Text  string
	Pulls []int
}

// quote returns the note's first sentence in Markdown.
func (w Written) quote() string {
	uncredited, _, _ := strings.Cut(w.Text, "([#")
	return "“" + clip(markdown(schema.OpeningSentence(uncredited)), longestPurpose) + ".”"
}

// pullAmong returns the pull request that the note is credited to, which is the last that it cites.
func (w Written) pullAmong(history []PullRequest) PullRequest {
	if len(w.Pulls) == 0 {
		return PullRequest{}
	}
	number := w.Pulls[len(w.Pulls)-1]
	if i := slices.IndexFunc(history, func(pull PullRequest) bool { return pull.Number == number }); i >= 0 {
		return history[i]
	}
	return PullRequest{Number: number}
}

var pullReference = memo.Regexp(`(?:#|/pull/)(\d{1,9})\b`)

// ReadWritten reads a changelog in Markdown, whose notes are its list items, or the release team's JSON draft.
func ReadWritten(name string, data []byte) ([]Written, error) {
	file, err := files.Decode(name, data)
	if err != nil {
		return nil, files.Fault(name, err)
	}
	if strings.HasPrefix(strings.TrimSpace(file.Text), "{") {
		return readDraft(file)
	}
	if err := file.Damage(); err != nil && !strings.HasPrefix(strings.TrimSpace(file.Text), "<!--") {
		return nil, err
	}
	var written []Written
	open := false
	for line := range strings.Lines(file.Text) {
		switch trimmed := strings.TrimSpace(line); {
		case len(line) > 2 && slices.Contains([]string{"- ", "* ", "+ "}, strings.TrimPrefix(line, " ")[:2]):
			written, open = append(written, Written{Text: trimmed[1:]}), true
		case strings.HasPrefix(line, "#"):
			open = false
		case open:
			written[len(written)-1].Text += " " + trimmed
		}
	}
	for i, w := range written {
		written[i].Text = schema.Wording(w.Text)
		for _, match := range pullReference().FindAllStringSubmatch(w.Text, -1) {
			number, _ := strconv.Atoi(match[1]) // nine digits fit
			written[i].Pulls = append(written[i].Pulls, number)
		}
	}
	return written, nil
}

func readDraft(file files.File) ([]Written, error) {
	if _, err := document.Parse(file); err != nil {
		return nil, err
	}
	var entries map[string]entry
	if err := json.Unmarshal(file.Bytes(), &entries); err != nil {
		return nil, file.Pos(1).Errorf("not a release notes draft: expected an object of notes, keyed by pull request")
	}
	var written []Written
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if e := entries[key]; !e.DoNotPublish {
			number, _ := strconv.Atoi(key) // a key need not be a number
			written = append(written, Written{schema.Wording(cmp.Or(e.Text, e.Markdown)), []int{cmp.Or(e.Number, number)}})
		}
	}
	return written, nil
}

// Audit is where written notes and the schemas disagree.
type Audit struct {
	Uncovered []Note // drafts for the changes that no note covers
	Unshipped []Note // written notes whose change, or a field or version that they name, is not in the new release
	Traced    bool   // there was history to find the reverted pull requests in
}

// Check audits written notes. A change is covered by a note that cites its pull request or names it.
func Check(report *compare.Report, sources Sources, written []Written) *Audit {
	credit := newCreditor(sources.History)
	rest := *report
	rest.Changes = slices.DeleteFunc(sources.changesOf(report, credit), func(c *compare.Change) bool {
		pull, mention := credit.ofChange(c), mentionOf(c, report.Old.Release)
		return slices.ContainsFunc(written, func(w Written) bool {
			return pull != nil && slices.Contains(w.Pulls, pull.Number) || mention(w.Text)
		})
	})
	draft := gather(&rest, sources).draft()
	audit := &Audit{Traced: sources.History != nil}
	// A note on gates alone tells of no schema.
	audit.Uncovered = sets.Filter(slices.Concat(draft.APIChanges, draft.Deprecations), func(n Note) bool { return n.Changes != nil })
	var reverted []int
	for _, pull := range sources.History {
		if note, ok := unshipped(pull, written, report); ok {
			audit.Unshipped, reverted = append(audit.Unshipped, note), append(reverted, pull.Number)
		}
	}
	known := vocabularyOf(report, sources.History)
	for _, w := range written {
		missing := known.missingFrom(w)
		if len(missing) > 0 && !sets.Overlap(w.Pulls, reverted) {
			text := w.quote() + " It names " + plain.CodeList(missing) + ", which " + plain.Markdown(report.New.Source) + " does not have."
			audit.Unshipped = append(audit.Unshipped, Note{PullRequest: w.pullAmong(sources.History), Text: text})
		}
	}
	return audit
}

// unshipped returns a note where one was written for a pull request, and none of its changes reached the new release.
func unshipped(pull PullRequest, written []Written, report *compare.Report) (Note, bool) {
	at := slices.IndexFunc(written, func(w Written) bool { return slices.Contains(w.Pulls, pull.Number) })
	changes := worthANote(pull.Changes)
	isShipped := func(c *compare.Change) bool { return shipped(c, report) }
	if pull.Number == 0 || at < 0 || len(changes) == 0 || slices.ContainsFunc(changes, isShipped) {
		return Note{}, false
	}
	subjects := sets.Map(factsOf(changes), (*fact).Name)
	text := written[at].quote() + " Its change to " + plain.CodeList(subjects) +
		" is not in " + plain.Markdown(report.New.Source) + "."
	return Note{PullRequest: pull, Changes: changes, Text: text}, true
}

// mentionOf returns a test for whether a text names a change. A common word such as "status"
// counts only together with its kind.
func mentionOf(c *compare.Change, old *schema.Release) func(text string) bool {
	name := c.Context.Path.Last()
	owners := append(c.Roots(), schema.ShortName(c.Type))
	var qualifiers []string
	switch {
	case c.Context.Resource != nil:
		name, qualifiers = c.Context.Resource.Kind, []string{c.Context.Resource.Version}
		if successor(old, c.Context.Resource) == nil {
			qualifiers = nil
		}
	case name == "":
		name = schema.ShortName(c.Type)
	case name == strings.ToLower(name):
		qualifiers = owners
	}
	return func(text string) bool {
		says := func(word string) bool { return hasWord(text, word) }
		return says(name) && (qualifiers == nil || slices.ContainsFunc(qualifiers, says))
	}
}

func hasWord(text, word string) bool {
	isLetter := func(s string, i int) bool {
		return 0 <= i && i < len(s) && ('a' <= s[i] && s[i] <= 'z' || '0' <= s[i] && s[i] <= '9')
	}
	text, word = strings.ToLower(text), strings.ToLower(word)
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		if from += at; !isLetter(text, from-1) && !isLetter(text, from+len(word)) {
			return true
		}
	}
	return false
}

// shipped reports whether one pull request's change can still be seen in the new release.
func shipped(c *compare.Change, report *compare.Report) bool {
	old, new := report.Old.Release, report.New.Release
	if slices.ContainsFunc(report.Changes, func(final *compare.Change) bool { return sets.Overlap(final.Context.Edits, c.Context.Edits) }) {
		return true
	}
	// The report does not list what lies inside a type that is new or gone.
	switch {
	case c.Context.Operation:
		return false
	case c.Kind == compare.Added:
		return new.Has(c.Type, c.Context.Path...) || !new.Has(c.Type) && movedOn(c, new)
	case c.Kind.IsGone():
		return !new.Has(c.Type, c.Context.Path...)
	}
	return !old.Has(c.Type, c.Context.Path...) || !new.Has(c.Type, c.Context.Path...)
}

// movedOn reports whether a field lives on in another version of a type whose own version is gone.
func movedOn(c *compare.Change, release *schema.Release) bool {
	return slices.ContainsFunc(release.APIs, func(api *schema.API) bool {
		return sets.Any(api.Types, func(name string, t *schema.Type) bool {
			return schema.ShortName(name) == schema.ShortName(c.Type) && api.At(t, c.Context.Path) != nil
		})
	})
}

// Markdown returns the audit's two lists.
func (a *Audit) Markdown() string {
	var b strings.Builder
	const none = "_None._\n"
	whyEmpty := none
	if !a.Traced {
		whyEmpty = "_None by their names. Finding reverted pull requests needs two git revisions as the sides._\n"
	}
	sectionOr(&b, "## Schema changes that no note covers", a.Uncovered, none)
	sectionOr(&b, "## Notes whose schema change did not ship", a.Unshipped, whyEmpty)
	return strings.TrimPrefix(b.String(), "\n")
}

// JSON returns the audit's two lists.
func (a *Audit) JSON() (string, error) {
	asEntry := func(n Note) entry { return n.entry("api-change") }
	return plain.JSON(struct {
		Uncovered []entry `json:"uncovered"`
		Unshipped []entry `json:"unshipped"`
		Traced    bool    `json:"traced"`
	}{sets.Map(a.Uncovered, asEntry), sets.Map(a.Unshipped, asEntry), a.Traced})
}
