package protovalidate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	_ "google.golang.org/protobuf/types/known/emptypb" // these register the types that a field can name
	_ "google.golang.org/protobuf/types/known/structpb"
	_ "google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

const wellKnownPackage = "google.protobuf."

// describer writes a message, and all that it names, into one file. Each part of a package's name is a
// message around its types, which keeps their full names and cannot make imports circular.
type describer struct {
	root     Message
	ruled    map[string]bool // the messages that get their rules
	imports  []string
	messages map[string]*descriptorpb.DescriptorProto // the one without a name stands for the file
	added    map[string]bool
}

// describe returns the descriptor of a message. Of the messages in it, only some get their rules.
func describe(root Message, ruled map[string]bool) (protoreflect.MessageDescriptor, error) {
	top := &descriptorpb.DescriptorProto{}
	d := describer{root: root, ruled: ruled, messages: map[string]*descriptorpb.DescriptorProto{"": top}, added: map[string]bool{}}
	d.addMessage(root.Type)
	file, err := protodesc.NewFile(&descriptorpb.FileDescriptorProto{
		Name: new("message.proto"), Syntax: new("editions"), Edition: descriptorpb.Edition_EDITION_2023.Enum(),
		Dependency: sets.Unique(d.imports), MessageType: top.NestedType, EnumType: top.EnumType,
	}, protoregistry.GlobalFiles)
	if err != nil {
		return nil, err
	}
	var found protoreflect.MessageDescriptor
	within := file.Messages()
	for name := range strings.SplitSeq(root.Name, ".") {
		found = within.ByName(protoreflect.Name(name))
		within = found.Messages()
	}
	return found, nil
}

func splitName(full string) (scope, name string) {
	return string(protoreflect.FullName(full).Parent()), string(protoreflect.FullName(full).Name())
}

// message returns the message with a full name, which starts out empty.
func (d *describer) message(full string) *descriptorpb.DescriptorProto {
	if d.messages[full] == nil {
		scope, name := splitName(full)
		d.messages[full] = &descriptorpb.DescriptorProto{Name: &name}
		parent := d.message(scope)
		parent.NestedType = append(parent.NestedType, d.messages[full])
	}
	return d.messages[full]
}

func (d *describer) addMessage(t *schema.Type) {
	if d.added[t.Name] {
		return
	}
	d.added[t.Name] = true
	m := d.message(t.Name)
	var oneofs []string
	// The members of a oneof must follow each other, as they do in the source.
	for _, f := range t.Fields {
		if f.Extension {
			continue
		}
		field := d.field(t, f)
		if f.Oneof != "" {
			oneofs = sets.Unique(append(oneofs, f.Oneof))
			field.OneofIndex = new(int32(len(oneofs) - 1))
		}
		m.Field = append(m.Field, field)
	}
	for _, name := range oneofs {
		m.OneofDecl = append(m.OneofDecl, &descriptorpb.OneofDescriptorProto{Name: &name})
	}
	if d.ruled[t.Name] {
		addRules(m, d.root.with(t))
	}
	d.addNamedEnums(t)
}

// addNamedEnums adds the enums whose values a CEL rule spells out, though no field may have them.
func (d *describer) addNamedEnums(t *schema.Type) {
	for _, c := range t.Wire.Constraints {
		if c.Name != "cel" || !strings.Contains(c.Value, t.Wire.Package+".") {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(d.root.API.Types)) {
			if enum := d.root.Lookup(name); enum != nil && len(enum.Enum) > 0 && strings.Contains(c.Value, name+".") {
				d.addEnum(enum)
			}
		}
	}
}

func (d *describer) addEnum(t *schema.Type) {
	if d.added[t.Name] {
		return
	}
	d.added[t.Name] = true
	scope, name := splitName(t.Name)
	enum := &descriptorpb.EnumDescriptorProto{Name: &name, Options: &descriptorpb.EnumOptions{}}
	numbers := map[int32]bool{}
	for _, v := range t.Enum {
		numbers[v.Number] = true
		enum.Value = append(enum.Value, &descriptorpb.EnumValueDescriptorProto{Name: new(v.Value.Text()), Number: &v.Number})
	}
	enum.Options.AllowAlias = new(len(numbers) < len(t.Enum))
	if t.Keywords.Has(schema.ClosedEnum) {
		enum.Options.Features = &descriptorpb.FeatureSet{EnumType: descriptorpb.FeatureSet_CLOSED.Enum()}
	}
	parent := d.message(scope)
	parent.EnumType = append(parent.EnumType, enum)
}

func (d *describer) field(holder *schema.Type, f *schema.Field) *descriptorpb.FieldDescriptorProto {
	isEnum := d.root.with(holder).isEnum(f)
	field := d.single(f.ProtoName, f.Number, f.Type.Element(), isEnum)
	if f.Type.Values != nil {
		entry := d.message(holder.Name + "." + entryName(f.ProtoName))
		entry.Options = &descriptorpb.MessageOptions{MapEntry: new(true)}
		entry.Field = []*descriptorpb.FieldDescriptorProto{
			d.single("key", 1, &schema.Type{Scalar: f.Type.Scalar}, false), d.single("value", 2, f.Type.Values, isEnum),
		}
		field.Type, field.TypeName = descriptorpb.FieldDescriptorProto_TYPE_MESSAGE.Enum(), new("."+holder.Name+"."+entry.GetName())
	}
	field.JsonName, field.Options = &f.Name, &descriptorpb.FieldOptions{}
	switch fallback := f.Type.Keywords.Get(schema.Default); {
	case f.Type.Items != nil || f.Type.Values != nil:
		field.Label = descriptorpb.FieldDescriptorProto_LABEL_REPEATED.Enum()
	case field.GetType() == descriptorpb.FieldDescriptorProto_TYPE_MESSAGE:
	case f.Oneof == "" && !f.Type.Keywords.Has(schema.ExplicitPresence):
		field.Options.Features = &descriptorpb.FeatureSet{FieldPresence: descriptorpb.FeatureSet_IMPLICIT.Enum()}
	case fallback != "":
		field.DefaultValue = new(fallback.Text())
	}
	return field
}

// single describes a field that holds one value.
func (d *describer) single(name string, number int32, t *schema.Type, isEnum bool) *descriptorpb.FieldDescriptorProto {
	field := &descriptorpb.FieldDescriptorProto{Name: &name, Number: &number, Label: descriptorpb.FieldDescriptorProto_LABEL_OPTIONAL.Enum()}
	kind, ref := t.Scalar, strings.ReplaceAll(t.Ref, "-", "_") // the model has dashes in Kubernetes' names
	switch named, wellKnown := d.root.Lookup(t.Ref), findWellKnown(t.Ref); {
	case ref == "":
	case wellKnown != nil:
		d.imports, kind = append(d.imports, wellKnown.ParentFile().Path()), "message"
		if _, isEnum := wellKnown.(protoreflect.EnumDescriptor); isEnum {
			kind = "enum"
		}
	case named != nil && len(named.Enum) > 0:
		kind = "enum"
		d.addEnum(named)
	case named != nil:
		kind = "message"
		d.addMessage(named)
	case isEnum:
		kind, ref = "enum", ref+"_" // another field may take it for a message
		d.addEnum(&schema.Type{Name: ref, Enum: []schema.EnumValue{{Value: schema.Quote(schema.ShortName(ref) + "_0")}}})
	default:
		kind = "message"
		d.message(ref)
	}
	if ref != "" {
		field.TypeName = new("." + ref)
	}
	field.Type = descriptorpb.FieldDescriptorProto_Type(descriptorpb.FieldDescriptorProto_Type_value["TYPE_"+strings.ToUpper(kind)]).Enum()
	return field
}

func findWellKnown(name string) protoreflect.Descriptor {
	if !strings.HasPrefix(name, wellKnownPackage) {
		return nil
	}
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name)) // nil if there is none
	return found
}

// entryName returns the name that the entries of a map must have.
func entryName(field string) string {
	var name string
	for word := range strings.SplitSeq(field, "_") {
		if word != "" {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return name + "Entry"
}

// addRules puts a message's constraints into its descriptor, as options. It leaves out those that cannot be run.
func addRules(m *descriptorpb.DescriptorProto, t Message) {
	whole := &validate.MessageRules{}
	for _, rule := range MessageRules(t.Type) {
		if t.needsMissing(rule) {
			continue
		}
		if rule.Name != schema.RequiredOneof {
			proto.Merge(whole, rule.written)
			continue
		}
		for _, oneof := range m.OneofDecl {
			if oneof.GetName() == rule.Value {
				oneof.Options = &descriptorpb.OneofOptions{}
				proto.SetExtension(oneof.Options, validate.E_Oneof, &validate.OneofRules{Required: new(true)})
			}
		}
	}
	m.Options = &descriptorpb.MessageOptions{}
	proto.SetExtension(m.Options, validate.E_Message, whole)
	for _, field := range m.Field {
		if constraints := t.ConstraintsOf(field.GetNumber()); len(constraints) > 0 {
			proto.SetExtension(field.Options, validate.E_Field, fieldRules(t, constraints))
		}
	}
}

// fieldRules puts the rules of a field and of its elements together.
func fieldRules(m Message, constraints []schema.Constraint) *validate.FieldRules {
	all := &validate.FieldRules{}
	for _, c := range constraints {
		rule := readFieldRule(c)
		if m.needsMissing(rule) {
			continue
		}
		own := rule.written.(*validate.FieldRules)
		switch c.On {
		case schema.ListItems:
			own = &validate.FieldRules{Type: &validate.FieldRules_Repeated{Repeated: &validate.RepeatedRules{Items: own}}}
		case schema.MapKeys:
			own = &validate.FieldRules{Type: &validate.FieldRules_Map{Map: &validate.MapRules{Keys: own}}}
		case schema.MapValues:
			own = &validate.FieldRules{Type: &validate.FieldRules_Map{Map: &validate.MapRules{Values: own}}}
		}
		proto.Merge(all, own)
	}
	return all
}

// extensionOf returns the extension that defines a predefined rule.
func extensionOf(c schema.Constraint, group protoreflect.MessageDescriptor) (protoreflect.ExtensionDescriptor, error) {
	field := &descriptorpb.FieldDescriptorProto{}
	if err := readText(c.Definition, field, protoregistry.GlobalTypes); err != nil {
		return nil, err
	}
	field.Extendee = new(fmt.Sprint(".", group.FullName()))
	scope, _ := splitName(strings.Trim(c.Name, "[]"))
	declared := &descriptorpb.FileDescriptorProto{
		Name: new("predefined.proto"), Package: &scope,
		Dependency: []string{group.ParentFile().Path()}, Extension: []*descriptorpb.FieldDescriptorProto{field},
	}
	if wellKnown := findWellKnown(strings.TrimPrefix(field.GetTypeName(), ".")); wellKnown != nil {
		declared.Dependency = append(declared.Dependency, wellKnown.ParentFile().Path())
	}
	file, err := protodesc.NewFile(declared, protoregistry.GlobalFiles)
	if err != nil {
		return nil, err
	}
	return file.Extensions().Get(0), nil
}
