package celtree

import (
	"strings"
	"unicode"

	"github.com/antlr4-go/antlr/v4"
	"github.com/google/cel-go/parser/gen"

	"github.com/apidelta/apidelta/internal/memo"
)

var lines memo.Map[string, string]

// OneLine drops a rule's comments and layout. Its tokens stay as they are, so it means what it did.
// Accepted entries hold the result, which must therefore not change from one release to the next.
func OneLine(rule string) string {
	rule = strings.TrimSpace(rule)
	// Most rules are one line already, and starting the lexer takes milliseconds.
	if !strings.Contains(rule, "//") && !strings.Contains(rule, "  ") && !strings.ContainsFunc(rule, unicode.IsControl) {
		return rule
	}
	line, _ := lines.Do(rule, func() (string, error) { return joinTokens(rule), nil })
	return line
}

// joinTokens leaves a rule as it is if some of its text is no token.
func joinTokens(rule string) string {
	lexer := gen.NewCELLexer(antlr.NewInputStream(rule))
	lexer.RemoveErrorListeners()
	var line strings.Builder
	read, gap := 0, ""
	for _, token := range lexer.GetAllTokens() {
		read += len(token.GetText())
		if token.GetChannel() == antlr.TokenHiddenChannel {
			gap = " "
			continue
		}
		line.WriteString(gap + token.GetText())
		gap = ""
	}
	if read != len(rule) {
		return rule
	}
	return strings.TrimSpace(line.String())
}
