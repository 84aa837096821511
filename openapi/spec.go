package openapi

import (
	"maps"
	"net/url"
	"slices"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// builder turns one document, and what it refers to, into an API.
type builder struct {
	api     *schema.API
	root    *origin
	dialect dialect
	servers []schema.Server // of the whole document
	err     error           // the first fault

	open     func(name string) (*document.Node, error) // nil where other files are not allowed
	origins  map[string]*origin
	indexes  map[*document.Node]map[string]*document.Node
	names    map[*document.Node]string         // of the schemas that have one
	wrappers map[*document.Node]*document.Node // the schema that stands for a shared set of properties
	ids      identities
	unread   []target

	fragments map[string]target // the schemas that were only referred to, by their names
	searched  map[*origin]bool  // the files whose subtypes are read
	bareHeirs []*schema.Type    // definitions that are meant to extend another, and add nothing

	unfollowed []schema.Value // references to parts other than schemas that lead to nothing at hand
	damaged    []string       // files that it refers to, and that cannot be read

	refined       []*schema.Type // references with more beside them
	unmerged      []*schema.Type
	intersections map[[2]*schema.Type]*schema.Type
	media         []string
	mediaNames    map[string]string
	mixed         document.Node // reused for each of Swagger's thousands of inline parameters
	parameters    map[*document.Node]*schema.Member
	afterTypes    []func() // what can be said of a member only once its type is whole
}

// origin is what a node's references resolve against: its file, or the schema around it that has an $id.
type origin struct {
	name    string // of the file
	file    *origin
	doc     *document.Node
	pointer string   // to doc, from the top of the file
	base    *url.URL // what doc calls itself; nil outside REST documents
	anchors map[string]target
	known   map[string]target
	lines   lineMap
}

func (o *origin) pos(n *document.Node) schema.Position {
	return o.lines.pos(o.name, n.Line)
}

func newBuilder(name string, doc *document.Node, family schema.Family) *builder {
	b := &builder{
		api:           schema.NewAPI(family, name),
		origins:       map[string]*origin{},
		ids:           identities{byURI: map[string]*origin{}, byNode: map[*document.Node]*origin{}},
		indexes:       map[*document.Node]map[string]*document.Node{},
		names:         map[*document.Node]string{},
		fragments:     map[string]target{},
		searched:      map[*origin]bool{},
		wrappers:      map[*document.Node]*document.Node{},
		intersections: map[[2]*schema.Type]*schema.Type{},
		mediaNames:    map[string]string{},
		parameters:    map[*document.Node]*schema.Member{},
	}
	b.root = b.newFile(name, doc)
	return b
}

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// expect reports whether the node is of that kind, and notes a fault if it holds something else.
func (b *builder) expect(in *origin, n *document.Node, kind document.Kind) bool {
	if n != nil && n.Kind != kind && n.Kind != document.Null {
		want := map[document.Kind]string{document.Map: "an object", document.List: "a list"}[kind]
		b.fail(in.pos(n).Errorf("expected %s, found %.40s", want, n.Value()))
	}
	return n.Is(kind)
}

func readSpec(name string, doc *document.Node, family schema.Family, open func(string) (*document.Node, error)) (*schema.API, error) {
	b := newBuilder(name, doc, family)
	b.open = open
	if b.dialect, b.err = dialectOf(b.root); b.err != nil {
		return nil, b.err
	}
	if !slices.ContainsFunc([]string{"paths", "x-ms-paths", "webhooks", "components", "definitions"}, func(key string) bool { return doc.Get(key).Is(document.Map) }) {
		return nil, b.root.pos(doc).Errorf("this OpenAPI document has no paths and no schemas; was it cut short?")
	}
	b.api.NeedsNullable = family == schema.REST && b.dialect < openAPI31
	in, definitions := b.definitions()
	b.api.Types = make(map[string]*schema.Type, definitions.Len())
	for def := range definitions.Each {
		b.names[def] = def.Key
		if family.Generated() {
			b.names[def] = generatedName(def.Key)
		}
	}
	for def := range definitions.Each {
		b.define(b.names[def], in, def, schema.Definition)
	}
	if family.Generated() {
		b.readResources(definitions)
	} else {
		b.readSettings()
	}
	b.readOperations()
	if family.Generated() {
		b.dropReplies()
	}
	b.finish()
	if len(b.unfollowed) > 0 {
		b.takeUnfollowed(&b.settings("references", b.root.pos(doc)).Keywords, 0)
	}
	if family.Generated() {
		b.api.EnumSwitch = enumSwitch(b.api)
	}
	b.api.Files = append(b.api.Files, slices.DeleteFunc(slices.Sorted(maps.Keys(b.origins)),
		func(file string) bool { return file == name })...)
	b.api.Files = append(b.api.Files, b.damaged...)
	return b.api, b.err
}

func (b *builder) definitions() (*origin, *document.Node) {
	if b.dialect == swagger2 {
		return b.section("definitions")
	}
	return b.section("components", "schemas")
}

// section returns an object of the document. Specifications that are split up put a $ref anywhere.
func (b *builder) section(keys ...string) (*origin, *document.Node) {
	in, n := b.root, b.root.doc
	for _, key := range keys {
		if in, n = b.follow(in, n.Get(key)); !b.expect(in, n, document.Map) {
			return in, nil
		}
	}
	return in, n
}

func (b *builder) define(name string, in *origin, n *document.Node, role schema.Role) {
	t := b.readType(in, n)
	t.Name, t.Role = name, role
	b.api.Types[name] = t
	// One that only has words or marks of its own may be no more than another name.
	if t.Ref != "" && n.Get("allOf") != nil && (t.Kinds == schema.Object && !t.Nullable || slices.ContainsFunc(tagKeys, func(key string) bool { return n.Get(key) != nil })) {
		b.bareHeirs = append(b.bareHeirs, t)
	}
}

// finish reads the schemas that were only referred to, then merges every allOf.
func (b *builder) finish() {
	for i := 0; i < len(b.unread); i++ {
		next := b.unread[i]
		b.define(b.names[next.node], next.in, next.node, schema.Fragment)
	}
	b.checkAliases()
	if b.err == nil {
		b.mergeAll()
	}
	if b.err == nil {
		for _, finish := range b.afterTypes {
			finish()
		}
	}
}

// checkAliases refuses references that lead only to each other.
func (b *builder) checkAliases() {
	var aliases []string
	for name, t := range b.api.Types {
		if t.Ref != "" {
			aliases = append(aliases, name)
		}
	}
	slices.Sort(aliases)
	for _, name := range aliases {
		t := b.api.Types[name]
		for hops := 0; t != nil && t.Ref != ""; hops++ {
			if hops == maxHops {
				b.fail(b.api.Types[name].Pos.Errorf("the $ref of %s leads to no schema within %d steps", name, maxHops))
				return
			}
			t = b.api.Types[t.Ref]
		}
	}
}
