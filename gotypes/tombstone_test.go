package gotypes

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/files"
)

var tombstoneSeeds = map[string]string{
	"// Old int `json:\"old\" protobuf:\"varint,6,opt,name=old\"`":      "old 6",
	"//Old   *int `protobuf:\"varint,6,opt\"` // gone":                  "Old 6",
	"/* Old int `json:\"old,omitempty\" protobuf:\"bytes,6,opt\"` */":   "old 6",
	"// +k8s:deprecated=old,protobuf=6\r":                               "old 6",
	"// +k8s:deprecated=old":                                            "old 0 to -1",
	"// Old int `json:\"old,omitempty\"`":                               "old 0 to -1",
	"// Give each field a tag such as `protobuf:\"bytes,6,opt\"` here.": "",
	"Live int `protobuf:\"varint,6,opt\"`":                              "",
}

func tombstonesOf(body string) (string, error) {
	source, err := parse(files.File{Name: "types.go", Text: "package v1\ntype T struct {\n" + body + "\n}\n"})
	if err != nil || source == nil || len(source.decls) == 0 {
		return "", err
	}
	var found []string
	for _, stone := range source.decls[0].Tombstones {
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
