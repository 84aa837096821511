package compare

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Acceptance lets known changes pass a gate. An empty Field means the type, resource or operation itself.
type Acceptance struct {
	Rule, Type, Field string
	Document          string // the REST document; any, if it is empty
	Reason            string

	// Keyword, Old and New must be those of the change, where they are set.
	Keyword  schema.Keyword
	Old, New schema.Value
	Digest   string // likewise; it stands for what those do not show, such as the text of a new subschema

	// Exact pins one change: names are taken to the letter, and the change may have no values but those
	// above. Without it, * in Rule, Type, Field and Document stands for any text.
	Exact bool
}

// Acceptances returns the entries that accept a change and no other. The change must not be folded.
func (c *Change) Acceptances(reason string) []Acceptance {
	a := Acceptance{
		Rule: c.Rule, Type: c.Type, Field: c.Field, Reason: reason,
		Keyword: c.Keyword, Old: respelt(c.Old), New: respelt(c.New), Digest: c.digest, Exact: true,
	}
	return sets.Map(orUnnamed(c.Documents), func(document string) Acceptance {
		a.Document = document
		return a
	})
}

func orUnnamed(documents []string) []string {
	if len(documents) == 0 {
		return []string{""}
	}
	return documents
}

// respelt returns a value as it reads once it has been written to a file.
func respelt(value schema.Value) schema.Value {
	docs, err := document.Parse(files.File{Name: "value.json", Text: string(value)})
	if err != nil || len(docs) != 1 {
		return value
	}
	return docs[0].Value()
}

func (a Acceptance) matches(c *group.Cause) bool {
	if !a.names(a.Field, c.Field) {
		return false
	}
	if !a.names(a.Type, c.Type) && (a.Exact || !Match(a.Type, schema.ShortName(c.Type))) {
		return false
	}
	return slices.ContainsFunc(c.Entries(), func(e rules.Entry) bool {
		return a.namesRule(e.Rule, c) && a.pins(string(a.Keyword), string(e.Keyword)) && a.pins(a.Digest, digestOf(e.Pin, c)) &&
			a.pins(string(a.Old), string(respelt(e.Old))) && a.pins(string(a.New), string(respelt(e.New)))
	})
}

// digestOf stands for what tells a cause from another with its rule, site and values. It is empty if nothing does.
func digestOf(pin []string, c *group.Cause) string {
	pin = slices.Concat(pin, slices.Sorted(slices.Values(c.Variants)))
	switch c.Within {
	case schema.ItemStep:
		pin = append(pin, "items")
	case schema.ValueStep:
		pin = append(pin, "values")
	}
	if strings.Join(pin, "") == "" {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", pin))
	return hex.EncodeToString(sum[:6])
}

// namesRule lets an entry for a CRD's removed field hold where Go shows that the field was tombstoned.
func (a Acceptance) namesRule(id string, c *group.Cause) bool {
	isRemoval := c.Kind == rules.Tombstoned && !slices.Contains(c.Surfaces, schema.Proto)
	return a.names(a.Rule, id) || isRemoval && a.names(a.Rule, "field-removed")
}

func (a Acceptance) names(pattern, name string) bool {
	return pattern == name || !a.Exact && Match(pattern, name)
}

func (a Acceptance) pins(want, got string) bool { return want == got || want == "" && !a.Exact }

// covers reports whether the entry holds in a document. A change names none where there is only one.
func (a Acceptance) covers(document string) bool {
	return a.Document == "" || document == "" || a.names(a.Document, document)
}

// Match reports whether text fits a pattern in which * stands for any text. Nothing else is
// special, since names hold brackets, braces and slashes.
func Match(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

// accept marks the causes that are accepted in every document that has them, and returns the entries that match none.
func accept(causes []*group.Cause, entries []Acceptance) (unmatched []Acceptance) {
	used := map[Acceptance]bool{}
	for _, c := range causes {
		open := slices.Clone(orUnnamed(c.Documents))
		reason := ""
		for _, a := range entries {
			if a.matches(c) && slices.ContainsFunc(orUnnamed(c.Documents), a.covers) {
				used[a] = true
				open = slices.DeleteFunc(open, a.covers)
				reason = cmp.Or(reason, a.Reason)
			}
		}
		if len(open) == 0 {
			c.Accepted, c.Excuse = true, reason
		}
	}
	return sets.Filter(entries, func(a Acceptance) bool { return !used[a] })
}
