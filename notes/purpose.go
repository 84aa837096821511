package notes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/schema"
)

// longestPurpose is how much of a description a note takes. A longer sentence is left out, since half of one can mislead.
const longestPurpose = 220

// purpose is what something is for, from its description.
type purpose struct {
	text        string // Markdown, without a full stop
	isPredicate bool   // it starts with a verb, and lacks its subject
}

// withPurpose goes on to say what the subject is for.
func withPurpose(p plain.Phrase, name string, t *schema.Type) plain.Phrase {
	switch what := purposeOf(name, t); {
	case what.text == "":
		return p
	case what.isPredicate:
		return p.ThenEither(", which ", ", each of which ").Then(what.text)
	default:
		return p.Then(": " + what.text)
	}
}

// withPurposeApart is withPurpose where other words follow the subject. It ends the sentence.
func withPurposeApart(p plain.Phrase, name string, t *schema.Type) plain.Phrase {
	if what := purposeOf(name, t); what.isPredicate {
		return p.ThenEither(". It ", ". Each ").Then(what.text + ".")
	}
	return withPurpose(p, name, t).Then(".")
}

// verbs start many descriptions. Any other word there may be a noun.
var verbs = strings.Fields(`add allow cancel check configure contain control create declare define delete describe determine
	disable enable fetch generate get hold identify include indicate let list mark override provide record reference
	remove report represent retrieve return select send set specify store track update upload`)

// thirdPerson returns a known verb as it follows "which", or nothing.
func thirdPerson(word string) string {
	word = strings.ToLower(word)
	for _, verb := range verbs {
		form := verb + "s"
		if stem, ok := strings.CutSuffix(verb, "y"); ok {
			form = stem + "ies"
		} else if strings.HasSuffix(verb, "ch") {
			form = verb + "es"
		}
		if word == verb || word == form {
			return form
		}
	}
	return ""
}

func purposeOf(name string, t *schema.Type) purpose {
	if t == nil {
		return purpose{}
	}
	sentence := schema.OpeningSentence(t.Description)
	first, rest, _ := strings.Cut(sentence, " ")
	second, tail, _ := strings.Cut(rest, " ")
	isName := schema.FoldName(strings.Trim(first, "`\"',:")) == schema.FoldName(name) && name != ""
	switch {
	case len(sentence) > longestPurpose || rest == "" || isBoilerplate(sentence):
		return purpose{}
	case isName || isIdentifier(first) && thirdPerson(second) != "":
		return afterName(second, tail)
	case thirdPerson(first) != "" && startsObject(first, second):
		return purpose{markdown(thirdPerson(first) + " " + rest), true}
	case !isIdentifier(first) && strings.HasSuffix(first, "s") && startsWithArticle(rest):
		return purpose{markdown(lowerFirst(sentence)), true}
	case isIdentifier(first) || first == strings.ToUpper(first) && first != "A":
		return purpose{text: markdown(sentence)}
	}
	return purpose{text: markdown(lowerFirst(sentence))}
}

// afterName takes the rest of a sentence that starts with the thing's own name, as Go's comments do.
func afterName(word, tail string) purpose {
	switch {
	case word == "-" || word == ":":
		return purpose{text: markdown(lowerFirst(tail))}
	case word == "are" && startsWithArticle(tail):
		return purpose{text: markdown(tail)}
	case strings.HasSuffix(word, "ly") && tail != "":
		verb, object, _ := strings.Cut(tail, " ")
		if what := afterName(verb, object); what.isPredicate {
			return purpose{markdown(word) + " " + what.text, true}
		}
	case thirdPerson(word) != "":
		return purpose{markdown(thirdPerson(word) + " " + tail), true}
	case strings.HasSuffix(word, "s") && word == strings.ToLower(word) && word != "as",
		slices.Contains([]string{"can", "may", "must", "will", "should"}, word):
		return purpose{markdown(word + " " + tail), true}
	}
	return purpose{}
}

func startsWithArticle(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return word == "the" || word == "a" || word == "an"
}

// startsObject tells "Lists the pods" from "List of pods" and "Set to true".
func startsObject(verb, next string) bool {
	if slices.Contains([]string{"of", "to", "for", "that", "in", "on", "by", "used", "is", "are"}, next) {
		return false
	}
	return strings.HasSuffix(verb, "s") || startsWithArticle(next)
}

// isIdentifier reports whether a word has a capital inside it, as names in code have.
func isIdentifier(word string) bool {
	_, size := utf8.DecodeRuneInString(word)
	return strings.ContainsFunc(word[size:], unicode.IsUpper)
}

var boilerplate = memo.Regexp(`(?i)\bis the schema for\b|^this (?:is an? |field is )(?:alpha|beta)|^deprecated\b|^todo\b|^note\b`)

// isBoilerplate reports whether a sentence says nothing of what a thing is for.
func isBoilerplate(sentence string) bool { return boilerplate().MatchString(sentence) }

var link = memo.Regexp(`\[([^\]]+)\]\([^)]*\)`)

// markdown keeps a description's code spans, and the text of its links. The rest is only text.
func markdown(text string) string {
	parts := strings.Split(link().ReplaceAllString(text, "$1"), "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			parts[i] = plain.Code(part)
		} else {
			parts[i] = plain.Markdown(part)
		}
	}
	return strings.Join(parts, "")
}

func lowerFirst(text string) string { return mapFirst(text, unicode.ToLower) }

func mapFirst(text string, change func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(change(first)) + text[size:]
}
