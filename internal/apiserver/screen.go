package apiserver

import (
	"context"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/runtime"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Screen tells the objects that two versions surely treat alike from those that the server's code must judge,
// which takes many times as long. It gives no verdict, and is in doubt about whatever it does not understand.
type Screen struct {
	old, new *Version
	root     *screen

	missesStatus bool // the root may need the default of status, which a create drops
}

// NewScreen returns the screen for one version before and after a change.
func NewScreen(old, new *Version) *Screen {
	was, now := old.Root.structure, new.Root.structure
	demandsTheSame := old.HasStatus == new.HasStatus &&
		reflect.DeepEqual(was.ValueValidation, now.ValueValidation) && reflect.DeepEqual(was.XValidations, now.XValidations)
	isDefaulted := now.Properties["status"].Default.Object != nil
	return &Screen{old, new, newScreen(old.Root, new.Root), isDefaulted && !demandsTheSame}
}

// Clears reports whether creating the object has the same result under both versions.
// It also stops an object that breaks a simple keyword of both.
func (s *Screen) Clears(object map[string]any) bool {
	if s.old.Root.prunes != s.new.Root.prunes || s.old.namespaced != s.new.namespaced {
		return false
	}
	if _, hasStatus := object["status"]; hasStatus && s.old.HasStatus != s.new.HasStatus || s.missesStatus {
		return false
	}
	if !reflect.DeepEqual(s.old.Scale, s.new.Scale) && s.new.Scale != nil {
		return false
	}
	return s.root.clears(s.new.withStatusOf(nil, object))
}

// screen is one place in both versions. Either schema is nil where its version declares nothing.
type screen struct {
	old, new      *Schema
	prepare       sync.Once
	clearsDefault func() bool // for an object that leaves this field out

	opaque        bool           // they differ in more than simple keywords, defaults and rules
	newRules      *cel.Validator // of those that only the new version has here
	passed        passedValues   // by those rules
	sameKeywords  bool           // then a value need only meet those of one version
	oldPattern    *regexp.Regexp
	newPattern    *regexp.Regexp
	fields        map[string]*screen
	defaulted     []string // the fields that have a default in either version
	items, values *screen
}

func newScreen(old, new *Schema) *screen {
	if old == nil && new == nil {
		return nil
	}
	s := &screen{old: old, new: new}
	s.clearsDefault = sync.OnceValue(s.sameDefault)
	return s
}

func (s *screen) compare() {
	old, new := s.old.structure, s.new.structure
	var oldErr, newErr error
	s.oldPattern, oldErr = regexp.Compile(KeywordsOf(old).Pattern)
	s.newPattern, newErr = regexp.Compile(KeywordsOf(new).Pattern)
	s.opaque = oldErr != nil || newErr != nil || !reflect.DeepEqual(opaquePart(old), opaquePart(new))
	s.sameKeywords = len(old.Properties)+len(new.Properties) == 0 && reflect.DeepEqual(KeywordsOf(old), KeywordsOf(new))
	added := slices.DeleteFunc(slices.Clone(new.XValidations), func(rule v1.ValidationRule) bool {
		return slices.ContainsFunc(old.XValidations, func(earlier v1.ValidationRule) bool {
			return earlier.Rule == rule.Rule && reflect.DeepEqual(earlier.OptionalOldSelf, rule.OptionalOldSelf)
		})
	})
	s.newRules = s.new.compile(added)
	s.items, s.values = newScreen(s.old.Items(), s.new.Items()), newScreen(s.old.Values(), s.new.Values())
	s.fields = map[string]*screen{}
	for _, side := range []*structural.Structural{old, new} {
		for name, property := range side.Properties {
			if s.fields[name] == nil {
				s.fields[name] = newScreen(s.old.Field(name), s.new.Field(name))
			}
			if property.Default.Object != nil && !slices.Contains(s.defaulted, name) {
				s.defaulted = append(s.defaulted, name)
			}
		}
	}
}

func (s *screen) clears(value any) bool {
	if s == nil {
		return true
	}
	if s.old == nil || s.new == nil {
		return false
	}
	s.prepare.Do(s.compare)
	if s.opaque || value == nil || !meets(value, s.old.structure, s.oldPattern) {
		return false
	}
	if !s.sameKeywords && !meets(value, s.new.structure, s.newPattern) {
		return false
	}
	switch value := value.(type) {
	case []any:
		if slices.ContainsFunc(value, func(item any) bool { return !s.items.clears(item) }) {
			return false
		}
	case map[string]any:
		if !s.clearsMembers(value) {
			return false
		}
	}
	return s.newRules == nil || s.meetsNewRules(value)
}

func (s *screen) clearsMembers(object map[string]any) bool {
	for name, member := range object {
		below, declared := s.fields[name]
		if !declared {
			below = s.values
		}
		// Tools print a time that is not set as null.
		if member == nil && name == "creationTimestamp" {
			continue
		}
		if !below.clears(member) {
			return false
		}
	}
	for _, name := range s.defaulted {
		if _, set := object[name]; !set && !s.fields[name].clearsDefault() {
			return false
		}
	}
	return true
}

func (s *screen) sameDefault() bool {
	if s.old == nil || s.new == nil {
		return false
	}
	value := s.old.structure.Default.Object
	return reflect.DeepEqual(value, s.new.structure.Default.Object) && s.clears(value)
}

func (s *screen) meetsNewRules(value any) bool {
	text, _ := json.Marshal(value, json.Deterministic(true)) // it was decoded from JSON
	if s.passed.has(text) {
		return true
	}
	value = runtime.DeepCopyJSONValue(value)
	s.new.prune(value)
	defaulting.Default(value, s.new.structure)
	const budget = celconfig.RuntimeCELCostBudget
	errs, _ := s.newRules.Validate(context.Background(), nil, s.new.structure, value, nil, budget)
	if len(errs) == 0 {
		s.passed.add(text)
	}
	return len(errs) == 0
}

// passedValues remembers some values as JSON. A fleet's objects repeat their parts, and CEL is slow.
type passedValues struct {
	texts sync.Map
	size  atomic.Int64
}

// maxPassedBytes keeps memory from growing with the number of objects.
const maxPassedBytes = 64 << 10

func (p *passedValues) has(text []byte) bool {
	_, known := p.texts.Load(string(text))
	return known
}

func (p *passedValues) add(text []byte) {
	if p.size.Add(int64(len(text))) <= maxPassedBytes {
		p.texts.Store(string(text), true)
	}
}
