package campaign

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"buf.build/go/protovalidate"
	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"
	_ "google.golang.org/protobuf/types/known/anypb" // these register the files that a schema may import
	_ "google.golang.org/protobuf/types/known/durationpb"
	_ "google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	_ "google.golang.org/protobuf/types/known/wrapperspb"
)

// A service judges the requests of one file with protovalidate. Its values are ProtoJSON, which the sender puts on the wire.
type service struct {
	request protoreflect.MessageDescriptor
	rules   protovalidate.Validator
}

// now lies between the timestamps that rules have: some just after 1970, and some just after later.
var now = time.Unix(1_800_000_000, 0)

const later = 1_900_000_000

func compileProto(_ object, text []byte) (validator, error) {
	compiler := protocompile.Compiler{MaxParallelism: 1, Resolver: protocompile.ResolverFunc(func(path string) (protocompile.SearchResult, error) {
		if path == "a.proto" {
			return protocompile.SearchResult{Source: bytes.NewReader(text)}, nil
		}
		linked, err := protoregistry.GlobalFiles.FindFileByPath(path)
		return protocompile.SearchResult{Desc: linked}, err
	})}
	files, err := compiler.Compile(context.Background(), "a.proto")
	if err != nil {
		return nil, err
	}
	file := files[0]
	s := &service{request: file.Messages().ByName("R"), rules: validatorFor(file)}
	for i := range file.Messages().Len() {
		if err := s.rules.Validate(dynamicpb.NewMessage(file.Messages().Get(i))); isUncompiled(err) {
			return nil, err
		}
	}
	return s, nil
}

// A validator takes longer to make than a pair to judge, so files without predefined rules share one.
// It never forgets a message, and so is replaced now and then.
var shared struct {
	protovalidate.Validator
	uses int
}

func validatorFor(file protoreflect.FileDescriptor) protovalidate.Validator {
	if file.Extensions().Len() > 0 {
		return newValidator(file.Extensions())
	}
	if shared.uses%100 == 0 {
		shared.Validator = newValidator(file.Extensions())
	}
	shared.uses++
	return shared.Validator
}

func newValidator(predefined protoreflect.ExtensionDescriptors) protovalidate.Validator {
	types := &protoregistry.Types{}
	for i := range predefined.Len() {
		must(types.RegisterExtension(dynamicpb.NewExtensionType(predefined.Get(i))))
	}
	v, err := protovalidate.New(protovalidate.WithExtensionTypeResolver(types),
		protovalidate.WithNowFunc(func() *timestamppb.Timestamp { return timestamppb.New(now) }))
	must(err)
	return v
}

func isUncompiled(err error) bool {
	_, ok := errors.AsType[*protovalidate.CompilationError](err)
	return ok
}

func (s *service) isResponse() bool { return false } // rules on a response give at most a warning

func (s *service) check(value any, from validator) error {
	sender := from.(*service)
	message := dynamicpb.NewMessage(sender.request)
	if err := protojson.Unmarshal([]byte(compact(value)), message); err != nil {
		return err
	}
	if sender == s {
		return s.rules.Validate(message)
	}
	wire, err := proto.Marshal(message)
	must(err)
	received := dynamicpb.NewMessage(s.request)
	if err := proto.Unmarshal(wire, received); err != nil {
		return err
	}
	// A rule that does not compile can lie behind one that the empty message fails. That is a broken schema, and no break.
	if err := s.rules.Validate(received); !isUncompiled(err) {
		return err
	}
	return nil
}

func (s *service) sample(p *pool) any { return sampleMessage(p, s.request, 3) }

func sampleMessage(p *pool, message protoreflect.MessageDescriptor, depth int) object {
	value, chosen := object{}, map[protoreflect.OneofDescriptor]bool{}
	for _, i := range p.Perm(message.Fields().Len()) {
		field := message.Fields().Get(i)
		oneof := field.ContainingOneof()
		if depth == 0 || chosen[oneof] || p.chance(25) {
			continue
		}
		chosen[oneof] = oneof != nil
		switch name := string(field.Name()); {
		case field.IsMap():
			for range p.count() {
				ensure(value, name)[fmt.Sprint(sampleValue(p, field.MapKey(), depth))] = sampleValue(p, field.MapValue(), depth)
			}
		case field.IsList():
			value[name] = p.items(func(int) any { return sampleValue(p, field, depth) })
		default:
			value[name] = sampleValue(p, field, depth)
		}
	}
	return value
}

var anyTypes = []string{"type.googleapis.com/google.protobuf.Duration", "type.googleapis.com/google.protobuf.StringValue"}

func sampleValue(p *pool, field protoreflect.FieldDescriptor, depth int) any {
	switch field.Kind() {
	case protoreflect.BoolKind:
		return p.chance(50)
	case protoreflect.StringKind:
		return p.text()
	case protoreflect.BytesKind:
		return base64.StdEncoding.EncodeToString([]byte(pick(p.dice, p.text(), p.text(), pick(p.dice, "\x89", "\x8a", "\x00", "abcd", strings.Repeat("a", 16)))))
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return pick(p.dice, p.number(), p.number(), p.number(), pick[any](p.dice, 0.1, "NaN", "Infinity", "-Infinity"))
	case protoreflect.EnumKind:
		return pick(p.dice, 0, 1, 2, p.integer())
	case protoreflect.MessageKind:
	default:
		return p.integer()
	}
	seconds, nanos := pick(p.dice, p.integers...)%1e9, pick[int64](p.dice, 0, 0, 0, 5)
	switch message := field.Message(); message.Name() {
	case "Inner":
		return sampleMessage(p, message, depth-1)
	case "Duration":
		return fmt.Sprintf("%d.%09ds", seconds, nanos)
	case "Timestamp":
		return time.Unix(seconds%1000+pick(p.dice, 0, 0, now.Unix(), now.Unix(), later), nanos).UTC().Format(time.RFC3339Nano)
	case "Any":
		return pick(p.dice, object{}, object{"@type": anyTypes[0], "value": "1s"}, object{"@type": anyTypes[1], "value": "a"})
	case "FieldMask":
		return pick(p.dice, "", "a", "b", "ab", "a.b", "a,b")
	default: // a wrapper
		return sampleValue(p, message.Fields().Get(0), depth)
	}
}
