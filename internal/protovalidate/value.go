package protovalidate

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/apidelta/apidelta/schema"
)

// A message is passed around as JSON that suits a solver:
//
//   - A field's key is its kind and its number. A zero that is written out is there, with presence or without.
//   - An enum is its number, and a duration or timestamp its seconds.
//   - Bytes are a string with one character for each.
//   - Infinity and NaN are two numbers beyond all floats.
//   - A map is the list of its entries.

// Kind is the way in which a single value is written.
type Kind string

// The kinds.
const (
	Bool      Kind = "bool"
	Integer   Kind = "int"
	Float     Kind = "float"
	Text      Kind = "text"
	Bytes     Kind = "bytes"
	Duration  Kind = "duration"
	Timestamp Kind = "timestamp"
	Nested    Kind = "message"

	// Only CEL has these.
	Unsigned Kind = "uint"
	Texts    Kind = "texts"
)

// The numbers that stand for what JSON has none for.
var (
	Infinity = schema.Value("1" + strings.Repeat("0", 309))
	NaN      = Infinity + "0"
)

// KindOf returns the kind of a field's value, or of each of them in a list.
func KindOf(field protoreflect.FieldDescriptor) Kind {
	switch field.Kind() {
	case protoreflect.BoolKind:
		return Bool
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return Float
	case protoreflect.StringKind:
		return Text
	case protoreflect.BytesKind:
		return Bytes
	case protoreflect.MessageKind, protoreflect.GroupKind:
		switch field.Message().FullName() {
		case wellKnownPackage + "Duration":
			return Duration
		case wellKnownPackage + "Timestamp":
			return Timestamp
		}
		return Nested
	}
	return Integer
}

// KindInCEL is KindOf that tells unsigned integers apart.
func KindInCEL(field protoreflect.FieldDescriptor) Kind {
	switch field.Kind() {
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind, protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return Unsigned
	}
	return KindOf(field)
}

// Key returns the name of a field in a value.
func Key(field protoreflect.FieldDescriptor) string {
	shape := string(KindOf(field))
	if field.IsMap() {
		shape = fmt.Sprint(KindOf(field.MapKey()), "To", KindOf(field.MapValue()))
	} else if field.IsList() {
		shape += "List"
	}
	return shape + strconv.Itoa(int(field.Number()))
}

// Fields returns a message's fields.
func Fields(message protoreflect.MessageDescriptor) []protoreflect.FieldDescriptor {
	fields := make([]protoreflect.FieldDescriptor, message.Fields().Len())
	for i := range fields {
		fields[i] = message.Fields().Get(i)
	}
	return fields
}

// Wrapped returns the one field of a message such as StringValue, or nil for any other.
func Wrapped(message protoreflect.MessageDescriptor) protoreflect.FieldDescriptor {
	if message == nil || message.ParentFile().Path() != "google/protobuf/wrappers.proto" {
		return nil
	}
	return message.Fields().Get(0)
}

// Latin1 returns the string that stands for some bytes.
func Latin1(data []byte) string {
	characters := make([]rune, len(data))
	for i, b := range data {
		characters[i] = rune(b)
	}
	return string(characters)
}

// FloatValue returns the number that stands for a float.
func FloatValue(f float64) schema.Value {
	switch {
	case math.IsNaN(f):
		return NaN
	case math.IsInf(f, 1):
		return Infinity
	case math.IsInf(f, -1):
		return "-" + Infinity
	}
	return schema.Value(strconv.FormatFloat(f, 'f', -1, 64))
}

// seconds returns the number that stands for a duration or a timestamp.
func seconds(whole, nanos int64) schema.Value {
	n := big.NewRat(nanos, 1e9)
	return schema.RatValue(n.Add(n, big.NewRat(whole, 1)))
}

// splitSeconds undoes seconds. The nanoseconds count forwards.
func splitSeconds(n *big.Rat) (whole, nanos int64) {
	billion := big.NewInt(1e9)
	total := new(big.Int).Quo(new(big.Int).Mul(n.Num(), billion), n.Denom())
	quotient, rest := new(big.Int).DivMod(total, billion, new(big.Int))
	return quotient.Int64(), rest.Int64()
}

// TimeOf returns the time that a timestamp's value stands for.
func TimeOf(value schema.Value) time.Time { return time.Unix(splitSeconds(value.Rat())).UTC() }

func floatOf(value schema.Value) float64 {
	if value == NaN {
		return math.NaN()
	}
	f, _ := strconv.ParseFloat(string(value), 64) // a number out of range reads as infinity
	return f
}

// bytesOf undoes Latin1. It reports false for a string that stands for no bytes.
func bytesOf(value schema.Value) (data []byte, ok bool) {
	for _, character := range value.Text() {
		if character > math.MaxUint8 {
			return nil, false
		}
		data = append(data, byte(character))
	}
	return data, true
}

// ValueOf returns a single value that is no Nested message, as it is passed around.
func ValueOf(field protoreflect.FieldDescriptor, v protoreflect.Value) schema.Value {
	switch KindOf(field) {
	case Float:
		return FloatValue(v.Float())
	case Text:
		return schema.Quote(v.String())
	case Bytes:
		return schema.Quote(Latin1(v.Bytes()))
	case Duration, Timestamp:
		parts := Fields(v.Message().Descriptor())
		return seconds(v.Message().Get(parts[0]).Int(), v.Message().Get(parts[1]).Int())
	}
	return schema.Value(v.String())
}

var errNoSuchValue = errors.New("the field cannot hold this value")

// builder makes a message of a value. It leaves out the fields that the message does not have.
type builder struct {
	visit func(protoreflect.Message) // sees each message once it is made
	err   error
}

func (b *builder) message(descriptor protoreflect.MessageDescriptor, value schema.Value) protoreflect.Message {
	m, members := dynamicpb.NewMessage(descriptor), value.Members()
	for _, field := range Fields(descriptor) {
		switch member := members[Key(field)]; {
		case member == "":
		case field.IsMap():
			for _, entry := range entriesOf(field, member) {
				m.Mutable(field).Map().Set(b.single(field.MapKey(), entry[0]).MapKey(), b.single(field.MapValue(), entry[1]))
			}
		case field.IsList():
			for _, item := range member.Items() {
				m.Mutable(field).List().Append(b.single(field, item))
			}
		case field.ContainingOneof() != nil && m.WhichOneof(field.ContainingOneof()) != nil:
			b.err = errNoSuchValue
		default:
			m.Set(field, b.single(field, member))
		}
	}
	if b.visit != nil {
		b.visit(m)
	}
	return m
}

// entriesOf returns a map's keys, each with its value.
func entriesOf(field protoreflect.FieldDescriptor, value schema.Value) [][2]schema.Value {
	var entries [][2]schema.Value
	for _, entry := range value.Items() {
		members := entry.Members()
		entries = append(entries, [2]schema.Value{members[Key(field.MapKey())], members[Key(field.MapValue())]})
	}
	return entries
}

// EntryOf returns an entry of a map.
func EntryOf(field protoreflect.FieldDescriptor, key, value schema.Value) schema.Value {
	return schema.ObjectOf(map[string]schema.Value{Key(field.MapKey()): key, Key(field.MapValue()): value})
}

func (b *builder) single(field protoreflect.FieldDescriptor, value schema.Value) protoreflect.Value {
	switch KindOf(field) {
	case Bool:
		return protoreflect.ValueOfBool(value == schema.True)
	case Text:
		return protoreflect.ValueOfString(value.Text())
	case Bytes:
		data, ok := bytesOf(value)
		if !ok {
			b.err = errNoSuchValue
		}
		return protoreflect.ValueOfBytes(data)
	case Float:
		f := floatOf(value)
		if field.Kind() == protoreflect.FloatKind {
			return protoreflect.ValueOfFloat32(float32(f))
		}
		return protoreflect.ValueOfFloat64(f)
	case Duration, Timestamp:
		return b.time(field, value)
	case Nested:
		return protoreflect.ValueOfMessage(b.message(field.Message(), value))
	}
	return integer(field, b.number(field, value).Num())
}

// Range returns the least and the greatest value of a field's integer, duration, timestamp or finite float.
func Range(field protoreflect.FieldDescriptor) (least, greatest *big.Rat) {
	switch field.Kind() {
	case protoreflect.FloatKind:
		return FloatValue(-math.MaxFloat32).Rat(), FloatValue(math.MaxFloat32).Rat()
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return new(big.Rat), big.NewRat(math.MaxUint32, 1)
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind, protoreflect.EnumKind:
		return big.NewRat(math.MinInt32, 1), big.NewRat(math.MaxInt32, 1)
	}
	return KindInCEL(field).Range()
}

// Range returns the least and the greatest value that CEL can hold of a kind of number.
func (k Kind) Range() (least, greatest *big.Rat) {
	switch k {
	case Float:
		return FloatValue(-math.MaxFloat64).Rat(), FloatValue(math.MaxFloat64).Rat()
	case Unsigned:
		return new(big.Rat), new(big.Rat).SetUint64(math.MaxUint64)
	case Duration:
		return big.NewRat(math.MinInt64, 1e9), big.NewRat(math.MaxInt64, 1e9)
	case Timestamp: // from the year 1 to 9999
		return big.NewRat(-62135596800, 1), seconds(253402300799, 999999999).Rat()
	}
	return big.NewRat(math.MinInt64, 1), big.NewRat(math.MaxInt64, 1)
}

func (b *builder) number(field protoreflect.FieldDescriptor, value schema.Value) *big.Rat {
	n := value.Rat()
	least, greatest := Range(field)
	if n == nil || n.Cmp(least) < 0 || n.Cmp(greatest) > 0 || KindOf(field) == Integer && !n.IsInt() {
		b.err = errNoSuchValue
		return new(big.Rat)
	}
	return n
}

func integer(field protoreflect.FieldDescriptor, n *big.Int) protoreflect.Value {
	switch field.Kind() {
	case protoreflect.EnumKind:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(n.Int64()))
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return protoreflect.ValueOfUint32(uint32(n.Uint64()))
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return protoreflect.ValueOfUint64(n.Uint64())
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return protoreflect.ValueOfInt64(n.Int64())
	}
	return protoreflect.ValueOfInt32(int32(n.Int64()))
}

func (b *builder) time(field protoreflect.FieldDescriptor, value schema.Value) protoreflect.Value {
	whole, nanos := splitSeconds(b.number(field, value))
	if KindOf(field) == Duration && whole < 0 && nanos > 0 { // its parts have one sign
		whole, nanos = whole+1, nanos-1e9
	}
	m, parts := dynamicpb.NewMessage(field.Message()), Fields(field.Message())
	m.Set(parts[0], protoreflect.ValueOfInt64(whole))
	m.Set(parts[1], protoreflect.ValueOfInt32(int32(nanos)))
	return protoreflect.ValueOfMessage(m)
}
