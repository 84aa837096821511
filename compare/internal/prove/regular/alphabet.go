package regular

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// readable lists the characters that examples are made of, best first.
const readable = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:*@+=~!#$%&()<>?[]^{|},; '\"`\\"

// class is some of the characters that none of the patterns tells apart, best first.
type class []rune

// alphabet splits all characters into classes. Each lists up to size of its characters.
func alphabet(conditions []Condition, size int) []class {
	tests := characterTests(conditions)
	candidates := []rune(readable)
	cuts := boundaries(tests)
	for i, first := range cuts[:len(cuts)-1] {
		for r, taken := first, 0; r < cuts[i+1] && taken < size; r++ {
			if utf8.ValidRune(r) && !strings.ContainsRune(readable, r) {
				candidates = append(candidates, r)
				taken++
			}
		}
	}
	unreadable := candidates[len(readable):]
	slices.SortStableFunc(unreadable, func(a, b rune) int { return obscurity(a) - obscurity(b) })

	var classes []class
	index := map[string]int{}
	for _, r := range candidates {
		signature := []byte{byte(neighbour(r))}
		for _, test := range tests {
			signature = append(signature, 0)
			if test.MatchRune(r) {
				signature[len(signature)-1] = 1
			}
		}
		i, known := index[string(signature)]
		if !known {
			i = len(classes)
			index[string(signature)] = i
			classes = append(classes, nil)
		}
		if len(classes[i]) < size {
			classes[i] = append(classes[i], r)
		}
	}
	return classes
}

func obscurity(r rune) int {
	if unicode.IsPrint(r) {
		return 0
	}
	return 1
}

// neighbour returns a character that looks the same as r to \b, ^ and $.
func neighbour(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

// characterTests returns the distinct instructions that read a character.
func characterTests(conditions []Condition) []*syntax.Inst {
	var tests []*syntax.Inst
	seen := map[string]bool{}
	for _, condition := range conditions {
		var previous []rune
		for i := range condition.Language.program.Inst {
			inst := &condition.Language.program.Inst[i]
			// A counted repetition has one copy of its class for each count.
			if len(inst.Rune) == 0 || len(previous) > 1 && slices.Equal(previous, inst.Rune) {
				continue
			}
			previous = inst.Rune
			if key := fmt.Sprint(inst.Arg, inst.Rune); !seen[key] {
				seen[key] = true
				tests = append(tests, inst)
			}
		}
	}
	return tests
}

// boundaries returns the characters at which some test may change its answer, in order.
func boundaries(tests []*syntax.Inst) []rune {
	cuts := []rune{0, '\n', '\n' + 1, unicode.MaxRune + 1}
	for _, test := range tests {
		if len(test.Rune) > 1 {
			for pair := range slices.Chunk(test.Rune, 2) {
				cuts = append(cuts, pair[0], pair[1]+1)
			}
			continue
		}
		only := test.Rune[0]
		cuts = append(cuts, only, only+1)
		for r := unicode.SimpleFold(only); r != only; r = unicode.SimpleFold(r) {
			cuts = append(cuts, r, r+1)
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}
