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

// room returns how long the note's first paragraph may be, beside its bullet and its credit.
func (n Note) room() int { return longestParagraph - len("- ") - len(n.attribution()) }

// sentences collects phrases in the order in which they first appear. Subjects of which the same is said share one.
type sentences struct {
	order    []plain.Phrase
	subjects map[plain.Phrase][]subject
	said     map[saying]bool
}

type saying struct {
	phrase  plain.Phrase
	subject subject
}

func (s *sentences) add(p plain.Phrase, about subject) {
	if s.subjects == nil {
		s.subjects, s.said = map[plain.Phrase][]subject{}, map[saying]bool{}
	}
	if s.said[saying{p, about}] {
		return
	}
	s.said[saying{p, about}] = true
	if s.subjects[p] == nil {
		s.order = append(s.order, p)
	}
	s.subjects[p] = append(s.subjects[p], about)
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
	for _, p := range s.order {
		for subjects := s.subjects[p]; len(subjects) > 0; {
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
	return len(texts) <= mostInParagraph && len(joinSentences(texts)) <= room
}

// nest puts a list below a lead sentence.
func nest(lead string, items []string, room int) string {
	return strings.Join(slices.Concat([]string{clip(lead, room)}, items), itemMark)
}

func joinSentences(texts []string) string { return strings.Join(texts, " ") }
