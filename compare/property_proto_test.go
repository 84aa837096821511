package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"pgregory.net/rapid"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

type protoField struct {
	label, kind, name string // the label "oneof" puts it in the message's one oneof
	number            int
}

var (
	protoLabels = []string{"optional", "optional", "repeated", "required", "oneof"}
	protoKinds  = []string{"int32", "uint32", "int64", "uint64", "sint32", "fixed32", "sfixed32", "bool", "string", "bytes", "double", "Part", "Twin", "Other"}
)

// protoSource keeps the types that M uses in a file of their own, which the sides share.
func protoSource(fields []protoField) files {
	var body, oneof string
	for _, f := range fields {
		if line := fmt.Sprintf(" %s %s = %d;", f.kind, f.name, f.number); f.label == "oneof" {
			oneof += line
		} else {
			body += f.label + line
		}
	}
	if oneof != "" {
		body += "oneof choice {" + oneof + "}"
	}
	return files{
		"m.proto":     `syntax = "proto2"; import "parts.proto"; message M {` + body + "}",
		"parts.proto": `syntax = "proto2"; message Part { optional int32 v = 1; } message Twin { optional int32 v = 1; } message Other { optional string v = 1; }`,
	}
}

func compileM(t *rapid.T, source files) protoreflect.MessageDescriptor {
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(source)}}
	compiled, err := compiler.Compile(t.Context(), "m.proto")
	if err != nil {
		t.Fatal(err)
	}
	return compiled[0].Messages().ByName("M")
}

func drawMessage(t *rapid.T, descriptor protoreflect.MessageDescriptor) *dynamicpb.Message {
	m := dynamicpb.NewMessage(descriptor)
	for i := range descriptor.Fields().Len() {
		f := descriptor.Fields().Get(i)
		switch {
		case f.IsList():
			for range oneOf(t, 0, 1, 2) {
				m.Mutable(f).List().Append(drawScalar(t, f))
			}
		case f.Cardinality() == protoreflect.Required || oneOf(t, true, true, false):
			m.Set(f, drawScalar(t, f))
		}
	}
	return m
}

func drawScalar(t *rapid.T, f protoreflect.FieldDescriptor) protoreflect.Value {
	n := oneOf[int64](t, 0, 1, -1, 300, 1<<31-1, 1<<40)
	if f.Message() != nil {
		return protoreflect.ValueOfMessage(drawMessage(t, f.Message()))
	}
	return protoreflect.ValueOf(map[string]any{
		"int32": int32(n), "sint32": int32(n), "sfixed32": int32(n), "uint32": uint32(n), "fixed32": uint32(n), "int64": n, "uint64": uint64(n),
		"bool": n > 0, "string": fmt.Sprint(n), "bytes": []byte{byte(n)}, "double": float64(n),
	}[f.Kind().String()])
}

func recode(from proto.Message, as protoreflect.MessageDescriptor) (*dynamicpb.Message, error) {
	data, err := proto.Marshal(from)
	if err != nil {
		return nil, err
	}
	to := dynamicpb.NewMessage(as)
	return to, proto.Unmarshal(data, to)
}

func TestCompatibleMessagesSurviveTheRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var olds []protoField
		for i, name := range fieldNames {
			olds = append(olds, protoField{oneOf(t, protoLabels...), oneOf(t, protoKinds...), name, i + 1})
		}
		news := slices.Clone(olds)
		f := &news[oneOf(t, 0, 1, 2)]
		oneOf(t,
			func() { f.label = oneOf(t, protoLabels...) },
			func() { f.kind = oneOf(t, protoKinds...) },
			func() {
				f.kind = strings.NewReplacer("int", "uint", "uint", "int", "sfixed", "fixed", "sint", "int", "Part", "Twin").Replace(f.kind)
			},
			func() { f.number = 4 },
			func() { f.name = "renamed" },
			func() { news = news[1:] },
			func() { news = append(news, protoField{oneOf(t, protoLabels...), oneOf(t, protoKinds...), "extra", 4}) },
		)()
		old, new := protoSource(olds), protoSource(news)
		r := fixture.Compare(t, old.Source(), new.Source(), compare.Options{})
		if slices.Equal(olds, news) != (len(r.Changes) == 0) {
			t.Fatalf("%v\n%v\nreport: %s", olds, news, listed(r))
		}
		sameWithoutSharing(t, old.Source(), new.Source())
		if r.Summary.Breaking > 0 {
			return
		}
		before, after := compileM(t, old), compileM(t, new)
		for range 10 {
			sent := drawMessage(t, before)
			read, err := recode(sent, after)
			if err != nil || len(read.GetUnknown()) > 0 {
				t.Fatalf("%v\n%v\n%v is not understood (%v); report: %s", olds, news, sent, err, listed(r))
			}
			if back, err := recode(read, before); err != nil || !proto.Equal(sent, back) {
				t.Fatalf("%v\n%v\n%v comes back as %v (%v); report: %s", olds, news, sent, back, err, listed(r))
			}
		}
	})
}
