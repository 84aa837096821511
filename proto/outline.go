package proto

import (
	"bytes"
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
	text, types := withoutMembers(code)
	parsed, err := parseProto(files.File{Name: file.Name, Text: text})
	if err != nil {
		return Outline{}, false
	}
	parsed.leftOut = sets.Unique(types)
	return Outline{parsed}, true
}

// withoutMembers leaves out the statements in messages and enums that declare no type. Each line keeps its number.
// It also returns the types that those may name.
func withoutMembers(code []byte) (text string, types []string) {
	kept := make([]byte, 0, len(code)/4)
	var holdsMembers []bool // for each block that is open
	for len(code) > 0 {
		start, end := nextStatement(code)
		statement, last := code[start:end], code[end-1]
		isMember := last == ';' && len(holdsMembers) > 0 && holdsMembers[len(holdsMembers)-1]
		if name, ok := typeOf(statement); isMember && ok {
			types = append(types, name)
			for range bytes.Count(code[:end], []byte("\n")) {
				kept = append(kept, '\n')
			}
		} else {
			kept = append(kept, code[:end]...)
		}
		switch {
		case last == '{':
			word := firstWord(statement)
			holdsMembers = append(holdsMembers, word == "message" || word == "enum" || word == "oneof")
		case last == '}' && len(holdsMembers) > 0:
			holdsMembers = holdsMembers[:len(holdsMembers)-1]
		}
		code = code[end:]
	}
	return string(kept), types
}

// typeOf returns the word before the name in a statement such as a field. It reports false where only the parser can
// tell, for a comment or a space inside a name, and for google.protobuf.Empty, which linking adds to the API.
func typeOf(statement []byte) (string, bool) {
	head, _, _ := bytes.Cut(statement, []byte("="))
	words := strings.FieldsFunc(string(head), func(r rune) bool { return r <= ' ' || r == ',' || r == '>' })
	if len(words) < 2 {
		return "", !bytes.Contains(head, []byte("/"))
	}
	for i, word := range words {
		isBroken := strings.HasSuffix(word, ".") || strings.HasPrefix(word, ".") && i > 0
		if isBroken || strings.Contains(word, "/") || strings.HasSuffix(word, "Empty") {
			return "", false
		}
	}
	return words[len(words)-2], true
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
