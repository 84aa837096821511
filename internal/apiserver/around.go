package apiserver

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// ErrNoLongerServed says that the old endpoint works, and that the new one fails every request.
var ErrNoLongerServed = errors.New("the server cannot read a default, and fails every request")

// Around returns both endpoints without the optional fields that cannot matter to a difference.
// They lack the same fields, and judge an object that sets none of those as the whole would.
// They also keep what the rules at some other places read.
func (c *Change) Around(d Difference, others ...schema.Path) (old, new *Version, err error) {
	start := surroundings{onPath: true, rereads: d.In >= Reading}
	if c.outlines[0] != nil {
		start.needsDefaults = true
		start.above = fmt.Append(nil, HeaderFields, c.bare[0].ScalePaths(), c.bare[1].ScalePaths())
	}
	if d.In == StatusSubresource {
		start.above = fmt.Append(start.above, statusPath)
	}
	kept := fieldSet{}
	for _, start.path = range append([]schema.Path{d.Path}, others...) {
		kept.fill(slices.Compact([]*lazySchema{c.served[0], c.stored[0], c.served[1], c.stored[1]}), start)
	}
	var versions [2]*Version
	for i, e := range c.endpoints {
		if versions[i], err = c.version(i, e.Version, c.served[i], kept); err == nil && c.isStoredApart(i) {
			versions[i].Storage, err = c.version(i, e.Storage, c.stored[i], kept)
		}
		if isNew := i == 1; isNew && errors.Is(err, errBadDefault) {
			return nil, nil, ErrNoLongerServed
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return versions[0], versions[1], nil
}

func (c *Change) version(side int, name string, root *lazySchema, kept fieldSet) (*Version, error) {
	cut, err := root.with(kept)
	if err != nil {
		return nil, err
	}
	if c.outlines[side] != nil {
		return c.outlines[side].version(name, cut)
	}
	holder, err := newRoot(cut, true)
	return &Version{Root: holder, anyMetadata: true}, err
}

// fieldSet is the parts of a schema that are kept, each with its own.
type fieldSet map[schema.Step]fieldSet

// fill adds what must be kept of the schemas that several versions have at one place.
func (f fieldSet) fill(schemas []*lazySchema, s surroundings) {
	below, keepsAll := map[schema.Step][]*lazySchema{}, false
	for _, one := range schemas {
		s = s.with(one)
		for step, part := range one.open().parts() {
			below[step] = append(below[step], part)
		}
		// These count the fields, or would take one that is cut for an unknown one.
		keepsAll = keepsAll || s.keepsUnknown || s.mayBeLost || one.hasAny("minProperties", "maxProperties", "additionalProperties", embeddedKey)
	}
	readersOf := s.readersByStep()
	for step, parts := range below {
		next := s.below(step, readersOf(step))
		isDefaulted := s.needsDefaults && slices.ContainsFunc(parts, func(part *lazySchema) bool { return part.hasDefault() })
		if step.Kind != schema.FieldStep || keepsAll || isDefaulted || below[schema.ToValues] != nil || next.needs(step.Name) {
			if f[step] == nil {
				f[step] = fieldSet{}
			}
			f[step].fill(parts, next)
		}
	}
}

// with returns a schema with only some of its fields.
func (l *lazySchema) with(kept fieldSet) (*apiextensions.JSONSchemaProps, error) {
	own, err := l.decode()
	if err != nil {
		return nil, err
	}
	cut := *own
	cut.Properties = map[string]apiextensions.JSONSchemaProps{}
	for step, part := range l.open().parts() {
		if kept[step] == nil {
			continue
		}
		below, err := part.with(kept[step])
		if err != nil {
			return nil, err
		}
		setPart(&cut, step, below)
	}
	return &cut, nil
}

// surroundings is what the schemas above a place make of the fields at it.
type surroundings struct {
	path    schema.Path // from here to the difference
	onPath  bool
	rereads bool // the sides read the value there differently

	above         mentions
	readers       []reader
	needsAll      bool // every field counts here and below, as in an item of a set
	keepsUnknown  bool
	needsDefaults bool // the fields that an object gets without asking count
	mayBeLost     bool // it is the place of the difference or its items, which one side may have no schema for
	isWithin      bool // it is that place, or below it
}

// reader is a CEL rule, and the path from its own value.
type reader struct {
	rule string
	path schema.Path
}

// with adds what one more schema says.
func (s surroundings) with(l *lazySchema) surroundings {
	own := l.open()
	for _, text := range own.keywords {
		if text.Kind() == '{' || text.Kind() == '[' {
			s.above = slices.Concat(s.above, mentions(text))
		}
	}
	s.keepsUnknown = s.keepsUnknown || own.is(preserveKey)
	if s.onPath && len(s.path) == 0 {
		s.isWithin, s.needsDefaults, s.mayBeLost = true, true, s.rereads
	}
	s.needsDefaults = s.needsDefaults || l.hasAny(wholeValueKeywords...)
	// A schema far from the difference counts too: without some field, it might take no value at all.
	s.needsAll = s.needsAll || own.isSet() || own.judgesEveryField()
	for _, rule := range l.rules() {
		// Two objects are still equal without some fields, and what differs further down shows without those.
		if s.isWithin || !celtree.IsImmutability(rule) {
			s.readers = append(slices.Clip(s.readers), reader{rule: rule})
		}
	}
	return s
}

// judgesEveryField reports whether a field that a schema does not name can make it fail, here or further down.
func (s openSchema) judgesEveryField() bool {
	return s.keywords["enum"] != nil || slices.ContainsFunc(wholeValueKeywords, func(keyword string) bool {
		parts := mentions(s.keywords[keyword])
		return slices.ContainsFunc([]string{"enum", "minProperties", "maxProperties"}, parts.include)
	})
}

// readersByStep returns a function that gives the readers which may see a part. It spares asking each rule about each field.
func (s surroundings) readersByStep() func(schema.Step) []reader {
	var ofAny []reader
	ofField := map[string][]reader{}
	for _, r := range s.readers {
		names, seesAny := celtree.FieldsSeen(r.rule, r.path)
		if seesAny {
			ofAny, names = append(ofAny, r), nil
		}
		for _, name := range names {
			ofField[name] = append(ofField[name], r)
		}
	}
	return func(step schema.Step) []reader {
		if step.Kind != schema.FieldStep {
			return s.readers
		}
		return slices.Concat(ofAny, ofField[step.Name])
	}
}

func (s surroundings) below(step schema.Step, readers []reader) surroundings {
	next := surroundings{rereads: s.rereads, above: s.above, needsAll: s.needsAll, needsDefaults: s.needsDefaults, isWithin: s.isWithin}
	next.keepsUnknown = s.keepsUnknown && step == schema.ToItems
	next.mayBeLost = s.mayBeLost && step.Kind != schema.FieldStep
	// On one side a field may be among the values of a map.
	if len(s.path) > 0 && (s.path[0] == step || step == schema.ToValues) {
		next.path, next.onPath = s.path[1:], true
	}
	// A resource has its metadata whether or not a side declares that, so nothing in it can be left out.
	next.needsAll = next.needsAll || next.onPath && len(next.path) == 0 && step == schema.ToField("metadata")
	for _, r := range readers {
		r.path = slices.Concat(r.path, schema.Path{step})
		if celtree.AccessOf(r.rule, r.path) != celtree.Unseen {
			next.readers = append(next.readers, r)
		}
	}
	return next
}

func (s surroundings) needs(field string) bool {
	return s.onPath || s.needsAll || len(s.readers) > 0 || s.above.include(field)
}

// WidestAbove returns the most fields that an object has on the way to a place.
func (c *Change) WidestAbove(path schema.Path) (width int) {
	for depth := range len(path) + 1 {
		if l := c.served[1].at(path[:depth]); l != nil {
			width = max(width, len(l.open().fields))
		}
	}
	return width
}

// PartKey is equal for parts that have the same difference in the same schemas.
type PartKey struct {
	old, new [sha256.Size]byte
	path     string
	in       Aspect
}

// KeyOf returns the key of a difference in a part.
func (c *Change) KeyOf(d Difference) PartKey {
	return PartKey{sha256.Sum256(c.served[0].text), sha256.Sum256(c.served[1].text), fmt.Sprintf("%q", d.Path), d.In}
}

// WithoutKeptRules spares the new side of a part the rules that both sides have where their limits differ.
// Those pass again unless the value is read differently, which is a difference of its own.
func (c *Change) WithoutKeptRules(d Difference) *Change {
	if d.In != Limits {
		return c
	}
	was, now := c.served[0].at(d.Path), c.served[1].at(d.Path)
	if !was.hasAny(rulesKey) || !now.hasAny(rulesKey) {
		return c
	}
	rest := *c
	rest.served[1] = c.served[1].edited([]schemaEdit{{d.Path, func(s *openSchema) {
		s.keywords.dropItems(rulesKey, func(rule jsontext.Value) bool { return bytes.Contains(was.open().keywords[rulesKey], rule) })
	}}})
	rest.stored = rest.served
	return &rest
}

// Part returns the least part of the schemas in which a difference does all that it can do, as the one field
// of an object. What breaks the whole breaks that too, but the schemas above may rule its values out.
// It returns nil where it takes the whole.
func (c *Change) Part(d Difference) (*Change, Difference) {
	depth := min(c.depthOf(d), c.served[0].depthOfNullDefault(d.Path), c.served[1].depthOfNullDefault(d.Path))
	// The server has its own schema for the metadata of a resource.
	if metadata := slices.Index(d.Path, schema.ToField("metadata")); metadata >= 0 {
		if holder := c.served[0].at(d.Path[:metadata]); metadata == 0 || holder != nil && holder.hasAny(embeddedKey) {
			depth = min(depth, metadata)
		}
	}
	for depth > 0 && d.Path[depth-1].Kind != schema.FieldStep {
		depth--
	}
	part := &Change{}
	for i, root := range c.served {
		// A storage version decides what oldSelf is.
		if part.served[i] = holderOf(root.at(d.Path[:depth])); depth == 0 || c.isStoredApart(i) && hasTransitions(part.served[i].text) {
			return nil, d
		}
	}
	part.stored = part.served
	d.Path = slices.Concat(schema.Path{schema.ToField(heldField)}, d.Path[depth:])
	return part, d
}

const heldField = "value"

// holderOf returns an object with a field, which may be nil. It goes by that field's text.
func holderOf(field *lazySchema) *lazySchema {
	return lazily(cmp.Or(field, &lazySchema{}).text, func() openSchema {
		return openSchema{keywords: object{"type": []byte(`"object"`)}, fields: map[string]*lazySchema{heldField: field}}
	})
}

// depthOf returns how many steps lead to the first schema that can tell a difference.
func (c *Change) depthOf(d Difference) int {
	isScaled := func(path schema.Path) bool {
		return path.StartsWith(d.Path)
	}
	switch {
	case c.bare[0].HasStatus && d.Path.StartsWith(statusPath) && c.served[0].at(statusPath).embedsResource():
		return 0 // only as a status may that be without its kind
	case c.served[0].skipsRulesAt(d.Path):
		return 0 // a part would run them
	case d.In == Limits:
		return len(d.Path)
	case d.In == Requirement:
		return len(d.Path) - 1
	case d.In != Reading || slices.ContainsFunc(c.bare[1].ScalePaths(), isScaled):
		return 0
	}
	old, new := c.served[0], c.served[1]
	for depth, step := range d.Path {
		rest := d.Path[depth:]
		// The items of a list keep unknown fields where the list does.
		mayHaveKept := old.open().takesAnyKey() || depth > 0 && d.Path[depth-1] == schema.ToItems
		if old.tells(rest) || new.tells(rest) || old.below(step) == nil && mayHaveKept || new.below(step) == nil {
			return depth
		}
		old, new = old.below(step), new.below(step)
	}
	return len(d.Path)
}

// depthOfNullDefault returns how many steps of a path lead to the first default that may hold a null, or all of them.
// A server prunes no null from a default, so that can bring a value which no client could send.
func (l *lazySchema) depthOfNullDefault(path schema.Path) int {
	for depth, step := range path {
		if l == nil {
			break
		}
		if mentions(l.open().keywords["default"]).include("null") {
			return depth
		}
		l = l.below(step)
	}
	return len(path)
}

// tells reports whether a schema's own keywords could judge a value differently once a part of it is read differently.
func (l *lazySchema) tells(part schema.Path) bool {
	own := l.open()
	sees := func(rule string) bool { return own.values != nil || celtree.AccessOf(rule, part) != celtree.Unseen }
	names := func(keyword string, step schema.Step) bool { return mentions(own.keywords[keyword]).include(step.Name) }
	return l.hasAny(wholeValueKeywords...) || l.hasAny(embeddedKey) || own.isSet() ||
		len(part) == 1 && (names("required", part[0]) || l.hasAny("minProperties", "maxProperties")) ||
		len(part) == 2 && names(listKeysKey, part[1]) ||
		slices.ContainsFunc(l.rules(), sees)
}

// skipsRulesAt reports whether a path leads through a schema without a type, below which a server runs no rule.
func (l *lazySchema) skipsRulesAt(path schema.Path) bool {
	for _, step := range path {
		if l == nil {
			return false
		}
		if !l.hasAny("type") {
			return bytes.Contains(l.text, []byte(rulesKey))
		}
		l = l.below(step)
	}
	return false
}

// wholeValueKeywords may look at any part of a value.
var wholeValueKeywords = []string{"enum", "allOf", "anyOf", "oneOf", "not"}

// embedsResource errs towards yes. It may be called on nil.
func (l *lazySchema) embedsResource() bool {
	return l != nil && bytes.Contains(l.text, []byte(embeddedKey))
}
