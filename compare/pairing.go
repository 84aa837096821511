package compare

import (
	"maps"
	"slices"

	"github.com/apidelta/apidelta/internal/example"
	"github.com/apidelta/apidelta/schema"
)

// pairing matches one old API with one new API. It walks both once, building a graph of the
// places that they have in common, and notes each difference at its place. Severity and paths
// follow from that graph afterwards.
type pairing struct {
	*comparison
	old, new     *schema.API
	crossDialect bool // Kubernetes' swagger.json against its OpenAPI 3 files
	isTrial      bool // its findings are only counted
	skipEnums    bool

	named     map[string]*node
	bodies    map[[2]*schema.Type]*node
	inherited map[string]bool // the types that others extend
	tops      []*node
	roots     []*node
	findings  []*finding
	examples  example.Finder
	arena     []node
	size      int // of the graph

	routes            map[*node][]*route
	cameFrom          map[*node]*node
	anchors, searches int
}

// node is a place: a resource, an operation, a named type, or a step below one of them.
type node struct {
	parent       *node
	users        []*node // the other places that lead here
	child, older *node   // the newest child, and the sibling before this one
	leadsTo      *node   // the named type or shared body that this place uses

	step               step
	owner              string // the type's or operation's name, where labels start
	old, new           *schema.Type
	oldField, newField *schema.Field
	resource           *schema.Resource
	operation          *schema.Operation

	seed, use use // how a root is used; what follows from the roots that reach this place
	outerUse  use // use, before readOnly and writeOnly apply
	stability schema.Stability
	textual   bool // a parameter or header, which travels as text
	moot      bool // what changes here leaves the same values valid
	swapped   bool
	worst     *finding // below a swapped type
	search    int      // the last search for paths that came here
}

type stepKind uint8

const (
	noStep stepKind = iota
	fieldStep
	itemStep
	valueStep
	variantStep
	partStep
	memberStep
)

// step is how a place is reached from its parent.
type step struct {
	kind    stepKind
	name    string
	keyword schema.Keyword // of a part
}

// finding is a difference at one place on one surface.
type finding struct {
	rule        *Rule
	at          *node
	kind        Kind
	effect      Effect
	severity    Severity
	detail      string
	help        string
	keyword     schema.Keyword
	old, new    schema.Value
	breaks      []Break
	tombstone   *schema.Tombstone
	variant     *schema.Type // the alternative that is gone
	access      *delta       // a change of readOnly or writeOnly
	example     schema.Value
	examplePath string
}

func (p *pairing) report(rule *Rule, at *node, detail string) *finding {
	f := &finding{rule: rule, at: at, kind: rule.Kind, effect: rule.Effect, detail: detail, breaks: rule.breaks}
	p.findings = append(p.findings, f)
	return f
}

func (f *finding) about(d delta) *finding {
	f.keyword, f.old, f.new = d.keyword, d.old, d.new
	return f
}

func (f *finding) values(old, new string) *finding {
	f.old, f.new = schema.Quote(old), schema.Quote(new)
	return f
}

func (p *pairing) newNode(n node) *node {
	if len(p.arena) == cap(p.arena) {
		p.arena = make([]node, 0, min(2*len(p.arena)+8, 512))
	}
	p.arena, p.size = append(p.arena, n), p.size+1
	return &p.arena[len(p.arena)-1]
}

func (p *pairing) below(parent *node, s step, old, new *schema.Type) *node {
	parent.child = p.newNode(node{parent: parent, older: parent.child, step: s, old: old, new: new, textual: parent.textual})
	return parent.child
}

func (p *pairing) top(owner string, old, new *schema.Type) *node {
	n := p.newNode(node{owner: owner, old: old, new: new})
	p.tops = append(p.tops, n)
	return n
}

func link(from, to *node) {
	if to != nil {
		from.leadsTo, to.users = to, append(to.users, from)
	}
}

// enclosing returns the message or enum that a place lies in, or nil outside protobuf.
func (n *node) enclosing() *schema.Type {
	for ; n != nil; n = n.parent {
		for _, t := range [...]*schema.Type{n.new, n.old} {
			if t != nil && t.Name != "" {
				return t
			}
		}
	}
	return nil
}

func isPlainProto(t *schema.Type) bool { return t != nil && t.Wire != nil && !t.Wire.Generated }

func (p *pairing) run() {
	p.named = make(map[string]*node, len(p.old.Types))
	p.routes, p.inherited = map[*node][]*route{}, map[string]bool{}
	p.bodies = make(map[[2]*schema.Type]*node, len(p.old.Types))
	names := sortedKeys(p.old.Types, p.new.Types)
	// Every named pair exists before the walk, so that a reference can lead to it.
	for _, name := range names {
		if old, new := definitionPair(p.old.Types[name], p.new.Types[name]); old != nil && new != nil {
			n := p.top(new.Name, old, new)
			p.named[name] = n
			if old.Ref == "" && new.Ref == "" {
				p.bodies[[2]*schema.Type{old, new}] = p.below(n, step{}, old, new)
			}
		}
	}
	p.addRivals()
	for _, n := range slices.Clone(p.tops) {
		p.site(n)
	}
	p.resources()
	p.typesAddedAndRemoved(names)
	if !p.crossDialect {
		p.operations()
	}
}

// definitionPair takes a message that only one side extends as having no extensions on the other.
func definitionPair(old, new *schema.Type) (_, _ *schema.Type) {
	bare := func(t *schema.Type) *schema.Type {
		return &schema.Type{Name: t.Name, Kinds: t.Kinds, Role: t.Role, Keywords: t.Keywords, Wire: t.Wire,
			Fields: slices.DeleteFunc(slices.Clone(t.Fields), func(f *schema.Field) bool { return f.Name[0] == '[' })}
	}
	switch {
	case old == nil && new != nil && new.Role == schema.Extended:
		return bare(new), new
	case new == nil && old != nil && old.Role == schema.Extended:
		return old, bare(old)
	}
	return old, new
}

// addRivals compares each differing copy of a type with the other side's copy from the same
// file, or else with that side's first.
func (p *pairing) addRivals() {
	counterpart := func(t *schema.Type, own, other *schema.Release, in *schema.API) *schema.Type {
		for _, rival := range in.Rivals {
			if rival.Name == t.Name && other.Relative(rival.Pos.File) == own.Relative(t.Pos.File) {
				return rival
			}
		}
		return in.Types[t.Name]
	}
	add := func(old, new *schema.Type) {
		if old != nil && new != nil {
			n := p.top(new.Name, old, new)
			link(p.below(p.named[new.Name], step{}, nil, nil), n)
		}
	}
	for _, t := range p.old.Rivals {
		add(t, counterpart(t, p.oldRelease, p.newRelease, p.new))
	}
	for _, t := range p.new.Rivals {
		add(counterpart(t, p.newRelease, p.oldRelease, p.old), t)
	}
}

// sortedKeys returns the keys that either map has.
func sortedKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(make([]string, 0, len(a)), maps.Keys(a))
	for key := range b {
		if _, both := a[key]; !both {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
