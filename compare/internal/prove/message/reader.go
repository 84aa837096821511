package message

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/compare/internal/prove/logic"
	"github.com/apidelta/apidelta/compare/internal/prove/sat"
	"github.com/apidelta/apidelta/compare/internal/prove/symbolic"
	"github.com/apidelta/apidelta/internal/celtree"
	pv "github.com/apidelta/apidelta/internal/protovalidate"
	"github.com/apidelta/apidelta/schema"
)

// reader states when one version refuses the message. This file follows how protovalidate decides
// which rules to run. What each means is in its CEL.
type reader struct {
	*problem
	logic.Logic[value]
	version *pv.Validator
	valid   map[*symbolic.Term]sat.Formula
	rules   map[target]ruleSet
}

// target is what some rules are about: a field's value, or each of its elements.
type target struct {
	field protoreflect.FieldDescriptor
	on    schema.Element
}

type ruleSet struct {
	rules []pv.Rule
	group protoreflect.Message
}

// Choice picks some rules of a message.
type Choice func(schema.Constraint) bool

// Every picks all rules.
func Every(schema.Constraint) bool { return true }

func newReader(p *problem, version *pv.Validator) *reader {
	r := &reader{problem: p, version: version, valid: map[*symbolic.Term]sat.Formula{}, rules: map[target]ruleSet{}}
	r.Logic = logic.New(p.Problem, logic.Values[value]{Evaluate: r.evaluate, Boolean: r.boolean, Is: r.isBoolean, Merge: r.merged})
	return r
}

// declared returns the model of a message or enum, or nil if it is not at hand.
func (r *reader) declared(message protoreflect.Descriptor) *schema.Type {
	return r.version.Lookup(string(message.FullName()))
}

func (r *reader) rulesOf(of target) ruleSet {
	set, known := r.rules[of]
	if !known {
		set.rules, set.group = pv.FieldRules(r.declared(of.field.ContainingMessage()), int32(of.field.Number()), of.on)
		r.rules[of] = set
	}
	return set
}

func (s ruleSet) has(name, value string) bool {
	return slices.ContainsFunc(s.rules, func(rule pv.Rule) bool { return rule.Name == name && rule.Value == value })
}

// isValid holds if a message meets all its rules.
func (r *reader) isValid(v part, message protoreflect.MessageDescriptor) sat.Formula {
	if message == nil || isWellKnown(message) {
		return sat.True
	}
	if r.declared(message) == nil {
		return r.Result(symbolic.Call{Key: fmt.Sprint("valid ", message.FullName(), v.Name())}).Present
	}
	if _, known := r.valid[v.Term]; !known || v.Fixed != "" {
		r.valid[v.Term] = r.Lazy(func() sat.Formula {
			conditions := []sat.Formula{r.failsAsWhole(v, message, Every).Not()}
			for _, field := range pv.Fields(message) {
				conditions = append(conditions, r.isValidField(v, field))
			}
			return r.And(conditions...)
		})
	}
	return r.valid[v.Term]
}

func isWellKnown(message protoreflect.MessageDescriptor) bool {
	return strings.HasPrefix(string(message.FullName()), "google.protobuf.")
}

// isValidField translates no rule of a field that stays out of the example.
func (r *reader) isValidField(holder part, field protoreflect.FieldDescriptor) sat.Formula {
	t := r.declared(field.ContainingMessage())
	isRequired := r.isRequired(field)
	if !isRequired && field.Message() == nil && len(t.ConstraintsOf(int32(field.Number()))) == 0 {
		return sat.True
	}
	isSpared := sat.False
	if !isRequired && (field.HasPresence() || len(r.rulesOf(target{field, schema.Whole}).rules) == 0) {
		isSpared = r.member(holder, field).Present.Not()
	}
	return r.Or(isSpared, r.Lazy(func() sat.Formula { return r.fails(holder, field, Every).Not() }))
}

func (r *reader) isRequired(field protoreflect.FieldDescriptor) bool {
	// A descriptor has the fields in their order, and extensions come after them.
	return r.declared(field.ContainingMessage()).Fields[field.Index()].Presence == schema.Required
}

// failsAsWhole holds if a message fails one of the chosen rules that are about no single field.
func (r *reader) failsAsWhole(v part, message protoreflect.MessageDescriptor, chosen Choice) sat.Formula {
	this := always(r.messageValue(v, message))
	var failures []sat.Formula
	for _, rule := range pv.MessageRules(r.declared(message)) {
		switch {
		case !chosen(rule.Constraint):
		case rule.Name == schema.RequiredOneof:
			oneof := message.Oneofs().ByName(protoreflect.Name(rule.Value))
			if oneof == nil {
				return sat.True // it has no members
			}
			failures = append(failures, r.Or(r.membersSet(v, oneof)...).Not())
		case rule.Oneof != nil:
			failures = append(failures, r.failsOneof(v, message, rule))
		default:
			failures = append(failures, r.failsCEL(rule, nil, this))
		}
	}
	return r.Or(failures...)
}

func (r *reader) failsOneof(v part, message protoreflect.MessageDescriptor, rule pv.Rule) sat.Formula {
	var set []sat.Formula
	for _, name := range rule.Oneof.GetFields() {
		field := message.Fields().ByName(protoreflect.Name(name))
		if field == nil {
			return sat.True
		}
		set = append(set, r.has(v, field))
	}
	return r.Or(r.And(sat.Constant(rule.Oneof.GetRequired()), r.Or(set...).Not()), r.AtLeast(2, set))
}

// fails holds if a field fails one of the chosen rules.
func (r *reader) fails(holder part, field protoreflect.FieldDescriptor, chosen Choice) sat.Formula {
	member, isSet := r.member(holder, field), r.has(holder, field)
	isMissing := r.And(sat.Constant(r.isRequired(field) && chosen(pv.Requirement(int32(field.Number())))), isSet.Not())
	whole := target{field, schema.Whole}
	set := r.rulesOf(whole)
	if set.has("ignore", "IGNORE_ALWAYS") {
		return isMissing
	}
	isChecked := sat.True
	if field.HasPresence() || set.has("ignore", "IGNORE_IF_ZERO_VALUE") {
		isChecked = isSet
	}
	if isChecked == sat.False {
		return isMissing
	}
	if set.has(schema.IgnoreEmpty, "true") {
		isChecked = r.And(isChecked, r.isZero(member, field).Not())
	}
	var failure sat.Formula
	if field.HasPresence() {
		failure = r.Or(r.failsRules(whole, r.single(member, field), field, chosen), r.failsWithin(whole, member, field, chosen))
	} else {
		failure = r.Or(r.failsRules(whole, r.read(holder, field), field, chosen), r.failsInElement(member, field, chosen))
	}
	return r.Or(isMissing, r.And(isChecked, failure))
}

func (r *reader) failsInElement(list part, field protoreflect.FieldDescriptor, chosen Choice) sat.Formula {
	failsAs := func(on schema.Element, v part, single protoreflect.FieldDescriptor) sat.Formula {
		of := target{field, on}
		set, isChecked := r.rulesOf(of), sat.True
		if set.has("ignore", "IGNORE_ALWAYS") {
			return sat.False
		}
		if set.has("ignore", "IGNORE_IF_ZERO_VALUE") {
			isChecked = r.isZero(v, single).Not()
		}
		return r.And(isChecked, r.Or(r.failsRules(of, r.single(v, single), single, chosen), r.failsWithin(of, v, single, chosen)))
	}
	if list.Present == sat.False || !field.IsList() && !field.IsMap() {
		return sat.False
	}
	return r.And(list.Present, r.atLeast(1, list, func(e part) sat.Formula {
		if field.IsList() {
			return failsAs(schema.ListItems, e, field)
		}
		key, value := field.MapKey(), field.MapValue()
		return r.Or(failsAs(schema.MapKeys, r.member(e, key), key), failsAs(schema.MapValues, r.member(e, value), value))
	}))
}

// failsWithin holds if a message in a field fails its own rules. One that passed them before is
// no concern of this field: its type is asked about by itself.
func (r *reader) failsWithin(of target, v part, single protoreflect.FieldDescriptor, chosen Choice) sat.Formula {
	if !chosen(schema.Constraint{Field: int32(of.field.Number()), On: of.on, Name: schema.ValidContents}) {
		return sat.False
	}
	return r.And(r.old.isValid(v, v.sentAs).Not(), r.isValid(v, single.Message()).Not())
}

// failsRules holds if a value fails one of the chosen rules on it.
func (r *reader) failsRules(of target, this outcome, single protoreflect.FieldDescriptor, chosen Choice) sat.Formula {
	set := r.rulesOf(of)
	var failures []sat.Formula
	for _, rule := range set.rules {
		switch {
		case !chosen(rule.Constraint):
		case rule.Unknown || len(rule.Expressions) > 0:
			failures = append(failures, r.failsInGroup(rule, set, this))
		case rule.Name == "defined_only" && rule.Value == "true" && single.Enum() != nil:
			failures = append(failures, r.Where(this, func(v value) sat.Formula { return r.isKnownValue(v, single.Enum()).Not() }))
		case rule.Group == "any":
			failures = append(failures, r.Where(this, func(v value) sat.Formula { return r.failsAnyRule(v, rule) }))
		}
	}
	return r.Or(failures...)
}

func isBound(c schema.Constraint) bool {
	return slices.Contains([]string{"lt", "lte", "gt", "gte"}, c.Name)
}

// failsInGroup tells the two ends of a range apart. The CEL of the lower end checks both, so a value
// outside the range counts against the end that it would fail alone.
func (r *reader) failsInGroup(rule pv.Rule, set ruleSet, this outcome) sat.Formula {
	if rule.Name == "not_in" {
		return r.failsCEL(rule, rule.Alone, this) // each of its values is a constraint
	}
	if !isBound(rule.Constraint) || rule.Unknown {
		return r.failsCEL(rule, set.group, this)
	}
	var together, alone []sat.Formula
	for _, bound := range set.rules {
		if isBound(bound.Constraint) && !bound.Unknown {
			together, alone = append(together, r.failsCEL(bound, set.group, this)), append(alone, r.failsCEL(bound, bound.Alone, this))
		}
	}
	return r.And(r.Or(together...), r.Or(r.failsCEL(rule, rule.Alone, this), r.Or(alone...).Not()))
}

func (r *reader) failsCEL(rule pv.Rule, group protoreflect.Message, this outcome) sat.Formula {
	failsSomehow := func() sat.Formula {
		return r.Where(this, func(v value) sat.Formula {
			return r.Result(symbolic.Call{Key: fmt.Sprint(rule.Group, rule.Name, rule.Value, rule.Definition, v.name)}).Present
		})
	}
	if rule.Unknown {
		return failsSomehow()
	}
	names := (*scope)(nil).With("this", this).With("now", always(scalar(pv.Timestamp, r.now)))
	if rule.Field != nil {
		names = names.With("rules", always(knownMessage(group))).With("rule", always(r.known(rule.Field, rule.Alone.Get(rule.Field))))
	}
	var failures []sat.Formula
	for _, expression := range rule.Expressions {
		e := celtree.Parse(expression)
		if e == nil {
			return failsSomehow()
		}
		failures = append(failures, r.passes(e, names).Not())
	}
	return r.Or(failures...)
}

// isKnownValue holds if an enum defines a number. One that is not at hand is taken to be the same in both versions.
func (r *reader) isKnownValue(v value, enum protoreflect.EnumDescriptor) sat.Formula {
	defined := r.isDefined(v.Term, enum)
	if r.declared(enum) == nil {
		return r.Or(defined, r.Result(symbolic.Call{Key: fmt.Sprint("defined in ", enum.FullName(), v.name)}).Present)
	}
	return defined
}

func (r *reader) failsAnyRule(v value, rule pv.Rule) sat.Formula {
	if v.message == nil || v.message.FullName() != "google.protobuf.Any" || rule.Field == nil {
		return sat.False // such a rule does not compile, which the validator will tell
	}
	listed := r.known(rule.Field, rule.Alone.Get(rule.Field))
	isListed := r.Where(r.read(v.part, v.message.Fields().ByName("type_url")), func(url value) sat.Formula {
		return r.contains(listed.elements, url)
	})
	return isListed.Is(rule.Name == "not_in")
}
