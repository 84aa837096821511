package protovalidate

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/schema"
)

// CanRead reports whether a field gets the values that another version sends under its number.
// On the wire a string is also bytes, and a bool is also an integer.
func CanRead(field, sent protoreflect.FieldDescriptor) bool {
	if field.IsMap() != sent.IsMap() || field.IsList() != sent.IsList() {
		return false
	}
	if field.IsMap() {
		return KindOf(field.MapKey()) == KindOf(sent.MapKey()) && CanRead(field.MapValue(), sent.MapValue())
	}
	from, to := KindOf(sent), KindOf(field)
	return from == to || from == Text && to == Bytes || from == Bool && to == Integer || from == Integer && to == Bool
}

// Reread returns a message of one version as another reads it.
func Reread(value schema.Value, sender, reader protoreflect.MessageDescriptor) schema.Value {
	members, read := value.Members(), map[string]schema.Value{}
	for _, sent := range Fields(sender) {
		member, field := members[Key(sent)], reader.Fields().ByNumber(sent.Number())
		switch {
		case member == "" || field == nil || !CanRead(field, sent):
		case sent.IsList() || sent.IsMap():
			items := member.Items()
			for i, item := range items {
				items[i] = rereadSingle(item, sent, field)
			}
			read[Key(field)] = schema.ListOf(items)
		default:
			read[Key(field)] = rereadSingle(member, sent, field)
		}
	}
	return schema.ObjectOf(read)
}

func rereadSingle(value schema.Value, sent, field protoreflect.FieldDescriptor) schema.Value {
	switch from, to := KindOf(sent), KindOf(field); {
	case from == Nested:
		return Reread(value, sent.Message(), field.Message())
	case from == to:
		return value
	case to == Bytes:
		return schema.Quote(Latin1([]byte(value.Text())))
	case to == Bool && value == "0":
		return schema.False
	case to == Bool:
		return schema.True
	case value == schema.True:
		return "1"
	}
	return "0"
}
