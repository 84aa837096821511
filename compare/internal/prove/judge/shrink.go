package judge

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

const (
	mostRemovals = 48 // that are tried for one example
	longList     = 8  // items; a longer list is there for its length
)

// Shrink takes out each field and item without which the server makes the same complaints.
func (u Upgrade) Shrink(b *Break) *Break {
	tried, complaints := 0, b.complaints()
	try := func(smaller Write) bool {
		tried++
		found := u.Judge(smaller)
		if found == nil || !slices.Equal(found.complaints(), complaints) {
			return false
		}
		b = found
		return true
	}
	for shrunk := true; shrunk && tried < mostRemovals; {
		shrunk = false
		// Later parts go first, so that those before them keep their places.
		for _, at := range slices.Backward(removable(nil, u.From.Root, b.Object)) {
			if tried >= mostRemovals || b.Stored == nil && b.isAbout(at) {
				continue
			}
			object, stored := at.without(b.Object), at.without(b.Stored)
			shrunk = try(Write{object, stored}) || b.Stored != nil && try(Write{object, b.Stored}) || shrunk
		}
		for _, at := range slices.Backward(removable(nil, u.From.Root, b.Stored)) {
			shrunk = tried < mostRemovals && try(Write{b.Object, at.without(b.Stored)}) || shrunk
		}
		// Only a rule can make a part needless that was needed before another went.
		shrunk = shrunk && slices.ContainsFunc(b.Errors, func(e apiserver.Error) bool { return e.Check == apiserver.Rule })
	}
	return b
}

// complaints returns what is wrong, without the numbers of items.
func (b *Break) complaints() []string {
	var all []string
	for _, e := range b.Errors {
		all = append(all, e.Path+" "+e.Summary+" "+e.Detail)
	}
	all = append(all, b.Lost...)
	for i, text := range all {
		all[i] = strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// isAbout reports whether the server complains of a part, or of something in it, that nothing could stand in for.
func (b *Break) isAbout(at position) bool {
	liesIn := func(path string) bool {
		rest, ok := strings.CutPrefix(path, at.String())
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return (at[len(at)-1].index < 0 || at[len(at)-1].isOnly) &&
		(slices.ContainsFunc(b.Lost, liesIn) || slices.ContainsFunc(b.Errors, func(e apiserver.Error) bool { return liesIn(e.Path) }))
}

// position is the way to a part of a value.
type position []member

// member is an item, or with an index below zero a field.
type member struct {
	key    string
	index  int
	isOnly bool // its list has no other item
}

func (p position) String() string {
	path := ""
	for _, m := range p {
		if m.index < 0 {
			path = schema.JoinPath(path, m.key)
		} else {
			path += "[" + strconv.Itoa(m.index) + "]"
		}
	}
	return path
}

// removable returns the parts of a value that its schema does not require, each after those that it holds.
func removable(at position, s *apiserver.Schema, value any) (found []position) {
	add := func(m member, step schema.Step, part any, isRequired bool) {
		below := slices.Concat(at, position{m})
		if found = append(found, removable(below, s.Below(step), part)...); !isRequired {
			found = append(found, below)
		}
	}
	switch value := value.(type) {
	case map[string]any:
		required := apiserver.KeywordsOf(s.Structure()).Required
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if len(at) > 0 || key != "apiVersion" && key != "kind" && key != "metadata" {
				isDefaulted := s.Field(key) != nil && s.Field(key).Structure().Default.Object != nil
				add(member{key: key, index: -1}, schema.ToField(key), value[key], slices.Contains(required, key) && !isDefaulted)
			}
		}
	case []any:
		for i := 0; i < len(value) && len(value) <= longList; i++ {
			add(member{index: i, isOnly: len(value) == 1}, schema.ToItems, value[i], false)
		}
	}
	return found
}

// without returns a copy of an object that lacks the part.
func (p position) without(object map[string]any) map[string]any {
	smaller, _ := p.remove(object).(map[string]any)
	return smaller
}

func (p position) remove(value any) any {
	switch value := value.(type) {
	case map[string]any:
		part, has := value[p[0].key]
		if !has {
			return value
		}
		value = maps.Clone(value)
		if delete(value, p[0].key); len(p) > 1 {
			value[p[0].key] = p[1:].remove(part)
		}
		return value
	case []any:
		i := p[0].index
		if i < 0 || i >= len(value) {
			return value
		}
		if value = slices.Clone(value); len(p) == 1 {
			return slices.Delete(value, i, i+1)
		}
		value[i] = p[1:].remove(value[i])
		return value
	}
	return value
}
