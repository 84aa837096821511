package proto

import (
	"cmp"
	"go/ast"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// tombstonesIn finds the tombstones in a comment inside a struct. Their wording varies, so
// only the structure counts: a commented-out field with its tag, or a +k8s:deprecated marker.
func (p *goParser) tombstonesIn(group *ast.CommentGroup) []schema.Tombstone {
	var stones []schema.Tombstone
	from := 0
	for i, comment := range group.List {
		if !strings.Contains(comment.Text, `protobuf:"`) && !strings.Contains(comment.Text, "+k8s:deprecated=") {
			continue
		}
		var above []string
		for _, earlier := range group.List[from:i] {
			above = appendLines(above, earlier.Text)
		}
		for offset, line := range appendLines(nil, comment.Text) {
			stone, ok := readTombstone(line)
			if !ok {
				above = append(above, line)
				continue
			}
			stone.Comment = schema.Wording(strings.Join(above, " "))
			lower := strings.ToLower(stone.Comment)
			stone.Tentative = strings.Contains(stone.Comment, "TODO") && !strings.Contains(lower, "tombstone") && !strings.Contains(lower, "reserved")
			stone.Pos = p.file.Pos(p.lines.Line(comment.Pos()) + offset)
			stones, above, from = append(stones, stone), nil, i+1
		}
	}
	return stones
}

func readTombstone(line string) (schema.Tombstone, bool) {
	if marker, ok := strings.CutPrefix(line, "+k8s:deprecated="); ok {
		name, number, _ := strings.Cut(marker, ",")
		stone := schema.Tombstone{Name: strings.TrimSpace(name), Last: -1}
		if n, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(number), "protobuf="), 10, 32); err == nil {
			stone.First, stone.Last = int32(n), int32(n)
		}
		return stone, stone.Name != ""
	}
	declaration, tag, _ := strings.Cut(line, "`")
	tag, _, _ = strings.Cut(tag, "`")
	f, words := readTag(tag), strings.Fields(declaration)
	// A name and a type come before the tag. More words are prose that quotes one.
	if f.number == 0 || len(words) == 0 || len(words) > 3 {
		return schema.Tombstone{}, false
	}
	if f.jsonName == "-" {
		f.jsonName = ""
	}
	return schema.Tombstone{Name: cmp.Or(f.jsonName, f.protoName, words[0]), First: f.number, Last: f.number}, true
}
