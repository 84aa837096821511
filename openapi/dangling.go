package openapi

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// The ways in which a $ref can lead to nothing at hand.
var (
	errNoTarget = errors.New("points to nothing")
	errNoFile   = errors.New("names a file that does not exist")
	errRemote   = errors.New("is a URL, and nothing is fetched; save that file beside this one and refer to it by path")
)

func isDangling(err error) bool {
	return errors.Is(err, errNoTarget) || errors.Is(err, errNoFile) || errors.Is(err, errRemote)
}

// standIn returns the target of a $ref that leads to nothing at hand: a schema of which only the name is known.
func (b *builder) standIn(in *origin, ref *document.Node, why error) target {
	name := b.danglingName(in, ref.Text)
	if b.api.Types[name] == nil {
		t := &schema.Type{Name: name, Role: schema.Fragment, Pos: in.pos(ref)}
		t.Keywords.Flag(schema.UnresolvedPrefix+schema.Keyword(name), true)
		b.api.Types[name] = t
		fault := &schema.Error{Pos: in.pos(ref), Cause: fmt.Sprintf("$ref %q %v", ref.Text, why)}
		b.api.Dangling = append(b.api.Dangling, schema.Dangling{Name: name, Fault: fault})
	}
	node := &document.Node{Kind: document.Map, Line: ref.Line}
	b.names[node] = name
	return target{in: in, node: node, dangling: true}
}

// danglingName spells a $ref as the document itself would, wherever the whole specification lies.
func (b *builder) danglingName(in *origin, ref string) string {
	file, pointer, _ := strings.Cut(ref, "#")
	switch {
	case isURL(file):
		return ref
	case file == "":
		file = in.name
	default:
		file = path.Join(path.Dir(in.name), unescape(file))
	}
	if file == b.root.name {
		return "#" + pointer
	}
	return strings.TrimSuffix(schema.RelativeTo(path.Dir(b.root.name), file)+"#"+pointer, "#")
}

func isURL(file string) bool {
	scheme, _, _ := strings.Cut(file, "/")
	return strings.Contains(scheme, ":") || strings.HasPrefix(file, "//")
}

// takeUnfollowed moves to some keywords the references that follow has had to give up on, all but the
// first few. They stand for parameters, responses and the like, which are then compared by name too.
func (b *builder) takeUnfollowed(keywords *schema.Keywords, keep int) {
	if len(b.unfollowed) == keep {
		return
	}
	keywords.Set(schema.Unfollowed, schema.ListOf(slices.Sorted(slices.Values(b.unfollowed[keep:]))))
	b.unfollowed = b.unfollowed[:keep]
}
