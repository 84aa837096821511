package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// maxHops is the longest chain of references that lead straight to other references.
const maxHops = 100

// target is what a $ref leads to.
type target struct {
	in       *origin
	node     *document.Node
	pointer  string
	dangling bool // the node only stands in for one that is not at hand
}

// resolve returns the target of a $ref. Its node is nil after a fault.
func (b *builder) resolve(in *origin, ref *document.Node) target {
	found, ok := in.known[ref.Text]
	if ok {
		return found
	}
	found, err := b.locate(in, ref.Text)
	// A fault inside the other file is reported there, and one of the file as a whole here.
	switch fault, isFault := errors.AsType[*schema.Error](err); {
	case err == nil:
	case isDangling(err):
		found = b.standIn(in, ref, err)
	case !isFault:
		b.fail(in.pos(ref).Errorf("$ref %q %v", ref.Text, err))
	case fault.Pos.Line == 0:
		b.fail(in.pos(ref).Errorf("$ref %q: %s", ref.Text, fault.Cause))
	default:
		b.fail(err)
	}
	in.known[ref.Text] = found
	return found
}

func (b *builder) locate(in *origin, ref string) (target, error) {
	file, pointer, _ := strings.Cut(ref, "#")
	if file != "" {
		var err error
		if in, err = b.originOf(in, file); err != nil {
			return target{}, err
		}
	}
	pointer = unescape(pointer)
	found := b.within(in, pointer)
	if found.node == nil && file == "" {
		// Strictly, an $id hides the rest of its file. Documents refer to their components all the same.
		found = b.within(in.file, pointer)
	}
	if found.node == nil {
		return target{}, errNoTarget
	}
	return found, nil
}

// within returns what a pointer or anchor names. Its node is nil where that is nothing.
func (b *builder) within(in *origin, pointer string) target {
	if pointer != "" && pointer[0] != '/' {
		return in.anchors[pointer]
	}
	found := target{in: in, node: in.doc, pointer: in.pointer + pointer}
	if pointer == "" || pointer == "/" {
		return found
	}
	for token := range strings.SplitSeq(pointer[1:], "/") {
		found.in = b.scopeOf(found.in, found.node)
		found.node = b.child(found.node, strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
	}
	return found
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

func (b *builder) originOf(from *origin, file string) (*origin, error) {
	if identified := b.identified(from, file); identified != nil {
		return identified, nil
	}
	if isURL(file) {
		return nil, errRemote
	}
	if b.open == nil {
		return nil, errors.New("names another file, which a Kubernetes schema cannot do")
	}
	name := unescape(file)
	if !path.IsAbs(name) {
		name = path.Join(path.Dir(from.name), name)
	}
	if known := b.origins[name]; known != nil {
		return known, nil
	}
	doc, err := b.open(name)
	if err != nil {
		if !isDangling(err) {
			b.damaged = append(b.damaged, name)
		}
		return nil, err
	}
	return b.newFile(name, doc), nil
}

func (b *builder) child(n *document.Node, token string) *document.Node {
	if n.Is(document.List) {
		if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < n.Len() {
			return &n.Items[i]
		}
		return nil
	}
	if n.Len() < 32 {
		return n.Get(token)
	}
	index := b.indexes[n]
	if index == nil {
		index = make(map[string]*document.Node, n.Len())
		for item := range n.Each {
			index[item.Key] = item
		}
		b.indexes[n] = index
	}
	return index[token]
}

// follow returns the object that a node stands for: itself, unless it has a $ref.
func (b *builder) follow(in *origin, n *document.Node) (*origin, *document.Node) {
	for hops := 0; ; hops++ {
		ref := n.Get("$ref")
		if !ref.Is(document.String) {
			return in, n
		}
		if hops == maxHops {
			b.fail(in.pos(ref).Errorf("$ref %q leads to nothing within %d steps", ref.Text, maxHops))
			return in, nil
		}
		next := b.resolve(in, ref)
		if next.dangling {
			b.unfollowed = append(b.unfollowed, schema.Quote(strings.TrimSpace(n.Key+" "+b.nameOf(next))))
		}
		if next.node == nil || next.dangling {
			return in, nil
		}
		in, n = next.in, next.node
	}
}

// typeName returns the entry of API.Types that a schema's $ref leads to.
func (b *builder) typeName(in *origin, ref *document.Node) string {
	return b.nameOf(b.resolve(in, ref))
}

// propertiesName is typeName for a $ref to a set of properties.
func (b *builder) propertiesName(in *origin, ref *document.Node) string {
	to := b.resolve(in, ref)
	if to.node == nil || to.dangling {
		return b.nameOf(to)
	}
	if b.wrappers[to.node] == nil {
		properties := *to.node
		properties.Key = "properties"
		b.wrappers[to.node] = &document.Node{Kind: document.Map, Line: properties.Line, Items: []document.Node{properties}}
	}
	return b.nameOf(target{in: to.in, node: b.wrappers[to.node], pointer: to.pointer + " properties"})
}

func (b *builder) nameOf(to target) string {
	name, named := b.names[to.node]
	if named || to.node == nil {
		return name
	}
	// The name must not depend on where the whole specification lies.
	if to.in.file != b.root {
		name = schema.RelativeTo(path.Dir(b.root.name), to.in.name)
	}
	name = fmt.Sprintf("%s#%s", name, to.pointer)
	b.names[to.node], b.fragments[name] = name, to
	b.unread = append(b.unread, to)
	return name
}
