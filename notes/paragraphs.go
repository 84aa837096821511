package notes

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

const (
	longestParagraph = 500 // characters, with the credit
	longestItem      = longestParagraph - len(itemMark)
	mostInParagraph  = 2 // sentences with a subject of their own; more make a list
	mostItems        = 8 // in a list that may be cut short
	itemMark         = "\n  - "
)

// room returns how long the note's first paragraph may be, with room for its bullet and its credit.
func (n Note) room() int { return longestParagraph - len("- ") - len(n.attribution()) }

// sentences collects phrases in the order in which they first appear. Subjects of which the same is said share one.
type sentences []saying

type saying struct {
	phrase  plain.Phrase
	subject subject
}

func (s *sentences) add(p plain.Phrase, about subject) {
	*s = append(*s, saying{p, about})
}

// texts returns the sentences, each short enough for an item of a list.
func (s *sentences) texts() []string { return s.within(longestItem) }

// asNotes returns a copy of a note for each sentence.
func (s *sentences) asNotes(note Note) []Note {
	return sets.Map(s.within(note.room()), func(text string) Note {
		note.Text = text
		return note
	})
}

// within fills the gaps. A phrase with more subjects than there is room for is said several times.
func (s *sentences) within(room int) []string {
	var texts []string
	for _, alike := range sets.GroupBy(sets.Unique(*s), func(said saying) plain.Phrase { return said.phrase }) {
		p, subjects := alike[0].phrase, sets.Map(alike, func(said saying) subject { return said.subject })
		for len(subjects) > 0 {
			n := 1
			for n < len(subjects) && len(p.Fill(spell(subjects[:n+1])...)) <= room {
				n++
			}
			texts = append(texts, clip(p.Fill(spell(subjects[:n])...), room))
			subjects = subjects[n:]
		}
	}
	return texts
}

// clip cuts Markdown short at a space that is outside every code span.
func clip(text string, most int) string {
	const mark = " …"
	if len(text) <= most {
		return text
	}
	cut := max(most-len(mark), 0)
	for cut > 0 && (text[cut] != ' ' || strings.Count(text[:cut], "`")%2 == 1) {
		cut--
	}
	return strings.TrimRight(text[:cut], ",;:") + mark
}

// fits reports whether some sentences can be one paragraph.
func fits(texts []string, room int) bool {
	return len(texts) <= mostInParagraph && len(strings.Join(texts, " ")) <= room
}

// nest puts a list below a lead sentence.
func nest(lead string, items []string, room int) string {
	return strings.Join(slices.Concat([]string{clip(lead, room)}, items), itemMark)
}
