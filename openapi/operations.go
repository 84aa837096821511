package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

var methods = map[string]string{
	"get": "GET", "put": "PUT", "post": "POST", "delete": "DELETE", "options": "OPTIONS",
	"head": "HEAD", "patch": "PATCH", "trace": "TRACE", "query": "QUERY",
}

// route is where a path item stands: under paths, under webhooks or in a callback.
type route struct {
	path     string
	template string // the path without the names of its placeholders, which are never sent
	prefix   string // what comes before the method in the names of its operations
	parent   string
	reversed bool
	depth    int
	items    []target // what its $ref leads to, if it has one, and the path item itself
}

func (b *builder) readOperations() {
	b.readPaths(b.section("paths"))
	// Azure's documents keep here the paths that differ only in their query.
	b.readPaths(b.section("x-ms-paths"))
	for _, key := range []string{"webhooks", "x-webhooks"} {
		in, webhooks := b.section(key)
		for item := range webhooks.Each {
			b.readPathItem(in, item, route{path: item.Key, template: item.Key, prefix: "webhook ", reversed: true})
		}
	}
}

func (b *builder) readPaths(in *origin, paths *document.Node) {
	templates := make([]string, paths.Len())
	uses := make(map[string]int, paths.Len())
	for i := range templates {
		templates[i], _ = splitPath(paths.Items[i].Key)
		uses[templates[i]]++
	}
	for i, template := range templates {
		item := &paths.Items[i]
		if uses[template] > 1 {
			template = item.Key
		}
		if !strings.HasPrefix(item.Key, "x-") {
			b.readPathItem(in, item, route{path: item.Key, template: template})
		}
	}
}

// splitPath returns a path with empty placeholders, and their names.
func splitPath(path string) (template string, placeholders []string) {
	var b strings.Builder
	for {
		before, rest, opened := strings.Cut(path, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return b.String() + path, placeholders
		}
		b.WriteString(before)
		b.WriteString("{}")
		placeholders, path = append(placeholders, name), after
	}
}

func (b *builder) readPathItem(in *origin, n *document.Node, at route) {
	at.items = []target{{in: in, node: n}}
	if n.Get("$ref") != nil {
		targetIn, referred := b.follow(in, n)
		at.items = slices.Insert(at.items, 0, target{in: targetIn, node: referred})
	}
	for _, item := range at.items {
		if !b.expect(item.in, item.node, document.Map) {
			continue
		}
		for entry := range item.node.Each {
			if method, ok := methods[entry.Key]; ok {
				b.readOperation(method, item, entry, at)
			}
		}
		for entry := range item.node.Get("additionalOperations").Each {
			b.readOperation(entry.Key, item, entry, at)
		}
	}
}

// stating returns the path item that has a key. What stands beside a $ref goes before what that leads to.
func (at route) stating(key string) target {
	for _, item := range slices.Backward(at.items[1:]) {
		if item.node.Get(key) != nil {
			return item
		}
	}
	return at.items[0]
}

func (b *builder) readOperation(method string, item target, entry *document.Node, at route) {
	in, node := b.follow(item.in, entry)
	if !b.expect(in, node, document.Map) {
		return
	}
	own := target{in: in, node: node}
	key := at.prefix + method + " " + at.template
	// A callback's name is never sent, and is only needed where two have one URL.
	if short := at.parent + " " + method + " " + at.template; at.parent != "" && b.api.Operations[short] == nil {
		key = short
	}
	op := &schema.Operation{
		Name:        at.prefix + method + " " + at.path,
		Description: cmp.Or(node.Get("description").String(), node.Get("summary").String()),
		Parent:      at.parent,
		Reversed:    at.reversed,
		Pos:         in.pos(node),
	}
	b.api.Operations[key] = op
	unfollowed := len(b.unfollowed)
	b.readMembers(op, at, own)
	b.takeUnfollowed(&op.Keywords, unfollowed)
	op.Keywords.Flag(schema.Deprecated, node.Get("deprecated").True())
	if b.api.Family.Generated() {
		op.Stability = schema.StabilityOf(pathVersion(at.path))
		b.attach(op, at.path, node)
		return
	}
	endpoint := &schema.Endpoint{Method: method, Servers: b.servers}
	endpoint.Path, _ = splitPath(at.path)
	if servers := b.ownServers(at.stating("servers"), own); servers != nil {
		endpoint.Servers, endpoint.OwnServers = servers, true
		op.Keywords.Set(schema.Servers, schema.URLsOf(servers))
	}
	if at.prefix == "" {
		op.Endpoint = endpoint
	}
	stated := cmp.Or(statedStability(node).stability, statedStability(item.node).stability)
	isInternal := statedStability(node).internal || statedStability(item.node).internal ||
		at.parent != "" && b.api.Operations[at.parent].Keywords.Has(schema.Internal)
	op.StatesStability, op.URLVersion = stated != "", urlVersion(endpoint.Servers, at.path)
	op.Stability = cmp.Or(stated, schema.StabilityOf(op.URLVersion))
	readLifecycle(&op.Keywords, cmp.Or(node.Get("x-sunset"), item.node.Get("x-sunset")), promise{op.Stability, isInternal})
	b.readExtras(op, own)
	op.Keywords.Set(schema.OperationID, node.Get("operationId").Value())
	if op.Security = readSecurity(node.Get("security")); node.Get("security") == nil && !at.reversed {
		op.Security = readSecurity(b.root.doc.Get("security"))
	}
	b.readCallbacks(in, node.Get("callbacks"), key, at)
}

func (b *builder) readCallbacks(in *origin, callbacks *document.Node, parent string, at route) {
	// A callback's callback is the deepest that makes sense, and references could go on for ever.
	if at.depth == 2 {
		return
	}
	for callback := range callbacks.Each {
		itemsIn, items := b.follow(in, callback)
		for item := range items.Each {
			name := b.api.Operations[parent].Name + " callback " + callback.Key + " "
			b.readPathItem(itemsIn, item, route{
				path: item.Key, template: item.Key, prefix: name, parent: parent, reversed: !at.reversed, depth: at.depth + 1,
			})
		}
	}
}

func readSecurity(n *document.Node) []schema.Requirement {
	var alternatives []schema.Requirement
	for alternative := range n.Each {
		var needed schema.Requirement
		for scheme := range alternative.Each {
			needed = append(needed, schema.Grant{Scheme: scheme.Key})
			for scope := range scheme.Each {
				needed = append(needed, schema.Grant{Scheme: scheme.Key, Scope: scope.Text})
			}
		}
		if needed == nil {
			return nil
		}
		slices.SortFunc(needed, schema.Grant.Compare)
		alternatives = append(alternatives, needed)
	}
	return alternatives
}
