package regular

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dlclark/regexp2"

	"github.com/apidelta/apidelta/compare/internal/prove/budget"
)

// Backtracking is a pattern of ECMA 262 that may look around or refer back. It can only be run.
type Backtracking struct {
	matcher *regexp2.Regexp
	loops   int  // how many repetitions and alternatives it has
	nested  bool // one of them lies in a group that repeats
}

// CompileECMA reads such a pattern.
func CompileECMA(pattern string) (*Backtracking, error) {
	matcher, err := regexp2.Compile(pattern, regexp2.ECMAScript)
	if err != nil {
		return nil, err
	}
	b := &Backtracking{matcher: matcher}
	tokens := ecmaToken().FindAllString(pattern, -1)
	for i, token := range tokens {
		if isChoice(token) {
			b.loops++
		}
		if end := i + closing(tokens[i:]); nesting(token) > 0 && end+1 < len(tokens) {
			repeats := strings.Contains("*+{", tokens[end+1])
			if repeats && slices.ContainsFunc(tokens[min(i+2, end):end], isChoice) {
				b.nested = true
				b.loops += leastRepeats(tokens[end+1:]) // even those that match nothing are tried
			}
		}
	}
	return b, nil
}

// leastRepeats returns the n of tokens that start with {n, or else 0.
func leastRepeats(tokens []string) int {
	n := 0
	_, _ = fmt.Sscanf(strings.Join(tokens[:min(len(tokens), 6)], ""), "{%d", &n)
	return n
}

func isChoice(token string) bool { return strings.Contains("*+{|?", token) }

// Cost returns the steps that running the pattern on a string is charged: by the most that it could take.
func (b *Backtracking) Cost(s string) int {
	const perStep = 1000 // the estimate is far above what all but a hostile pattern takes
	// Each loop picks where it ends. One inside another picks again at each character.
	ways := 1.0
	for i := range min(b.loops, 64) {
		ways *= float64(len(s)+i+1) / float64(i+1)
	}
	for i := 0; b.nested && i < min(len(s), 64); i++ {
		ways *= 2
	}
	return 1 + int(min(ways/perStep, 1e12))
}

// Matches runs the pattern. The matcher can be stopped only by the clock, which would make results
// differ between runs. So its cost is paid first, and if that exhausts the budget it is not run.
func (b *Backtracking) Matches(s string, steps *budget.Steps) bool {
	if !steps.Spend(b.Cost(s)) {
		return false
	}
	matched, _ := b.matcher.MatchString(s) // the only error is a timeout, and none is set
	return matched
}

// Samples returns strings that may well match a pattern which has no translation: those that match
// it without its lookarounds and back references.
func Samples(pattern string, count int, steps *budget.Steps) []string {
	tokens := ecmaToken().FindAllString(pattern, -1)
	var kept []string
	for i := 0; i < len(tokens); i++ {
		if rest := strings.Join(tokens[i:min(i+4, len(tokens))], ""); isLookaround(rest) {
			i += closing(tokens[i:])
		} else if _, translatable := translate(tokens[i : i+1]); translatable || tokens[i][0] != '\\' {
			kept = append(kept, tokens[i])
		} else {
			kept = append(kept, "(", ".", ")")
		}
	}
	loose, _ := translate(kept)
	language, err := Compile(loose)
	if err != nil {
		return nil
	}
	return Query{Conditions: []Condition{{language, true}}, Longest: math.MaxInt}.Find(count, steps)
}

func isLookaround(text string) bool {
	return slices.ContainsFunc([]string{"(?=", "(?!", "(?<=", "(?<!"}, func(opening string) bool {
		return strings.HasPrefix(text, opening)
	})
}
