package protovalidate

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/apidelta/apidelta/schema"
)

// JSON returns a value as a client would send it, in ProtoJSON. Unlike protojson, it keeps a zero that is
// written out, which the other version may tell from none.
func JSON(message protoreflect.MessageDescriptor, value schema.Value) schema.Value {
	members, spelled := value.Members(), map[string]schema.Value{}
	for _, field := range Fields(message) {
		if member := members[Key(field)]; member != "" {
			spelled[field.JSONName()] = fieldJSON(field, member)
		}
	}
	return schema.ObjectOf(spelled)
}

func fieldJSON(field protoreflect.FieldDescriptor, value schema.Value) schema.Value {
	switch {
	case field.IsMap():
		members := map[string]schema.Value{}
		for _, entry := range entriesOf(field, value) {
			members[entry[0].Text()] = singleJSON(field.MapValue(), entry[1])
		}
		return schema.ObjectOf(members)
	case field.IsList():
		items := value.Items()
		for i, item := range items {
			items[i] = singleJSON(field, item)
		}
		return schema.ListOf(items)
	}
	return singleJSON(field, value)
}

func singleJSON(field protoreflect.FieldDescriptor, value schema.Value) schema.Value {
	switch v := new(builder).single(field, value); field.Kind() {
	case protoreflect.BytesKind:
		return schema.Quote(base64.StdEncoding.EncodeToString(v.Bytes()))
	case protoreflect.EnumKind:
		// The stand-in for an enum that is not at hand has made up its name.
		if named := field.Enum().Values().ByNumber(v.Enum()); named != nil && named.Name() != field.Enum().Name()+"_0" {
			return schema.Quote(string(named.Name()))
		}
	case protoreflect.FloatKind:
		return floatJSON(v.Float(), 32)
	case protoreflect.DoubleKind:
		return floatJSON(v.Float(), 64)
	case protoreflect.MessageKind:
		return messageJSON(v.Message(), value)
	}
	return value
}

func floatJSON(f float64, bits int) schema.Value {
	text := strconv.FormatFloat(f, 'g', -1, bits)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return schema.Quote(strings.NewReplacer("+", "", "Inf", "Infinity").Replace(text))
	}
	return schema.Value(text)
}

func messageJSON(m protoreflect.Message, value schema.Value) schema.Value {
	descriptor := m.Descriptor()
	if url := descriptor.Fields().ByName("type_url"); descriptor.FullName() == wellKnownPackage+"Any" && m.Has(url) {
		return schema.ObjectOf(map[string]schema.Value{"@type": schema.Quote(m.Get(url).String())})
	}
	if strings.HasPrefix(string(descriptor.FullName()), wellKnownPackage) {
		var spelled schema.Value
		if data, err := protojson.Marshal(m.Interface()); err == nil && spelled.UnmarshalJSON(data) == nil {
			return spelled
		}
	}
	return JSON(descriptor, value)
}
