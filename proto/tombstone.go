package proto

import (
	"cmp"
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// tombstonesIn finds the tombstones in a comment inside a struct. Their wording varies, so
// only the structure counts: a commented-out field with its tag, or a +k8s:deprecated marker.
func (p *goParser) tombstonesIn(group *ast.CommentGroup) []schema.Tombstone {
	var stones []schema.Tombstone
	for _, comment := range group.List {
		if !strings.Contains(comment.Text, `protobuf:"`) && !strings.Contains(comment.Text, "+k8s:deprecated=") {
			continue
		}
		// A //line directive must not move it.
		first := p.lines.PositionFor(comment.Pos(), false).Line
		lines := appendLines(nil, comment.Text)
		for i, line := range lines {
			if stone, ok := readTombstone(line); ok {
				stone.Comment = explanation(append(p.file.above(first, false), lines[:i]...))
				lower := strings.ToLower(stone.Comment)
				stone.Tentative = strings.HasPrefix(stone.Comment, "TODO") &&
					!strings.Contains(lower, "tombstone") && !strings.Contains(lower, "reserved")
				stone.Pos = p.file.Pos(first + i)
				stones = append(stones, stone)
			}
		}
	}
	return stones
}

// explanation returns the lines above a tombstone, back to the tombstone before it.
func explanation(above []string) string {
	for i, line := range slices.Backward(above) {
		if _, ok := readTombstone(line); ok {
			above = above[i+1:]
			break
		}
	}
	return schema.Wording(strings.Join(above, " "))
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
