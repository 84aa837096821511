package rules

import (
	"fmt"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Words is all that is said of a finding. It is made last, and nothing reads it back.
type Words struct {
	Detail       string // follows the subject in a report, as in "maximum 9 → 8"
	FollowsKind  bool   // Detail goes on from the change's kind, as "to size" does from "renamed"
	StatesNumber bool   // Detail tells of the protobuf name or number, so a report need not
	Several      string // Detail for several subjects, where that differs
	Rewrite      string // stands for Detail where the old and new text get a line each

	OwnLine bool // Detail leaves so much out that the change shares its line with no other

	Note   Phrase // what happened, for a changelog
	Advice Phrase // what users must do, where the change is breaking
}

// Phrase is a sentence in Markdown, with a gap for its subjects.
type Phrase = plain.Phrase

func phrase(before, after string) Phrase { return plain.NewPhrase(before, after) }

// named is a phrase whose subject follows a noun, as in "Added the operation …".
func named(verb, noun string) Phrase { return phrase(verb+" ", "").Noun(noun) }

// changedFromTo is the phrase "Changed the pattern of … from a to b".
func changedFromTo(what, old, new string) Phrase {
	return phrase("Changed the "+what+" of ", " from "+old+" to "+new)
}

// Advice that many rules give.
var (
	stopUsing  = phrase("Stop using ", ", which is gone").Several("Stop using ", ", which are gone")
	alwaysSet  = phrase("Set ", " wherever it is left out").Several("Set ", " wherever they are left out")
	expectMore = phrase("Check that clients can handle the new values of ", "")
	reencode   = phrase("Upgrade the readers and writers of ", " together, and migrate stored data")
)

// always is for a rule whose words do not depend on its facts.
func always(w Words) func(Facts) Words { return func(Facts) Words { return w } }

// showAll lists values for a report. The JSON report has them all.
func showAll(values []schema.Value) string {
	const most = 8
	if len(values) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(texts(values[:most]), ", "), len(values)-most)
	}
	return strings.Join(texts(values), ", ")
}

func texts(values []schema.Value) []string {
	return sets.Map(values, text)
}

// text keeps the empty string from vanishing.
func text(v schema.Value) string {
	if v == `""` {
		return string(v)
	}
	return v.Text()
}

// code spells a value for a note.
func code(v schema.Value) string { return plain.Code(text(v)) }

// codeAll lists values for a note.
func codeAll(values []schema.Value) string { return plain.CodeList(texts(values)) }

// quoteAll returns some strings as a list, in their order.
func quoteAll(items []string) schema.Value {
	return schema.ListOf(sets.Map(items, schema.Quote))
}

// fromTo returns the facts of one name or text that became another.
func fromTo(old, new string) Facts { return Facts{Old: schema.Quote(old), New: schema.Quote(new)} }

// asRewrite lets a report give two long texts a line each.
func (w Words) asRewrite(summary string) Words {
	if len(w.Detail) > 60 {
		w.Rewrite = summary
	}
	return w
}

func (w Words) withAdvice(advice Phrase) Words {
	w.Advice = advice
	return w
}
