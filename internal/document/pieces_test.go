package document

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/apidelta/apidelta/internal/files"
)

// seen lets each document use the pieces of those before it.
var seen Pieces

// holdAgainstWhole fails if the pieces give other nodes than the whole does. It reports whether they gave any.
func holdAgainstWhole(t rapid.TB, text string, size int) bool {
	file := files.File{Name: "api.yaml", Text: text}
	arena := Arena{Pieces: &seen}
	pieces, err := arena.parseInPieces(file, size)
	if err != nil {
		return false
	}
	whole, err := newYAMLTree(file, refuseDuplicates).parse()
	if err != nil || !reflect.DeepEqual(pieces, whole) {
		t.Fatalf("%.600s\nin pieces: %.600v\nwhole: %.600v, %v", text, pieces, whole, err)
	}
	return true
}

const document = `---
# A comment
paths:
  '/a/{id}':
    get:
      description: |
        text:
          more:
        other:

      tags:
      - one
      - two:
          in: 1
        three:
          in: 2
    put:
      on: yes
  /b:
    empty:
    get:
      summary: plain
        and more
components:
  schemas:
    A:
      type: string
    B:
      enum: [a,
        b]
`

func TestPiecesAreTheWhole(t *testing.T) {
	for size := 1; size < len(document); size++ {
		withCRLF := strings.ReplaceAll(document, "\n", "\r\n")
		if !holdAgainstWhole(t, document, size) || !holdAgainstWhole(t, withCRLF, size) {
			t.Fatalf("pieces of %d bytes were refused", size)
		}
	}
}

func TestPiecesOfEditedDocuments(t *testing.T) {
	tricks := []string{
		"get:", "A:", "x:", `q: "open`, `close"`, "f: {", "}", "- x:", "-", "a: &one {b: 1}", "c: *one", "d: &two",
		"e: *two", "<<: *one", "# note", "", "s: |+", "s: >", "? k", ": v", "---", "...", "word", "\tx:",
		"<<: {m: 1}", "g: _]", "l: [", "]", "- s: |", "s: |2", "\t", "t: !!str", "'k':", "%TAG !! x",
	}
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.Split(document, "\n")
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
			indent := strings.Repeat(" ", rapid.IntRange(0, 8).Draw(t, "indent"))
			lines[at] += "\n" + indent + rapid.SampledFrom(tricks).Draw(t, "text")
		}
		holdAgainstWhole(t, strings.Join(lines, "\n"), rapid.IntRange(1, 80).Draw(t, "size"))
	})
}

func TestPiecesOfRealFiles(t *testing.T) {
	names, _ := filepath.Glob("../../../shared/crds/[cg]*/*/*.yaml") // the pattern is sound
	if len(names) == 0 {
		t.Skip("there is no ../shared")
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if !holdAgainstWhole(t, string(data), leastPiece) {
			t.Errorf("%s was refused", name)
		}
	}
}
