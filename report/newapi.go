package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// newLine is one line of a list of new API.
type newLine struct {
	Name, Facts, Summary string
}

// newLines spells a change's new fields from its subject, as in "Pod.spec.responders[].name".
func newLines(c *compare.Change) []newLine {
	return sets.Map(c.NewFields, func(f compare.NewField) newLine {
		rest := strings.TrimPrefix(f.Path, c.Field)
		name := c.Subject() + rest
		if c.Field == "" && c.Context.Operation {
			name = strings.TrimSpace(c.Subject() + " " + rest)
		} else if c.Field == "" {
			name = schema.JoinPath(c.Subject(), rest)
		}
		return newLine{name, sayNewField(f, c.Context.PlainProto), f.Summary}
	})
}

func sayNewField(f compare.NewField, withNumber bool) string {
	facts := []string{f.Type}
	add := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	add(withNumber && f.Number != 0, fmt.Sprint("protobuf ", f.Number))
	add(f.Required, "required")
	add(f.Default != "", "default "+f.Default.Readable())
	add(f.ListType != "" && f.ListMapKeys == nil, "listType "+f.ListType)
	add(f.ListMapKeys != nil, "listType "+f.ListType+" by "+plain.List(f.ListMapKeys))
	for _, keyword := range slices.Sorted(maps.Keys(f.Limits)) {
		facts = append(facts, sayLimit(keyword, f.Limits[keyword]))
	}
	add(f.Gates != nil, "feature gate "+plain.List(f.Gates))
	add(f.SameAs != "", "with the fields of "+f.SameAs)
	return plain.Join(", ", facts...)
}

func sayLimit(keyword string, value schema.Value) string {
	switch {
	case value == schema.True:
		return keyword
	case value.Kinds() == schema.Array:
		return keyword + " [" + strings.Join(sets.Map(value.Items(), schema.Value.Readable), ", ") + "]"
	}
	return keyword + " " + value.Readable()
}

// newList is the lines of one change.
type newList struct {
	heading string
	lines   []newLine
}

// newListsOf returns the lists of a report by API version. One that repeats another version's is a single line.
func newListsOf(r *compare.Report) []newList {
	var lists []newList
	bySubject := map[[2]string][]newList{}
	for _, c := range r.Changes {
		if len(c.NewFields) == 0 {
			continue
		}
		list := newList{headingOf(c), newLines(c)}
		group, _ := splitHeading(list.heading)
		key := [2]string{group, c.Subject()}
		isSame := func(other newList) bool {
			return other.heading != list.heading && slices.Equal(other.lines, list.lines)
		}
		if i := slices.IndexFunc(bySubject[key], isSame); i >= 0 {
			list.lines = []newLine{{Name: c.Subject(), Facts: "as in " + bySubject[key][i].heading}}
		} else {
			bySubject[key] = append(bySubject[key], list)
		}
		lists = append(lists, list)
	}
	slices.SortStableFunc(lists, func(a, b newList) int {
		return cmp.Or(strings.Compare(a.heading, b.heading), strings.Compare(a.lines[0].Name, b.lines[0].Name))
	})
	return lists
}

func (t *terminal) newAPI(r *compare.Report) {
	heading := ""
	for _, list := range newListsOf(r) {
		if list.heading != heading {
			heading = list.heading
			t.line()
			t.line(t.paint(bold, "New in "+heading))
		}
		for _, line := range list.lines {
			t.line("  ", t.paint("", line.Name), "  ", t.paint("", line.Facts))
			t.block(dim, plain.Line(line.Summary))
		}
	}
}

// markdownNewAPI writes the lists in the room that the changes have left.
func markdownNewAPI(b *strings.Builder, r *compare.Report) {
	lists := newListsOf(r)
	if len(lists) == 0 {
		return
	}
	// Where not all fit, the deepest fields of each list give way.
	var text string
	var left int
	for _, depth := range []int{100, 6, 4, 3, 2, 1} {
		var fits bool
		if text, left, fits = markdownLists(lists, depth, markdownLimit-b.Len()); fits {
			break
		}
	}
	b.WriteString("\n### New API\n" + text)
	if left > 0 {
		fmt.Fprintf(b, didNotFit, plain.Count(left, "more field"))
	}
}

// markdownLists writes the lines down to a depth. It counts those that it leaves out, and reports whether the room was enough.
func markdownLists(lists []newList, depth, room int) (text string, left int, fits bool) {
	var b strings.Builder
	heading := ""
	fits = true
	for _, list := range lists {
		for _, line := range list.lines {
			if !fits || schema.Depth(line.Name)-schema.Depth(list.lines[0].Name) > depth {
				left++
				continue
			}
			item := line.markdown()
			if list.heading != heading {
				item = "\n**" + plain.Markdown(plain.Clip(list.heading, 200)) + "**\n\n" + item
			}
			if fits = b.Len()+len(item) <= room; fits {
				b.WriteString(item)
				heading = list.heading
			} else {
				left++
			}
		}
	}
	return b.String(), left, fits
}

func (l newLine) markdown() string {
	item := "- " + plain.Code(plain.Clip(l.Name, 500))
	if l.Facts != "" {
		item += " (" + plain.Markdown(plain.Clip(l.Facts, 1000)) + ")"
	}
	if l.Summary != "" {
		item += ": " + plain.Markdown(plain.Clip(l.Summary, 300))
	}
	return item + "\n"
}

// NewLines lists what lies below the new thing. The card's own table tells of that thing itself.
func (c *card) NewLines() []newLine {
	if len(c.NewFields) == 0 || len(c.NewFields) == 1 && c.NewFields[0].SameAs == "" {
		return nil
	}
	return newLines(c.Change)
}
