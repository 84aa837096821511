package protovalidate

import (
	"fmt"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/apidelta/apidelta/schema"
)

// Rule is a constraint as protovalidate reads it.
type Rule struct {
	schema.Constraint

	// Unknown is set if protovalidate has no such rule, or if its definition is not at hand.
	Unknown bool

	// Expressions is the CEL that defines it. The few rules that protovalidate has in Go, such as required, have none.
	Expressions []string

	// Field is what it sets in Alone, which is the rules of its group if there were no others. Both are nil without a group.
	Field protoreflect.FieldDescriptor
	Alone protoreflect.Message

	// Oneof is set for the rule that lets only one of some fields be set.
	Oneof *validate.MessageOneofRule

	written proto.Message // FieldRules or MessageRules that hold nothing else; empty if it is unknown
}

// MessageRules returns the rules about a message as a whole.
func MessageRules(t *schema.Type) []Rule {
	var rules []Rule
	for _, c := range t.ConstraintsOf(0) {
		written := &validate.MessageRules{}
		rule := Rule{Constraint: c, written: written}
		if c.Name != schema.RequiredOneof {
			rule.Unknown = readText(c.Name+":"+c.Value, written, protoregistry.GlobalTypes) != nil
		}
		rule.Expressions = identified(written.GetCel())
		for _, oneof := range written.GetOneof() {
			rule.Oneof = oneof
		}
		rules = append(rules, rule)
	}
	return rules
}

// FieldRules returns the rules on a field's value or on its elements. It also returns those of their group as
// one message, which their CEL calls rules.
func FieldRules(t *schema.Type, number int32, on schema.Element) (rules []Rule, group protoreflect.Message) {
	all := &validate.FieldRules{}
	for _, c := range t.ConstraintsOf(number) {
		if c.On == on {
			rule := readFieldRule(c)
			proto.Merge(all, rule.written)
			rules = append(rules, rule)
		}
	}
	if set := all.ProtoReflect().WhichOneof(groups()); set != nil {
		group = all.ProtoReflect().Get(set).Message()
	}
	return rules, group
}

func groups() protoreflect.OneofDescriptor {
	return (*validate.FieldRules)(nil).ProtoReflect().Descriptor().Oneofs().ByName("type")
}

func readFieldRule(c schema.Constraint) Rule {
	written := &validate.FieldRules{}
	rule := Rule{Constraint: c, written: written}
	if c.Name == schema.IgnoreEmpty {
		return rule
	}
	text, extensions := c.Name+":"+c.Value, &protoregistry.Types{}
	group := groups().Fields().ByName(protoreflect.Name(c.Group))
	if c.Group != "" {
		text = fmt.Sprintf("%s{%s}", c.Group, text)
	}
	if c.Definition != "" && group != nil {
		if extension, err := extensionOf(c, group.Message()); err == nil {
			_ = extensions.RegisterExtension(dynamicpb.NewExtensionType(extension)) // the only one, so it cannot clash
		}
	}
	rule.Unknown = readText(text, written, extensions) != nil
	rule.Expressions = identified(written.GetCel())
	if group == nil || rule.Unknown {
		return rule
	}
	rule.Alone = written.ProtoReflect().Get(group).Message()
	for field := range rule.Alone.Range {
		rule.Field = field
		for _, meaning := range proto.GetExtension(field.Options(), validate.E_Predefined).(*validate.PredefinedRules).GetCel() {
			rule.Expressions = append(rule.Expressions, meaning.GetExpression())
		}
	}
	return rule
}

// identified returns the expressions of some CEL rules. It makes each its rule's ID, by which a violation leads back to it.
func identified(rules []*validate.Rule) []string {
	var expressions []string
	for _, rule := range rules {
		rule.SetId(rule.GetExpression())
		expressions = append(expressions, rule.GetExpression())
	}
	return expressions
}

// readText leaves the message empty if it fails.
func readText(text string, into proto.Message, extensions *protoregistry.Types) error {
	err := prototext.UnmarshalOptions{Resolver: extensions}.Unmarshal([]byte(text), into)
	if err != nil {
		proto.Reset(into)
	}
	return err
}
