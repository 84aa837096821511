// Package inventory lists what is inside new API: the fields below a new kind, type, field or operation.
package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare/internal/group"
	"github.com/apidelta/apidelta/compare/internal/pair"
	"github.com/apidelta/apidelta/compare/internal/rules"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Of returns the list of each cause that adds something. A large type is listed once, where it is first met.
func Of(causes []*group.Cause) map[*group.Cause][]Field {
	lists := map[*group.Cause][]Field{}
	l := lister{listed: map[string][]listing{}}
	// Types come last, since users know most of them by the fields that lead there.
	for _, types := range []bool{false, true} {
		for _, c := range causes {
			if _, isType := c.Match.(pair.Definition); isType == types {
				lists[c] = l.list(c)
			}
		}
	}
	return lists
}

type lister struct {
	graph  *pair.Graph
	cause  *group.Cause
	listed map[string][]listing // by a type's name, or else by the names of its fields
}

// listing is an object whose fields have been listed, and where.
type listing struct {
	object *schema.Type
	cause  *group.Cause
	path   string
}

// node is a line of a list, and those below it.
type node struct {
	Field
	holds *schema.Type // nil where there is nothing to look into
	below []*node
}

func (l *lister) list(c *group.Cause) []Field {
	l.graph, l.cause = c.At().Graph, c
	root := l.root()
	if root == nil {
		return nil
	}
	// Level by level, so that a type which many paths lead to stands at the shortest.
	for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
		l.expand(queue[0])
		queue = append(queue, queue[0].below...)
	}
	return root.lines()
}

func (n *node) lines() []Field {
	return append([]Field{n.Field}, sets.FlatMap(n.below, (*node).lines)...)
}

// root returns the line of the thing that the cause adds, or nil.
func (l *lister) root() *node {
	c, api := l.cause, l.graph.NewAPI
	// Kubernetes' operations are the same for every kind.
	hasOwnOperations := !l.graph.ListsServed
	switch m := c.Match.(type) {
	case pair.Field:
		if m.IsNew() && !m.NewField.Undeclared {
			return l.field(c.Field, m.NewParent, m.NewField)
		}
	case pair.Resource:
		if c.Kind == rules.Added && m.OldResource == nil && m.New != nil {
			kind := &node{Field: describe(api, m.New), holds: m.New}
			kind.Type = ""
			if scope := m.NewResource.Keywords.Get(schema.Scope); scope != "" {
				kind.Limits[string(schema.Scope)] = scope
			}
			return kind
		}
	case pair.Definition:
		if m.Old == nil && !m.New.IsListKind() && !l.isListed(m.New) {
			return &node{Field: describe(api, m.New), holds: m.New}
		}
	case pair.Operation:
		if m.Old == nil && hasOwnOperations {
			summary := schema.OpeningSentence(m.Operation.Description)
			return &node{Field: Field{Summary: summary}, below: sets.Map(m.Operation.Members, l.member)}
		}
	case pair.Member:
		if m.OldMember == nil && hasOwnOperations {
			return l.member(m.NewMember)
		}
	}
	return nil
}

func (l *lister) member(m *schema.Member) *node {
	n := &node{}
	if len(m.Content) > 0 {
		n.holds = m.Content[0].Type
		n.Field = describe(l.graph.NewAPI, n.holds)
	}
	if streaming := m.Keywords.Get(schema.Streaming); streaming != "" {
		n.Limits[string(schema.Streaming)] = streaming
	}
	n.Path, n.Required = m.Name, m.Required
	return n
}

func (l *lister) field(path string, holder *schema.Type, f *schema.Field) *node {
	api := l.graph.NewAPI
	n := &node{Field: describe(api, f.Type), holds: f.Type}
	n.Path, n.Number, n.Required = path, f.Number, f.Presence == schema.Required
	if f.Oneof != "" {
		n.Limits["oneof"] = schema.Quote(f.Oneof)
	}
	if l.graph.Standalone || holder.IsPlainProto() {
		return n
	}
	// Kubernetes' protobuf has the markers, and its OpenAPI what is required.
	for _, other := range l.graph.NewRelease.APIs {
		if t := other.Types[holder.Name]; t != nil && other.Family != api.Family && t.Field(f.Name) != nil {
			twin := describe(other, t.Field(f.Name).Type)
			twin.Required = t.Field(f.Name).Presence == schema.Required
			n.complete(twin)
		}
	}
	if api.Resolve(f.Type).Items != nil {
		n.ListType = cmp.Or(n.ListType, "atomic")
	}
	return n
}

// expand adds the lines directly below one.
func (l *lister) expand(n *node) {
	object, path := l.newObject(n.holds, n.Path)
	if object == nil {
		return
	}
	if earlier, ok := l.find(object); ok && !l.isSmall(object) {
		n.SameAs = earlier.nameFrom(l.cause)
		return
	}
	l.note(object, n.Path)
	_, isKind := l.cause.Match.(pair.Resource)
	l.addFields(n, object, path, isKind && n.Path == "")
	if l.graph.Prunes {
		return // there, alternatives only restrict the object's own fields
	}
	for _, variant := range object.Variants {
		if l.graph.NewAPI.Resolve(variant).HasBody() {
			alternative := &node{Field: describe(l.graph.NewAPI, variant), holds: variant}
			alternative.Path = path + "(" + variant.String() + ")"
			n.below = append(n.below, alternative)
		}
	}
}

func (l *lister) addFields(n *node, object *schema.Type, path string, isKind bool) {
	api := l.graph.NewAPI
	for _, f := range object.Fields {
		isInEveryKind := isKind && slices.Contains([]string{"apiVersion", "kind", "metadata"}, f.Name)
		if isInEveryKind || f.Undeclared || f.Go != nil && f.Go.Hidden {
			continue
		}
		inner, _ := l.newObject(f.Type, path)
		if f.Inline && inner != nil && inner != object && !l.isListed(inner) {
			l.note(inner, n.Path)
			l.addFields(n, inner, path, isKind)
		} else if !f.Inline || !isKind || len(api.Members(f.Type)) > 0 {
			n.below = append(n.below, l.field(schema.JoinPath(path, f.Name), object, f))
		}
	}
}

// newObject returns what a type is or holds below its lists and maps, and the path to that.
// It returns nil for a type that the old side had, or that belongs to another project.
func (l *lister) newObject(use *schema.Type, path string) (*schema.Type, string) {
	const mostNesting = 8 // a list may hold itself
	for depth := 0; use != nil && depth < mostNesting; depth++ {
		t := l.graph.NewAPI.Resolve(use)
		isImported := t.Role == schema.Fragment && l.graph.Numbered || t.Go != nil && t.Go.Vendored != ""
		switch {
		case t.Name != "" && (l.graph.OldAPI.Types[t.Name] != nil || isImported):
			return nil, ""
		case t.Items != nil:
			use, path = t.Items, path+"[]"
		case t.Values != nil && len(t.Fields) == 0:
			use, path = t.Values, schema.JoinPath(path, "*")
		default:
			return t, path
		}
	}
	return nil, ""
}

// isSmall reports whether an object is quicker to read again than to look up.
func (l *lister) isSmall(object *schema.Type) bool {
	const few = 8
	nests := func(f *schema.Field) bool { return l.graph.NewAPI.Content(f.Type).HasBody() }
	return len(object.Variants) == 0 && len(object.Fields) <= few && !slices.ContainsFunc(object.Fields, nests)
}

func keyOf(object *schema.Type) string {
	if object.Name != "" {
		return object.Name
	}
	return strings.Join(sets.Map(object.Fields, func(f *schema.Field) string { return " " + f.Name }), "")
}

func (l *lister) note(object *schema.Type, path string) {
	if (object.Name != "" || !l.isSmall(object)) && !l.isListed(object) {
		l.listed[keyOf(object)] = append(l.listed[keyOf(object)], listing{object, l.cause, path})
	}
}

func (l *lister) find(object *schema.Type) (listing, bool) {
	for _, earlier := range l.listed[keyOf(object)] {
		// Only in documents that stand alone can one name mean two types.
		isSame := object.Name != "" && (!l.graph.Standalone || earlier.object.Pos == object.Pos)
		if isSame || schema.Equal(earlier.object, object) {
			return earlier, true
		}
	}
	return listing{}, false
}

func (l *lister) isListed(object *schema.Type) bool {
	_, ok := l.find(object)
	return ok
}

// nameFrom names the listing's place for the reader of a cause's list.
func (at listing) nameFrom(reader *group.Cause) string {
	c := at.cause
	name := schema.JoinPath(schema.ShortName(c.Type), at.path)
	if c.Operation != nil {
		name = strings.TrimSpace(schema.ShortName(c.Type) + " " + at.path)
	}
	if c.APIVersion != reader.APIVersion {
		name = strings.TrimSpace(c.APIVersion + " " + name)
	}
	return name
}
