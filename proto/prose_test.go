package proto

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/files"
)

func TestDescriptions(t *testing.T) {
	file, err := parseProto(files.File{Name: "a.proto", Text: `syntax = "proto3";
message M {
  // Detached.

  // First line,
  // second line.
  string above = 1; string sameLine = 2;
  /* Block
  // with slashes */
  string block = 3;
  string beside = 4; // Beside.
}`})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range file.types[0].Fields {
		got = append(got, fmt.Sprintf("%d %q", f.Type.Pos.Line, f.Type.Description))
	}
	if want := `7 "First line,\nsecond line." | 7 "" | 10 "Block\n// with slashes" | 11 "Beside."`; strings.Join(got, " | ") != want {
		t.Errorf("\n got %s\nwant %s", strings.Join(got, " | "), want)
	}
}

var tombstoneSeeds = map[string]string{
	"// Old int `json:\"old\" protobuf:\"varint,6,opt,name=old\"`":      "old 6",
	"//Old   *int `protobuf:\"varint,6,opt\"` // gone":                  "Old 6",
	"/* Old int `json:\"old,omitempty\" protobuf:\"bytes,6,opt\"` */":   "old 6",
	"// +k8s:deprecated=old,protobuf=6\r":                               "old 6",
	"// +k8s:deprecated=old":                                            "old 0 to -1",
	"// Give each field a tag such as `protobuf:\"bytes,6,opt\"` here.": "",
	"Live int `protobuf:\"varint,6,opt\"`":                              "",
}

func tombstonesOf(body string) (string, error) {
	source, err := parseGo(files.File{Name: "types.go", Text: "package v1\ntype T struct {\n" + body + "\n}\n"})
	if err != nil || source.structs["T"] == nil {
		return "", err
	}
	var found []string
	for _, stone := range source.structs["T"].tombstones {
		if stone.Pos.Line < 3 || stone.Pos.Line > 3+strings.Count(body, "\n") {
			return "", fmt.Errorf("%w: line %d", errMisplaced, stone.Pos.Line)
		}
		found = append(found, stone.Name+" "+stone.Numbers())
	}
	return strings.Join(found, ", "), nil
}

var errMisplaced = errors.New("a tombstone lies outside the struct")

func FuzzTombstones(f *testing.F) {
	for body := range tombstoneSeeds {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		got, err := tombstonesOf(body)
		if want, known := tombstoneSeeds[body]; errors.Is(err, errMisplaced) || known && (err != nil || got != want) {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	})
}
