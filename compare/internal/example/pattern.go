package example

import (
	"cmp"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
)

// writer writes strings that a pattern is likely to match. Its choices are seeded, so the same
// schema always gives the same example.
type writer struct {
	random  *rand.Rand
	stretch int // how often an open repetition repeats at most
	plain   bool
	text    strings.Builder
}

// matching returns strings for a pattern, some of them stretched towards a length.
func matching(pattern string, length, tries int) []string {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || pattern == "" {
		return nil
	}
	random := rand.New(rand.NewPCG(1, uint64(length)))
	var texts []string
	for try := range tries {
		w := writer{random: random, stretch: []int{0, length, 2, 8}[try%4], plain: try < 4}
		if try%16 == 3 {
			w.stretch = 300 // reaches the end of counted repetitions
		}
		w.write(tree)
		text := w.text.String()
		texts = append(texts, text)
		// A character that may repeat usually may repeat more, or less, often.
		if runes := []rune(text); len(runes) > length {
			texts = append(texts, string(runes[:length]), string(runes[len(runes)-length:]))
		} else if len(runes) > 0 {
			gap := length - len(runes)
			texts = append(texts, strings.Repeat(string(runes[0]), gap)+text, text+strings.Repeat(string(runes[len(runes)-1]), gap))
		}
	}
	return texts
}

// probes returns many strings for a pattern, which may be empty, shortest first.
func probes(pattern string, least int) []string {
	texts := matching(pattern, max(least, 1), 400)
	if texts == nil {
		texts = []string{strings.Repeat("a", max(min(least, maxLength), 1))}
	}
	// A pattern that is not anchored lets anything stand around it.
	for _, text := range texts[:min(len(texts), 4)] {
		for _, extra := range []string{"!", "A", "a", "1", " ", "-"} {
			texts = append(texts, text+extra, extra+text, strings.Repeat(extra, len(text)))
		}
	}
	texts = append(texts, "")
	slices.SortStableFunc(texts, func(a, b string) int {
		return cmp.Compare(cmp.Or(len(a), maxLength), cmp.Or(len(b), maxLength))
	})
	return texts
}

func (w *writer) write(re *syntax.Regexp) {
	if w.text.Len() > maxLength {
		return
	}
	switch re.Op {
	case syntax.OpLiteral:
		w.text.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		w.pick(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.pick([]rune{' ', '~'})
	case syntax.OpAlternate:
		w.write(re.Sub[w.random.IntN(len(re.Sub))])
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			w.write(sub)
		}
	case syntax.OpStar:
		w.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.repeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		w.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		w.repeat(re.Sub[0], re.Min, re.Max)
	}
}

func (w *writer) repeat(re *syntax.Regexp, least, most int) {
	if most < 0 || most > least+w.stretch {
		most = least + w.stretch
	}
	times := most
	if !w.plain {
		times = []int{least, most, least + w.random.IntN(most-least+1)}[w.random.IntN(3)]
	}
	// Nested repetitions multiply, even those that write nothing.
	defer func(stretch int) { w.stretch = stretch }(w.stretch)
	if times > 2 {
		w.stretch = min(w.stretch, 1)
	}
	for range times {
		before := w.text.Len()
		if w.write(re); w.text.Len() == before {
			break
		}
	}
}

// pick writes a character of a class, which is pairs of first and last. It prefers what can be typed.
func (w *writer) pick(class []rune) {
	typed := make([]rune, 0, 96)
	for i := 0; i < len(class); i += 2 {
		for r := max(class[i], ' '); r <= min(class[i+1], '~'); r++ {
			typed = append(typed, r)
		}
	}
	switch {
	case w.plain && slices.Contains(typed, 'a'):
		w.text.WriteByte('a')
	case len(typed) > 0:
		w.text.WriteRune(typed[w.random.IntN(len(typed))])
	case len(class) > 0:
		w.text.WriteRune(class[0])
	}
}
