package campaign

import (
	"regexp"
	"strconv"
	"strings"
)

// patterns mean the same in RE2 and ECMA 262. Lookarounds are left out, since the validators run Go's regexp.
var patterns = []string{
	`^[a-z]+$`, `^[a-z]*$`, `^[a-z0-9]+$`, `^[a-z]{1,3}$`, `^[a-z]{2,64}$`, `^a`, `b$`, `a|b`, `^a|b$`, `^(a|b)$`, `^.{0,2}$`, `.`,
	`^[^ ]*$`, `^\d+$`, `^\w+$`, `^[a-z" ]+$`, `^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`, `^$`,
}

// literals are CEL strings, in every way of quoting.
var literals = []string{
	`'a'`, `'a'`, `'b'`, `"a"`, `''`, `'ab'`, `'a b'`, `"a\" b"`, `'a\' b'`, `'a"b'`, `r'\'`, `'''a b'''`, `'https://a'`, `'\u00e9'`, `'\x61'`, `'A'`,
}

// conditions are what both Kubernetes and protovalidate can say of self, by its type. The words in capitals are holes.
var conditions = map[string][]string{
	"boolean": {"self", "!self", "self == true"},
	"integer": {"self CMP NUM", "self CMP NUM", "NUM CMP self", "self % 2 == 0", "self in [NUM, NUM]", "self + NUM CMP NUM", "self * 2 CMP NUM", "10 / self CMP NUM", "-self CMP NUM", "double(self) CMP NUM.5"},
	"number":  {"self CMP NUM.0", "self CMP NUM.5", "self * 2.0 CMP NUM.0", "int(self) CMP NUM"},
	"string": {
		"self == STR", "self != STR", "self CMP STR", "self in [STR, STR]", "size(self) CMP NUM", "self.size() CMP NUM", "self.startsWith(STR)", "!self.endsWith(STR)",
		"!self.contains(STR)", "self.matches(PAT)", "self.matches(PAT)", "self.lowerAscii() == self", "self in {STR: 1, 'c': 2}", "size(bytes(self)) CMP NUM",
		"self.split('-').size() CMP NUM", "int(self) CMP NUM", "self == r'\\' || self != 'https://a'", "self.trim() != STR",
	},
	"duration":  {"self CMP duration('NUMs')", "self CMP duration('1m')"},
	"timestamp": {"self CMP timestamp('2020-01-01T00:00:00Z')", "self.getFullYear() CMP 2020"},
	"sized":     {"size(self) CMP NUM", "self.size() CMP NUM"},
}

var (
	holes    = regexp.MustCompile(`CMP|NUM|STR|PAT`)
	selfWord = regexp.MustCompile(`\bself\b`)
)

// fill draws one of some conditions, about a subject such as self.a.
func (d dice) fill(subject string, choices ...string) string {
	return holes.ReplaceAllStringFunc(selfWord.ReplaceAllLiteralString(pick(d, choices...), subject), func(hole string) string {
		switch hole {
		case "CMP":
			return pick(d, "<", "<=", "<=", ">", ">=", ">=", "==", "!=")
		case "NUM":
			return strconv.Itoa(pick(d, 0, 1, 2, 3, 5, 10))
		case "STR":
			return pick(d, literals...)
		}
		if pattern := pick(d, patterns...); d.chance(50) {
			return strconv.Quote(pattern)
		} else {
			return "r'" + pattern + "'"
		}
	})
}

// combine draws a condition, or joins several.
func (d dice) combine(draw func() string) string {
	if d.chance(70) {
		return draw()
	}
	form := pick(d, "(?) && (?)", "(?) || (?)", "(?) || (?)", "!(?)", "(?) == (?)", "(?) ? (?) : true", "(?) // or\n|| (?)")
	parts := strings.Split(form, "(?)")
	joined := parts[0]
	for _, part := range parts[1:] {
		joined += "(" + draw() + ")" + part
	}
	return joined
}

// swaps are small changes to the text of a rule or pattern, each of which works both ways.
var swaps = [][2]string{
	{" <= ", " < "}, {" >= ", " > "}, {" == ", " != "}, {" == ", " >= "}, {" && ", " || "}, {".all(", ".exists("}, {".exists(", ".exists_one("},
	{"startsWith", "contains"}, {"endsWith", "contains"}, {" b", "b"}, {" b", "  b"}, {" ]", "]"}, {"'a'", `"a"`}, {"'a'", "'A'"}, {"'a'", "'a '"}, {"//a", "//b"},
	{"!has", "has"}, {"r'", "'"}, {"\n", " "}, {"]+", "]*"}, {"a-z", "a-y"}, {"a-z", "a-zA-Z"}, {`\d`, "[0-9]"}, {"^", ""}, {"$", ""}, {"'1m'", "'60s'"}, {".0", ".5"},
}

var loopVariable = regexp.MustCompile(`\bx\b`)

// mutate changes a token or so of a rule or pattern, if it finds one.
func (d dice) mutate(text string) string {
	if numbers := digits.FindAllStringIndex(text, -1); len(numbers) > 0 && d.chance(35) {
		span := pick(d, numbers...)
		n, _ := strconv.Atoi(text[span[0]:span[1]]) // too large a number is as good as any other
		return text[:span[0]] + strconv.Itoa(pick(d, n+1, n*2, max(n-1, 0))) + text[span[1]:]
	}
	for range 40 {
		swap, from := pick(d, swaps...), d.IntN(2)
		if i := pick(d, strings.Index, strings.LastIndex)(text, swap[from]); i >= 0 && swap[from] != "" {
			return text[:i] + swap[1-from] + text[i+len(swap[from]):]
		}
	}
	return text
}

// rewrite changes a rule: by a token, by a further condition, or only in its spelling.
func (d dice) rewrite(rule string, condition func() string) string {
	switch d.IntN(10) {
	case 0:
		return "(" + rule + ") && (" + condition() + ")"
	case 1:
		return "(" + rule + ") || (" + condition() + ")"
	case 2:
		return "(" + condition() + ") || (" + rule + ")"
	case 3:
		return pick(d, "!(!("+rule+"))", "("+rule+") ? true : false", rule+" // 'why", loopVariable.ReplaceAllString(rule, "item"), strings.ReplaceAll(rule, " ", "  "))
	}
	return d.mutate(rule)
}
