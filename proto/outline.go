package proto

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/prose"
	"github.com/apidelta/apidelta/internal/sets"
)

// Outline is a file whose messages and enums are left empty. It still knows all that the file declares and uses.
type Outline struct{ *protoFile }

// Outlines holds outlines by the names of their files.
type Outlines map[string]Outline

// OutlineOf reads a file at a small part of the usual cost. It reports false for a faulty or generated one.
func OutlineOf(file files.File) (Outline, bool) {
	if isGenerated(file) {
		return Outline{}, false
	}
	_, code := prose.Split(file)
	text, types, ok := withoutMembers(code)
	if !ok {
		return Outline{}, false
	}
	parsed, err := parseProto(files.File{Name: file.Name, Text: text})
	if err != nil {
		return Outline{}, false
	}
	parsed.leftOut = sets.Unique(types)
	return Outline{parsed}, true
}

// block is an open pair of braces.
type block struct {
	keyword string // such as "message"
	owner   int    // tells apart the messages and enums of a file; a oneof has that of its message
}

// withoutMembers leaves out the fields and enum values that are plainly well formed. Each line keeps its number.
// It also returns the types that those may name. It reports false if two share a name or a number.
func withoutMembers(code []byte) (text string, types []string, ok bool) {
	type claim struct {
		owner, number int
		name          string
	}
	taken := map[claim]bool{}
	kept := make([]byte, 0, len(code)/4)
	open := []block{{}}
	for len(code) > 0 {
		start, end := nextStatement(code)
		statement, in := code[start:end], open[len(open)-1]
		if m, ok := plainMember(statement, in.keyword); ok {
			name, number := claim{owner: in.owner, name: m.name}, claim{owner: in.owner, number: m.number}
			if taken[name] || taken[number] {
				return "", nil, false
			}
			taken[name], taken[number] = true, true
			types = append(types, m.typeName)
			for range bytes.Count(code[:end], []byte("\n")) {
				kept = append(kept, '\n')
			}
		} else {
			kept = append(kept, code[:end]...)
		}
		switch last := code[end-1]; {
		case last == '{' && firstWord(statement) == "oneof":
			open = append(open, block{"oneof", in.owner})
		case last == '{':
			open = append(open, block{firstWord(statement), len(code)})
		case last == '}' && len(open) > 1:
			open = open[:len(open)-1]
		}
		code = code[end:]
	}
	return string(kept), types, true
}

// member is a field or an enum value.
type member struct {
	typeName, name string
	number         int
}

// plainMember reads a statement such as `repeated a.B name = 1 [options];` in a block that starts with a keyword.
// It leaves all else to the parser, and google.protobuf.Empty too, which linking adds to the API.
func plainMember(statement []byte, keyword string) (m member, ok bool) {
	statement, ok = bytes.CutSuffix(statement, []byte(";"))
	if !ok || keyword != "message" && keyword != "oneof" && keyword != "enum" {
		return m, false
	}
	head, tail, _ := bytes.Cut(statement, []byte("="))
	digits, options, hasOptions := bytes.Cut(tail, []byte("["))
	number, err := strconv.Atoi(string(bytes.TrimSpace(digits)))
	if err != nil || number > maxFieldNumber || hasOptions && !bytes.HasSuffix(options, []byte("]")) {
		return m, false
	}
	words := strings.FieldsFunc(string(head), func(r rune) bool { return r <= ' ' || r == ',' || r == '>' })
	if len(words) == 3 && (slices.Contains(labels, words[0]) || strings.HasPrefix(words[0], "map<")) {
		words = words[1:]
	}
	switch {
	case slices.ContainsFunc(words, isNoName):
		return m, false
	case keyword == "enum" && len(words) == 1:
		return member{name: words[0], number: number}, true
	case keyword != "enum" && len(words) == 2 && number > 0 && !slices.Contains(labels, words[0]):
		return member{words[0], words[1], number}, !strings.HasSuffix(words[0], "Empty") && !strings.Contains(words[1], ".")
	}
	return m, false
}

var labels = []string{"optional", "required", "repeated"}

func isNoName(word string) bool {
	return strings.HasSuffix(word, ".") || strings.ContainsFunc(word, func(r rune) bool {
		return r != '_' && r != '.' && (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z')
	})
}

func firstWord(text []byte) string {
	for word := range bytes.FieldsSeq(text) {
		return string(word)
	}
	return ""
}

// nextStatement returns where the first statement starts, past any comments, and where it ends: after a semicolon
// or a brace. Those in strings, comments and a field's options do not count.
func nextStatement(code []byte) (start, end int) {
	brackets := 0
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case ';', '{', '}':
			if brackets == 0 {
				return start, i + 1
			}
		case '[':
			brackets++
		case ']':
			brackets--
		case '"', '\'':
			i += stringLength(code[i:]) - 1
		case '/':
			isFirst := len(bytes.TrimSpace(code[start:i])) == 0
			i += commentLength(code[i:]) - 1
			if isFirst {
				start = i + 1
			}
		}
	}
	return start, len(code)
}

// stringLength measures the string that the code starts with, quotes included.
func stringLength(code []byte) int {
	for i := 1; i < len(code); i++ {
		switch code[i] {
		case code[0]:
			return i + 1
		case '\\':
			i++
		}
	}
	return len(code)
}

// commentLength measures the comment that the code starts with. It is 1 for a slash that starts none.
func commentLength(code []byte) int {
	var closer string
	switch {
	case bytes.HasPrefix(code, []byte("//")):
		closer = "\n"
	case bytes.HasPrefix(code, []byte("/*")):
		closer = "*/"
	default:
		return 1
	}
	_, rest, _ := bytes.Cut(code[2:], []byte(closer))
	return len(code) - len(rest)
}
