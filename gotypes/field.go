package gotypes

import (
	"cmp"
	"slices"

	"k8s.io/gengo/v2/codetags"

	"github.com/apidelta/apidelta/schema"
)

// maxNames bounds how many named types are followed, since one may be made of itself.
const maxNames = 16

// layer is a named type that is no struct, on the way from a field to the values that it holds.
type layer struct {
	definition
	depth int // the number of lists and maps above it
}

// holder is a list or a map, and the package in which its names are looked up.
type holder struct {
	*expr
	in *Package
}

// unwrapped is a field's type with its pointers and names looked through.
type unwrapped struct {
	layers  []layer  // outermost first
	holders []holder // its lists and maps, outermost first
	leaf    *expr    // a built-in type, a struct, or a name that is opaque or not at hand
	in      *Package
}

// unwrap looks through the names in a type, except those at which it is to stop.
func (p *Package) unwrap(e *expr, stop func(definition) bool) unwrapped {
	u := unwrapped{in: p}
	for u.leaf == nil {
		switch {
		case e.form == pointer:
			e = e.held
		case e.form == list && e.length == "" && u.in.isByte(e.held):
			u.leaf = &expr{name: "bytes"}
		case e.form == list || e.form == mapping:
			u.holders = append(u.holders, holder{e, u.in})
			e = e.held
		case e.form == structure:
			u.leaf = e
		default:
			found := u.in.lookup(e)
			if found.Decl == nil || found.namesStruct() || stop(found) || len(u.layers) == maxNames {
				u.leaf = e
				break
			}
			u.layers = append(u.layers, layer{found, len(u.holders)})
			e, u.in = found.expr, found.in
		}
	}
	return u
}

// isByte reports whether a list of the type is written in base64.
func (p *Package) isByte(e *expr) bool {
	for range maxNames {
		d := p.lookup(e)
		if e.form != named || d.Decl == nil || d.in.methods[d.Name] != 0 {
			break
		}
		e, p = d.expr, d.in
	}
	return e.name == "byte" || e.name == "uint8"
}

// body returns the struct that a definition writes out, or that it takes over as `type B A` does.
func (d definition) body() definition {
	for range maxNames {
		if d.Decl == nil || d.expr.form != named {
			break
		}
		d = d.in.lookup(d.expr)
	}
	if d.Decl == nil || !d.isStruct() {
		return definition{}
	}
	return d
}

func (d definition) namesStruct() bool { return !d.isAlias && d.body().Decl != nil }

// basic returns the built-in type of the values, or the empty string.
func (u unwrapped) basic() string {
	if u.leaf.importPath != "" {
		return foreignBasics[u.leaf.importPath+"."+u.leaf.name]
	}
	if _, ok := basics[u.leaf.name]; ok {
		return u.leaf.name
	}
	return ""
}

// values returns the constants of the innermost named string that has any, or else those of a map's keys, or nil.
func (u unwrapped) values() *schema.GoValues {
	for _, l := range slices.Backward(u.layers) {
		if found := l.values(); len(found.All) > 0 && u.basic() == "string" {
			return &found.GoValues
		}
	}
	for _, h := range u.holders {
		if h.form != mapping {
			continue
		}
		if key := h.in.unwrap(h.key, definition.encodesItself); key.holders == nil {
			return key.values()
		}
	}
	return nil
}

// describe gives a field of the model what its Go declaration says, and what its markers state.
func describe(f *schema.Field, declared *Field, comment Comment, u unwrapped) {
	f.Source, f.Inline, f.NameGuessed = declared.source, declared.isInline(), false
	if f.Presence == schema.Unstated || !declared.InJSON() {
		f.Presence = declared.presence()
	}
	f.Go = &schema.GoField{
		Name: declared.Name, Number: declared.Number, Basic: u.basic(), Values: u.values(),
		Pointer: declared.expr.form == pointer, OmitEmpty: declared.omitEmpty, OmitZero: declared.omitZero,
		Hidden: !declared.InJSON(),
	}
	for _, l := range u.layers {
		if l.depth == 0 && !l.isAlias {
			f.Go.Named = cmp.Or(f.Go.Named, l.Name)
		}
		if l.depth == 0 && l.expr.form == list {
			l.allMarkers().noteStatements(f.Go)
		}
	}
	if len(u.holders) == 0 && u.leaf.importPath != "" && f.Type.Ref == "" {
		f.Go.Named = cmp.Or(f.Go.Named, u.leaf.name) // a scalar whose package is not at hand
	}
	comment.noteStatements(f.Go)
}

func (c Comment) noteStatements(f *schema.GoField) {
	var keys []string
	for marker := range c.markers() {
		switch name, value := splitMarker(withoutStage(marker)); name {
		case "optional", "k8s:optional", "kubebuilder:validation:Optional":
			f.StatesOptional = true
		case "required", "kubebuilder:validation:Required":
			f.StatesRequired = true
		case "k8s:required": // validation sees a field after its default is filled in
			f.StatesRequired = f.StatesRequired || !c.has("default")
		case "default", "kubebuilder:default":
			f.StatesDefault = true
		case "listType", "k8s:listType":
			f.ListType = firstWord(value)
		case "listMapKey", "k8s:listMapKey":
			keys = append(keys, firstWord(value))
		}
	}
	f.ListKeys = cmp.Or(schema.SetOf(keys), f.ListKeys)
}

// complete is describe, and then adds what Kubernetes' generators read beyond the markers of the comment.
func (p *Package) complete(f *schema.Field, declared *Field, comment Comment, u unwrapped) {
	describe(f, declared, comment, u)
	if len(u.layers) > 0 {
		f.Type = withLayers(f.Type, comment, u)
	}
	applyPatchTags(f, declared)
	p.resolveDefault(f, u)
}

// withLayers returns a field's type with what the markers on its named types say. The field's own have the last word.
func withLayers(t *schema.Type, comment Comment, u unwrapped) *schema.Type {
	if !slices.ContainsFunc(u.layers, func(l layer) bool { return l.allMarkers().hasAny() }) {
		return t
	}
	t = clone(t)
	for _, l := range slices.Backward(u.layers) {
		if at := below(t, l.depth); at != nil {
			l.allMarkers().Constrain(at)
			l.addEnum(at)
		}
	}
	comment.Constrain(t)
	t.Keywords.NormalizeMerging(t.Kinds)
	return t
}

// applyPatchTags lets the struct tags that strategic merge patch goes by overrule the markers that repeat them.
func applyPatchTags(f *schema.Field, declared *Field) {
	strategy, key := declared.tag.Get("patchStrategy"), declared.tag.Get("patchMergeKey")
	if strategy == "" && key == "" {
		return
	}
	f.Type = clone(f.Type)
	ks := &f.Type.Keywords
	if f.Go.ListType == "" {
		// They were implied by the markers.
		ks.Set(schema.ListType, "")
		ks.Set(schema.ListMapKeys, "")
	} else {
		ks.Set(schema.ListType, schema.Quote(f.Go.ListType))
	}
	if strategy != "" {
		ks.Set(schema.PatchStrategy, schema.Strategies(strategy))
	}
	if key != "" {
		ks.Set(schema.PatchMergeKey, schema.Quote(key))
	}
	ks.NormalizeMerging(f.Type.Kinds)
}

// below returns what a type holds so many lists and maps down, or nil.
func below(t *schema.Type, depth int) *schema.Type {
	for ; depth > 0 && t != nil; depth-- {
		t = cmp.Or(t.Items, t.Values)
	}
	return t
}

// clone copies all of a field's type that markers can change.
func clone(original *schema.Type) *schema.Type {
	if original == nil {
		return nil
	}
	t := *original
	t.Keywords, t.Cases = slices.Clone(t.Keywords), slices.Clone(t.Cases)
	t.Items, t.Values = clone(t.Items), clone(t.Values)
	for i, sub := range t.Cases {
		t.Cases[i].Type = clone(sub.Type)
	}
	return &t
}

// addEnum limits t to the named type's constants, if that is marked as an enum.
func (l layer) addEnum(t *schema.Type) {
	if !l.allMarkers().has("enum", "k8s:enum") {
		return
	}
	declare(t, schema.EnumMarker, schema.True)
	for _, c := range l.values().typed {
		if value := (schema.EnumValue{Value: c.value}); !c.comment.has("k8s:enumExclude") && !slices.Contains(t.Enum, value) {
			t.Enum = append(t.Enum, value)
		}
		// A value that is excluded only while a gate is on, or off, is one that the field must then not equal.
		for marker := range c.comment.markers() {
			tag, err := codetags.Parse(withoutStage(marker))
			if err == nil && tag.ValueTag != nil && tag.ValueTag.Name == "k8s:enumExclude" {
				tag.ValueTag = &codetags.Tag{Name: string(schema.NotEqual), Value: c.value.Text()}
				applyTag(tag, t)
			}
		}
	}
}

// resolveDefault replaces the name of a constant by its value, where that is at hand.
func (p *Package) resolveDefault(f *schema.Field, u unwrapped) {
	name := f.Type.Keywords.Get(schema.DefaultName).Text()
	if name == "" {
		return
	}
	value := p.constant(name)
	if value == "" && len(u.layers) > 0 {
		value = u.layers[0].in.constant(name)
	}
	if value != "" {
		f.Type = clone(f.Type)
		f.Type.Keywords.Set(schema.DefaultName, "")
		f.Type.Keywords.Set(schema.Default, value)
	}
}
