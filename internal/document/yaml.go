package document

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

// Limits on what a file's aliases stand for, in total.
const (
	maxAliasedNodes = 1_000_000
	maxAliasedText  = 64 << 20
)

// yamlTree converts yaml.Node trees, which may hold duplicate keys and cyclic aliases.
type yamlTree struct {
	file       files.File
	duplicates duplicateKeys
	anchors    map[*yaml.Node]anchored
	hasMerge   bool
	total      extent // with aliases expanded
	aliased    extent
}

// duplicateKeys says what becomes of a map that has a key twice.
type duplicateKeys bool

const (
	refuseDuplicates duplicateKeys = false
	lastKeyWins      duplicateKeys = true
)

type extent struct{ nodes, text int }

type anchored struct {
	node Node
	size extent
}

func (a *Arena) parseYAML(file files.File, duplicates duplicateKeys) ([]Node, error) {
	// The library has no limit of its own, and these come with most values.
	if len(file.Text) > maxNodes && strings.Count(file.Text, ",")+strings.Count(file.Text, "\n") > maxNodes {
		return nil, limitError(file.Pos(0), 0)
	}
	if len(file.Text) >= worthCutting {
		if docs, err := a.parseInPieces(file, leastPiece); err == nil {
			return docs, nil
		}
	}
	return newYAMLTree(file, duplicates).parse()
}

func newYAMLTree(file files.File, duplicates duplicateKeys) *yamlTree {
	return &yamlTree{file: file, duplicates: duplicates, anchors: map[*yaml.Node]anchored{}}
}

func (t *yamlTree) parse() ([]Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(t.file.Text))
	var docs []Node
	for {
		var raw yaml.Node
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			return docs, nil
		}
		if err != nil {
			return nil, YAMLError(t.file, err)
		}
		for _, content := range raw.Content {
			doc, err := t.convert(content, 0)
			if err != nil {
				return nil, err
			}
			docs = append(docs, doc)
		}
	}
}

// YAMLError words an error of the YAML library as a *schema.Error.
func YAMLError(file files.File, err error) error {
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		return invalidYAML(file, load.Mark.Line, load.Message)
	}
	return invalidYAML(file, 0, err.Error())
}

func invalidYAML(file files.File, line int, cause string) error {
	number, above := 0, 0 // the last line that is not empty, if it is an action
	for text := range strings.Lines(file.Text) {
		trimmed := strings.TrimSpace(text)
		if number++; number == line {
			if hasBareAction(trimmed) || above > 0 {
				return file.Pos(cmp.Or(above, line)).Errorf("this is an unrendered template, not YAML; render it first, for example with `helm template`")
			}
			// Quoting shows a tab or a no-break space for what it is.
			cause += fmt.Sprintf(", in %.40q", strings.TrimRight(text, "\r\n"))
			break
		}
		// Prose can have braces too, but not at the margin, nor with the dash that trims space.
		if strings.HasPrefix(text, "{{") || strings.HasPrefix(trimmed, "{{-") {
			above = cmp.Or(above, number)
		} else if trimmed != "" {
			above = 0
		}
	}
	return syntaxError(file, file.Pos(line), "YAML", cause)
}

// hasBareAction reports whether a line of YAML has a template's action where a key or a value would start.
func hasBareAction(line string) bool {
	before, _, found := strings.Cut(line, "{{")
	_, value, _ := strings.Cut(before, ": ")
	return found && !strings.ContainsAny(before, `"'#`) && !strings.Contains(strings.TrimSpace(value), " ")
}

func limitError(pos schema.Position, depth int) error {
	if depth > maxDepth {
		return pos.Errorf("nested deeper than the limit of %d levels", maxDepth)
	}
	return pos.Errorf("more values than the limit of %d", maxNodes)
}

func (t *yamlTree) convert(raw *yaml.Node, depth int) (n Node, err error) {
	if raw.Kind == yaml.AliasNode {
		return t.alias(raw)
	}
	before := t.total
	t.total.text += len(raw.Value)
	if t.total.nodes++; t.total.nodes > maxNodes || depth > maxDepth {
		return n, limitError(t.file.Pos(raw.Line), depth)
	}
	n.Line = int32(raw.Line)
	switch raw.Kind {
	case yaml.MappingNode:
		n.Kind = Map
		n.Items, err = t.members(raw, depth+1)
	case yaml.SequenceNode:
		n.Kind, n.Items = List, make([]Node, len(raw.Content))
		for i := 0; i < len(raw.Content) && err == nil; i++ {
			n.Items[i], err = t.convert(raw.Content[i], depth+1)
		}
	default:
		if n.Kind = scalarKind(raw); n.Kind != Null {
			n.Text = raw.Value
		}
		n.oldBoolean = isOldBoolean(raw)
	}
	if raw.Anchor != "" {
		t.anchors[raw] = anchored{n, extent{t.total.nodes - before.nodes, t.total.text - before.text}}
	}
	return n, err
}

func scalarKind(raw *yaml.Node) Kind {
	switch raw.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		return Number
	}
	return String
}

func (t *yamlTree) alias(raw *yaml.Node) (Node, error) {
	target, done := t.anchors[raw.Alias]
	if !done {
		return Node{}, t.file.Pos(raw.Line).Errorf("the alias *%s stands inside its own anchor", raw.Value)
	}
	for _, sum := range []*extent{&t.total, &t.aliased} {
		sum.nodes += target.size.nodes
		sum.text += target.size.text
	}
	if t.aliased.nodes > maxAliasedNodes || t.aliased.text > maxAliasedText {
		return Node{}, t.file.Pos(raw.Line).Errorf("aliases expand past the limit of %d values or %d MiB",
			maxAliasedNodes, maxAliasedText>>20)
	}
	return target.node, nil
}

func (t *yamlTree) members(raw *yaml.Node, depth int) ([]Node, error) {
	members := keyedNodes{nodes: make([]Node, 0, len(raw.Content)/2)}
	var merged []Node
	for i := 0; i+1 < len(raw.Content); i += 2 {
		key, err := t.convert(raw.Content[i], depth)
		if err != nil {
			return nil, err
		}
		if key.Kind == Map || key.Kind == List {
			return nil, invalidYAML(t.file, int(key.Line), "a key must be a plain value")
		}
		value, err := t.convert(raw.Content[i+1], depth)
		if err != nil {
			return nil, err
		}
		// Joining files with cat leaves their byte order marks before keys.
		value.Key, value.Line = strings.TrimPrefix(key.Text, "\ufeff"), int32(raw.Content[i].Line)
		value.oldBooleanKey = key.oldBoolean
		if key.Kind == Null {
			value.Key = raw.Content[i].Value
		}
		isMerge := key.Text == "<<" && raw.Content[i].ShortTag() == "!!merge"
		t.hasMerge = t.hasMerge || isMerge
		switch {
		case isMerge && value.Kind == List:
			merged = append(merged, value.Items...)
		case isMerge:
			merged = append(merged, value)
		case members.add(value):
		case t.duplicates == lastKeyWins:
			*(&Node{Kind: Map, Items: members.nodes}).Get(value.Key) = value
		default:
			return nil, t.file.Pos(int(value.Line)).Errorf("duplicate key %q", value.Key)
		}
	}
	for _, source := range merged {
		if source.Kind != Map {
			return nil, invalidYAML(t.file, int(source.Line), "<< can only merge maps")
		}
		for _, member := range source.Items {
			members.add(member) // the map's own keys, then earlier merges, win
		}
	}
	return members.nodes, nil
}

// keyedNodes collects a map's members. It indexes them only once a search would be slow.
type keyedNodes struct {
	nodes []Node
	index map[string]bool
}

func (k *keyedNodes) add(n Node) bool {
	if len(k.nodes) == 16 && k.index == nil {
		k.index = map[string]bool{}
		for i := range k.nodes {
			k.index[k.nodes[i].Key] = true
		}
	}
	if k.index[n.Key] || k.index == nil && (&Node{Kind: Map, Items: k.nodes}).Get(n.Key) != nil {
		return false
	}
	if k.index != nil {
		k.index[n.Key] = true
	}
	k.nodes = append(k.nodes, n)
	return true
}
