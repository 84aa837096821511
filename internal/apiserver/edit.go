package apiserver

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxCutDepth is deeper than real schemas go. Each level that is cut reads all the text below it again.
const maxCutDepth = 24

// edit is one schema of a CRD before and after a change, as text. It is taken apart on demand.
type edit struct {
	old, new jsontext.Value // either is nil where a side lacks it
	depth    int

	before, after object           // their keywords, apart from those below
	fields, below map[string]*edit // below holds items and additionalProperties
}

func (e *edit) open() {
	if e.fields != nil {
		return
	}
	var oldFields, newFields object
	e.before, oldFields = splitSchema(e.old)
	e.after, newFields = splitSchema(e.new)
	e.fields, e.below = map[string]*edit{}, map[string]*edit{}
	for _, side := range []object{e.before, e.after} {
		if string(side[listTypeKey]) == `"atomic"` && string(side["type"]) == `"array"` {
			delete(side, listTypeKey) // it goes without saying, and generators add it in hundreds
		}
	}
	for _, side := range []object{oldFields, newFields} {
		for name := range side {
			e.fields[name] = &edit{old: oldFields[name], new: newFields[name], depth: e.depth + 1}
		}
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if e.before[key].Kind() == '{' && e.after[key].Kind() == '{' {
			e.below[key] = &edit{old: e.before[key], new: e.after[key], depth: e.depth + 1}
			delete(e.before, key)
			delete(e.after, key)
		}
	}
}

func (e *edit) isChange() bool { return !bytes.Equal(e.old, e.new) }

// changes reports whether any keyword differs that passes a test.
func (e *edit) changes(counts func(keywordEdit) bool) bool {
	for _, side := range []object{e.before, e.after} {
		for name := range side {
			if k := (keywordEdit{name, e.before[name], e.after[name]}); !bytes.Equal(k.old, k.new) && counts(k) {
				return true
			}
		}
	}
	return false
}

// mentions is the text of keywords that may name the fields below them, as rules, defaults and list keys do.
type mentions []byte

// include errs towards yes. A rule spells some characters of a name in other ways.
func (m mentions) include(name string) bool {
	return len(m) > 0 && (strings.ContainsAny(name, "-_./") || bytes.Contains(m, []byte(name)))
}

// affects reports whether the edit could alter how a rule here or above compiles, or what it costs.
func (e *edit) affects(rule mentions) bool {
	if !e.isChange() || e.old == nil {
		return false
	}
	e.open()
	if e.depth > maxCutDepth || e.changes(keywordEdit.affectsRules) {
		return true
	}
	required := mentions(e.after["required"]) // they make up the least size of the object
	for name, field := range e.fields {
		if (rule.include(name) || required.include(name)) && field.affects(rule) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(e.below)), func(b *edit) bool { return b.affects(rule) })
}

// cut returns the new schema without the rules that the change leaves alone, and without each field
// that has not changed and that nothing above it names. With allRules, it keeps every rule.
func (e *edit) cut(above mentions, allRules bool) jsontext.Value {
	e.open()
	if e.depth > maxCutDepth || e.before == nil || e.after == nil {
		return e.new
	}
	reshaped := e.changes(keywordEdit.affectsRulesBelow)
	allRules = allRules || reshaped
	part := maps.Clone(e.after)
	if !allRules {
		part[rulesKey] = e.affectedRules()
	}
	if part[rulesKey] == nil {
		delete(part, rulesKey)
	}
	for _, text := range part {
		if text.Kind() == '{' || text.Kind() == '[' {
			above = slices.Concat(above, mentions(text))
		}
	}
	for key, below := range e.below {
		part[key] = below.cut(above, allRules)
	}
	// Some keywords need a schema to have fields, and some forbid it.
	keepFields := reshaped || len(e.below) > 0 || part[embeddedKey] != nil
	fields := object{}
	for name, field := range e.fields {
		matters := keepFields || field.isChange() || above.include(name) || allRules && hasRules(field.new)
		if matters && field.new != nil {
			fields[name] = field.cut(above, allRules)
		}
	}
	if len(fields) > 0 {
		part["properties"] = textOf(fields)
	}
	return textOf(part)
}

func (e *edit) affectedRules() jsontext.Value {
	if !e.isChange() {
		return nil
	}
	var rules []object
	if json.Unmarshal(e.after[rulesKey], &rules) != nil {
		return e.after[rulesKey] // there are none, or they are malformed
	}
	rules = slices.DeleteFunc(rules, func(rule object) bool {
		text := textOf(rule)
		return bytes.Contains(e.before[rulesKey], text) && !e.affects(mentions(text))
	})
	if len(rules) == 0 {
		return nil
	}
	return textOfList(rules)
}
