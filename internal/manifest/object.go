package manifest

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// Object is a document that has an apiVersion and a kind.
type Object struct {
	APIVersion, Kind string
	File             string
	*document.Node

	linesBefore int // those of the file that come before its part
}

// Objects parses a part. It takes lists apart, and passes over documents that are not objects.
func (p Part) Objects() ([]Object, error) {
	if !p.isItems && !strings.Contains(p.file.Text, "apiVersion") {
		return nil, nil // it is about something else, and need not even be valid
	}
	docs, err := document.ParseAsKubectl(p.file)
	if err != nil {
		return nil, p.explain(err)
	}
	var objects []Object
	for i := range docs {
		if lacksKind(&docs[i]) {
			return nil, p.file.Pos(int(docs[i].Line) + p.line - 1).Errorf("this has no kind; was the file cut short?")
		}
		objects = p.collect(objects, &docs[i], "", "")
	}
	if p.isItems && len(objects) < docs[0].Len() {
		return nil, p.file.Pos(p.line).Errorf("an item of this list lacks its apiVersion or kind")
	}
	return objects, nil
}

// lacksKind reports whether a document is an object or a list in all else. kubectl prints a list's kind last.
func lacksKind(doc *document.Node) bool {
	return doc.Get("apiVersion") != nil && doc.Get("kind").String() == "" &&
		(doc.Get("items") != nil || doc.Get("metadata", "name") != nil)
}

// collect appends the objects in a node. The items of a typed list have its apiVersion and kind, if not their own.
func (p Part) collect(objects []Object, n *document.Node, apiVersion, kind string) []Object {
	apiVersion, kind = cmp.Or(n.Get("apiVersion").String(), apiVersion), cmp.Or(n.Get("kind").String(), kind)
	items := n
	switch {
	case n.Get("items") != nil && n.Get("metadata", "name") == nil && n.Get("metadata", "generateName") == nil:
		items, kind = n.Get("items"), strings.TrimSuffix(kind, "List")
	case n.Is(document.Map) && apiVersion != "" && kind != "":
		return append(objects, Object{apiVersion, kind, p.file.Name, n, p.line - 1})
	}
	if items.Is(document.List) {
		for item := range items.Each {
			objects = p.collect(objects, item, apiVersion, kind)
		}
	}
	return objects
}

// explain moves a parser's error to its line of the file.
func (p Part) explain(err error) error {
	fault, ok := errors.AsType[*schema.Error](err)
	if !ok {
		return err
	}
	return p.file.Pos(fault.Pos.Line+p.line-1).Errorf("%s", fault.Cause)
}

// IsSecret reports whether the object's values must never be shown.
func (o Object) IsSecret() bool { return o.Kind == "Secret" }

// Value returns the object as a server would decode it.
func (o Object) Value() map[string]any {
	object := valueOf(o.Node).(map[string]any)
	object["apiVersion"], object["kind"] = o.APIVersion, o.Kind
	return object
}

func valueOf(n *document.Node) any {
	switch n.Kind {
	case document.Null:
		return nil
	case document.Bool:
		return n.True()
	case document.Number:
		return numberOf(n.Text)
	case document.List:
		items := make([]any, len(n.Items))
		for i := range n.Items {
			items[i] = valueOf(&n.Items[i])
		}
		return items
	case document.Map:
		members := make(map[string]any, len(n.Items))
		for member := range n.Each {
			members[member.Key] = valueOf(member)
		}
		return members
	}
	return n.Text
}

// numberOf reads 1.0 as an integer, since kubectl sends it as 1.
func numberOf(text string) any {
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return whole
	}
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return text
	case number == float64(int64(number)):
		return int64(number)
	}
	return number
}

// LineOf returns the line of a path such as spec.ports[0].name, or of as much of it as the object has.
func (o Object) LineOf(path string) int {
	n, _ := o.follow(path)
	return int(n.Line) + o.linesBefore
}

// ScalarAt returns the value at a path, if that is a scalar and the object is no Secret.
func (o Object) ScalarAt(path string) schema.Value {
	n, rest := o.follow(path)
	if rest != "" || n.Is(document.List) || n.Is(document.Map) || o.IsSecret() {
		return ""
	}
	return schema.Value(strings.Clone(string(n.Value())))
}

// follow goes as far along a path as the object does.
func (o Object) follow(path string) (n *document.Node, rest string) {
	for n = o.Node; ; {
		next, rest := step(n, path)
		if next == nil {
			return n, path
		}
		n, path = next, rest
	}
}

// step follows the start of a path. The server writes a map's key after a dot or in brackets, dots and all.
func step(n *document.Node, path string) (found *document.Node, rest string) {
	for i := range n.Items {
		key := n.Items[i].Key
		if n.Kind == document.List {
			key = strconv.Itoa(i)
		}
		after, ok := strings.CutPrefix(path, "["+key+"]")
		if !ok {
			after, ok = strings.CutPrefix(strings.TrimPrefix(path, "."), key)
		}
		isWhole := after == "" || after[0] == '.' || after[0] == '['
		if ok && isWhole && key != "" && (found == nil || len(after) < len(rest)) {
			found, rest = &n.Items[i], after
		}
	}
	return found, rest
}
