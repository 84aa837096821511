// Package image unpacks a protobuf descriptor set, or a buf image, into the .proto files that it
// was compiled from. One reader then gives both the same meaning.
package image

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/jhump/protoreflect/v2/protoprint"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/apidelta/apidelta/internal/lazyfs"
	"github.com/apidelta/apidelta/internal/memo"
)

// importsDir holds the files that an image only imports. Readers look there for imports, and not for an API.
const importsDir = "third_party"

var jsonStart = memo.Regexp(`\A\s*\{\s*"file"\s*:\s*\[`)

// HeadSize is enough of a file for Is, which looks as far as the first name in it.
const HeadSize = 8 << 10

// Is reports whether a file starts as a descriptor set does, in binary or in JSON.
func Is(data []byte) bool {
	if len(data) == 0 || data[0] != '\n' {
		return jsonStart().Match(data)
	}
	// The first field of the set is a file, and the first field of that is its name.
	_, lengthSize := protowire.ConsumeVarint(data[1:])
	file, isFile := bytes.CutPrefix(data[1+max(lengthSize, 0):], []byte{'\n'})
	name, _ := protowire.ConsumeBytes(file)
	return isFile && bytes.HasSuffix(name, []byte(".proto")) || jsonStart().Match(data)
}

// Unpack returns the files of a descriptor set.
func Unpack(data []byte) (fs.FS, error) {
	// Custom options can be decoded only with the extensions that the set itself declares.
	set, registry, err := decode(data, nil)
	if err == nil {
		set, registry, err = decode(data, dynamicpb.NewTypes(registry))
	}
	if err != nil {
		return nil, fmt.Errorf("this descriptor set cannot be read: %w", err)
	}
	imported := imports(data, set)
	var printer protoprint.Printer
	entries := map[string]*lazyfs.Entry{}
	for _, file := range set.File {
		name := file.GetName()
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("the file %s leads out of the descriptor set", name)
		}
		descriptor, err := registry.FindFileByPath(name)
		if err != nil {
			return nil, err
		}
		if imported[name] {
			name = path.Join(importsDir, name)
		}
		entries[name] = &lazyfs.Entry{Read: sync.OnceValues(func() ([]byte, error) {
			var text bytes.Buffer
			err := printer.PrintProtoFile(descriptor, &text)
			return text.Bytes(), err
		})}
	}
	return lazyfs.Of(entries)
}

func decode(data []byte, extensions *dynamicpb.Types) (*descriptorpb.FileDescriptorSet, *protoregistry.Files, error) {
	binary, text := proto.UnmarshalOptions{}, protojson.UnmarshalOptions{DiscardUnknown: true}
	if extensions != nil {
		binary.Resolver, text.Resolver = extensions, extensions
	}
	unmarshal := binary.Unmarshal
	if jsonStart().Match(data) {
		unmarshal = text.Unmarshal
	}
	set := &descriptorpb.FileDescriptorSet{}
	if err := unmarshal(data, set); err != nil {
		return nil, nil, err
	}
	registry, err := protodesc.FileOptions{AllowUnresolvable: true}.NewFiles(set)
	return set, registry, err
}

// sharedDirs hold the files that many APIs import and few declare.
var sharedDirs = []string{"google/protobuf/", "google/api/", "google/rpc/", "google/type/", "buf/validate/", "validate/"}

// imports returns the files that are in the set only because others import them. A buf image marks
// them. Of a plain set, only the shared ones can be told.
func imports(data []byte, set *descriptorpb.FileDescriptorSet) map[string]bool {
	if marked := bufMarks(data, set); len(marked) > 0 {
		return marked
	}
	isShared := func(name string) bool {
		return slices.ContainsFunc(sharedDirs, func(dir string) bool { return strings.HasPrefix(name, dir) })
	}
	imported := map[string]bool{}
	// A set lists each file after those that it imports.
	for _, file := range slices.Backward(set.File) {
		// A set that is built of shared files alone is about them.
		isSubject := isShared(file.GetName()) && !imported[file.GetName()]
		for _, name := range file.Dependency {
			if isShared(name) && !isSubject || strings.HasPrefix(name, "google/protobuf/") {
				imported[name] = true
			}
		}
	}
	return imported
}

// The fields that a buf image adds to each file.
const (
	bufExtension protowire.Number = 8042
	isImport     protowire.Number = 1
)

// bufMarks says of each file that a buf image marks whether it is an import.
func bufMarks(data []byte, set *descriptorpb.FileDescriptorSet) map[string]bool {
	marks := map[string]bool{}
	var image struct {
		Files []struct {
			Name      string `json:"name"`
			Extension *struct {
				IsImport bool `json:"isImport"`
			} `json:"bufExtension"`
		} `json:"file"`
	}
	if json.Unmarshal(data, &image) == nil {
		for _, file := range image.Files {
			if file.Extension != nil {
				marks[file.Name] = file.Extension.IsImport
			}
		}
	}
	for _, file := range set.File {
		if field := rawField(file.ProtoReflect().GetUnknown(), bufExtension); field != nil {
			extension, _ := protowire.ConsumeBytes(field)
			marks[file.GetName()] = bytes.Equal(rawField(extension, isImport), []byte{1})
		}
	}
	return marks
}

// rawField returns the encoded value of a message's field, or nil.
func rawField(message []byte, wanted protowire.Number) []byte {
	for len(message) > 0 {
		number, _, size := protowire.ConsumeField(message)
		if size < 0 {
			return nil
		}
		if number == wanted {
			return message[protowire.SizeTag(number):size]
		}
		message = message[size:]
	}
	return nil
}
