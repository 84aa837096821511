package schema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/apidelta/apidelta/internal/memo"
)

// This file reads the rules that a description states in words. For a type whose validation is
// written by hand, they are all that the files show of it.

var requirement = memo.Regexp(`(?:^|\n|[.!)"] )(?:Required|REQUIRED)(?:[.:]|\n|$)|[a-z] Required\.|` +
	`(?:^|\n|\. )(?:This field|This|It|\w+) is (?:required|a required field)(?:\.|$)`)

var requiredAsValue = memo.Regexp(`\b(?:is|are|be|to|or|and|not|if|when) Required\b`)

// SaysRequired reports whether the description calls the field required, with no condition.
func (t *Type) SaysRequired() bool {
	return requirement().MatchString(requiredAsValue().ReplaceAllString(t.Description, ""))
}

var mutability = memo.Regexp(`(?:This field|This|It) (?:is mutable|(?:can|may) be (?:updated|changed|modified))\.`)

// SaysMutable reports whether the description lets the field be changed, with no condition.
func (t *Type) SaysMutable() bool { return mutability().MatchString(Wording(t.Description)) }

var statedDefault = sync.OnceValue(func() *regexp.Regexp {
	const (
		lead   = `(?i:\bdefault(?:s|ed)? to|\bdefault(?: value)?(?: is|:)) `
		quoted = "\"[^\"]*\"|'[^']*'|`[^`]*`"
		number = `-?\d[\w.%]*(?: (?:second|minute|hour)s?\b)?`
		word   = `true\b|false\b|nil\b|[A-Z]\w*[\w/-]*(?:\.?$|[.,] | if | when )`
	)
	return regexp.MustCompile(lead + `(` + quoted + `|` + number + `|` + word + `)`)
})

// SaidDefault returns the default that the description states. It returns false where it states
// none, or several for different cases.
func (t *Type) SaidDefault() (string, bool) {
	first := strings.Index(t.Description, "efault")
	if first < 1 {
		return "", false
	}
	var said []string
	for _, match := range statedDefault().FindAllStringSubmatch(Wording(t.Description[first-1:]), -1) {
		value := strings.TrimSuffix(strings.TrimSuffix(match[1], " if "), " when ")
		said = append(said, strings.Trim(strings.TrimRight(value, "., "), "\"'`"))
	}
	if said = slices.CompactFunc(said, SameDefault); len(said) != 1 {
		return "", false
	}
	return said[0], true
}

// SameDefault reports whether two results of SaidDefault mean the same, as "60s" and "1 minute" do.
func SameDefault(a, b string) bool { return plainDefault(a) == plainDefault(b) }

func plainDefault(said string) string {
	said = strings.ToLower(said)
	if number, unit, _ := strings.Cut(said, " "); unit != "" && Value(number).Rat() != nil {
		said = number + unit[:1]
	}
	// "30" and "30 seconds" are said of the same field.
	if duration, err := time.ParseDuration(said); err == nil {
		said = strconv.FormatFloat(duration.Seconds(), 'f', -1, 64)
	}
	if said == "nil" || said == "false" || said == "0" {
		return "" // each is what a field that is not set holds
	}
	return said
}

var (
	upperLimit = limitPattern(`(?:maximum|max)\b[^.\d]*?|at most|no (?:more|longer) than|up to|limited to|<=|` +
		`(?:not|cannot)(?: be| have| contain)? (?:exceed|(?:more|longer|greater|larger) than)|less than or equal to`)
	lowerLimit = limitPattern(`(?:minimum|min)\b[^.\d]*?|at least|no (?:fewer|less) than|>=|greater than or equal to`)
)

func limitPattern(lead string) func() *regexp.Regexp {
	return memo.Regexp(`(?i)(?:^|\s)(?:` + lead + `) ?(-?\d+(?:,\d{3})*)(?:[.,;)]?$|[.,;)] | (\w+))`)
}

// SaidLimits returns the numbers that the description gives for a bound such as MaxItems.
func (t *Type) SaidLimits(bound Keyword) []Value {
	if !strings.ContainsAny(t.Description, "0123456789") {
		return nil
	}
	pattern := upperLimit()
	if strings.HasPrefix(string(bound), "min") {
		pattern = lowerLimit()
	}
	countsText := bound == MinLength || bound == MaxLength || bound == MaxBytes
	var limits []Value
	for _, match := range pattern.FindAllStringSubmatch(Wording(t.Description), -1) {
		hasUnit := slices.Contains([]string{"k", "ki", "kb", "kib", "mi", "mb", "mib"}, strings.ToLower(match[2]))
		// What a list's description says of characters is about its items.
		isAboutItems := !countsText && (strings.HasPrefix(match[2], "char") || strings.HasPrefix(match[2], "byte"))
		if limit, ok := NumberOf(strings.ReplaceAll(match[1], ",", "")); ok && !hasUnit && !isAboutItems {
			limits = append(limits, limit)
		}
	}
	return limits
}
