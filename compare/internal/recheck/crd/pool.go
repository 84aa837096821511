package crd

import (
	"maps"
	"reflect"
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/judge"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/schema"
)

// pool makes the objects that the server's code is given whatever the prover says: the least one, and
// that with each telling value at the place of a difference. It only guesses, so many are not valid.
type pool struct {
	judge.Upgrade
	header map[string]any // what every object has

	valid map[*apiserver.Schema][]any
}

func newPool(u judge.Upgrade) pool { return pool{Upgrade: u, valid: map[*apiserver.Schema][]any{}} }

// schemas is the old and the new schema of one place. Either may be nil.
type schemas [2]*apiserver.Schema

func (s schemas) below(step schema.Step) schemas { return schemas{s[0].Below(step), s[1].Below(step)} }

const (
	poolDepth   = 2  // levels below a difference whose values vary
	mostVaried  = 12 // fields of one object that do
	mostUpdated = 7  // objects that are each put in the place of the others
)

func (p *pool) writes(focus schema.Path, withUpdates bool) []judge.Write {
	var writes []judge.Write
	var valid []map[string]any
	seen := map[schema.Value]bool{}
	for _, value := range p.towards(schemas{p.From.Root, p.To.Root}, focus) {
		object, isObject := value.(map[string]any)
		lacksHeader := slices.ContainsFunc(apiserver.HeaderFields, func(name string) bool { return p.header != nil && object[name] == nil })
		if text := apiserver.Encode(value); isObject && !lacksHeader && !seen[text] {
			seen[text] = true
			writes = append(writes, judge.Write{Object: object})
			if withUpdates && len(valid) < mostUpdated && p.From.Apply(object, nil).Keeps(object) {
				valid = append(valid, object)
			}
		}
	}
	objects := valid
	if len(valid) > 0 && !reflect.DeepEqual(valid[0], writes[0].Object) {
		objects = append(slices.Clone(valid), writes[0].Object) // a rule may allow in an update what it does not at first
	}
	for _, object := range objects {
		for _, stored := range valid {
			writes = append(writes, judge.Write{Object: object, Stored: stored})
		}
	}
	return writes
}

// towards returns values of a schema that differ at the end of a path. The first ones do not get there.
func (p *pool) towards(s schemas, path schema.Path) []any {
	if len(path) == 0 {
		return p.values(s, poolDepth)
	}
	inner := p.towards(s.below(path[0]), path[1:])
	var values []any
	if path[0] == schema.ToItems {
		for _, item := range inner {
			values = append(values, p.padded(s, []any{item}))
		}
		// A default can make two items the same.
		for _, item := range inner[:min(len(inner), mostUpdated)] {
			values = append(values, p.padded(s, []any{inner[0], item}))
		}
		return values
	}
	key, bases := path[0].Name, []map[string]any{p.required(s)}
	if path[0] == schema.ToValues {
		key = "a"
	}
	if least, isObject := p.least(s).(map[string]any); isObject && len(least) > len(bases[0]) {
		bases = append(bases, least)
	}
	for _, base := range bases {
		without := maps.Clone(base)
		delete(without, key)
		values = append(values, without)
	}
	for _, part := range inner {
		for _, base := range bases {
			values = append(values, with(base, key, part))
		}
	}
	return values
}

func with(object map[string]any, key string, value any) map[string]any {
	more := maps.Clone(object)
	more[key] = value
	return more
}

// values returns what is worth trying for a schema, the likeliest to be valid first.
func (p *pool) values(s schemas, depth int) []any {
	structure := s[0].Structure()
	if structure == nil || structure.Type == "" {
		return slices.Concat(scalars(s), strays)
	}
	values := constants(s)
	switch structure.Type {
	case "object":
		values = append(p.objects(s, depth), values...)
	case "array":
		values = append(p.lists(s, depth), values...)
	default:
		values = scalars(s)
	}
	return append(values, nil)
}

// strays are tried where any value may stand.
var strays = []any{
	map[string]any{"a": "a"}, map[string]any{"a": map[string]any{"b": int64(1)}}, []any{map[string]any{"a": int64(1)}},
	map[string]any{}, []any{}, nil, []any{nil}, map[string]any{"a": nil},
}

func (p *pool) objects(s schemas, depth int) []any {
	base, structure := p.required(s), s[0].Structure()
	objects := []any{base}
	names := slices.Sorted(maps.Keys(structure.Properties))
	if s[0] == p.From.Root {
		names = slices.DeleteFunc(names, func(name string) bool { return p.header[name] != nil })
	}
	isOpen := structure.AdditionalProperties != nil || structure.XPreserveUnknownFields
	if isOpen {
		names = append(names, "a")
	}
	names = names[:min(len(names), mostVaried)]
	full := base
	for _, name := range names {
		least := p.least(s.below(schema.ToField(name)))
		objects, full = append(objects, with(base, name, least)), with(full, name, least)
	}
	objects = slices.Insert(objects, 1, any(full))
	if depth <= 0 {
		return objects
	}
	for _, name := range names {
		for _, part := range p.values(s.below(schema.ToField(name)), depth-len(names)) {
			objects = append(objects, with(base, name, part))
		}
	}
	if isOpen {
		for _, size := range sizes(s, longestList) {
			sized := maps.Clone(base)
			for i := 0; len(sized) < size; i++ {
				sized[nthName(i)] = p.least(s.below(schema.ToValues))
			}
			objects = append(objects, sized)
		}
	}
	return objects
}

const longestList = 130

func (p *pool) lists(s schemas, depth int) []any {
	items := s.below(schema.ToItems)
	some := p.validFor(items)
	first, last := some[0], some[len(some)-1]
	lists := []any{p.padded(s, []any{first}), []any{first, last}, []any{last, first}, []any{}, []any{first, first}}
	if depth <= 0 {
		return lists
	}
	for _, item := range p.values(items, depth-1) {
		lists = append(lists, p.padded(s, []any{item}))
	}
	for _, size := range sizes(s, longestList) {
		lists = append(lists, cycled(some, size))
	}
	return lists
}

// padded adds the items that a list must have.
func (p *pool) padded(s schemas, list []any) []any {
	if least := apiserver.KeywordsOf(s[0].Structure()).MinItems; least != nil && len(list) < int(*least) {
		others := slices.Clone(p.validFor(s.below(schema.ToItems)))
		slices.Reverse(others)
		return append(list, cycled(others, min(int(*least), longestList)-len(list))...)
	}
	return list
}

func cycled(items []any, size int) []any {
	list := make([]any, size)
	for i := range list {
		list[i] = items[i%len(items)]
	}
	return list
}

// required returns an object with the fields that the old schema demands and has no default for.
func (p *pool) required(s schemas) map[string]any {
	object := map[string]any{}
	for _, name := range apiserver.KeywordsOf(s[0].Structure()).Required {
		field := s.below(schema.ToField(name))
		if field[0] == nil || field[0].Structure().Default.Object == nil {
			object[name] = p.least(field)
		}
	}
	if s[0] == p.From.Root {
		maps.Copy(object, p.header)
	} else if s[0] != nil && s[0].Structure().XEmbeddedResource {
		object["apiVersion"], object["kind"] = "v1", "Pod"
	}
	return object
}

func (p *pool) least(s schemas) any { return p.validFor(s)[0] }

// validFor returns a few values that the old schema takes by itself, or else one that it does not.
func (p *pool) validFor(s schemas) []any {
	const few = 3
	if s[0] == nil {
		return []any{"a", int64(1)}
	}
	if p.valid[s[0]] != nil {
		return p.valid[s[0]]
	}
	candidates := p.values(s, 0)
	var valid []any
	seen := map[schema.Value]bool{}
	for _, value := range candidates {
		if text := apiserver.Encode(value); len(valid) < few && !seen[text] {
			seen[text] = true
			if result := s[0].Create(value); result.Accepted() || result.FailsNewerCheck() {
				valid = append(valid, value)
			}
		}
	}
	if valid == nil {
		valid = candidates[:1]
	}
	p.valid[s[0]] = valid
	return valid
}
