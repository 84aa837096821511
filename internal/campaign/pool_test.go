package campaign

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A pool draws the leaves of values: some plain ones, and those that the text of the schemas makes interesting.
//
// Proofs may assume that integers have no fraction and that date-times are in upper case, so it has no 1.0 and no lower-case t.
type pool struct {
	dice
	integers []int64  // those in the schemas, and their neighbours
	sizes    []int    // those of them that a string, list or map can have
	strings  []string // of the families that the schemas mention
}

var plainStrings = []string{"", "a", "a", "b", "c", "ab", "abc", "A", "1", "a b", "é", "a-b", "a.b", "true"}

// families are strings on either side of what a format or function accepts, by the words that call for them.
var families = []struct {
	words   *regexp.Regexp
	strings []string
}{
	{regexp.MustCompile(`\bdate|timestamp\(`), []string{"2020-01-01", "2020-02-30", "2020-01-01T00:00:00Z", "2020-01-01T01:00:00+01:00", "2031-06-01T12:00:00.5Z"}},
	{regexp.MustCompile(`duration`), []string{"0s", "1s", "60s", "1m", "1h", "-1s", "1d", "P1D"}},
	{regexp.MustCompile(`[qQ]uantity`), []string{"1", "1000m", "500m", "1Ki", "1k", "-1", "1e3"}},
	{regexp.MustCompile(`\bip|isI[pP]|(?i:cidr)|address`), []string{"1.2.3.4", "01.2.3.4", "127.0.0.1", "::1", "::ffff:1.2.3.4", "fe80::1%a", "10.0.0.0/8", "10.0.0.1/8", "::/0"}},
	{regexp.MustCompile(`\bur[il]|isU(RL|ri)|//`), []string{"https://a", "http://a/b?c#d", "https://a/?x#%zz", "/a", "a:b", "//a", "#a", "https://é"}},
	{regexp.MustCompile(`(?i)host|dns|k8s-|address`), []string{"a.example", "a.example.", "A.b", "a_b", "-a", "é.example", "a:80", "1.2", strings.Repeat("a", 64)}},
	{regexp.MustCompile(`(?i)email`), []string{"a@b.example", "a@b", "A <a@b.example>", "é@b.example"}},
	{regexp.MustCompile(`u[ul]id`), []string{"123e4567-e89b-42d3-a456-426614174000", "123E4567-E89B-12D3-A456-426614174000", "123e4567e89b42d3a456426614174000", "01ARZ3NDEKTSV4RRFFQ69G5FAV"}},
	{regexp.MustCompile(`\bbyte\b`), []string{"YQ==", "YWI=", "YWJj", "YQ", "-_-_"}},
	{regexp.MustCompile(`\\["']|"'|'"|"b`), []string{`a" b`, `a"b`, `a' b`, `a'b`, `\`, " "}},
	{regexp.MustCompile(`int-or-string`), []string{"50%", "0", "5"}},
	{regexp.MustCompile(`pattern|matches|regex`), []string{"a\n", "aa", "ba", "a1", "12", "-", "x", "aB", "éé", ":a", "a\x00"}},
}

var digits = regexp.MustCompile(`-?\b\d+`)

func newPool(d dice, docs ...object) *pool {
	var words strings.Builder
	for _, doc := range docs {
		writeWords(&words, doc)
	}
	p := &pool{dice: d, integers: []int64{0, 1}}
	for _, family := range families {
		if family.words.MatchString(words.String()) {
			p.strings = append(p.strings, family.strings...)
		}
	}
	for _, text := range digits.FindAllString(words.String(), -1) {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			p.integers = append(p.integers, n-1, n, n+1)
		}
	}
	slices.Sort(p.integers)
	p.integers = slices.Compact(p.integers)
	for _, n := range p.integers {
		if n >= 0 && n <= 300 {
			p.sizes = append(p.sizes, int(n))
		}
	}
	return p
}

func writeWords(words *strings.Builder, tree any) {
	switch tree := tree.(type) {
	case object:
		for key, part := range tree {
			words.WriteString(key + "\n")
			writeWords(words, part)
		}
	case list:
		for _, item := range tree {
			writeWords(words, item)
		}
	case string:
		words.WriteString(tree + "\n")
	case int64, float64:
		words.WriteString(compact(tree) + "\n")
	}
}

func (p *pool) integer() int64 {
	if p.chance(15) {
		return pick[int64](p.dice, -7, -1, 3, 4, 5, 15, 1000, math.MaxInt32, math.MaxInt32+1, math.MinInt64, math.MaxInt64)
	}
	return pick(p.dice, p.integers...)
}

func (p *pool) number() any {
	if n := p.integer(); p.chance(60) || n > 1e6 || n < -1e6 {
		return n
	}
	return float64(pick(p.dice, p.integers...)%1000) + pick(p.dice, 0.5, -0.5, 0.25)
}

func (p *pool) text() string {
	switch {
	case len(p.strings) > 0 && p.chance(45):
		return pick(p.dice, p.strings...)
	case p.chance(30):
		return strings.Repeat(pick(p.dice, "a", "a", "a", "b", "é", "1"), pick(p.dice, p.sizes...))
	}
	return pick(p.dice, plainStrings...)
}

// count is the size of a list or map. It stays far below what meets the server's limit on a rule's cost
// at run time: one such value takes as long as hundreds of pairs.
func (p *pool) count() int {
	if p.chance(15) {
		return min(pick(p.dice, p.sizes...), 12)
	}
	return pick(p.dice, 0, 1, 1, 1, 2, 2, 3)
}

// items draws a list, in which an item now and then repeats the one before.
func (p *pool) items(draw func(i int) any) list {
	items := list{}
	for i := range p.count() {
		if i > 0 && p.chance(10) {
			items = append(items, items[i-1])
		} else {
			items = append(items, draw(i))
		}
	}
	return items
}

// cross returns a value with one part taken from another. The result shares parts with both.
func (p *pool) cross(value, other any) any {
	if a, b := asObject(value), asObject(other); a != nil && len(b) > 0 {
		key := pick(p.dice, append(keys(a), keys(b)...)...)
		crossed := maps.Clone(a)
		if crossed[key] = p.cross(a[key], b[key]); !has(b, key) {
			delete(crossed, key)
		}
		return crossed
	}
	if a, b := asList(value), asList(other); len(a) > 0 && len(b) > 0 {
		crossed, i := slices.Clone(a), p.IntN(len(a))
		switch p.IntN(4) {
		case 0:
			slices.Reverse(crossed)
		case 1:
			crossed = append(crossed, b[0])
		default:
			crossed[i] = p.cross(a[i], b[0])
		}
		return crossed
	}
	return other
}
