// Package document holds JSON and YAML as one kind of tree, with lines and exact numbers.
package document

import (
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// Kind is a node's JSON type.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

// Node is a value. Its methods accept a nil node as a value that is absent.
type Node struct {
	Key   string // its key in the parent map
	Text  string // a scalar's text
	Items []Node // of a list or a map
	Line  int32  // of its key, where it has one
	Kind  Kind

	oldBoolean, oldBooleanKey bool // the text, or the key, is a string that YAML 1.1 reads as a boolean
}

// Parse returns the documents of a JSON or YAML file. Its error is a *schema.Error.
func Parse(file files.File) ([]Node, error) { return new(Arena).Parse(file) }

// Parse is the package's Parse, with nodes that last until Release.
func (a *Arena) Parse(file files.File) ([]Node, error) {
	docs, err := a.parse(file, refuseDuplicates)
	if err != nil {
		if damage := file.Damage(); damage != nil {
			return nil, damage
		}
	}
	return docs, err
}

// parse goes by content, since a file may be called anything. YAML's flow style starts as JSON
// does, so the other language is tried too, and the likelier one's complaint is returned.
func (a *Arena) parse(file files.File, duplicates duplicateKeys) ([]Node, error) {
	text := strings.TrimLeft(file.Text, " \t\r\n")
	opensAsJSON := strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "{{")
	namedJSON := strings.EqualFold(path.Ext(file.Name), ".json")
	if !opensAsJSON && !namedJSON {
		return a.parseYAML(file, duplicates)
	}
	docs, err := parseJSON(file, a)
	if err != nil && opensAsJSON != namedJSON {
		if docs, err := a.parseYAML(file, duplicates); err == nil {
			return docs, nil
		}
	}
	return docs, err
}

// Is reports whether the node is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get returns the value under a path of keys, or nil.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if !n.Is(Map) {
			return nil
		}
		items := n.Items
		n = nil
		for i := range items {
			if items[i].Key == key {
				n = &items[i]
				break
			}
		}
	}
	return n
}

// Each yields the items of a list or a map.
func (n *Node) Each(yield func(*Node) bool) {
	if n == nil {
		return
	}
	for i := range n.Items {
		if !yield(&n.Items[i]) {
			return
		}
	}
}

// Len returns the number of items of a list or a map.
func (n *Node) Len() int {
	if n == nil {
		return 0
	}
	return len(n.Items)
}

// String returns a scalar's text.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Strings returns the text of each item.
func (n *Node) Strings() []string {
	texts := make([]string, 0, n.Len())
	for item := range n.Each {
		texts = append(texts, item.Text)
	}
	return texts
}

// True reports whether the node is true. Where a boolean is due, YAML 1.1's words count too.
func (n *Node) True() bool {
	if n == nil || n.Kind != Bool && n.Kind != String {
		return false
	}
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on", "y":
		return true
	}
	return false
}

// Value returns the node in the model's one spelling.
func (n *Node) Value() schema.Value {
	if n == nil {
		return ""
	}
	switch n.Kind {
	case Null:
		return schema.Null
	case Bool:
		return schema.Value(strings.ToLower(n.Text))
	case Number:
		if number, ok := schema.NumberOf(n.Text); ok {
			return number
		}
	case List, Map:
		return n.composite()
	}
	return schema.Quote(n.Text)
}

func (n *Node) composite() schema.Value {
	values := make([]schema.Value, len(n.Items))
	for i := range n.Items {
		values[i] = n.Items[i].Value()
		if n.Kind == Map {
			values[i] = schema.Quote(n.Items[i].Key) + ":" + values[i]
		}
	}
	if n.Kind == List {
		return schema.ListOf(values)
	}
	slices.Sort(values)
	list := schema.ListOf(values)
	return "{" + list[1:len(list)-1] + "}"
}
