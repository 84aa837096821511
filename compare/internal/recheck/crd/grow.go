package crd

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

const (
	largestObject = 1_400_000 // in bytes of JSON; etcd takes 1.5 MiB

	// mostItems bounds one list or map. The time that cel-go takes to count a loop's cost grows with its square.
	mostItems = 5000
)

// grower makes some strings, lists and maps of a value as large as their schemas allow. Like the pool, it only guesses.
type grower struct {
	grown   []schema.Path
	shortBy float64 // how many times as long a list could be, where mostItems cut it short

	wanted, made []int // for each of grown: the greatest size that there was room for, and that it got
}

func newGrower(grown []schema.Path) *grower {
	return &grower{grown: grown, shortBy: 1, wanted: make([]int, len(grown)), made: make([]int, len(grown))}
}

func (g *grower) note(path schema.Path, wanted, made int) {
	if i := slices.IndexFunc(g.grown, func(grown schema.Path) bool { return slices.Equal(grown, path) }); i >= 0 {
		g.wanted[i], g.made[i] = max(g.wanted[i], wanted), max(g.made[i], made)
	}
}

func sizeOf(value any) int { return len(apiserver.Encode(value)) }

func (g *grower) leadsToGrown(path schema.Path) bool {
	return slices.ContainsFunc(g.grown, func(grown schema.Path) bool { return grown.StartsWith(path) })
}

func (g *grower) grows(path schema.Path) bool {
	return slices.ContainsFunc(g.grown, func(grown schema.Path) bool { return slices.Equal(grown, path) })
}

// grow returns the value at a path in about as many bytes as there is room for. A list takes its share before its items.
func (g *grower) grow(s *apiserver.Schema, path schema.Path, value any, room int) any {
	if s == nil || !g.leadsToGrown(path) {
		return value
	}
	limits := apiserver.KeywordsOf(s.Structure())
	switch value := value.(type) {
	case string:
		length := atMost(room, limits.MaxLength)
		value = lengthened(value, limits.Pattern, length)
		g.note(path, length, len(value))
		return value
	case []any:
		return g.elements(s, path, schema.ToItems, value, limits.MaxItems, room)
	case map[string]any:
		if s.Values() == nil {
			return g.fields(s, path, value, room)
		}
		keys := slices.Sorted(maps.Keys(value))
		members := sets.Map(keys, func(key string) any { return value[key] })
		grown := map[string]any{}
		for i, member := range g.elements(s, path, schema.ToValues, members, limits.MaxProperties, room) {
			if i < len(keys) {
				grown[keys[i]] = member
			} else {
				grown[keys[len(keys)-1]+nthName(i)] = member
			}
		}
		return grown
	}
	return value
}

func atMost(n int, limit *int64) int {
	if limit != nil && *limit < int64(n) {
		return int(*limit)
	}
	return n
}

func (g *grower) fields(s *apiserver.Schema, path schema.Path, object map[string]any, room int) map[string]any {
	to := func(name string) schema.Path { return slices.Concat(path, schema.Path{schema.ToField(name)}) }
	names := sets.Filter(slices.Sorted(maps.Keys(object)), func(name string) bool { return g.leadsToGrown(to(name)) })
	grown := maps.Clone(object)
	for i, name := range names {
		grown[name] = g.grow(s.Field(name), to(name), object[name], room/(len(names)-i))
		room -= sizeOf(grown[name])
	}
	return grown
}

func (g *grower) elements(s *apiserver.Schema, path schema.Path, step schema.Step, given []any, limit *int64, room int) []any {
	if len(given) == 0 {
		return given
	}
	count, last := len(given), given[len(given)-1]
	if g.grows(path) {
		overhead := len(",")
		if step == schema.ToValues {
			overhead = len(`"a99999":,`)
		} else if isUnique(s) {
			overhead = len("99999,")
		}
		fitting := atMost(room/(sizeOf(last)+overhead), limit)
		count = max(count, min(fitting, mostItems))
		if len(g.grown) == 1 || limit != nil && slices.Equal(path, g.grown[0]) {
			g.shortBy = max(g.shortBy, float64(fitting)/float64(count))
		}
	}
	g.note(path, count, count)
	below, to := s.Below(step), slices.Concat(path, schema.Path{step})
	return filled(below, sets.Map(given, func(one any) any { return g.grow(below, to, one, room/count) }), count)
}

// filled adds items to a list. They differ for as long as others are found, since sets and many rules demand that.
func filled(items *apiserver.Schema, list []any, count int) []any {
	const mostMisses = 32 // in a row
	seen := map[schema.Value]bool{}
	for _, item := range list {
		seen[apiserver.Encode(item)] = true
	}
	for last, n, misses := list[len(list)-1], 1, 0; len(list) < count && misses < mostMisses; n++ {
		item := varied(items, last, n)
		if text := apiserver.Encode(item); seen[text] {
			misses++
		} else {
			list, seen[text], misses = append(list, item), true, 0
		}
	}
	return cycled(list, count)
}

func isUnique(list *apiserver.Schema) bool {
	return *cmp.Or(list.Structure().XListType, new("atomic")) != "atomic"
}

// lengthened repeats one character of a string, or adds one many times, so that a pattern still matches.
func lengthened(text, pattern string, length int) string {
	matcher, err := regexp.Compile(pattern)
	characters := []rune(text)
	if err != nil || len(characters) >= length {
		return text
	}
	const mostPlaces = 16
	for i := len(characters); i >= max(len(characters)-mostPlaces, 0); i-- {
		for _, filler := range sets.Unique(slices.Concat(characters[max(i-1, 0):i], []rune("a0A"))) {
			longer := string(characters[:i]) + strings.Repeat(string(filler), length-len(characters)) + string(characters[i:])
			if matcher.MatchString(longer) {
				return longer
			}
		}
	}
	return text
}

// varied returns the nth of many values that are like one.
func varied(s *apiserver.Schema, value any, n int) any {
	var candidates []any
	fraction := float64(n) / (2 * mostItems)
	switch value := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for name, field := range value {
			fields[name] = varied(s.Field(name), field, n)
		}
		return fields
	case bool:
		candidates = []any{n%2 == 0}
	case int64:
		candidates = []any{value + int64(n), value - int64(n), float64(value) + fraction, float64(value) - fraction}
	case float64:
		candidates = []any{value + fraction, value - fraction}
	case string:
		for _, mark := range []string{inLetters(n), strconv.Itoa(n)} {
			candidates = append(candidates, value+mark)
			if characters := []rune(value); len(characters) >= len(mark) {
				candidates = append(candidates, string(characters[:len(characters)-len(mark)])+mark)
			}
			candidates = append(candidates, mark+value)
		}
		candidates = append(candidates, renumbered(value, strconv.Itoa(n))...)
	}
	if enum := apiserver.KeywordsOf(s.Structure()).Enum; len(enum) > 0 {
		candidates = []any{enum[n%len(enum)].Object}
	}
	if i := slices.IndexFunc(candidates, func(one any) bool { return s != nil && s.Create(one).Accepted() }); i >= 0 {
		return candidates[i]
	}
	return value
}

// renumbered returns a string, such as an address, with a number's digits in each run of places that hold digits.
func renumbered(text, number string) (all []any) {
	const mostPlaces = 16
	var places []int
	for i := 0; i < len(text) && len(places) < mostPlaces; i++ {
		if '0' <= text[i] && text[i] <= '9' {
			places = append(places, i)
		}
	}
	for ; len(places) >= len(number); places = places[1:] {
		other := []byte(text)
		for i := range len(number) {
			other[places[i]] = number[i]
		}
		all = append(all, string(other))
	}
	return all
}

// inLetters spells a number with a for 0 and z for 25.
func inLetters(n int) (letters string) {
	for ; n > 0; n /= 26 {
		letters = string(rune('a'+n%26)) + letters
	}
	return letters
}
