package proto

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/schema"
)

// This file finds the edits to Go that have not reached the generated.proto, and works out what
// the generator would make of them.

func (l *linker) ungenerated() *schema.Ungenerated {
	if l.api.Ungenerated == nil {
		l.api.Ungenerated = &schema.Ungenerated{Types: map[string]*schema.Type{}}
	}
	return l.api.Ungenerated
}

// regenerator makes messages from Go structs.
type regenerator struct {
	*linker
	packages map[string]*gotypes.Package // by name
	used     func() map[string]bool      // usedMessages, which most releases never need
}

// addUngenerated notes each message that disagrees with its Go struct.
func (l *linker) addUngenerated() {
	r := regenerator{l, map[string]*gotypes.Package{}, sync.OnceValue(l.usedMessages)}
	for _, o := range l.origins {
		r.packages[o.sources.Name] = o.sources
	}
	for _, o := range l.origins {
		if !o.imported && !o.source.HasOwnEncoding() {
			r.check(o)
		}
	}
}

func (r regenerator) check(o origin) {
	var stale []string
	fields := make([]*schema.Field, 0, len(o.fields))
	for _, g := range o.source.Fields() {
		i := slices.Index(o.fields, g)
		switch {
		case i >= 0:
			f, disagreement := r.checkField(o, i)
			fields = append(fields, f)
			if disagreement != "" {
				stale = append(stale, disagreement)
			}
		case g.OnWire():
			fields = append(fields, r.field(o.sources, g, o.sources.WireType(g)))
			stale = append(stale, "lacks the Go field "+g.Name)
		}
	}
	for i, f := range o.message.Fields {
		if o.fields[i] == nil {
			stale = append(stale, "has the field "+f.ProtoName+", which its Go struct lacks")
		}
	}
	if !o.source.Comment.SameMarkers(o.comments[o.declared]) && !slices.Equal(keywordsOf(o.source), o.message.Keywords) {
		stale = append(stale, "has other markers than its Go struct")
	}
	if stale != nil {
		o.message.Wire.Stale = stale
		fresh := *o.message
		fresh.Fields, fresh.Keywords = fields, keywordsOf(o.source)
		r.ungenerated().Types[fresh.Name] = &fresh
	}
}

func keywordsOf(source *gotypes.Decl) schema.Keywords {
	t := schema.Type{Kinds: schema.Object}
	source.Comment.Constrain(&t)
	return t.Keywords
}

// checkField returns a field of a message as Go has it, and says how the two disagree if they do.
func (r regenerator) checkField(o origin, i int) (fresh *schema.Field, disagreement string) {
	f, g := o.message.Fields[i], o.fields[i]
	hasOtherMarkers := len(g.Comment) > 0 && !g.Comment.SameMarkers(o.comment(i))
	if g.Number == f.Number && !hasOtherMarkers && o.sources.IsPlainly(g, f.Type) {
		return f, ""
	}
	wire := r.reconcile(o.sources.WireType(g), f.Type)
	switch {
	case g.Number != 0 && g.Number != f.Number:
		disagreement = fmt.Sprintf("gives %s the number %d, and its Go tag says %d", g.Name, f.Number, g.Number)
	case !sameShape(wire, f.Type):
		disagreement = fmt.Sprintf("gives %s the type %s, and in Go it is %s", g.Name, f.Type, wire)
	case hasOtherMarkers:
		disagreement = "has other markers on " + g.Name + " than Go has"
	default:
		return f, ""
	}
	fresh = r.field(o.sources, g, wire)
	fresh.Number = cmp.Or(g.Number, f.Number)
	if declares(g, f) {
		fresh.ProtoName = f.ProtoName
	}
	return fresh, disagreement
}

// reconcile takes the generated file's word for a name that is not at hand, unless something shows it to be wrong.
func (r regenerator) reconcile(wire, generated *schema.Type) *schema.Type {
	written, known := wire.Element(), generated.Element()
	if written.Ref == "" || written.Ref == known.Ref {
		return wire
	}
	if schema.ShortName(written.Ref) == schema.ShortName(known.Ref) && r.api.Types[written.Ref] == nil {
		written.Ref = known.Ref // the two spell one import differently
		return wire
	}
	_, source := r.declaration(written.Ref)
	if known.Ref != "" || source != nil || r.isMessage(written.Ref) {
		return wire
	}
	if written == wire {
		return bare(generated) // the name may stand for a whole list
	}
	*written = *bare(known)
	return wire
}

// commonMessages are those of apimachinery that most often take the place of a scalar.
var commonMessages = []string{
	"Condition", "Duration", "IntOrString", "LabelSelector", "MicroTime", "ObjectMeta", "Quantity", "RawExtension", "Time",
}

// isMessage reports whether a name that has no Go struct at hand is known to be a message.
func (r regenerator) isMessage(name string) bool {
	return r.api.Types[name] != nil || r.used()[name] || slices.Contains(commonMessages, schema.ShortName(name))
}

// usedMessages returns the names that some field has as its type, whether or not they are at hand.
func (l *linker) usedMessages() map[string]bool {
	used := map[string]bool{}
	for _, o := range l.origins {
		for _, f := range o.message.Fields {
			used[f.Type.Element().Ref] = true
		}
	}
	return used
}

// declaration returns the Go struct that has a name of the model, or nil.
func (r regenerator) declaration(name string) (*gotypes.Package, *gotypes.Decl) {
	pkg, short := schema.SplitName(name)
	return r.packages[pkg], r.packages[pkg].Struct(short)
}

// bare returns a field's type with nothing that comments say.
func bare(t *schema.Type) *schema.Type {
	if t == nil {
		return nil
	}
	return &schema.Type{
		Ref: t.Ref, Scalar: t.Scalar, Kinds: t.Kinds, Items: bare(t.Items), Values: bare(t.Values), Pos: t.Pos,
	}
}

func sameShape(a, b *schema.Type) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Ref == b.Ref && a.Scalar == b.Scalar && sameShape(a.Items, b.Items) && sameShape(a.Values, b.Values)
}

// field makes a message's field from Go alone.
func (r regenerator) field(in *gotypes.Package, g *gotypes.Field, t *schema.Type) *schema.Field {
	t.Description, t.Pos = g.Comment.Description(), g.Pos
	g.Comment.Constrain(t)
	t.Keywords.NormalizeMerging(t.Kinds)
	name := g.WireName()
	f := &schema.Field{Name: name, ProtoName: name, Number: g.Number, Presence: g.Comment.Presence(), Type: t}
	in.Complete(f, g, g.Comment)
	r.addMessage(t.Element().Ref)
	return f
}

// addMessage makes the message of a struct that has none yet.
func (r regenerator) addMessage(name string) {
	in, source := r.declaration(name)
	if source == nil || r.api.Types[name] != nil || r.ungenerated().Types[name] != nil {
		return
	}
	t := &schema.Type{
		Name:        name,
		Description: source.Comment.Description(),
		Kinds:       schema.Object,
		Keywords:    keywordsOf(source),
		Wire:        &schema.Wire{Package: in.Name, Generated: true, GoSources: true, Tombstones: source.Tombstones},
		Go:          &schema.GoStruct{},
		Pos:         source.Pos,
	}
	r.ungenerated().Types[name] = t
	for _, g := range source.Fields() {
		if g.OnWire() {
			t.Fields = append(t.Fields, r.field(in, g, in.WireType(g)))
		}
	}
}
