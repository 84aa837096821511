package document

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apidelta/apidelta/internal/files"
)

// Limits on one file, far above what real schemas need.
const (
	maxDepth = 5000
	maxNodes = 16_000_000
)

// jsonTree builds nodes from jsontext's tokens. Their text points into the file's.
type jsonTree struct {
	file     files.File
	decoder  *jsontext.Decoder
	offset   int
	line     int32
	count    int
	open     []Node // the items of the containers that are being read
	arena    *Arena
	unquoted map[string]string
}

func parseJSON(file files.File, arena *Arena) ([]Node, error) {
	if offset := pastLimit(file); offset > 0 {
		return nil, limitError(file.PosAt(offset), 0)
	}
	// A bytes.Buffer is the one reader that jsontext scans in place.
	t := jsonTree{file: file, decoder: jsontext.NewDecoder(bytes.NewBuffer(file.Bytes())), line: 1, arena: arena, unquoted: map[string]string{}}
	var docs []Node
	for {
		var doc Node
		_, err := t.read(&doc, 0)
		if errors.Is(err, io.EOF) {
			return docs, nil
		}
		if err != nil {
			return nil, t.explain(err)
		}
		docs = append(docs, doc)
	}
}

// pastLimit returns the offset of the first value too many, or 0. Nodes take thirty times the room of
// the shortest values, so a file that may have too many is counted before any is built.
func pastLimit(file files.File) int {
	count := func(mark string) int { return strings.Count(file.Text, mark) }
	if len(file.Text) < maxNodes || count(",")+count("[")+count("{")+count("\n") < maxNodes {
		return 0
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(file.Bytes()), jsontext.AllowDuplicateNames(true))
	for values := 0; values <= maxNodes; {
		holder, read := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return 0 // the parser explains it
		}
		if isKey := holder == '{' && read%2 == 0; !isKey && token.Kind() != ']' {
			values++
		}
	}
	return int(decoder.InputOffset())
}

// token returns the next token's kind, and its text with strings unquoted.
func (t *jsonTree) token() (jsontext.Kind, string, error) {
	token, err := t.decoder.ReadToken()
	if err != nil {
		return 0, "", err
	}
	end := int(t.decoder.InputOffset())
	text := t.file.Text[t.offset:end]
	t.offset = end
	start := 0
	for c := text[0]; c <= ' ' || c == ',' || c == ':'; c = text[start] {
		if start++; c == '\n' {
			t.line++
		}
	}
	kind := token.Kind()
	switch {
	case kind != '"':
		return kind, text[start:], nil
	case strings.IndexByte(text, '\\') >= 0:
		// Generators repeat long descriptions, those of parameters above all.
		plain, known := t.unquoted[text[start:]]
		if !known {
			plain = token.String()
			t.unquoted[text[start:]] = plain
		}
		return kind, plain, nil
	}
	return kind, text[start+1 : len(text)-1], nil
}

// read fills n with the next value. It reports false at the end of a list.
func (t *jsonTree) read(n *Node, depth int) (bool, error) {
	kind, text, err := t.token()
	if err != nil || kind == ']' {
		return false, err
	}
	if n.Line == 0 {
		n.Line = t.line
	}
	if t.count++; t.count > maxNodes || depth > maxDepth {
		return false, limitError(t.file.Pos(int(t.line)), depth)
	}
	switch kind {
	case '"':
		n.Kind, n.Text = String, text
	case '0':
		n.Kind, n.Text = Number, text
	case 't', 'f':
		n.Kind, n.Text = Bool, text
	case '[':
		n.Kind = List
		n.Items, err = t.items(false, depth+1)
	case '{':
		n.Kind = Map
		n.Items, err = t.items(true, depth+1)
	}
	return true, err
}

func (t *jsonTree) items(keyed bool, depth int) ([]Node, error) {
	first := len(t.open)
	for {
		var item Node
		if keyed {
			kind, key, err := t.token()
			if err != nil {
				return nil, err
			}
			if kind == '}' {
				break
			}
			item.Key, item.Line = key, t.line
		}
		more, err := t.read(&item, depth)
		if err != nil {
			return nil, err
		}
		if !more {
			break
		}
		t.open = append(t.open, item)
	}
	items := t.open[first:]
	t.open = t.open[:first]
	return t.arena.keep(items), nil
}

func (t *jsonTree) explain(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	pos := t.file.PosAt(int(syntax.ByteOffset))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return pos.Errorf("the JSON ends unexpectedly; was the file cut short?")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return pos.Errorf("duplicate key %q", syntax.JSONPointer.LastToken())
	}
	return syntaxError(t.file, pos, "JSON", syntax.Err.Error())
}
