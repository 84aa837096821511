package apiserver

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Endpoint names a version of a CRD, and the one that its objects are stored in.
type Endpoint struct {
	CRD     *schema.CRD
	Version string
	Storage string // empty where a webhook converts them
}

// Change is an endpoint before and after its CRD was edited. Each array has the old side first.
type Change struct {
	endpoints      [2]Endpoint
	outlines       [2]*outline // nil for a part of the schemas
	served, stored [2]*lazySchema
	bare           [2]*Version // without their schemas
}

// Change fails for a CRD that no server would take today: one of v1beta1, without a schema, or without pruning.
func (s *Server) Change(old, new Endpoint) (*Change, error) {
	c := &Change{endpoints: [2]Endpoint{old, new}}
	for i, e := range c.endpoints {
		parts, err := s.outline(e.CRD)
		if err != nil {
			return nil, err
		}
		if c.bare[i], err = parts.version(e.Version, nil); err != nil {
			return nil, err
		}
		c.outlines[i], c.served[i], c.stored[i] = parts, parts.roots[e.Version], parts.roots[cmp.Or(e.Storage, e.Version)]
		if e.CRD.Legacy || c.served[i] == nil || c.stored[i] == nil || !c.bare[i].Root.prunes {
			return nil, fmt.Errorf("%s has no structural schema", e.CRD.Name)
		}
	}
	return c, nil
}

// isStoredApart reports whether another schema than the served one has a say on what a side stores.
func (c *Change) isStoredApart(side int) bool { return !c.served[side].isSame(c.stored[side]) }

func (l *lazySchema) isSame(other *lazySchema) bool {
	return l == other || l != nil && other != nil && bytes.Equal(l.text, other.text)
}

// Defaults returns what each side fills in at a path, if anything.
func (c *Change) Defaults(path schema.Path) (old, new schema.Value) {
	return c.served[0].defaultAt(path), c.served[1].defaultAt(path)
}

func (l *lazySchema) defaultAt(path schema.Path) schema.Value {
	if l = l.at(path); l == nil {
		return ""
	}
	return schema.Value(l.open().keywords["default"])
}

// Difference is a place at which two endpoints could treat an object differently.
type Difference struct {
	Path schema.Path
	In   Aspect
}

// Aspect is what differs at a place.
type Aspect uint8

// The aspects. No schema above the place can tell the first two, and any may tell the others.
const (
	Limits            Aspect = iota // what the schema's own keywords and rules demand
	Requirement                     // the field is now required
	Reading                         // how the value is pruned, defaulted or typed
	Storing                         // how the storage version prunes or defaults it
	Sharing                         // another served version now stores a default there
	Scaling                         // the scale subresource now reads it
	StatusSubresource               // it is now written apart from the rest
)

var (
	// inertKeywords make no difference to what a write stores or rejects.
	inertKeywords = []string{"description", "title", "example", "externalDocs", "x-kubernetes-map-type"}

	// limitKeywords only validate.
	limitKeywords = []string{
		rulesKey, "enum", "pattern", "required", "multipleOf", "allOf", "anyOf", "oneOf", "not",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
		"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
	}

	// typeKeywords also give a value its type in CEL. A storage version takes no notice of either sort.
	typeKeywords = []string{"type", "format", intOrStringKey, listTypeKey, listKeysKey}
)

// Differences returns all that could matter to an object which the old endpoint keeps whole. So a new field
// counts only if it has a default, or if the old side kept it without a schema.
func (c *Change) Differences() []Difference {
	served := differ{ignored: inertKeywords, storage: c.stored[1]}
	served.compare(nil, c.served[0], c.served[1], false)
	found := served.found
	if c.endpoints[1].Storage != "" && (c.isStoredApart(0) || c.isStoredApart(1)) {
		stored := differ{ignored: slices.Concat(inertKeywords, limitKeywords, typeKeywords)}
		stored.compare(nil, c.stored[0], c.stored[1], false)
		for _, d := range stored.found {
			found = append(found, Difference{d.Path, Storing})
		}
	}
	for _, path := range c.siblingDefaults() {
		found = append(found, Difference{path, Sharing})
	}
	if old, new := c.bare[0], c.bare[1]; !reflect.DeepEqual(old.Scale, new.Scale) {
		for _, path := range new.ScalePaths() {
			found = append(found, Difference{path, Scaling})
		}
	}
	if !c.bare[0].HasStatus && c.bare[1].HasStatus {
		found = append(found, Difference{statusPath, StatusSubresource})
		// The first write of a status is an update, in which every transition rule runs.
		for _, path := range transitionsIn(nil, c.served[1]) {
			if !slices.Equal(path, statusPath) {
				found = append(found, Difference{path, StatusSubresource})
			}
		}
	}
	return found
}

// differ compares schemas as they are written.
type differ struct {
	ignored []string
	storage *lazySchema // whose defaults show in the new side's fields; may be nil
	found   []Difference
}

// note copies the path, which the walk shares between all levels.
func (d *differ) note(path schema.Path, in Aspect) {
	d.found = append(d.found, Difference{slices.Clone(path), in})
}

// compare takes keeps to say that the old side keeps unknown fields here, though its schema does not say so.
func (d *differ) compare(path schema.Path, old, new *lazySchema, keeps bool) {
	if old.isSame(new) {
		return
	}
	if old == nil || new == nil {
		d.note(path, Reading)
		return
	}
	before, after := old.open(), new.open()
	d.compareKeywords(path, before, after)
	below := func(step schema.Step) schema.Path { return append(path, step) }
	keeps = keeps || before.is(preserveKey)
	for _, name := range sets.Keys(before.fields, after.fields) {
		was, now := before.fields[name], after.fields[name]
		isHeader := (len(path) == 0 || before.is(embeddedKey)) && slices.Contains(HeaderFields, name)
		if was != nil || keeps || before.takesAnyKey() || isHeader || now != nil && now.hasDefault() {
			d.compare(below(schema.ToField(name)), was, now, isHeader)
		} else if d.storage.defaultAt(below(schema.ToField(name))) != "" {
			d.note(below(schema.ToField(name)), Storing)
		}
	}
	if before.items != nil && after.items != nil {
		d.compare(below(schema.ToItems), before.items, after.items, keeps)
	}
	if before.values != nil && after.values != nil {
		d.compare(below(schema.ToValues), before.values, after.values, false)
	}
}

// HeaderFields are those that every resource has, whether or not its schema declares them.
var HeaderFields = []string{"apiVersion", "kind", "metadata"}

func (d *differ) compareKeywords(path schema.Path, before, after openSchema) {
	limits, rereads := false, (before.items == nil) != (after.items == nil) || (before.values == nil) != (after.values == nil)
	for _, name := range sets.Keys(before.keywords, after.keywords) {
		k := keywordEdit{name, before.keywords[name], after.keywords[name]}
		switch {
		case bytes.Equal(k.old, k.new), slices.Contains(d.ignored, name), k.demandsNoMore():
		case name == "required":
			for _, field := range sets.Without(schema.Value(k.new).Items(), schema.Value(k.old).Items()) {
				d.found = append(d.found, Difference{slices.Concat(path, schema.Path{schema.ToField(field.Text())}), Requirement})
			}
		case slices.Contains(limitKeywords, name):
			limits = true
		default:
			rereads = true
		}
	}
	if rereads {
		d.note(path, Reading)
	} else if limits {
		d.note(path, Limits)
	}
}

// demandsNoMore reports whether a limit or some rules are gone, only a rule's message differs,
// or a list is said to be atomic, as any is by default.
func (k keywordEdit) demandsNoMore() bool {
	if k.new == nil && slices.Contains(limitKeywords, k.name) {
		return true
	}
	switch k.name {
	case listTypeKey:
		return string(k.old)+string(k.new) == `"atomic"`
	case rulesKey:
		old, new, ok := decodeBoth[[]struct {
			Rule            string `json:"rule"`
			OptionalOldSelf bool   `json:"optionalOldSelf"`
		}](k)
		return ok && len(sets.Without(new, old)) == 0
	}
	return false
}
