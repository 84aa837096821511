package example

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/apidelta/apidelta/schema"
)

// An example is meant to be read, so none is made that would have to be larger.
const (
	maxDepth  = 12
	maxItems  = 300
	maxLength = 5000
)

func decode(v schema.Value) value {
	var decoded value
	_ = json.Unmarshal([]byte(v), &decoded) // a Value is valid JSON
	return decoded
}

func encode(v value) schema.Value {
	data, _ := json.Marshal(v, json.Deterministic(true)) // a value holds only what JSON can
	return schema.Value(data)
}

func number(t *schema.Type, keyword schema.Keyword) (float64, bool) {
	n, err := strconv.ParseFloat(string(t.Keywords.Get(keyword)), 64)
	return n, err == nil
}

func count(t *schema.Type, keyword schema.Keyword) int {
	n, _ := number(t, keyword)
	return int(min(max(n, 0), math.MaxInt32))
}

var formatSamples = map[string]string{
	"date-time": "2020-01-02T03:04:05Z", "date": "2020-01-02", "duration": "1s", "byte": "YQ==",
	"email": "user@example.com", "uri": "https://example.com", "url": "https://example.com", "hostname": "example.com",
	"uuid": "123e4567-e89b-42d3-a456-426614174000", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "cidr": "192.0.2.0/24",
}

// samples returns a few small values that are likely to fit a type, each different.
func (j *judge) samples(t *schema.Type, depth int) []value {
	t = j.api.Resolve(t)
	var values []value
	for _, v := range t.Enum {
		values = append(values, decode(v.Value))
	}
	if values != nil || depth > maxDepth {
		return values
	}
	for _, variant := range t.Variants {
		for _, v := range j.samples(variant, depth+4) {
			values = append(values, j.wrap([]Step{{In: t, Union: true}}, v))
		}
	}
	kinds := t.Kinds.Allowed()
	if t.Kinds == schema.Any && len(t.Fields) > 0 {
		kinds = schema.Object
	}
	if kinds&schema.String != 0 {
		values = append(values, stringsFor(t, max(count(t, schema.MinLength), 1))...)
	}
	if kinds&schema.Integer != 0 {
		values = append(values, numbersNear(t, t)...)
	}
	if kinds&schema.Boolean != 0 {
		values = append(values, true, false)
	}
	if kinds&schema.Object != 0 {
		values = append(values, j.object(t, count(t, schema.MinProperties), depth))
	}
	if kinds&schema.Array != 0 {
		values = append(values, j.list(t, count(t, schema.MinItems), depth))
	}
	return values
}

// sample returns the nth different value that fits a type, or the last that it can find.
func (j *judge) sample(t *schema.Type, nth, depth int) value {
	if t == nil {
		t = &schema.Type{}
	}
	key := sampleKey{t, nth}
	if v, known := j.sampled[key]; known {
		return clone(v)
	}
	j.sampled[key] = nil // a type that requires itself has no value
	var found value
	candidates := j.samples(t, depth)
	// Where the type takes them, numbered values never run out.
	for _, numbered := range []value{"v" + strconv.Itoa(nth), float64(nth + 2)} {
		if nth > 0 && j.validates(t, numbered) {
			candidates, nth = []value{numbered}, 0
		}
	}
	for _, v := range candidates {
		if j.validates(t, v) {
			if found, nth = v, nth-1; nth < 0 {
				break
			}
		}
	}
	j.sampled[key] = found
	return clone(found)
}

type sampleKey struct {
	t   *schema.Type
	nth int
}

func clone(v value) value {
	if fields, ok := v.(object); ok {
		return maps.Clone(fields)
	}
	return v
}

// objectWithout returns the required fields of an object, but for one.
func (j *judge) objectWithout(t *schema.Type, name string) object {
	fields := j.object(j.api.Resolve(t), 0, 0)
	delete(fields, name)
	return fields
}

// object returns the required fields, and as many more as make the size.
func (j *judge) object(t *schema.Type, size, depth int) object {
	fields := object{}
	for _, required := range []bool{true, false} {
		for _, f := range t.Fields {
			if required == (f.Presence == schema.Required) && (required || len(fields) < size) && !j.api.Resolve(f.Type).Keywords.Has(schema.ReadOnly) {
				fields[f.Name] = j.sample(f.Type, 0, depth+1)
			}
		}
	}
	for i := 1; len(fields) < min(size, maxItems); i++ {
		fields[fmt.Sprint("key", i)] = j.sample(t.Values, 0, depth+1)
	}
	return fields
}

// list returns items that differ wherever the list needs them to.
func (j *judge) list(t *schema.Type, size, depth int) []value {
	items := make([]value, min(size, maxItems))
	keys := t.Keywords.Get(schema.ListMapKeys).Items()
	for i := range items {
		if t.Keywords.Has(schema.UniqueItems) || t.Keywords.Get(schema.ListType) == `"set"` {
			items[i] = j.sample(t.Items, i, depth+1)
			continue
		}
		items[i] = j.sample(t.Items, 0, depth+1)
		for _, key := range keys {
			j.vary(items[i], t.Items, key.Text(), i)
		}
	}
	return items
}

// vary gives a field of an item its nth value.
func (j *judge) vary(item value, t *schema.Type, name string, nth int) {
	if fields, ok := item.(object); ok && t != nil {
		if f := j.api.Resolve(t).Field(name); f != nil {
			fields[name] = j.sample(f.Type, nth, 1)
		}
	}
}

// stringsFor returns strings that are likely to fit a type, of that length where they can be.
func stringsFor(t *schema.Type, length int) []value {
	if length > maxLength {
		return nil
	}
	var values []value
	if sample, ok := formatSamples[t.Keywords.Get(schema.Format).Text()]; ok {
		values = append(values, sample)
	}
	for _, unit := range []string{"a", "b", "1", "A"} {
		values = append(values, strings.Repeat(unit, length))
	}
	for _, text := range matching(t.Keywords.Get(schema.Pattern).Text(), length, 12) {
		values = append(values, text)
	}
	return values
}

// numbersNear returns numbers at and around the bounds of two types.
func numbersNear(old, new *schema.Type) []value {
	values := []value{}
	steps := []float64{0, -1, 1, -0.5, 0.5}
	if step, ok := number(old, schema.MultipleOf); ok {
		values, steps = append(values, step), append(steps, -step, step)
	}
	for _, t := range []*schema.Type{new, old} {
		for _, keyword := range []schema.Keyword{schema.Minimum, schema.ExclusiveMinimum, schema.Maximum, schema.ExclusiveMaximum} {
			// Past 2^53 the validator's numbers are not exact, and so prove nothing.
			if bound, ok := number(t, keyword); ok && math.Abs(bound) < 1<<53-2 {
				for _, step := range steps {
					values = append(values, bound+step)
				}
			}
		}
	}
	return append(values, 1.0, 2.0, 0.0, -1.0, 0.5, float64(math.MaxInt32+1))
}

// candidates returns values that the old type may accept and the new may reject for the query's reason.
func (j *judge) candidates(q Query) []value {
	old, new := j.api.Resolve(q.Old.Leaf), q.New.API.Resolve(q.New.Leaf)
	switch q.Reason {
	case Null:
		return []value{nil}
	case Bound:
		return j.aroundBound(old, new, q.Keyword)
	case Pattern:
		values := j.samples(old, 0)
		for _, text := range probes(old.Keywords.Get(schema.Pattern).Text(), count(old, schema.MinLength)) {
			values = append(values, text)
		}
		return values
	case Duplicate:
		return j.duplicates(old, new)
	case Undeclared:
		fields := j.object(old, 0, 0)
		fields["undeclared"] = j.sample(old.Values, 0, 1)
		return []value{fields}
	}
	if q.Sample != nil {
		return j.samples(q.Sample, 0)
	}
	values := j.samples(old, 0)
	if old.Kinds&schema.Array != 0 {
		values = append(values, j.list(old, 2, 0))
	}
	if old.Kinds&schema.Object != 0 {
		values = append(values, j.object(old, 1, 0))
	}
	return values
}

func (j *judge) aroundBound(old, new *schema.Type, keyword schema.Keyword) []value {
	size := count(new, keyword) + 1
	if strings.HasPrefix(string(keyword), "min") {
		size = max(size-2, 0)
	}
	var values []value
	// Just past the new bound shows the change best. The old minimum is the smallest that can.
	for _, size := range []int{size, count(old, keyword)} {
		switch keyword {
		case schema.MinLength, schema.MaxLength:
			values = append(values, stringsFor(old, size)...)
		case schema.MinItems, schema.MaxItems:
			values = append(values, j.list(old, size, 0))
		case schema.MinProperties, schema.MaxProperties:
			values = append(values, j.object(old, size, 0))
		default:
			return numbersNear(old, new)
		}
	}
	// A value that the keyword does not judge would be rejected for some other change.
	if keyword == schema.MinLength || keyword == schema.MaxLength {
		limit := count(new, keyword)
		values = slices.DeleteFunc(values, func(v value) bool {
			text, _ := v.(string)
			return len([]rune(text)) == limit || len([]rune(text)) < limit != (keyword == schema.MinLength)
		})
	}
	return values
}

// duplicates returns lists with two equal items, and with two that differ only outside the new keys.
func (j *judge) duplicates(old, new *schema.Type) []value {
	size := max(count(old, schema.MinItems), 2)
	twins, rivals := j.list(old, size, 0), j.list(old, size, 0)
	for _, key := range new.Keywords.Get(schema.ListMapKeys).Items() {
		for _, item := range []value{twins[0], rivals[0], rivals[1]} {
			j.vary(item, old.Items, key.Text(), 0)
		}
	}
	twins[1] = twins[0]
	return []value{twins, rivals}
}
