package schema

import (
	"slices"
	"strings"
	"unicode"
)

// SameText reports whether two rules differ at most in their spaces and messages.
func (v Validation) SameText(other Validation) bool {
	return v.OptionalOldSelf == other.OptionalOldSelf && (v.Rule == other.Rule || v.compact() == other.compact())
}

// IsImmutability reports whether the rule only forbids a value to change.
func (v Validation) IsImmutability() bool {
	text := v.compact()
	return !v.OptionalOldSelf && (text == "self==oldSelf" || text == "oldSelf==self")
}

// compact returns the rule without the spaces outside its string literals.
func (v Validation) compact() string {
	var b strings.Builder
	var quote rune
	for _, r := range v.Rule {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && r == ' ':
			continue
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Selects returns the fields that the rule reads, each once: the names after a dot, calls aside.
func (v Validation) Selects() []string {
	inName := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	var names []string
	for _, after := range strings.Split(v.Rule, ".")[1:] {
		after = strings.TrimPrefix(after, "?")
		rest := strings.TrimLeftFunc(after, inName)
		name := strings.Trim(strings.TrimSuffix(after, rest), "_")
		isField := name != "" && !unicode.IsDigit(rune(name[0])) && !strings.HasPrefix(rest, "(")
		if isField && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
