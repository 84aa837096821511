package image_test

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/apidelta/apidelta/internal/image"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

var sources = map[string]string{
	"ferry/v1/ferry.proto": `syntax = "proto3";
package ferry.v1;
import "validate/validate.proto";
message Trip {
  reserved 9;
  string berth = 1 [(validate.rules).string.max_len = 8];
  optional int64 fare = 2 [json_name = "price"];
  map<string, Trip> legs = 3;
  oneof deck { bool upper = 4; }
}`,
	"validate/validate.proto": `syntax = "proto2";
package validate;
import "google/protobuf/descriptor.proto";
extend google.protobuf.FieldOptions { optional Rules rules = 1071; }
message Rules { optional Text string = 1; }
message Text { optional uint64 max_len = 1; }`,
}

func compile(t *testing.T) *descriptorpb.FileDescriptorSet {
	resolver := &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(sources)}
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(resolver)}
	compiled, err := compiler.Compile(t.Context(),
		"google/protobuf/descriptor.proto", "validate/validate.proto", "ferry/v1/ferry.proto")
	if err != nil {
		t.Fatal(err)
	}
	set := &descriptorpb.FileDescriptorSet{}
	for _, file := range compiled {
		set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
	}
	return set
}

func unpack(t *testing.T, marshal func(protobuf.Message) ([]byte, error), set protobuf.Message) fs.FS {
	data, err := marshal(set)
	if err != nil || !image.Is(data) {
		t.Fatalf("not taken for a descriptor set (%v)", err)
	}
	unpacked, err := image.Unpack(data)
	if err != nil {
		t.Fatal(err)
	}
	return unpacked
}

func TestASetSaysWhatItsSourcesDo(t *testing.T) {
	const name = "ferry/v1/ferry.proto"
	read := func(fsys fs.FS) *schema.Type {
		api, err := new(proto.Reader).Read(fsys, name)
		if err != nil {
			t.Fatal(err)
		}
		return api.Types["ferry.v1.Trip"]
	}
	want := read(fstest.MapFS{name: {Data: []byte(sources[name])}})
	for _, marshal := range []func(protobuf.Message) ([]byte, error){protobuf.Marshal, protojson.Marshal} {
		unpacked := unpack(t, marshal, compile(t))
		got := read(unpacked)
		if !schema.Equal(got, want) || got.Field("berth").Type.Keywords.Get(schema.MaxLength) != "8" {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if _, err := fs.Stat(unpacked, "third_party/validate/validate.proto"); err != nil {
			t.Errorf("a shared import is not set apart: %v", err)
		}
	}
}

func TestAnImageSaysWhatItOnlyImports(t *testing.T) {
	set := compile(t)
	for _, file := range set.File {
		isImport := file.GetName() == "google/protobuf/descriptor.proto"
		mark := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), protowire.EncodeBool(isImport))
		file.ProtoReflect().SetUnknown(protowire.AppendBytes(protowire.AppendTag(nil, 8042, protowire.BytesType), mark))
	}
	got, _ := fs.Glob(unpack(t, protobuf.Marshal, set), "*/*")
	if want := []string{"ferry/v1", "third_party/google", "validate/validate.proto"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADamagedSetIsRefused(t *testing.T) {
	set := compile(t)
	data, _ := protobuf.Marshal(set)
	if _, err := image.Unpack(data[:len(data)-9]); err == nil {
		t.Error("a set that is cut short was read")
	}
	set.File[2].Name = new("../ferry.proto")
	data, _ = protobuf.Marshal(set)
	if _, err := image.Unpack(data); err == nil {
		t.Error("a file outside the set was read")
	}
}
