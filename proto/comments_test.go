package proto

import (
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
