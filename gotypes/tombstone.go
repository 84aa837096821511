package gotypes

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/prose"
	"github.com/apidelta/apidelta/schema"
)

const tombstoneMarker = "+k8s:deprecated="

// tombstonesIn finds the tombstones in a comment inside a struct. Their wording varies, so
// the structure counts: a commented-out field with its tag, or a +k8s:deprecated marker.
func (p *fileParser) tombstonesIn(group *ast.CommentGroup) []schema.Tombstone {
	var stones []schema.Tombstone
	for _, comment := range group.List {
		first := p.line(comment.Pos())
		lines := prose.Lines(comment.Text)
		for i, line := range lines {
			stone, ok := readTombstone(line)
			if !ok {
				continue
			}
			stone.Comment = explanation(append(p.text.Above(first, false), lines[:i]...))
			stone.Pos = p.text.Pos(first + i)
			// With no number to guard, only its comment tells a tombstone from code that was set aside.
			isDoubtful := strings.HasPrefix(stone.Comment, "TODO") ||
				!stone.Holds(stone.First) && !strings.HasPrefix(line, tombstoneMarker)
			stone.Tentative = isDoubtful && !speaksOfReserving(stone.Comment)
			stones = append(stones, stone)
		}
	}
	return stones
}

func speaksOfReserving(comment string) bool {
	lower := strings.ToLower(comment)
	return strings.Contains(lower, "tombstone") || strings.Contains(lower, "reserved")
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
	if marker, ok := strings.CutPrefix(line, tombstoneMarker); ok {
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
	if len(words) == 0 || len(words) > 3 {
		return schema.Tombstone{}, false
	}
	if f.Number == 0 {
		return schema.Tombstone{Name: f.jsonName, Last: -1}, f.jsonName != "" && token.IsExported(words[0])
	}
	return schema.Tombstone{Name: cmp.Or(f.jsonName, f.ProtoName, words[0]), First: f.Number, Last: f.Number}, true
}
