package protovalidate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/apidelta/apidelta/internal/celtree"
	"github.com/apidelta/apidelta/schema"
)

// Present is the earliest time that a rule takes for now. It is fixed, so that a report does not depend on the day.
const Present schema.Value = "1767225600" // the start of 2026

// Library holds what validators can share. The zero value is ready for use. It is not safe for concurrent use.
type Library struct {
	shared protovalidate.Validator
	users  int
}

// engine starts afresh now and then, since protovalidate copies all that it has compiled for each new message.
func (l *Library) engine() (_ protovalidate.Validator, err error) {
	const mostUsers = 64
	if l.shared == nil || l.users == mostUsers {
		l.shared, err = protovalidate.New()
		l.users = 0
	}
	l.users++
	return l.shared, err
}

// Validator judges the values of one message. It is not safe for concurrent use.
type Validator struct {
	Message
	Descriptor protoreflect.MessageDescriptor

	library *Library
	engine  protovalidate.Validator        // made when the first value is judged
	ruled   map[string]bool                // the messages that values have held so far
	latest  protoreflect.MessageDescriptor // has the rules of those
	unknown map[string][]schema.Constraint // and these, which protovalidate cannot run
	loops   loops                          // in their CEL
}

// Validator returns an error for a message that protobuf itself would refuse.
func (l *Library) Validator(m Message) (*Validator, error) {
	v := &Validator{Message: m, library: l, ruled: map[string]bool{}, unknown: map[string][]schema.Constraint{}}
	v.takeRules(m.Type)
	err := v.describe()
	v.Descriptor = v.latest
	return v, err
}

func (v *Validator) describe() (err error) {
	v.latest, err = describe(v.Message, maps.Clone(v.ruled))
	return err
}

// takeRules is put off until a value holds the message, since compiling all that a large one can hold takes long.
func (v *Validator) takeRules(t *schema.Type) {
	v.ruled[t.Name] = true
	rules := MessageRules(t)
	for _, c := range t.Wire.Constraints {
		if c.Field != 0 {
			rules = append(rules, readFieldRule(c))
		}
	}
	for _, rule := range rules {
		if rule.Unknown || v.with(t).needsMissing(rule) {
			v.unknown[t.Name] = append(v.unknown[t.Name], rule.Constraint)
		}
		if rule.Name == "cel" || rule.Definition != "" {
			for _, expression := range rule.Expressions {
				v.loops.add(celtree.Parse(expression), 0)
			}
		}
	}
}

// Violation is one complaint about a message.
type Violation struct {
	schema.Constraint // the rule that fails

	Nested   bool // it is a rule of a message in the field, and only Field and On are set
	IsError  bool // the validator gave up, and no rule is known
	IsFaulty bool // that is because a rule does not compile
	Message  string
}

// ErrCannotTell says that a value meets a rule that cannot be run, and fails no other.
var ErrCannotTell = errors.New("a rule cannot be run on this value")

// Validate returns what is wrong with a value. It is an error if the message cannot hold it.
func (v *Validator) Validate(value, now schema.Value) ([]Violation, error) {
	m, violations, isCertain, err := v.build(value)
	if err != nil {
		return nil, err
	}
	if !v.loops.affords(value) {
		return nil, ErrCannotTell
	}
	if v.engine == nil {
		if v.engine, err = v.library.engine(); err != nil {
			return nil, err
		}
	}
	err = v.engine.Validate(m.Interface(), protovalidate.WithFilter(protovalidate.FilterFunc(v.isValidated)),
		protovalidate.WithNowFunc(func() *timestamppb.Timestamp { return timestamppb.New(TimeOf(now)) }))
	if invalid, ok := errors.AsType[*protovalidate.ValidationError](err); ok {
		for _, violation := range invalid.Violations {
			violations = append(violations, v.violationOf(violation))
		}
	} else if err != nil {
		_, isFaulty := errors.AsType[*protovalidate.CompilationError](err)
		violations = append(violations, Violation{IsError: true, IsFaulty: isFaulty, Message: schema.Wording(err.Error())})
	}
	if len(violations) == 0 && !isCertain {
		return nil, ErrCannotTell
	}
	return violations, nil
}

// build also finds the fields that are missing, though proto2 or a field behavior requires them.
func (v *Validator) build(value schema.Value) (m protoreflect.Message, missing []Violation, isCertain bool, err error) {
	isCertain = true
	hasNewRules := false
	b := builder{visit: func(m protoreflect.Message) {
		t := v.Lookup(string(m.Descriptor().FullName()))
		if t == nil {
			return
		}
		if len(t.Wire.Constraints) > 0 && !v.ruled[t.Name] {
			v.takeRules(t)
			hasNewRules = true
		}
		has := func(number int32) bool {
			return m.Has(m.Descriptor().Fields().ByNumber(protoreflect.FieldNumber(number)))
		}
		for _, c := range v.unknown[t.Name] {
			isCertain = isCertain && c.Field != 0 && !has(c.Field) && !isValidatedAsZero(v.with(t), t.FieldNumbered(c.Field), c)
		}
		for _, f := range t.Fields {
			// In a nested message protovalidate has the say on its own rules, since it may be told to ignore them.
			isOwn := m.Descriptor() == v.latest
			if f.Presence == schema.Required && !f.Extension && !has(f.Number) && (isOwn || !v.with(t).isRequiredByRule(f)) {
				missing = append(missing, missingField(f, isOwn))
			}
		}
	}}
	m = b.message(v.latest, value)
	if hasNewRules {
		if err := v.describe(); err != nil {
			return nil, nil, false, err
		}
		return v.build(value)
	}
	return m, missing, isCertain, b.err
}

// Requirement is the constraint that a field must be set, whatever says so.
func Requirement(field int32) schema.Constraint {
	return schema.Constraint{Field: field, Name: "required", Value: "true", ToldAs: []string{schema.ToldAsRequired}}
}

func missingField(f *schema.Field, isOwn bool) Violation {
	violation := Violation{Nested: !isOwn, Message: f.ProtoName + ": value is required"}
	if isOwn {
		violation.Constraint = Requirement(f.Number)
	}
	return violation
}

// isValidated passes over a zero that has IgnoreEmpty.
func (v *Validator) isValidated(m protoreflect.Message, descriptor protoreflect.Descriptor) bool {
	field, isField := descriptor.(protoreflect.FieldDescriptor)
	t := v.Lookup(string(m.Descriptor().FullName()))
	if !isField || t == nil || field.ContainingMessage() != m.Descriptor() || !m.Has(field) {
		return true
	}
	ignoresEmpty := slices.ContainsFunc(t.Wire.Constraints, func(c schema.Constraint) bool {
		return c.Field == int32(field.Number()) && c.Name == schema.IgnoreEmpty
	})
	return !ignoresEmpty || !m.Get(field).Equal(dynamicpb.NewMessage(m.Descriptor()).NewField(field))
}

func (v *Validator) violationOf(violation *protovalidate.Violation) Violation {
	found := Violation{Message: violation.String()}
	name, oneof := violation.Proto.GetRuleId(), ""
	if path := violation.Proto.GetField().GetElements(); len(path) > 0 {
		found.Field, oneof = path[0].GetFieldNumber(), path[0].GetFieldName()
		found.Nested = len(path) > 1 || found.Field != 0 && !violation.Proto.HasRule()
		switch {
		case !path[0].HasSubscript():
		case path[0].HasIndex():
			found.On = schema.ListItems
		case violation.Proto.GetForKey() && len(path) == 1:
			found.On = schema.MapKeys
		default:
			found.On = schema.MapValues
		}
	}
	if rule := violation.RuleDescriptor; rule != nil {
		name = string(rule.Name())
		if rule.IsExtension() {
			name = fmt.Sprintf("[%s]", rule.FullName())
		}
	}
	isIt := func(rule Rule) bool {
		switch {
		case rule.Name == "cel":
			return slices.Contains(rule.Expressions, violation.Proto.GetRuleId())
		case rule.Name == schema.RequiredOneof:
			return rule.Value == oneof
		case rule.Oneof != nil:
			return name == "message.oneof" && strings.Contains(found.Message, " of "+strings.Join(rule.Oneof.GetFields(), ", ")+" ")
		}
		return rule.Name == name
	}
	rules, _ := FieldRules(v.Type, found.Field, found.On)
	if found.Field == 0 {
		rules = MessageRules(v.Type)
	}
	if i := slices.IndexFunc(rules, isIt); i >= 0 && !found.Nested {
		found.Constraint = rules[i].Constraint
	}
	return found
}
