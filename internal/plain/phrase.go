package plain

// Phrase is a sentence in Markdown, with a gap for its subjects and no full stop.
type Phrase struct {
	Before, After               string
	BeforeSeveral, AfterSeveral string // for several subjects
	Preposition                 string // leads to the API versions; "in" unless it is set
}

// NewPhrase returns a phrase that reads the same for one subject and for several.
func NewPhrase(before, after string) Phrase {
	return Phrase{Before: before, After: after, BeforeSeveral: before, AfterSeveral: after}
}

// Several gives the phrase other words for several subjects.
func (p Phrase) Several(before, after string) Phrase {
	p.BeforeSeveral, p.AfterSeveral = before, after
	return p
}

// With gives the phrase its preposition.
func (p Phrase) With(preposition string) Phrase {
	p.Preposition = preposition
	return p
}

// Noun names the subjects just before the gap, as in "Added the field …".
func (p Phrase) Noun(noun string) Phrase {
	p.Before += "the " + noun + " "
	p.BeforeSeveral += "the " + noun + "s "
	return p
}

// Left puts text right before the gap. The empty phrase stays empty.
func (p Phrase) Left(text string) Phrase {
	if p != (Phrase{}) {
		p.Before += text
		p.BeforeSeveral += text
	}
	return p
}

// Right puts text right after the gap.
func (p Phrase) Right(text string) Phrase {
	p.After, p.AfterSeveral = text+p.After, text+p.AfterSeveral
	return p
}

// Then puts text at the end.
func (p Phrase) Then(text string) Phrase { return p.ThenEither(text, text) }

// ThenEither is Then for text that depends on the number of subjects.
func (p Phrase) ThenEither(one, several string) Phrase {
	p.After += one
	p.AfterSeveral += several
	return p
}

// Fill returns the sentence about some subjects.
func (p Phrase) Fill(subjects ...string) string {
	if len(subjects) > 1 {
		return p.BeforeSeveral + List(subjects) + p.AfterSeveral
	}
	return p.Before + List(subjects) + p.After
}
