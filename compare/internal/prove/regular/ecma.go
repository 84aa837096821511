package regular

import (
	"regexp"
	"strings"
	"sync"
)

// Clause is a pattern in Go's syntax that a string must match, or must not.
type Clause struct {
	Pattern string
	Matches bool
}

// FromECMA translates a pattern of ECMA 262, which is what OpenAPI uses. A string matches it exactly
// if it meets all the clauses: a lookahead at the very start is a clause of its own.
// It reports false for a pattern that it cannot translate.
func FromECMA(pattern string) ([]Clause, bool) {
	tokens := ecmaToken().FindAllString(pattern, -1)
	var clauses []Clause
	for len(tokens) > 1 && tokens[0] == "^" && (tokens[1] == "(?=" || tokens[1] == "(?!") {
		end := 1 + closing(tokens[1:])
		if end == len(tokens) || hasAlternatives(tokens) || startsWithQuantifier(tokens[end+1:]) {
			return nil, false
		}
		ahead, ok := translate(tokens[2:end])
		if !ok {
			return nil, false
		}
		clauses = append(clauses, Clause{Pattern: "^(?:" + ahead + ")", Matches: tokens[1] == "(?="})
		tokens = append([]string{"^"}, tokens[end+1:]...)
	}
	rest, ok := translate(tokens)
	return append(clauses, Clause{Pattern: rest, Matches: true}), ok
}

// escape matches one escape sequence.
const escape = `\\u[0-9a-fA-F]{4}|\\[pP]\{\w+\}|\\.`

var (
	// ecmaToken matches an escape, a whole character class, the opening of a lookahead, or one character.
	ecmaToken  = lazily(`(?s)` + escape + `|\[(?:\\.|[^\]\\])*\]|\(\?[=!]|.`)
	classToken = lazily(`(?s)` + escape + `|.`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func nesting(token string) int {
	switch token[0] {
	case '(':
		return 1
	case ')':
		return -1
	}
	return 0
}

// closing returns the index of the token that closes the first, or the length if none does.
func closing(tokens []string) int {
	depth := 0
	for i, token := range tokens {
		depth += nesting(token)
		if depth == 0 {
			return i
		}
	}
	return len(tokens)
}

func hasAlternatives(tokens []string) bool {
	depth := 0
	for _, token := range tokens {
		depth += nesting(token)
		if depth == 0 && token == "|" {
			return true
		}
	}
	return false
}

func startsWithQuantifier(tokens []string) bool {
	return len(tokens) > 0 && strings.Contains("*+?{", tokens[0])
}

// spaces is what \s means in ECMA 262. In Go it means only five of these.
const spaces = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`

// nonSpaces is every other character.
const nonSpaces = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
	`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`

func translate(tokens []string) (string, bool) {
	var b strings.Builder
	for _, token := range tokens {
		translated, ok := token, true
		switch {
		case token == ".":
			translated = `[^\n\r\x{2028}\x{2029}]`
		case token == `\s` || token == `\S`:
			translated, ok = translateClass("[" + token + "]")
		case token == `\b` || token == `\B`:
		case token[0] == '[':
			translated, ok = translateClass(token)
		case token[0] == '\\':
			translated, ok = translateEscape(token)
		}
		if !ok {
			return "", false
		}
		b.WriteString(translated)
	}
	_, err := regexp.Compile(b.String())
	return b.String(), err == nil
}

func translateClass(class string) (string, bool) {
	if class == "[" || class == "[]" || class == "[^]" {
		return "", false
	}
	var b strings.Builder
	tokens := classToken().FindAllString(class[1:], -1)
	for i, token := range tokens {
		translated, ok := token, true
		switch {
		case token == "[":
			translated = `\[` // Go would read [:alpha:]
		case token == "-" && i > 0 && (isClassEscape(tokens[i-1]) || isClassEscape(tokens[i+1])):
			translated = `\-`
		case token[0] == '\\':
			translated, ok = translateEscape(token)
		}
		if !ok {
			return "", false
		}
		b.WriteString(translated)
	}
	return "[" + b.String(), true
}

func isClassEscape(token string) bool {
	return len(token) == 2 && token[0] == '\\' && strings.Contains("dDsSwW", token[1:])
}

// translateEscape refuses the letters and digits that the two syntaxes read differently, such as \A and \1.
func translateEscape(token string) (string, bool) {
	switch {
	case token == `\s`:
		return spaces, true
	case token == `\S`:
		return nonSpaces, true
	case len(token) == len(`\u0000`) && token[1] == 'u':
		isSurrogate := strings.ToLower(token[2:4]) >= "d8" && strings.ToLower(token[2:4]) <= "df"
		return `\x{` + token[2:] + `}`, !isSurrogate
	case len(token) == 2 && token[1] != '_' && neighbour(rune(token[1])) == 'a':
		return token, strings.Contains("dDwWfnrtvx", token[1:])
	}
	return token, true
}
