// Package example finds a value that one schema accepts and another does not, and confirms it.
package example

import (
	"cmp"
	"maps"
	"slices"

	"github.com/apidelta/apidelta/schema"
)

// value is a JSON value in the form that kin-openapi's validator takes.
type value = any

// object is a JSON object in that form.
type object = map[string]value

// Side is a place in one version of a schema.
type Side struct {
	API  *schema.API
	Root *schema.Type // of the whole object, body or parameter
	Leaf *schema.Type // at the place; nil where this side lacks it
}

// Step leads from a value to a part of it.
type Step struct {
	In    *schema.Type // the old type of the value
	Field string       // empty for the items of a list, the values of a map, or an alternative
	Union bool
}

// Reason says what the new schema holds against the example.
type Reason uint8

// The reasons.
const (
	None      Reason = iota // no value could show it
	ByKeyword               // it follows from Query.Keyword
	Other                   // any value of the old type may do
	Missing                 // the field is left out
	Present                 // the field is set
	Null
	Bound
	Pattern
	Duplicate
	Undeclared // an object has a key that is not among its fields
)

var keywordReasons = map[schema.Keyword]Reason{schema.UniqueItems: Duplicate, schema.Closed: Undeclared, schema.MultipleOf: Bound}

// Query describes the example that is wanted.
type Query struct {
	Old, New Side
	Steps    []Step
	Reason   Reason
	Keyword  schema.Keyword
	Sample   *schema.Type     // where set, the values to try are of this type
	Resource *schema.Resource // where set, the example is a manifest of this kind
}

const (
	mostTries  = 3 // values that are tried in a whole object
	mostUnions = 8 // on the way to the place, since the validator visits a oneOf's match twice
)

// Finder keeps what several queries about one pair of APIs can share.
type Finder struct {
	judges map[*schema.API]*judge
}

func (f *Finder) judgeOf(api *schema.API) *judge {
	if f.judges == nil {
		f.judges = map[*schema.API]*judge{}
	}
	if f.judges[api] == nil {
		f.judges[api] = newJudge(api)
	}
	return f.judges[api]
}

// Find returns a value that the old root accepts and the new root rejects or prunes because
// of that place. It returns the empty Value if it cannot confirm one.
func (f *Finder) Find(q Query) schema.Value {
	old, new := f.judgeOf(q.Old.API), f.judgeOf(q.New.API)
	if q.Reason == ByKeyword {
		q.Reason = cmp.Or(keywordReasons[q.Keyword], Other)
	}
	steps := q.Steps
	if len(slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return !s.Union })) > mostUnions {
		return ""
	}
	var candidates []value
	switch last := len(steps) - 1; q.Reason {
	case Missing:
		if last < 0 {
			return ""
		}
		candidates, steps = []value{old.objectWithout(steps[last].In, steps[last].Field)}, steps[:last]
	case Present:
		candidates = old.samples(q.Old.Leaf, 0)
	default:
		// The cause must lie here, and not in another change that the same object runs into.
		for _, v := range old.candidates(q) {
			if len(candidates) < mostTries && new.rejects(q.New.Leaf, v) && old.accepts(q.Old.Leaf, v) {
				candidates = append(candidates, v)
			}
		}
	}
	for _, candidate := range candidates[:min(len(candidates), mostTries)] {
		whole := old.wrap(steps, candidate)
		if manifest, ok := whole.(object); ok && q.Resource != nil {
			whole = asManifest(manifest, q.Resource)
		}
		if old.accepts(q.Old.Root, whole) && new.rejects(q.New.Root, whole) {
			return encode(whole)
		}
	}
	return ""
}

func asManifest(fields object, r *schema.Resource) object {
	manifest := maps.Clone(fields)
	manifest["apiVersion"], manifest["kind"] = r.APIVersion(), r.Kind
	if metadata, _ := manifest["metadata"].(object); len(metadata) == 0 {
		manifest["metadata"] = object{"name": "example"}
	}
	return manifest
}

// wrap builds the smallest whole that has a value at the end of the steps.
func (j *judge) wrap(steps []Step, v value) value {
	for _, step := range slices.Backward(steps) {
		in := j.api.Resolve(step.In)
		switch {
		case step.Union:
			if own, ok := v.(object); ok {
				shared := j.objectWithout(in, "")
				maps.Copy(shared, own)
				v = shared
			}
		case step.Field != "":
			fields := j.objectWithout(in, step.Field)
			fields[step.Field] = v
			v = fields
		case in.Kinds&schema.Array != 0 || in.Items != nil:
			items := j.list(in, max(count(in, schema.MinItems), 1), 0)
			if len(items) == 0 {
				return nil
			}
			// An entry of a list that is a map needs its keys.
			if keyed, ok := items[0].(object); ok {
				if own, ok := v.(object); ok {
					for _, key := range in.Keywords.Get(schema.ListMapKeys).Items() {
						if _, set := own[key.Text()]; !set && keyed[key.Text()] != nil {
							own[key.Text()] = keyed[key.Text()]
						}
					}
				}
			}
			items[0] = v
			v = items
		default:
			v = object{"key": v}
		}
	}
	return v
}
